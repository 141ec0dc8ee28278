"""Joins words by their moves, as buckets. Each step goes through one bucket, and only one."""

from collections.abc import Sequence
from itertools import accumulate, pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from wordswarm.graph.buckets import Buckets, Ints, Links, bucket_table, connect, shared_links
from wordswarm.ladder.moves import Moves, resizes
from wordswarm.stopping import checkpoint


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
            buckets += shared.max(initial=-1) + 1
    if not resizes(moves):
        graph = connect(links := _together(ways_in), links, words, buckets)
        return graph, graph
    # Each word gets a bucket more, which holds it alone, and which longer and shorter words have.
    ways_out += ways_in
    ways_in.append(Links(np.arange(words), np.arange(words) + buckets))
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
    letters = np.sort(codes, axis=1)
    number = np.zeros(len(codes), np.int64)
    for column in letters.T:
        checkpoint()
        number = np.unique(number << 32 | column, return_inverse=True)[1]
    return number.astype(np.int32)[:, None]


def _additions(codes: Ints, longer_codes: Ints) -> tuple[NDArray[Any], NDArray[Any]]:
    """Each pair of a word and a word with one letter more, once, as rows of the two shelves."""
    words, shorter, longer = _as_strings(codes), [], []
    # Removing either letter of a pair gives the same word, so only the first is removed.
    for position, fresh in enumerate(np.diff(longer_codes, prepend=0).T):
        checkpoint()
        rest = _as_strings(np.delete(longer_codes, position, axis=1))
        found = np.searchsorted(words[:-1], rest)
        longer.append(np.flatnonzero((words[found] == rest) & (fresh != 0)))
        shorter.append(found[longer[-1]])
    return np.concatenate(shorter), np.concatenate(longer)


def _as_strings(codes: Ints) -> NDArray[np.str_]:
    return np.ascontiguousarray(codes).view(f"<U{codes.shape[1]}").ravel()


def _together(parts: Sequence[Links]) -> Links:
    none = np.zeros(0, np.int64)
    return Links(*map(np.concatenate, zip(Links(none, none), *parts, strict=True)))
