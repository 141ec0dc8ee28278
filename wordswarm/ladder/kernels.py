"""Breadth-first searches over buckets. Each opens a bucket once, so a full one costs no more.

Every kernel makes its own scratch arrays, so threads may share a graph.
"""

from collections.abc import Callable
from typing import NamedTuple, cast

import numpy as np

from wordswarm.jit import allocating_kernel as kernel
from wordswarm.ladder.buckets import OVERRUN, Buckets, Flags, Ints, Numbers

# Numba would compile a callee once more for each literal or unsigned argument.
_int = cast(Callable[[int], int], np.int64)


class Side(NamedTuple):
    """A search from one end."""

    depth: Ints  # of each word: 1 at the end itself, 0 until it is reached
    opened: Flags  # of each bucket
    queue: Numbers  # the words reached, nearest first
    scratch: Numbers  # room for every bucket and every member


class Reach(NamedTuple):
    """What is known of each word's reach: the steps to the farthest word of its component."""

    low: Ints
    high: Ints
    searched: Flags  # from this word, so that low equals high


@kernel
def _new_side(buckets: Buckets) -> Side:
    words = len(buckets.word_start) - 1
    opened = np.zeros(len(buckets.bucket_start), np.bool_)
    queue = np.empty(words + 1, np.uint32)  # one to spare, for a write that is not kept
    scratch = np.empty(len(opened) + len(buckets.members), np.uint32)
    return Side(np.zeros(words, np.int32), opened, queue, scratch)


@kernel
def _gather(owners: Numbers, start: Numbers, items: Numbers, into: Numbers) -> int:
    """Copies each owner's run of items `into` an array, and returns how many there were.

    Most runs are short. Copying a fixed number, and overwriting the excess, spares the processor
    a loop whose end it cannot predict.
    """
    filled, fixed = np.uint64(0), np.uint64(OVERRUN)
    for owner in owners:
        first = np.uint64(start[owner])
        size = np.uint64(start[owner + 1]) - first
        for index in range(fixed):
            into[filled + index] = items[first + index]
        for index in range(fixed, size):
            into[filled + index] = items[first + index]
        filled += size
    return int(np.int64(filled))


@kernel
def _spread(buckets: Buckets, side: Side, head: int, tail: int) -> int:
    """Reaches the new neighbours of queue[head:tail], one level. Returns the new tail."""
    depth, opened, queue, scratch = side
    level = depth[queue[head]] + 1
    # Both loops always write and only sometimes advance, again to spare a prediction.
    found = 0
    for index in range(_gather(queue[head:tail], buckets.word_start, buckets.of_word, scratch)):
        scratch[found] = bucket = scratch[index]
        found += not opened[bucket]
        opened[bucket] = True
    others = scratch[found:]
    for index in range(_gather(scratch[:found], buckets.bucket_start, buckets.members, others)):
        queue[tail] = other = others[index]
        new = depth[other] == 0
        depth[other] += new * level
        tail += new
    return tail


@kernel
def _trace(buckets: Buckets, side: Side, rung: Ints, head: int, tail: int, step: int) -> int:
    """Follows the words in queue[head:tail] back to the side's end, by every shortest way.

    Appends each word on the way to the queue, sets its `rung` to that of the word before plus
    `step`, and returns the new tail. Buckets that it has scanned are closed again.
    """
    word_start, of_word, bucket_start, members = buckets
    depth, opened, queue, _ = side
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
    head, tail, back_head, back_tail = _int(0), len(starts), _int(0), _int(1)
    met = _int(ahead.depth[end])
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
    _trace(buckets, ahead, rung, _int(0), met, _int(-1))
    _trace(buckets, behind, rung, _int(0), met, _int(1))
    return rung


@kernel
def first_ladder(arrays: tuple[Numbers, ...], starts: Ints, end: int) -> Ints:
    """The shortest ladder that comes first in word order; empty if none. `starts` are sorted.

    `arrays` are the buckets as a plain tuple, which Numba takes in a microsecond less.
    """
    word_start, of_word, bucket_start, members = arrays
    rung = find_rungs(Buckets(*arrays), starts, end)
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


