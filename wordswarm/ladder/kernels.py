"""What ladders read from a breadth-first search: the first ladder, the diameter, puzzles' ends."""

from typing import NamedTuple

import numpy as np

from wordswarm.contract.jit import allocating_kernel as kernel
from wordswarm.graph.buckets import Buckets, Flags, Ints, Numbers
from wordswarm.graph.kernels import find_places, flood, new_side, signed
from wordswarm.graph.search import Side


class Reach(NamedTuple):
    """What is known of each word's reach: the steps to the farthest word of its component."""

    low: Ints
    high: Ints
    searched: Flags  # from this word, so that low equals high


@kernel
def first_ladder(arrays: tuple[Numbers, ...], starts: Ints, end: int) -> Ints:
    """The shortest ladder that comes first in word order; empty if none. `starts` are sorted.

    `arrays` are the buckets as a plain tuple, which Numba takes in a microsecond less. The words
    must be of one length, so that their numbers are in word order and every step can be undone.
    """
    word_start, of_word, bucket_start, members = arrays
    rung = find_places(Buckets(*arrays), Buckets(*arrays), starts, end)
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
def _forget(buckets: Buckets, side: Side, words: Numbers) -> None:
    """Clears what a search that reached `words` left in the side."""
    for word in words:
        side.depth[word] = 0
        for link in range(buckets.word_start[word], buckets.word_start[word + 1]):
            side.opened[buckets.of_word[link]] = False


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
    side = new_side(buckets)
    diameter = ties = 0
    for start in starts:
        source, outward = signed(start), True
        while source >= 0 and budget > 0:
            words = flood(buckets, side, source, len(low))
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
                        outer = signed(word)
                    if inner < 0 or low[word] < low[inner]:
                        inner = signed(word)
            _forget(buckets, side, words)
            budget -= len(words)
            source, outward = outer if outward or outer < 0 else inner, not outward


@kernel
def find_ends(
    buckets: Buckets, backward: Buckets, usable: Flags, start: int, steps: int, unique: bool
) -> tuple[Ints, int]:
    """The words exactly `steps` from `start` by a shortest ladder of usable words.

    With `unique`, only those that no other shortest ladder reaches, of whatever words.
    Also gives the number of words visited.
    """
    word_start, of_word = buckets.word_start, buckets.of_word
    side = new_side(buckets)
    words = flood(buckets, side, start, steps)
    # For each bucket: its least depth, and the ladders into its words at that depth, counted up
    # to two, and whether one of them is all usable. Only deeper members take these over.
    depth = np.zeros(len(side.opened), np.int32)
    ways, clean = np.zeros(len(depth), np.int8), np.zeros(len(depth), np.bool_)
    ends, found = np.empty(len(words), np.int32), 0
    for word in words:
        word_ways, word_clean = 1 if word == start else 0, word == start
        for link in range(backward.word_start[word], backward.word_start[word + 1]):
            bucket = backward.of_word[link]
            if 0 < depth[bucket] < side.depth[word]:
                word_ways += ways[bucket]
                word_clean |= clean[bucket]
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
