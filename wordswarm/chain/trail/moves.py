"""A trail's moves: each toggles a word, and then a path that restores every bucket's parity."""

from wordswarm.chain.rules.steps import Graph, Ints, Longs, accepted_loss, random_below
from wordswarm.chain.trail import links
from wordswarm.chain.trail.links import (
    AS_EDGE,
    BARRED,
    BEST,
    END_A,
    END_B,
    FINISH,
    GAIN,
    HEAD,
    LOGGED,
    PARENT,
    ROW,
    SCORE,
    SEEN,
    STAMP,
    START,
    TAIL,
    UNUSED,
    VIA,
    WAITING,
    WORK,
    Scratch,
    Trail,
)
from wordswarm.contract.jit import helper, inline, kernel

ANY_LOSS = 1e30
_FROM, _BY, _TO = range(3)  # the columns of `Scratch.drops`
_EXPANSIONS = 300  # of most searches; one in n gets n times as many, to find the far ways round
_RAREST = 64  # the largest such n
_DROP_NOISE = 384  # 256ths of a drop's cost: enough for every drop to have its turn
_REFILLS = 24  # words tried in vain after a kick, before it is judged
_REFILL_CREDIT = 4  # tries given back for a word that fits, since more may then do
_STEPS_PER_KICK = 48  # a kick and its refill cost about as much as so many moves
PAUSE_WORK = 600_000  # some 20 ms


@kernel
def anneal(
    graph: Graph, trail: Trail, scratch: Scratch, words: Ints, starts: Ints, temperature: float
) -> int:
    """Makes a move about each of `words` until it is time to pause, and counts those made.

    The start may move among the buckets `starts` or, if there are none, anywhere.
    """
    pause_at = trail.counters[WORK] + PAUSE_WORK
    for index in range(len(words)):
        if trail.counters[WORK] > pause_at:
            return index
        trail.counters[LOGGED] = 0
        floor = trail.counters[SCORE] - accepted_loss(scratch.rng, temperature)
        if random_below(scratch.rng, _STEPS_PER_KICK):
            _try_word(graph, trail, scratch, words[index], floor)
            continue
        kicked = _kick(graph, trail, scratch, words[index], starts)
        if kicked:
            _refill(graph, trail, scratch)
        if not kicked or trail.counters[SCORE] < floor:
            links.undo(graph, trail, 0)
    return len(words)


@helper
def _try_word(graph: Graph, trail: Trail, scratch: Scratch, word: int, floor: float) -> bool:
    """Toggles a word and a path that makes up for it; undone if the score falls below `floor`."""
    rng, logged = scratch.rng, trail.counters[LOGGED]
    a = _shared_bucket(graph, rng, word, -1)
    if a >= 0 and trail.loops:  # any word that brings the trail to the bucket will do
        size = graph.first[a + 1] - graph.first[a]
        word = graph.members[graph.first[a] + random_below(rng, size)]
    x, y = trail.links[word, END_A], trail.links[word, END_B]
    if x < 0 or links.either(a, x, y):
        b = _shared_bucket(graph, rng, word, a)
    else:
        b = trail.links[word, random_below(rng, 2)]
    if x == BARRED or b < 0 or not links.toggle(graph, trail, word, a, b):
        return False
    held = trail.links[word, END_A]
    trail.links[word, END_A] = BARRED  # or the shortest path would be the word itself
    joined = join(graph, trail, scratch, a, b, trail.counters[SCORE] - floor)
    trail.links[word, END_A] = held
    if joined and trail.counters[SCORE] >= floor:
        whole = links.drop_islands(graph, trail, scratch, logged)
        if whole and trail.counters[SCORE] >= floor:
            return True
    links.undo(graph, trail, logged)
    return False


@inline
def _is_shared(graph: Graph, bucket: int) -> bool:
    return bool(graph.first[bucket + 1] - graph.first[bucket] > 1)


