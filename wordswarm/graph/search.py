"""Breadth-first search over buckets. It opens a bucket once, so a full one costs no more.

As plain Python, this answers one question sooner than Numba can be loaded; `kernels` compiles the
same functions. Each search makes its own scratch arrays, so threads may share a graph.
"""

from typing import Any, NamedTuple

import numpy as np

from wordswarm.base.stopping import checkpoint, heeded
from wordswarm.graph.buckets import OVERRUN, Buckets, Flags, Ints, Numbers

# Python indexes a memoryview several times faster than an array. Kernels have their own of these,
# and they have no checkpoints: one searches a million words in some tens of milliseconds.
_view: Any = memoryview
_signed = _unsigned = int


class Side(NamedTuple):
    """A search from one end."""

    depth: Ints  # of each word: 1 at the end itself, 0 until it is reached
    opened: Flags  # of each bucket
    queue: Numbers  # the words reached, nearest first
    scratch: Numbers  # room for every bucket and every member


def viewed(buckets: Buckets) -> Buckets:
    """The graph as the plain functions take it."""
    return Buckets._make(map(_view, buckets))


def new_side(buckets: Buckets) -> Side:
    """A search that has reached nothing yet."""
    words = len(buckets.word_start) - 1
    opened = np.zeros(len(buckets.bucket_start), np.bool_)
    queue = np.empty(words + 1, np.uint32)  # one to spare, for a write that is not kept
    scratch = np.empty(len(opened) + len(buckets.members), np.uint32)
    return Side(_view(np.zeros(words, np.int32)), _view(opened), _view(queue), _view(scratch))


def _gather(owners: Numbers, start: Numbers, items: Numbers, into: Numbers) -> int:
    """Copies each owner's run of items `into` an array, and returns how many there were.

    Most runs are short. Copying a fixed number, and overwriting the excess, spares the processor
    a loop whose end it cannot predict.
    """
    filled, fixed = _unsigned(0), _unsigned(OVERRUN)
    for owner in heeded(owners):
        first = _unsigned(start[owner])
        size = _unsigned(start[owner + 1]) - first
        for index in range(fixed):
            into[filled + index] = items[first + index]
        for index in range(fixed, size):
            into[filled + index] = items[first + index]
        filled += size
    return _signed(filled)


def spread(buckets: Buckets, side: Side, head: int, tail: int) -> int:
    """Reaches the new neighbours of queue[head:tail], one level. Returns the new tail."""
    depth, opened, queue, scratch = side
    level = depth[queue[head]] + 1
    # Both loops always write and only sometimes advance, again to spare a prediction.
    found = 0
    size = _gather(queue[head:tail], buckets.word_start, buckets.of_word, scratch)
    for index in heeded(range(size)):
        scratch[found] = bucket = scratch[index]
        found += not opened[bucket]
        opened[bucket] = True
    others = scratch[found:]
    size = _gather(scratch[:found], buckets.bucket_start, buckets.members, others)
    for index in heeded(range(size)):
        queue[tail] = other = others[index]
        new = depth[other] == 0
        depth[other] += new * level
        tail += new
    return tail


def _trace(backward: Buckets, side: Side, place: Ints, head: int, tail: int, step: int) -> int:
    """Follows the words in queue[head:tail] back to the side's end, by every shortest way.

    Appends each word on the way to the queue, sets its `place` to that of the word before plus
    `step`, and returns the new tail. Buckets that it has scanned are closed again.
    `backward` is the side's graph with every step turned round.
    """
    word_start, of_word, bucket_start, members = backward
    depth, opened, queue, _ = side
    while head < tail:
        checkpoint()
        word = queue[head]
        head += 1
        for link in range(word_start[word], word_start[word + 1]):
            bucket = of_word[link]
            # A bucket spans two levels at most, and the deeper one is traced first.
            if opened[bucket] and depth[word] > 1:
                opened[bucket] = False
                for slot in range(bucket_start[bucket], bucket_start[bucket + 1]):
                    other = members[slot]
                    if depth[other] == depth[word] - 1 and place[other] == 0:
                        place[other] = place[word] + step
                        queue[tail] = other
                        tail += 1
    return tail


def find_places(buckets: Buckets, backward: Buckets, starts: Ints, end: int) -> Ints:
    """Each word's place, from 1, on the shortest ways from any of `starts`; 0 if on none.

    `backward` is the same graph with every step turned round, and its buckets numbered alike.
    """
    ahead, behind = new_side(buckets), new_side(backward)
    for index in range(len(starts)):
        ahead.queue[index], ahead.depth[starts[index]] = starts[index], 1
    behind.queue[0], behind.depth[end] = end, 1
    place: Ints = _view(np.zeros(len(ahead.depth), np.int32))
    head, tail, back_head, back_tail = _signed(0), len(starts), _signed(0), _signed(1)
    met = _signed(ahead.depth[end])
    if met:
        place[end] = 1
        return place
    while not met and head < tail and back_head < back_tail:
        if tail - head <= back_tail - back_head:
            head, tail = tail, spread(buckets, ahead, head, tail)
            fresh = ahead.queue[head:tail]
        else:
            back_head, back_tail = back_tail, spread(backward, behind, back_head, back_tail)
            fresh = behind.queue[back_head:back_tail]
        for word in fresh:
            if ahead.depth[word] and behind.depth[word]:
                place[word] = ahead.depth[word]
                ahead.queue[met] = behind.queue[met] = word  # over words already read
                met += 1
    _trace(backward, ahead, place, _signed(0), met, _signed(-1))
    _trace(buckets, behind, place, _signed(0), met, _signed(1))
    return place
