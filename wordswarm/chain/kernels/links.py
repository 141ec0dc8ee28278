"""A trail as a set of links, and the search for paths that restore its parity.

Buckets are vertices. A word that the chain enters by one bucket and leaves by another is an edge
between them. Counting one more link at each of the trail's two ends, a connected set of edges is
a trail exactly when every bucket's degree is even.
"""

from typing import NamedTuple, Self

import numpy as np

from wordswarm.chain.kernels.steps import Graph, Ints, Longs, below
from wordswarm.jit import helper, inline

UNUSED, BARRED = -1, -2  # in place of a bucket in `Trail.links`
SCORE, LOGGED, STAMP, WORK = range(4)  # the cells of `Trail.tally`
SEEN, PARENT, VIA, GAIN = range(4)  # the columns of `Scratch.labels`
HEAD, TAIL, WAITING, BEST = range(4)  # the columns of `Scratch.sides`
LOG_ROOM = 4096  # changes that one move may make, beside those that drop an island
_EXPANSIONS = 300  # of most searches; one in n gets n times as many, to find the far ways round


class Trail(NamedTuple):
    """The state of a trail search."""

    links: Ints  # [word, 2]: its two buckets. The last row holds the trail's two ends.
    degrees: Ints  # [bucket]
    covers: Ints  # [word]: how many of its buckets the trail visits; kept only if `loops`
    worth: Longs  # [word, 2]: as an edge, and for lying in a visited bucket
    loops: bool
    log: Ints  # [change, 3]: a row of `links` and what it held before
    # The score, the changes logged, the last mark used in `Scratch.labels`, and how many members
    # of buckets the searches have looked at.
    tally: Longs


class Scratch(NamedTuple):
    """Room for searches over buckets."""

    labels: Longs  # [bucket, 4]
    queues: Ints  # [side, bucket]
    drops: Ints  # [side, n, 3]: steps put off because they drop a word: from, word, to
    sides: Longs  # [side, 4]: the queue's head and tail, the drops waiting, the best gain
    dice: Longs

    @classmethod
    def of(cls, graph: Graph, dice: Longs) -> Self:
        count = len(graph.first)
        labels, sides = np.zeros((count, 4), np.int64), np.zeros((2, 4), np.int64)
        return cls(
            labels, np.empty((2, count), np.int32), np.empty((2, 64, 3), np.int32), sides, dice
        )


@inline
def either(bucket: int, a: int, b: int) -> bool:
    """`bucket in (a, b)`, which Numba would compile to a loop."""
    return (bucket == a) | (bucket == b)


@inline
def _change_degree(graph: Graph, trail: Trail, bucket: int, change: int) -> None:
    before = trail.degrees[bucket]
    trail.degrees[bucket] = before + change
    if trail.loops and (before == 0 or before + change == 0):
        for slot in range(graph.first[bucket], graph.first[bucket + 1]):
            word = graph.members[slot]
            if trail.covers[word] == 0 or trail.covers[word] + change == 0:
                trail.tally[SCORE] += change * trail.worth[word, 1]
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
            if side == 0:
                trail.tally[SCORE] += (int(new >= 0) - int(old >= 0)) * trail.worth[word, 0]


@inline
def relink(graph: Graph, trail: Trail, word: int, a: int, b: int) -> None:
    """As `set_links`, and logged so that it can be undone."""
    row = trail.tally[LOGGED]
    trail.log[row, 0] = word
    trail.log[row, 1], trail.log[row, 2] = trail.links[word, 0], trail.links[word, 1]
    trail.tally[LOGGED] = row + 1
    set_links(graph, trail, word, a, b)


@inline
def undo(graph: Graph, trail: Trail, logged: int) -> None:
    """Takes back every change after the first `logged`."""
    for row in range(trail.tally[LOGGED] - 1, logged - 1, -1):
        set_links(graph, trail, trail.log[row, 0], trail.log[row, 1], trail.log[row, 2])
    trail.tally[LOGGED] = logged


@helper
def toggle(graph: Graph, trail: Trail, word: int, a: int, b: int) -> bool:
    """Flips the parity of two of a word's buckets: adds it, moves one end of it, or drops it.

    False if the word is an edge between two other buckets.
    """
    x, y = trail.links[word, 0], trail.links[word, 1]
    if x == UNUSED:
        x, y = a, b
    elif either(x, a, b):
        x, y = (UNUSED, UNUSED) if either(y, a, b) else (a + b - x, y)
    elif either(y, a, b):
        y = a + b - y
    else:
        return False
    if trail.tally[LOGGED] >= LOG_ROOM:
        return False
    relink(graph, trail, word, x, y)
    return True


@inline
def _toggle_to_root(graph: Graph, trail: Trail, scratch: Scratch, bucket: int) -> bool:
    while scratch.labels[bucket, VIA] >= 0:
        parent = scratch.labels[bucket, PARENT]
        if not toggle(graph, trail, scratch.labels[bucket, VIA], bucket, parent):
            return False
        bucket = parent
    return True


