"""The graph of a lexicon: its words of one length, joined where they differ by one letter."""

from functools import lru_cache

import numpy as np

from wordswarm.ladder.buckets import Ints, code_points, find_buckets
from wordswarm.lists.lexicon import Lexicon


class Network:
    """Answers questions about a lexicon's usable words. A ladder's start may be absent.

    It searches in plain Python, which answers one question sooner than Numba can be loaded.
    """

    def __init__(self, lexicon: Lexicon) -> None:
        self.words = words = lexicon.words
        self._counts = lexicon.counts
        self.index = {word: number for number, word in enumerate(words)}
        self._codes = code_points(words, lexicon.letters)
        self.buckets = find_buckets(self._codes)
        self._numbers = np.arange(len(words), dtype=np.int32)

    def count_of(self, word: str) -> float:
        """How common one of the words is; 0 in a list without counts."""
        return self._counts[self.index[word]] if self._counts else 0.0

    def neighbours(self, word: str) -> list[str]:
        """The words one letter away, in order."""
        return [self.words[number] for number in self._around(word).tolist()]

    def rungs(self, start: str, end: str) -> list[list[str]]:
        """The words at each place of the shortest ladders; empty if there are none."""
        if (last := self.index.get(end)) is None:
            return []
        numbered = self._find_rungs(self._starts(start), last)
        rungs = [[self.words[number] for number in rung] for rung in numbered]
        return rungs if not rungs or start in self.index else [[start], *rungs]

    def _find_rungs(self, starts: Ints, end: int) -> list[list[int]]:
        """Searches outward until a level holds the end, then keeps the words that lead to it."""
        word_start, of_word, bucket_start, members = (array.data for array in self.buckets)

        def spread(words: set[int], opened: set[int]) -> set[int]:
            buckets = {
                b for w in words for b in of_word[word_start[w] : word_start[w + 1]]
            } - opened
            opened |= buckets
            return {w for b in buckets for w in members[bucket_start[b] : bucket_start[b + 1]]}

        levels, seen, opened = [set(starts.tolist())], set(starts.tolist()), set[int]()
        while end not in levels[-1]:
            if not (level := spread(levels[-1], opened) - seen):
                return []
            levels.append(level)
            seen |= level
        levels[-1] = {end}
        for index in reversed(range(len(levels) - 1)):
            levels[index] &= spread(levels[index + 1], set())
        return [sorted(level) for level in levels]

    def _starts(self, start: str) -> Ints:
        number = self.index.get(start)
        return self._around(start) if number is None else self._numbers[number : number + 1]

    def _around(self, word: str) -> Ints:
        if (number := self.index.get(word)) is None:
            changes = (self._codes != code_points([word], len(word))).sum(axis=1)
            return self._numbers[np.flatnonzero(changes == 1)]
        word_start, of_word, bucket_start, members = self.buckets
        buckets = of_word[word_start[number] : word_start[number + 1]]
        shared = [members[bucket_start[bucket] : bucket_start[bucket + 1]] for bucket in buckets]
        found = np.sort(np.concatenate([members[:0], *shared]))
        around: Ints = self._numbers[found[found != number]]
        return around


@lru_cache(maxsize=4)
def network_of(lexicon: Lexicon) -> Network:
    """The graph of a lexicon's usable words."""
    return Network(lexicon)
