"""Breadth-first searches over buckets. Each opens a bucket once, so a full one costs no more.

Every kernel makes its own scratch arrays, so threads may share a graph.
"""

from collections.abc import Callable
from typing import NamedTuple, TypeVar, cast

import numpy as np
from numba import njit

from wordswarm.ladder.buckets import Buckets, Flags, Ints

F = TypeVar("F", bound=Callable[..., object])


def kernel(function: F) -> F:
    return cast(F, njit(cache=True, nogil=True)(function))


class Side(NamedTuple):
    """A search from one end."""

    depth: Ints  # of each word: 1 at the end itself, 0 until it is reached
    opened: Flags  # of each bucket
    queue: Ints  # the words reached, nearest first


@kernel
def _new_side(buckets: Buckets) -> Side:
    words = len(buckets.word_start) - 1
    opened = np.zeros(len(buckets.bucket_start), np.bool_)
    return Side(np.zeros(words, np.int32), opened, np.empty(words + 1, np.int32))


@kernel
def _spread(buckets: Buckets, side: Side, head: int, tail: int) -> int:
    """Reaches the new neighbours of queue[head:tail], one level. Returns the new tail."""
    word_start, of_word, bucket_start, members = buckets
    depth, opened, queue = side
    level = depth[queue[head]] + 1
    for index in range(head, tail):
        word = queue[index]
        for link in range(word_start[word], word_start[word + 1]):
            bucket = of_word[link]
            if not opened[bucket]:
                opened[bucket] = True
                for place in range(bucket_start[bucket], bucket_start[bucket + 1]):
                    other = members[place]
                    if depth[other] == 0:
                        depth[other] = level
                        queue[tail] = other
                        tail += 1
    return tail


@kernel
def _trace(buckets: Buckets, side: Side, rung: Ints, head: int, tail: int, step: int) -> int:
    """Follows the words in queue[head:tail] back to the side's end, by every shortest way.

    Appends each word on the way to the queue, sets its `rung` to that of the word before plus
    `step`, and returns the new tail. Buckets that it has scanned are closed again.
    """
    word_start, of_word, bucket_start, members = buckets
    depth, opened, queue = side
    while head < tail:
        word = queue[head]
        head += 1
        for link in range(word_start[word], word_start[word + 1]):
            bucket = of_word[link]
            # A bucket spans two levels at most, and the deeper one is traced first.
            if opened[bucket] and depth[word] > 1:
                opened[bucket] = False
                for place in range(bucket_start[bucket], bucket_start[bucket + 1]):
                    other = members[place]
                    if depth[other] == depth[word] - 1 and rung[other] == 0:
                        rung[other] = rung[word] + step
                        queue[tail] = other
                        tail += 1
    return tail


@kernel
def find_rungs(buckets: Buckets, starts: Ints, end: int) -> Ints:
    """Each word's place, from 1, on the shortest ladders from any of `starts`; 0 if on none."""
    ahead, behind = _new_side(buckets), _new_side(buckets)
    for index in range(len(starts)):
        ahead.queue[index], ahead.depth[starts[index]] = starts[index], 1
    behind.queue[0], behind.depth[end] = end, 1
    rung = np.zeros(len(ahead.depth), np.int32)
    head, tail, back_head, back_tail = np.int64(0), len(starts), np.int64(0), np.int64(1)
    met = np.int64(ahead.depth[end])
    if met:
        rung[end] = 1
        return rung
    while not met and head < tail and back_head < back_tail:
        if tail - head <= back_tail - back_head:
            head, tail = tail, _spread(buckets, ahead, head, tail)
            fresh = ahead.queue[head:tail]
        else:
            back_head, back_tail = back_tail, _spread(buckets, behind, back_head, back_tail)
            fresh = behind.queue[back_head:back_tail]
        for word in fresh:
            if ahead.depth[word] and behind.depth[word]:
                rung[word] = ahead.depth[word]
                ahead.queue[met] = behind.queue[met] = word  # over words already read
                met += 1
    _trace(buckets, ahead, rung, np.int64(0), met, np.int64(-1))
    _trace(buckets, behind, rung, np.int64(0), met, np.int64(1))
    return rung


@kernel
def first_ladder(buckets: Buckets, starts: Ints, end: int) -> Ints:
    """The shortest ladder that comes first in word order; empty if none. `starts` are sorted."""
    word_start, of_word, bucket_start, members = buckets
    rung = find_rungs(buckets, starts, end)
    ladder = np.empty(rung[end], np.int32)
    for start in starts:
        if rung[start]:
            ladder[0] = start
            break
    for index in range(1, len(ladder)):
        word, lowest = ladder[index - 1], len(rung)
        for link in range(word_start[word], word_start[word + 1]):
            bucket = of_word[link]
            for place in range(bucket_start[bucket], bucket_start[bucket + 1]):
                if rung[members[place]] == index + 1:
                    lowest = min(lowest, members[place])
        ladder[index] = lowest
    return ladder