@inline
def _label(scratch: Scratch, mark: int, parent: int, word: int, bucket: int, gain: int) -> None:
    side, labels = mark & 1, scratch.labels
    labels[bucket, SEEN], labels[bucket, PARENT] = mark, parent
    labels[bucket, VIA], labels[bucket, GAIN] = word, gain
    scratch.queues[side, scratch.sides[side, TAIL]] = bucket
    scratch.sides[side, TAIL] += 1
    scratch.sides[side, BEST] = max(scratch.sides[side, BEST], gain)


@inline
def _ends_path(trail: Trail, scratch: Scratch, mark: int, word: int, bucket: int) -> bool:
    """Whether a step by `word` to `bucket` meets the other side's search, or an odd bucket."""
    if scratch.labels[bucket, SEEN] == mark ^ 1:
        return bool(scratch.labels[bucket, VIA] != word)
    return bool(trail.degrees[bucket] & 1)


@inline
def _expand(graph: Graph, trail: Trail, scratch: Scratch, mark: int, here: int) -> tuple[int, int]:
    """Labels the buckets one step on. Returns a word and a bucket that end the path, or -1s."""
    side, labels = mark & 1, scratch.labels
    first, size = graph.first[here], graph.first[here + 1] - graph.first[here]
    slot = below(scratch.dice, size)
    trail.tally[WORK] += size
    for _ in range(size):
        slot = slot + 1 if slot + 1 < size else 0
        word = graph.members[first + slot]
        x, y = trail.links[word, 0], trail.links[word, 1]
        if x == BARRED or word == labels[here, VIA]:
            continue
        gain = labels[here, GAIN] + (trail.worth[word, 0] if x == UNUSED else 0)
        anywhere = either(x, UNUSED, here) or y == here
        for position in range(graph.buckets.shape[1]):
            there = graph.buckets[word, position]
            linked = either(there, x, y)
            if not (anywhere or linked) or labels[there, SEEN] == mark:
                continue
            if anywhere and linked and trail.worth[word, 0] > 0:
                waiting = scratch.sides[side, WAITING]
                if waiting < scratch.drops.shape[1]:
                    drop = scratch.drops[side, waiting]
                    drop[0], drop[1], drop[2] = here, word, there
                    scratch.sides[side, WAITING] += 1
            elif _ends_path(trail, scratch, mark, word, there):
                return word, there
            elif (
                labels[there, SEEN] != mark ^ 1 and graph.first[there + 1] - graph.first[there] > 1
            ):
                _label(scratch, mark, here, word, there, gain)
    return -1, -1


@inline
def _cheapest_drop(trail: Trail, scratch: Scratch, mark: int) -> tuple[int, int]:
    """The waiting drop that leaves the most gain, with that gain; -1 if none leads anywhere new.

    Gains are blurred, so that every drop has its turn.
    """
    side, chosen, chosen_gain, top = mark & 1, -1, 0, 0
    for row in range(scratch.sides[side, WAITING]):
        drop = scratch.drops[side, row]
        if drop[1] >= 0 and scratch.labels[drop[2], SEEN] != mark:
            cost = trail.worth[drop[1], 0]
            gain = scratch.labels[drop[0], GAIN] - cost
            blurred = gain + (cost * below(scratch.dice, 384) >> 8)
            if chosen < 0 or blurred > top:
                chosen, chosen_gain, top = row, gain, blurred
    return chosen, chosen_gain


@helper
def join(graph: Graph, trail: Trail, scratch: Scratch, a: int, b: int, slack: float) -> bool:
    """Toggles a path from an odd bucket, `a` or `b`, to the other or to any odd bucket.

    The search grows from both, always on the side that has seen less. Steps that add a word or
    move one end of it come first. A side with none left drops a word, if the path can still lose
    less than `slack`. On False, the caller must undo.
    """
    trail.tally[STAMP] += 2
    stamp, sides = trail.tally[STAMP], scratch.sides
    for side in range(2):
        sides[side, HEAD] = sides[side, TAIL] = sides[side, WAITING] = sides[side, BEST] = 0
        _label(scratch, stamp + side, -1, -1, b if side else a, 0)
    for _ in range(_EXPANSIONS * 64 // (1 + below(scratch.dice, 64))):
        side = int(sides[1, TAIL] < sides[0, TAIL])
        mark = stamp + side
        if sides[side, HEAD] < sides[side, TAIL]:
            here = scratch.queues[side, sides[side, HEAD]]
            sides[side, HEAD] += 1
            word, there = _expand(graph, trail, scratch, mark, here)
        else:
            row, gain = _cheapest_drop(trail, scratch, mark)
            if row < 0 or gain + sides[1 - side, BEST] + slack < 0:
                return False
            drop = scratch.drops[side, row]
            here, word, there = drop[0], drop[1], drop[2]
            drop[1] = -1
            if not _ends_path(trail, scratch, mark, word, there):
                if scratch.labels[there, SEEN] != mark ^ 1:
                    _label(scratch, mark, here, word, there, gain)
                continue
        if word >= 0:
            met = scratch.labels[there, SEEN] == mark ^ 1
            return (
                toggle(graph, trail, word, here, there)
                and _toggle_to_root(graph, trail, scratch, here)
                and (not met or _toggle_to_root(graph, trail, scratch, there))
            )
    return False