@kernel
def _flood(buckets: Buckets, side: Side, start: int, most_steps: int) -> Numbers:
    """The words within so many steps of `start`, nearest first: a view of the side's queue."""
    side.queue[0], side.depth[start] = start, 1
    head, tail = _int(0), _int(1)
    while head < tail and side.depth[side.queue[head]] <= most_steps:
        head, tail = tail, _spread(buckets, side, head, tail)
    return side.queue[:tail]


@kernel
def _forget(buckets: Buckets, side: Side, words: Numbers) -> None:
    """Clears what a search that reached `words` left in the side."""
    for word in words:
        side.depth[word] = 0
        for link in range(buckets.word_start[word], buckets.word_start[word + 1]):
            side.opened[buckets.of_word[link]] = False


@kernel
def find_components(buckets: Buckets) -> Ints:
    """For each word, the first word of its component."""
    side = _new_side(buckets)
    first = np.empty(len(side.depth), np.int32)
    for start in range(len(first)):
        if side.depth[start] == 0:
            for word in _flood(buckets, side, start, len(first)):
                first[word] = start
    return first


@kernel
def find_reach(buckets: Buckets, reach: Reach, starts: Ints, enough: int, budget: int) -> None:
    """Narrows `reach` until it settles the diameter of the components of `starts`.

    A search from v, whose farthest word is e steps away, puts the reach of a word d steps from v
    between max(d, e - d) and e + d. Searches alternate between the outermost word in doubt, which
    may raise the diameter, and the innermost, which rules out most (Takes and Kosters, 2011).
    A word that can only tie the diameter is in doubt until `enough` words are known to do so.
    Returns early once `budget` words have been visited.
    """
    low, high, searched = reach
    side = _new_side(buckets)
    diameter = ties = 0
    for start in starts:
        source, outward = _int(start), True
        while source >= 0 and budget > 0:
            words = _flood(buckets, side, source, len(low))
            farthest = side.depth[words[-1]] - 1
            ties = 1 if farthest > diameter else ties + (farthest == diameter)
            diameter, searched[source] = max(diameter, farthest), True
            outer = inner = -1
            for word in words:
                steps = side.depth[word] - 1
                low[word] = max(low[word], steps, farthest - steps)
                high[word] = min(high[word], farthest + steps)
                if not searched[word]:
                    in_doubt = high[word] >= diameter + (ties >= enough)
                    if in_doubt and (outer < 0 or high[word] > high[outer]):
                        outer = _int(word)
                    if inner < 0 or low[word] < low[inner]:
                        inner = _int(word)
            _forget(buckets, side, words)
            budget -= len(words)
            source, outward = outer if outward or outer < 0 else inner, not outward


@kernel
def find_ends(
    buckets: Buckets, usable: Flags, start: int, steps: int, unique: bool
) -> tuple[Ints, int]:
    """The words exactly `steps` from `start` by a shortest ladder of usable words.

    With `unique`, only those that no other shortest ladder reaches, of whatever words.
    Also gives the number of words visited.
    """
    word_start, of_word = buckets.word_start, buckets.of_word
    side = _new_side(buckets)
    words = _flood(buckets, side, start, steps)
    # For each bucket: its least depth, and the ladders into its words at that depth, counted up
    # to two, and whether one of them is all usable. Only deeper members take these over.
    depth = np.zeros(len(side.opened), np.int32)
    ways, clean = np.zeros(len(depth), np.int8), np.zeros(len(depth), np.bool_)
    ends, found = np.empty(len(words), np.int32), 0
    for word in words:
        word_ways, word_clean = 1 if word == start else 0, word == start
        for link in range(word_start[word], word_start[word + 1]):
            if 0 < depth[of_word[link]] < side.depth[word]:
                word_ways += ways[of_word[link]]
                word_clean |= clean[of_word[link]]
        word_clean &= usable[word]
        for link in range(word_start[word], word_start[word + 1]):
            bucket = of_word[link]
            if depth[bucket] == 0 or depth[bucket] == side.depth[word]:
                depth[bucket] = side.depth[word]
                ways[bucket] = min(2, ways[bucket] + word_ways)
                clean[bucket] |= word_clean
        if side.depth[word] == steps + 1 and word_clean and (word_ways == 1 or not unique):
            ends[found] = word
            found += 1
    return ends[:found], len(words)
