"""A trail as a set of links, kept connected by searches that stay near what a move changed.

Buckets are vertices. A word that the chain enters by one bucket and leaves by another is an edge
between them. Counting one more link at each of the trail's two ends, a connected set of edges is
a trail exactly when every bucket's degree is even.
"""

from typing import NamedTuple, Self

import numpy as np

from wordswarm.chain.rules.steps import Graph, Ints, Longs
from wordswarm.contract.jit import helper, inline

END_A, END_B = START, FINISH = range(2)  # the columns of `Trail.links`, and of its last row
UNUSED, BARRED = -1, -2  # in place of a bucket in `Trail.links`
AS_EDGE, AS_LOOP = range(2)  # the columns of `Trail.worth`
ROW, OLD_A, OLD_B = range(3)  # the columns of `Trail.log`
SCORE, LOGGED, STAMP, WORK = range(4)  # the cells of `Trail.counters`
SEEN, PARENT, VIA, GAIN = range(4)  # the columns of `Scratch.labels`
HEAD, TAIL, WAITING, BEST = range(4)  # the columns of `Scratch.sides`
LOG_ROOM = 4096  # changes that one move may make, beside those that drop an island
_MOST_DROPS = 64  # that a search puts off; it takes only the cheapest few
_MAINLAND, _PROBE = range(2)  # the two searches for islands; each marks with the stamp plus this


class Trail(NamedTuple):
    """The edges of a trail, and what follows from them."""

    links: Ints  # [word, 2]: its two buckets. The last row holds the trail's two ends.
    degrees: Ints  # [bucket]
    covers: Ints  # [word]: how many of its buckets the trail visits; kept only if `loops`
    worth: Longs  # [word, 2]: as an edge, and for lying in a visited bucket
    loops: bool
    log: Ints  # [change, 3]: a row of `links` and what it held before
    # The score, the changes logged, the last mark used in `Scratch.labels`, and how many members
    # of buckets the searches have looked at.
    counters: Longs


class Scratch(NamedTuple):
    """Room for searches over buckets."""

    labels: Longs  # [bucket, 4]
    queues: Ints  # [side, bucket]
    drops: Ints  # [side, n, 3]: steps put off because they drop a word: from, word, to
    sides: Longs  # [side, 4]: the queue's head and tail, the drops waiting, the best gain
    rng: Longs

    @classmethod
    def of(cls, graph: Graph, rng: Longs) -> Self:
        count = len(graph.first)
        labels, sides = np.zeros((count, 4), np.int64), np.zeros((2, 4), np.int64)
        queues, drops = np.empty((2, count), np.int32), np.empty((2, _MOST_DROPS, 3), np.int32)
        return cls(labels, queues, drops, sides, rng)


@inline
def either(bucket: int, a: int, b: int) -> bool:
    """`bucket in (a, b)`, which Numba would compile to a loop."""
    return (bucket == a) | (bucket == b)


@inline
def _change_degree(graph: Graph, trail: Trail, bucket: int, change: int) -> None:
    before = trail.degrees[bucket]
    trail.degrees[bucket] = before + change
    if trail.loops and (before == 0 or before + change == 0):
        trail.counters[WORK] += graph.first[bucket + 1] - graph.first[bucket]
        for slot in range(graph.first[bucket], graph.first[bucket + 1]):
            word = graph.members[slot]
            if trail.covers[word] == 0 or trail.covers[word] + change == 0:
                trail.counters[SCORE] += change * trail.worth[word, AS_LOOP]
            trail.covers[word] += change


@helper
def set_links(graph: Graph, trail: Trail, word: int, a: int, b: int) -> None:
    """Sets a row of `links`, and keeps the degrees, the covers and the score true."""
    for side in range(2):
        old, new = trail.links[word, side], b if side else a
        if old != new:
            trail.links[word, side] = new
            if new >= 0:
                _change_degree(graph, trail, new, 1)
            if old >= 0:
                _change_degree(graph, trail, old, -1)
            if side == END_A:
                trail.counters[SCORE] += (int(new >= 0) - int(old >= 0)) * trail.worth[
                    word, AS_EDGE
                ]


@inline
def relink(graph: Graph, trail: Trail, word: int, a: int, b: int) -> None:
    """As `set_links`, and logged so that it can be undone."""
    row = trail.counters[LOGGED]
    trail.log[row, ROW] = word
    trail.log[row, OLD_A], trail.log[row, OLD_B] = (
        trail.links[word, END_A],
        trail.links[word, END_B],
    )
    trail.counters[LOGGED] = row + 1
    set_links(graph, trail, word, a, b)


@inline
def undo(graph: Graph, trail: Trail, logged: int) -> None:
    """Takes back every change after the first `logged`."""
    for row in range(trail.counters[LOGGED] - 1, logged - 1, -1):
        set_links(graph, trail, trail.log[row, ROW], trail.log[row, OLD_A], trail.log[row, OLD_B])
    trail.counters[LOGGED] = logged


