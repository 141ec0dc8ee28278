"""Arranges words of one length in buckets, in memory that grows with the list alone."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Ints = NDArray[np.int32]
Numbers = NDArray[np.uint32]  # unsigned, so that a kernel need not allow for negative indexes
Flags = NDArray[np.bool_]

OVERRUN = 6  # spare entries at the end of `of_word` and `members`, which a kernel may read


class Buckets(NamedTuple):
    """The buckets that hold two words or more. Words and buckets are numbered from 0."""

    word_start: Numbers  # word w is in the buckets of_word[word_start[w] : word_start[w + 1]]
    of_word: Numbers
    bucket_start: Numbers  # bucket b holds members[bucket_start[b] : bucket_start[b + 1]]
    members: Numbers


def code_points(words: Sequence[str], letters: int) -> Ints:
    """One row for each word."""
    return np.frombuffer("".join(words).encode("utf-32-le"), "<i4").reshape(-1, letters)


def find_buckets(codes: Ints) -> Buckets:
    """The buckets of sorted, distinct words.

    Two words share a position's bucket when they agree before it and after it, so each prefix and
    suffix gets a number, and a bucket is a pair of numbers.
    """
    count, letters = codes.shape
    shared_prefix = np.zeros(count, np.int64)  # with the word before
    shared_prefix[1:] = (codes[1:] != codes[:-1]).argmax(axis=1)
    suffix = np.zeros(count, np.int64)
    members, sizes = [], []
    for position in reversed(range(letters)):
        pattern = np.cumsum(shared_prefix < position) * count + suffix
        order = np.argsort(pattern, kind="stable")
        size = np.unique(pattern, return_counts=True)[1]
        members.append(order[np.repeat(size > 1, size)].astype(np.uint32))
        sizes.append(size[size > 1])
        suffix = np.unique(suffix << 21 | codes[:, position], return_inverse=True)[1]
    member, size = np.concatenate(members), np.concatenate(sizes)
    bucket = np.repeat(np.arange(len(size), dtype=np.uint32), size)
    of_word = bucket[np.argsort(member, kind="stable")]
    word_start = _starts(np.bincount(member, minlength=count))
    spare = (0, OVERRUN)
    return Buckets(word_start, np.pad(of_word, spare), _starts(size), np.pad(member, spare))


def _starts(sizes: NDArray[np.int64]) -> Numbers:
    return np.concatenate([[0], np.cumsum(sizes)]).astype(np.uint32)
