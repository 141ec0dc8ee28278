"""Improves a trail by annealing, mends a broken one, and puts its words in order."""

from wordswarm.chain.kernels.islands import drop_islands, drop_unreached
from wordswarm.chain.kernels.links import (
    BARRED,
    LOGGED,
    SCORE,
    UNUSED,
    WORK,
    Scratch,
    Trail,
    either,
    join,
    relink,
    set_links,
    toggle,
    undo,
)
from wordswarm.chain.kernels.steps import Graph, Ints, Longs, below, tolerance
from wordswarm.jit import helper, inline, kernel

_ANY_LOSS = 1e30
_REFILLS = 24  # words tried after a kick
_STEPS_PER_KICK = 48
_PAUSE_WORK = 600_000  # some 20 ms


@inline
def _shared_bucket(graph: Graph, dice: Longs, word: int, other_than: int) -> int:
    """One of the word's buckets that holds another word too, at random; -1 if there is none."""
    chosen, count = -1, 0
    for position in range(graph.buckets.shape[1]):
        bucket = graph.buckets[word, position]
        if bucket != other_than and graph.first[bucket + 1] - graph.first[bucket] > 1:
            count += 1
            if below(dice, count) == 0:
                chosen = bucket
    return chosen


@inline
def _is_missed(trail: Trail, word: int) -> bool:
    return bool(trail.links[word, 0] == UNUSED and trail.covers[word] == 0)


@helper
def _try_word(graph: Graph, trail: Trail, scratch: Scratch, word: int, floor: float) -> bool:
    """Toggles a word and a path that makes up for it; undone if the score falls below `floor`."""
    dice, logged = scratch.dice, trail.tally[LOGGED]
    a = _shared_bucket(graph, dice, word, -1)
    if a >= 0 and trail.loops:  # any word that brings the trail to the bucket will do
        word = graph.members[graph.first[a] + below(dice, graph.first[a + 1] - graph.first[a])]
    x, y = trail.links[word, 0], trail.links[word, 1]
    if x < 0 or either(a, x, y):
        b = _shared_bucket(graph, dice, word, a)
    else:
        b = trail.links[word, below(dice, 2)]
    if x == BARRED or b < 0 or not toggle(graph, trail, word, a, b):
        return False
    held = trail.links[word, 0]
    trail.links[word, 0] = BARRED  # or the shortest path would be the word itself
    joined = join(graph, trail, scratch, a, b, trail.tally[SCORE] - floor)
    trail.links[word, 0] = held
    if joined and trail.tally[SCORE] >= floor:
        whole = drop_islands(graph, trail, scratch, logged)
        if whole and trail.tally[SCORE] >= floor:
            return True
    undo(graph, trail, logged)
    return False


@inline
def _move_end(graph: Graph, trail: Trail, scratch: Scratch, side: int, bucket: int) -> bool:
    """Moves the start (side 0) or the finish to a bucket, whatever it costs."""
    row = len(trail.links) - 1
    old, other = trail.links[row, side], trail.links[row, 1 - side]
    if old == bucket:
        return False
    relink(graph, trail, row, other if side else bucket, bucket if side else other)
    return join(graph, trail, scratch, bucket, old, _ANY_LOSS) and drop_islands(
        graph, trail, scratch, 0
    )


@inline
def _refill(graph: Graph, trail: Trail, scratch: Scratch) -> None:
    """Tries the missed words beside each logged change, and beside the changes that this makes."""
    row, tries, most_work = 0, 0, trail.tally[WORK] + 2 * _PAUSE_WORK
    while row < trail.tally[LOGGED] and tries < _REFILLS and trail.tally[WORK] < most_work:
        for end in range(4):
            bucket = trail.links[trail.log[row, 0], end] if end < 2 else trail.log[row, end - 1]
            if bucket < 0:
                continue
            for slot in range(graph.first[bucket], graph.first[bucket + 1]):
                word = graph.members[slot]
                if tries < _REFILLS and _is_missed(trail, word):
                    if _try_word(graph, trail, scratch, word, trail.tally[SCORE] + 1.0):
                        tries = max(0, tries - 4)
                    else:
                        tries += 1
        row += 1