@inline
def _shared_bucket(graph: Graph, rng: Longs, word: int, other_than: int) -> int:
    """One of the word's buckets that holds another word too, at random; -1 if there is none."""
    chosen, count = -1, 0
    for position in range(graph.buckets.shape[1]):
        bucket = graph.buckets[word, position]
        if bucket != other_than and _is_shared(graph, bucket):
            count += 1
            if random_below(rng, count) == 0:
                chosen = bucket
    return chosen


@inline
def _kick(graph: Graph, trail: Trail, scratch: Scratch, word: int, starts: Ints) -> bool:
    """Takes a loss that single moves would not: moves an end to the word, or forces it in."""
    kind = random_below(scratch.rng, 8)  # 3 in 8 force the word in, and the rest move an end
    if kind < 3:
        return _try_word(graph, trail, scratch, word, -ANY_LOSS)
    side, bucket = FINISH, graph.buckets[word, random_below(scratch.rng, graph.buckets.shape[1])]
    if len(starts) == 0:
        side = kind & 1
    elif kind == 3 and len(starts) > 1:
        side, bucket = START, starts[random_below(scratch.rng, len(starts))]
    return _move_end(graph, trail, scratch, side, bucket)


@inline
def _move_end(graph: Graph, trail: Trail, scratch: Scratch, side: int, bucket: int) -> bool:
    """Moves the START or the FINISH to a bucket, whatever it costs."""
    row = len(trail.links) - 1
    old, other = trail.links[row, side], trail.links[row, 1 - side]
    if old == bucket:
        return False
    links.relink(graph, trail, row, other if side else bucket, bucket if side else other)
    joined = join(graph, trail, scratch, bucket, old, ANY_LOSS)
    return joined and links.drop_islands(graph, trail, scratch, 0)


@inline
def _refill(graph: Graph, trail: Trail, scratch: Scratch) -> None:
    """Tries the missed words beside each logged change, and beside the changes that this makes."""
    row, tries, stop_at = 0, 0, trail.counters[WORK] + 2 * PAUSE_WORK
    while row < trail.counters[LOGGED] and tries < _REFILLS and trail.counters[WORK] < stop_at:
        changed = trail.log[row, ROW]
        for end in range(4):  # its two buckets now, and its two before
            bucket = trail.links[changed, end] if end < 2 else trail.log[row, end - 1]
            if bucket < 0:
                continue
            trail.counters[WORK] += graph.first[bucket + 1] - graph.first[bucket]
            for slot in range(graph.first[bucket], graph.first[bucket + 1]):
                word = graph.members[slot]
                if _is_missed(trail, word) and tries < _REFILLS and trail.counters[WORK] < stop_at:
                    if _try_word(graph, trail, scratch, word, trail.counters[SCORE] + 1.0):
                        tries = max(0, tries - _REFILL_CREDIT)
                    else:
                        tries += 1
        row += 1


@inline
def _is_missed(trail: Trail, word: int) -> bool:
    return bool(trail.links[word, END_A] == UNUSED and trail.covers[word] == 0)


