"""Keeps a trail connected, by searches that stay near what a move changed."""

from wordswarm.chain.kernels.links import (
    HEAD,
    LOGGED,
    SEEN,
    STAMP,
    TAIL,
    UNUSED,
    WORK,
    Scratch,
    Trail,
    either,
    relink,
    set_links,
)
from wordswarm.chain.kernels.steps import Graph
from wordswarm.jit import helper, inline

_MAINLAND, _PROBE = range(2)  # the two searches; each marks with the stamp plus its number


@inline
def _enqueue(trail: Trail, scratch: Scratch, side: int, bucket: int) -> None:
    scratch.labels[bucket, SEEN] = trail.tally[STAMP] + side
    scratch.queues[side, scratch.sides[side, TAIL]] = bucket
    scratch.sides[side, TAIL] += 1


@inline
def _grow(graph: Graph, trail: Trail, scratch: Scratch, side: int) -> bool:
    """Follows the edges of that side's next bucket. True if one meets the other side."""
    here, stamp = scratch.queues[side, scratch.sides[side, HEAD]], trail.tally[STAMP]
    trail.tally[WORK] += graph.first[here + 1] - graph.first[here]
    for slot in range(graph.first[here], graph.first[here + 1]):
        x, y = trail.links[graph.members[slot], 0], trail.links[graph.members[slot], 1]
        if either(here, x, y):
            if scratch.labels[x + y - here, SEEN] < stamp:
                _enqueue(trail, scratch, side, x + y - here)
            elif scratch.labels[x + y - here, SEEN] != stamp + side:
                return True
    scratch.sides[side, HEAD] += 1
    return False


@inline
def _begin(trail: Trail, scratch: Scratch) -> None:
    trail.tally[STAMP] += 2
    scratch.sides[_MAINLAND, HEAD] = scratch.sides[_MAINLAND, TAIL] = 0


@helper
def _drop_side(graph: Graph, trail: Trail, scratch: Scratch, side: int) -> None:
    for index in range(scratch.sides[side, TAIL]):
        bucket = scratch.queues[side, index]
        for slot in range(graph.first[bucket], graph.first[bucket + 1]):
            if trail.links[graph.members[slot], 0] == bucket:
                relink(graph, trail, graph.members[slot], UNUSED, UNUSED)
    scratch.sides[side, HEAD] = scratch.sides[side, TAIL] = 0


@helper
def _connect(graph: Graph, trail: Trail, scratch: Scratch, bucket: int) -> bool:
    """Searches from a bucket and from the mainland, the smaller first, until they meet.

    A side that runs out is an island, and is dropped. False if the start is on it.
    """
    sides, start = scratch.sides, trail.links[len(trail.links) - 1, 0]
    sides[_PROBE, HEAD] = sides[_PROBE, TAIL] = 0
    _enqueue(trail, scratch, _PROBE, bucket)
    while sides[_MAINLAND, TAIL]:
        side = _PROBE if sides[_PROBE, TAIL] <= sides[_MAINLAND, TAIL] else _MAINLAND
        if sides[side, HEAD] == sides[side, TAIL]:
            if scratch.labels[start, SEEN] == trail.tally[STAMP] + side:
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
    for row in range(logged, trail.tally[LOGGED]):
        lost_a_link |= trail.log[row, 1] >= 0
        for end in range(4):
            bucket = trail.log[row, 1 + end] if end < 2 else trail.links[trail.log[row, 0], end - 2]
            if _is_unseen(trail, scratch, bucket) and not _connect(graph, trail, scratch, bucket):
                return False
    start = trail.links[len(trail.links) - 1, 0]
    if lost_a_link or not _is_unseen(trail, scratch, start):
        return True
    return _connect(graph, trail, scratch, start)


@inline
def _is_unseen(trail: Trail, scratch: Scratch, bucket: int) -> bool:
    """Whether the trail visits the bucket, and no search has reached it yet."""
    if bucket < 0 or trail.degrees[bucket] == 0:
        return False
    return bool(scratch.labels[bucket, SEEN] < trail.tally[STAMP])


@inline
def drop_unreached(graph: Graph, trail: Trail, scratch: Scratch) -> None:
    """Drops every edge that the start does not reach, by a pass over the whole trail."""
    _begin(trail, scratch)
    _enqueue(trail, scratch, _MAINLAND, trail.links[len(trail.links) - 1, 0])
    while scratch.sides[_MAINLAND, HEAD] < scratch.sides[_MAINLAND, TAIL]:
        _grow(graph, trail, scratch, _MAINLAND)
    for word in range(len(graph.values)):
        if _is_unseen(trail, scratch, trail.links[word, 0]):
            set_links(graph, trail, word, UNUSED, UNUSED)
