"""The graph of a lexicon: its words of one length, joined where they differ by one letter."""

from functools import lru_cache

import numpy as np

from wordswarm.ladder import kernels
from wordswarm.ladder.buckets import Ints, code_points, find_buckets
from wordswarm.lists.lexicon import Lexicon


class Network:
    """Answers questions about a lexicon's usable words. A ladder's start may be absent."""

    def __init__(self, lexicon: Lexicon) -> None:
        self.words = words = lexicon.words
        self._counts = lexicon.counts
        self.index = {word: number for number, word in enumerate(words)}
        self._codes = code_points(words, lexicon.letters)
        self.buckets = find_buckets(self._codes)
        self._arrays = tuple(self.buckets)
        self._numbers = np.arange(len(words), dtype=np.int32)

    def count_of(self, word: str) -> float:
        """How common one of the words is; 0 in a list without counts."""
        return self._counts[self.index[word]] if self._counts else 0.0

    def neighbours(self, word: str) -> list[str]:
        """The words one letter away, in order."""
        return [self.words[number] for number in self._around(word).tolist()]

    def ladder(self, start: str, end: str) -> list[str]:
        """The first shortest ladder in word order; empty if there is none."""
        if (last := self.index.get(end)) is None:
            return []
        words = self.words
        numbers = kernels.first_ladder(self._arrays, self._starts(start), last)
        ladder = [words[number] for number in numbers.tolist()]
        return ladder if not ladder or start in self.index else [start, *ladder]

    def rungs(self, start: str, end: str) -> list[list[str]]:
        """The words at each place of the shortest ladders; empty if there are none."""
        if (last := self.index.get(end)) is None:
            return []
        rung = kernels.find_rungs(self.buckets, self._starts(start), last)
        rungs: list[list[str]] = [[] for _ in range(rung[last])]
        for number in np.flatnonzero(rung).tolist():
            rungs[rung[number] - 1].append(self.words[number])
        return rungs if not rungs or start in self.index else [[start], *rungs]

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
