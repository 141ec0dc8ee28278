"""Joins words by their moves, as buckets. Each step goes through one bucket, and only one."""

from collections.abc import Sequence
from functools import reduce
from itertools import accumulate, pairwise

import numpy as np
from numpy.typing import NDArray

from wordswarm.contract import checkpoint
from wordswarm.graph.buckets import (
    Buckets,
    Ints,
    Links,
    appended,
    bucket_table,
    connect,
    ranks,
    shared_links,
)
from wordswarm.ladder.moves import Moves, resizes

_HASH_FACTOR = np.int64(0x61C8864680B583EB)  # odd, and mixes well; products wrap at 64 bits


def join(shelves: Sequence[Ints], moves: Moves) -> tuple[Buckets, Buckets]:
    """The graph, and the same with every step turned round.

    A shelf has the code points of the sorted words of one length, and the shortest come first.
    Words are numbered in that order.
    """
    *firsts, words = accumulate(map(len, shelves), initial=0)
    ways_in, ways_out, buckets = [], [], 0
    for first, codes in zip(firsts, shelves, strict=True):
        tables = [bucket_table(codes)] if "change" in moves else []
        tables += [_anagram_table(codes)] if "anagram" in moves else []
        for table in tables:
            members, shared = shared_links(table)
            ways_in.append(Links(members + first, shared + buckets))
            buckets += int(shared.max(initial=-1)) + 1
    if not resizes(moves):
        graph = connect(links := _together(ways_in), links, words, buckets)
        return graph, graph
    # Each word gets a bucket more, which holds it alone, and which longer and shorter words have.
    ways_out += ways_in
    everyone = np.arange(words, dtype=np.int32)
    ways_in.append(Links(everyone, everyone + buckets))
    for (first, codes), (second, longer_codes) in pairwise(zip(firsts, shelves, strict=True)):
        if codes.shape[1] + 1 == longer_codes.shape[1] and len(codes):
            shorter, longer = _additions(codes, longer_codes)
            if "add" in moves:
                ways_out.append(Links(shorter + first, longer + second + buckets))
            if "remove" in moves:
                ways_out.append(Links(longer + second, shorter + first + buckets))
    out, into, buckets = _together(ways_out), _together(ways_in), buckets + words
    return connect(out, into, words, buckets), connect(into, out, words, buckets)


def _anagram_table(codes: Ints) -> Ints:
    """[word, 0]: a number for each set of letters."""
    keys = reduce(appended, np.sort(codes, axis=1).T, np.zeros(len(codes), np.int64))
    return ranks(keys).astype(np.int32)[:, None]


def _additions(codes: Ints, longer_codes: Ints) -> tuple[Ints, Ints]:
    """Each pair of a word and a word with one letter more, once, as rows of the two shelves.

    Few removals leave a word, and a hash rules out most of the others before any is looked up.
    """
    words, shorter, longer = _as_strings(codes), [], []
    weights = np.cumprod(np.full(codes.shape[1], _HASH_FACTOR))
    bits = len(codes).bit_length() + 5  # so that one in 32, at most, passes by chance
    known = np.zeros(1 << bits, np.bool_)
    known[(codes @ weights) >> (64 - bits)] = True
    hashes = longer_codes[:, 1:] @ weights
    for position in range(longer_codes.shape[1]):
        checkpoint()
        if position:
            difference = longer_codes[:, position - 1] - longer_codes[:, position]
            hashes += difference * weights[position - 1]
        likely = known[hashes >> (64 - bits)]
        if position:  # removing either letter of a pair gives the same word
            likely &= difference != 0
        rows = np.flatnonzero(likely)
        rest = _as_strings(np.delete(longer_codes[rows], position, axis=1))
        found = np.searchsorted(words[:-1], rest)
        exact = words[found] == rest
        shorter.append(found[exact])
        longer.append(rows[exact])
    return np.concatenate(shorter, dtype=np.int32), np.concatenate(longer, dtype=np.int32)


def _as_strings(codes: Ints) -> NDArray[np.str_]:
    return np.ascontiguousarray(codes).view(f"<U{codes.shape[1]}").ravel()


def _together(parts: Sequence[Links]) -> Links:
    checkpoint()
    none = np.zeros(0, np.int32)
    return Links(*map(np.concatenate, zip(Links(none, none), *parts, strict=True)))