@helper
def join(graph: Graph, trail: Trail, scratch: Scratch, a: int, b: int, slack: float) -> bool:
    """Toggles a path from an odd bucket, `a` or `b`, to the other or to any odd bucket.

    The search grows from both, always on the side that has seen less. Steps that add a word or
    move one end of it come first. A side with none left drops a word, if the path can still lose
    less than `slack`. On False, the caller must links.undo.
    """
    trail.counters[STAMP] += 2
    stamp, sides = trail.counters[STAMP], scratch.sides
    for side in range(2):
        sides[side, HEAD] = sides[side, TAIL] = sides[side, WAITING] = sides[side, BEST] = 0
        _label(scratch, stamp + side, -1, -1, b if side else a, 0)
    for _ in range(_EXPANSIONS * _RAREST // (1 + random_below(scratch.rng, _RAREST))):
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
            here, word, there = drop[_FROM], drop[_BY], drop[_TO]
            drop[_BY] = -1
            if not _ends_path(trail, scratch, mark, word, there):
                if scratch.labels[there, SEEN] != mark ^ 1:
                    _label(scratch, mark, here, word, there, gain)
                continue
        if word >= 0:
            met = scratch.labels[there, SEEN] == mark ^ 1
            return (
                links.toggle(graph, trail, word, here, there)
                and _toggle_to_root(graph, trail, scratch, here)
                and (not met or _toggle_to_root(graph, trail, scratch, there))
            )
    return False


@inline
def _expand(graph: Graph, trail: Trail, scratch: Scratch, mark: int, here: int) -> tuple[int, int]:
    """Labels the buckets one step on. Returns a word and a bucket that end the path, or -1s."""
    side, labels = mark & 1, scratch.labels
    first, size = graph.first[here], graph.first[here + 1] - graph.first[here]
    slot = random_below(scratch.rng, size)
    trail.counters[WORK] += size
    for _ in range(size):
        slot = slot + 1 if slot + 1 < size else 0
        word = graph.members[first + slot]
        x, y = trail.links[word, END_A], trail.links[word, END_B]
        if x == BARRED or word == labels[here, VIA]:
            continue
        gain = labels[here, GAIN] + (trail.worth[word, AS_EDGE] if x == UNUSED else 0)
        anywhere = links.either(x, UNUSED, here) or y == here
        for position in range(graph.buckets.shape[1]):
            there = graph.buckets[word, position]
            linked = links.either(there, x, y)
            if not (anywhere or linked) or labels[there, SEEN] == mark:
                continue
            if anywhere and linked and trail.worth[word, AS_EDGE] > 0:
                waiting = scratch.sides[side, WAITING]
                if waiting < scratch.drops.shape[1]:
                    drop = scratch.drops[side, waiting]
                    drop[_FROM], drop[_BY], drop[_TO] = here, word, there
                    scratch.sides[side, WAITING] += 1
            elif _ends_path(trail, scratch, mark, word, there):
                return word, there
            elif labels[there, SEEN] != mark ^ 1 and _is_shared(graph, there):
                _label(scratch, mark, here, word, there, gain)
    return -1, -1


@inline
def _cheapest_drop(trail: Trail, scratch: Scratch, mark: int) -> tuple[int, int]:
    """The waiting drop that leaves the most gain, with that gain; -1 if none leads on."""
    side, chosen, chosen_gain, top = mark & 1, -1, 0, 0
    for row in range(scratch.sides[side, WAITING]):
        drop = scratch.drops[side, row]
        if drop[_BY] >= 0 and scratch.labels[drop[_TO], SEEN] != mark:
            cost = trail.worth[drop[_BY], AS_EDGE]
            gain = scratch.labels[drop[_FROM], GAIN] - cost
            blurred = gain + (cost * random_below(scratch.rng, _DROP_NOISE) >> 8)
            if chosen < 0 or blurred > top:
                chosen, chosen_gain, top = row, gain, blurred
    return chosen, chosen_gain


@inline
def _ends_path(trail: Trail, scratch: Scratch, mark: int, word: int, bucket: int) -> bool:
    """Whether a step by `word` to `bucket` meets the other side's search, or an odd bucket."""
    if scratch.labels[bucket, SEEN] == mark ^ 1:
        return bool(scratch.labels[bucket, VIA] != word)
    return bool(trail.degrees[bucket] & 1)


@inline
def _label(scratch: Scratch, mark: int, parent: int, word: int, bucket: int, gain: int) -> None:
    side, labels = mark & 1, scratch.labels
    labels[bucket, SEEN], labels[bucket, PARENT] = mark, parent
    labels[bucket, VIA], labels[bucket, GAIN] = word, gain
    scratch.queues[side, scratch.sides[side, TAIL]] = bucket
    scratch.sides[side, TAIL] += 1
    scratch.sides[side, BEST] = max(scratch.sides[side, BEST], gain)


@inline
def _toggle_to_root(graph: Graph, trail: Trail, scratch: Scratch, bucket: int) -> bool:
    while scratch.labels[bucket, VIA] >= 0:
        parent = scratch.labels[bucket, PARENT]
        if not links.toggle(graph, trail, scratch.labels[bucket, VIA], bucket, parent):
            return False
        bucket = parent
    return True