@inline
def _kick(graph: Graph, trail: Trail, scratch: Scratch, word: int, starts: Ints) -> bool:
    """Takes a loss that single moves would not: moves an end to the word, or forces it in."""
    kind = below(scratch.dice, 8)
    if kind < 3:
        return _try_word(graph, trail, scratch, word, -_ANY_LOSS)
    side, bucket = 1, graph.buckets[word, below(scratch.dice, graph.buckets.shape[1])]
    if len(starts) == 0:
        side = kind & 1
    elif kind == 3 and len(starts) > 1:
        side, bucket = 0, starts[below(scratch.dice, len(starts))]
    return _move_end(graph, trail, scratch, side, bucket)


@kernel
def anneal(
    graph: Graph, trail: Trail, scratch: Scratch, words: Ints, starts: Ints, temperature: float
) -> int:
    """Makes a move about each of `words` until it is time to pause, and counts those made.

    The start may move among the buckets `starts` or, if there are none, anywhere.
    """
    pause_at = trail.tally[WORK] + _PAUSE_WORK
    for index in range(len(words)):
        if trail.tally[WORK] > pause_at:
            return index
        trail.tally[LOGGED] = 0
        floor = trail.tally[SCORE] - tolerance(scratch.dice, temperature)
        if below(scratch.dice, _STEPS_PER_KICK):
            _try_word(graph, trail, scratch, words[index], floor)
            continue
        kicked = _kick(graph, trail, scratch, words[index], starts)
        if kicked:
            _refill(graph, trail, scratch)
        if not kicked or trail.tally[SCORE] < floor:
            undo(graph, trail, 0)
    return len(words)


@inline
def _next_odd(trail: Trail, bucket: int) -> int:
    while bucket < len(trail.degrees) and not trail.degrees[bucket] & 1:
        bucket += 1
    return bucket


@inline
def _shorten(graph: Graph, trail: Trail, bucket: int, other: int) -> None:
    """Makes an odd bucket even by dropping an edge there or, with none, by moving the finish."""
    for slot in range(graph.first[bucket], graph.first[bucket + 1]):
        word = graph.members[slot]
        if either(bucket, trail.links[word, 0], trail.links[word, 1]):
            set_links(graph, trail, word, UNUSED, UNUSED)
            return
    row = len(trail.links) - 1
    start = trail.links[row, 0]
    set_links(graph, trail, row, start, start if bucket == start else other)


@kernel
def mend(graph: Graph, trail: Trail, scratch: Scratch, rows: Ints, links: Ints) -> None:
    """Sets those rows of the links, makes every bucket even, and drops what is cut off."""
    for index in range(len(rows)):
        set_links(graph, trail, rows[index], links[index, 0], links[index, 1])
    a, failures = _next_odd(trail, 0), 0
    while a < len(trail.degrees):
        trail.tally[LOGGED] = 0
        b = _next_odd(trail, a + 1)
        if join(graph, trail, scratch, a, b, _ANY_LOSS):
            a, failures = _next_odd(trail, a), 0
            continue
        undo(graph, trail, 0)
        failures += 1
        if failures > 2:
            _shorten(graph, trail, b if failures & 1 else a, a if failures & 1 else b)
            a = _next_odd(trail, 0)
    drop_unreached(graph, trail, scratch)


@kernel
def tour(graph: Graph, links: Ints, loops: bool, dice: Longs, stack: Ints, order: Ints) -> int:
    """Writes the trail's words to `order`, by Hierholzer's method, and counts them.

    With `loops`, an unused word joins at the first visit to one of its buckets. Overwrites
    `links`; `stack` is room for a word and a bucket for each of its rows.
    """
    stack[0, 0], stack[0, 1] = -1, links[len(links) - 1, 1]  # from the finish: the method reverses
    depth, count = 1, 0
    while depth:
        here = stack[depth - 1, 1]
        first, size = graph.first[here], graph.first[here + 1] - graph.first[here]
        turn, stuck = below(dice, size), True
        for slot in range(size):
            word = graph.members[first + (slot + turn) % size]
            x, y = links[word, 0], links[word, 1]
            if either(here, x, y):
                stack[depth, 0], stack[depth, 1] = word, x + y - here
                links[word, 0] = links[word, 1] = BARRED
                depth, stuck = depth + 1, False
                break
        if stuck:
            for slot in range(first, first + size if loops else first):
                if links[graph.members[slot], 0] == UNUSED:
                    links[graph.members[slot], 0] = BARRED
                    order[count] = graph.members[slot]
                    count += 1
            depth -= 1
            if depth:
                order[count] = stack[depth, 0]
                count += 1
    return count