@helper
def toggle(graph: Graph, trail: Trail, word: int, a: int, b: int) -> bool:
    """Flips the parity of two of a word's buckets: adds it, moves one end of it, or drops it.

    False if the word is an edge between two other buckets.
    """
    x, y = trail.links[word, END_A], trail.links[word, END_B]
    if x == UNUSED:
        x, y = a, b
    elif either(x, a, b):
        x, y = (UNUSED, UNUSED) if either(y, a, b) else (a + b - x, y)
    elif either(y, a, b):
        y = a + b - y
    else:
        return False
    if trail.counters[LOGGED] >= LOG_ROOM:
        return False
    relink(graph, trail, word, x, y)
    return True


@inline
def _enqueue(trail: Trail, scratch: Scratch, side: int, bucket: int) -> None:
    scratch.labels[bucket, SEEN] = trail.counters[STAMP] + side
    scratch.queues[side, scratch.sides[side, TAIL]] = bucket
    scratch.sides[side, TAIL] += 1


@inline
def _grow(graph: Graph, trail: Trail, scratch: Scratch, side: int) -> bool:
    """Follows the edges of that side's next bucket. True if one meets the other side."""
    here, stamp = scratch.queues[side, scratch.sides[side, HEAD]], trail.counters[STAMP]
    trail.counters[WORK] += graph.first[here + 1] - graph.first[here]
    for slot in range(graph.first[here], graph.first[here + 1]):
        x, y = trail.links[graph.members[slot], END_A], trail.links[graph.members[slot], END_B]
        if either(here, x, y):
            if scratch.labels[x + y - here, SEEN] < stamp:
                _enqueue(trail, scratch, side, x + y - here)
            elif scratch.labels[x + y - here, SEEN] != stamp + side:
                return True
    scratch.sides[side, HEAD] += 1
    return False


@inline
def _begin(trail: Trail, scratch: Scratch) -> None:
    trail.counters[STAMP] += 2
    scratch.sides[_MAINLAND, HEAD] = scratch.sides[_MAINLAND, TAIL] = 0


@helper
def _drop_side(graph: Graph, trail: Trail, scratch: Scratch, side: int) -> None:
    for index in range(scratch.sides[side, TAIL]):
        bucket = scratch.queues[side, index]
        for slot in range(graph.first[bucket], graph.first[bucket + 1]):
            if trail.links[graph.members[slot], END_A] == bucket:
                relink(graph, trail, graph.members[slot], UNUSED, UNUSED)
    scratch.sides[side, HEAD] = scratch.sides[side, TAIL] = 0


@helper
def _connect(graph: Graph, trail: Trail, scratch: Scratch, bucket: int) -> bool:
    """Searches from a bucket and from the mainland, the smaller first, until they meet.

    A side that runs out is an island, and is dropped. False if the start is on it.
    """
    sides, start = scratch.sides, trail.links[len(trail.links) - 1, START]
    sides[_PROBE, HEAD] = sides[_PROBE, TAIL] = 0
    _enqueue(trail, scratch, _PROBE, bucket)
    while sides[_MAINLAND, TAIL]:
        side = _PROBE if sides[_PROBE, TAIL] <= sides[_MAINLAND, TAIL] else _MAINLAND
        if sides[side, HEAD] == sides[side, TAIL]:
            if scratch.labels[start, SEEN] == trail.counters[STAMP] + side:
                return False
            _drop_side(graph, trail, scratch, side)
            break
        if _grow(graph, trail, scratch, side):
            break
    for index in range(sides[_PROBE, TAIL]):
        _enqueue(trail, scratch, _MAINLAND, scratch.queues[_PROBE, index])
    return True


@helper
def drop_islands(graph: Graph, trail: Trail, scratch: Scratch, logged: int) -> bool:
    """Drops the parts that the changes after `logged` cut off. False if the start is on one.

    The trail was connected, so if it has lost a link, each of its parts has a bucket that was
    changed. If it has only gained some, they must be shown to reach the start.
    """
    _begin(trail, scratch)
    lost_a_link = False
    for row in range(logged, trail.counters[LOGGED]):
        word = trail.log[row, ROW]
        lost_a_link |= trail.log[row, OLD_A] >= 0
        for end in range(4):
            bucket = trail.log[row, OLD_A + end] if end < 2 else trail.links[word, end - 2]
            if _is_unseen(trail, scratch, bucket) and not _connect(graph, trail, scratch, bucket):
                return False
    start = trail.links[len(trail.links) - 1, START]
    if lost_a_link or not _is_unseen(trail, scratch, start):
        return True
    return _connect(graph, trail, scratch, start)


@inline
def _is_unseen(trail: Trail, scratch: Scratch, bucket: int) -> bool:
    """Whether the trail visits the bucket, and no search has reached it yet."""
    if bucket < 0 or trail.degrees[bucket] == 0:
        return False
    return bool(scratch.labels[bucket, SEEN] < trail.counters[STAMP])


@inline
def drop_unreached(graph: Graph, trail: Trail, scratch: Scratch) -> None:
    """Drops every edge that the start does not reach, by a pass over the whole trail."""
    _begin(trail, scratch)
    _enqueue(trail, scratch, _MAINLAND, trail.links[len(trail.links) - 1, START])
    while scratch.sides[_MAINLAND, HEAD] < scratch.sides[_MAINLAND, TAIL]:
        _grow(graph, trail, scratch, _MAINLAND)
    for word in range(len(graph.values)):
        if _is_unseen(trail, scratch, trail.links[word, END_A]):
            set_links(graph, trail, word, UNUSED, UNUSED)
