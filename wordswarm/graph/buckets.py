"""Arranges words in buckets, in memory that grows with the list alone."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from wordswarm.base.stopping import checkpoint

Ints = NDArray[np.int32]
Numbers = NDArray[np.uint32]  # unsigned, so that a kernel need not allow for negative indexes
Flags = NDArray[np.bool_]
Longs = NDArray[np.int64]

OVERRUN = 6  # spare entries at the end of `of_word` and `members`, which a search may read
_KEY_BITS = 39  # leaves room in 63 bits for the number of a word, or for a letter


class Buckets(NamedTuple):
    """A step goes from a word, through one of its buckets, to a member. Both count from 0."""

    word_start: Numbers  # word w has the buckets of_word[word_start[w] : word_start[w + 1]]
    of_word: Numbers
    bucket_start: Numbers  # bucket b holds members[bucket_start[b] : bucket_start[b + 1]]
    members: Numbers


class Links(NamedTuple):
    """Pairs of a word and a bucket."""

    words: Ints
    buckets: Ints


def code_points(words: Sequence[str], letters: int) -> Ints:
    """One row for each word."""
    return np.frombuffer("".join(words).encode("utf-32-le"), "<i4").reshape(-1, letters)


def bucket_table(codes: Ints) -> Ints:
    """[word, position]: a number for each pattern of sorted, distinct words, such as `m_on`.

    Two words share a position's bucket when they agree before it and after it, so each prefix and
    suffix gets a number, and a bucket is a pair of numbers.
    """
    count, letters = codes.shape
    shared_prefix = np.zeros(count, np.int64)  # with the word before
    shared_prefix[1:] = (codes[1:] != codes[:-1]).argmax(axis=1)
    table, suffix = np.empty((letters, count), np.int32), np.zeros(count, np.int64)
    for position in reversed(range(letters)):
        table[position] = ranks(np.cumsum(shared_prefix < position) << _KEY_BITS | suffix)
        suffix = appended(suffix, codes[:, position])
    table[1:] += np.cumsum(table.max(axis=1, initial=0) + 1, dtype=np.int32)[:-1, None]
    return np.ascontiguousarray(table.T)


def appended(keys: Longs, letters: Ints) -> Longs:
    """A key for each pair of a key and a letter, in their order, which fits `_KEY_BITS`."""
    if not len(keys):
        return keys
    letters = letters - letters.min()
    keys = keys * (letters.max() + 1) + letters
    return ranks(keys) if keys.max() >> _KEY_BITS else keys


def ranks(keys: Longs) -> Longs:
    """For each key, how many distinct ones are less."""
    checkpoint()
    return np.unique(keys, return_inverse=True)[1]


def group(owners: NDArray[Any], count: int = 0) -> tuple[Ints, Ints]:
    """`start` and `places`: owner n stands, in order, at places[start[n] : start[n + 1]]."""
    checkpoint()
    sizes = np.bincount(owners, minlength=count)
    start = np.zeros(len(sizes) + 1, np.int32)
    np.cumsum(sizes, out=start[1:])
    checkpoint()
    # Sorting numbers that end in their places is several times faster than a stable argsort.
    places = np.left_shift(owners, 32, dtype=np.int64)
    places |= np.arange(len(owners), dtype=np.int32)
    checkpoint()
    places.sort()
    checkpoint()
    return start, places.astype(np.int32)


def shared_links(table: Ints) -> Links:
    """The words of a table's buckets that hold two or more, which are numbered anew.

    A word's last position comes first. That fixes the order in which a search meets words, and so
    what a seed draws from them.
    """
    checkpoint()
    shared, backward = np.bincount(table.ravel()) > 1, table[:, ::-1]
    kept = shared[backward]
    checkpoint()
    words = np.repeat(np.arange(len(table), dtype=np.int32), kept.sum(axis=1))
    checkpoint()
    return Links(words, (shared.cumsum(dtype=np.int32) - 1)[backward[kept]])


def connect(out: Links, into: Links, words: int, buckets: int) -> Buckets:
    """The graph in which words have the buckets of `out`, and are members of those of `into`."""
    return Buckets(*_runs(out.words, out.buckets, words), *_runs(into.buckets, into.words, buckets))


def shared_buckets(table: Ints) -> Buckets:
    """The graph in which the words of each of a table's buckets are neighbours."""
    links = shared_links(table)
    return connect(links, links, len(table), 0)


def _runs(owners: Ints, items: Ints, count: int) -> tuple[Numbers, Numbers]:
    start, places = group(owners, count)
    checkpoint()
    return start.view(np.uint32), np.pad(items[places], (0, OVERRUN)).view(np.uint32)
