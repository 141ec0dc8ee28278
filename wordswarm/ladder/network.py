"""The graph of a lexicon: its words of one length, joined where they differ by one letter."""

from collections.abc import Callable
from functools import lru_cache

import numpy as np

from wordswarm.graph.buckets import Buckets, Ints, bucket_table, code_points, shared_buckets
from wordswarm.graph.search import find_places
from wordswarm.lists.lexicon import Lexicon

Finder = Callable[[Buckets, Ints, int], Ints]  # `find_places`, compiled


class Network:
    """Answers questions about a lexicon's usable words. A ladder's start may be absent."""

    def __init__(self, lexicon: Lexicon) -> None:
        self.words = words = lexicon.words
        self._counts = lexicon.counts
        self.index = {word: number for number, word in enumerate(words)}
        self._codes = code_points(words, lexicon.letters)
        self.buckets = shared_buckets(bucket_table(self._codes))
        self.arrays = tuple(self.buckets)
        self._numbers = np.arange(len(words), dtype=np.int32)

    def count_of(self, word: str) -> float:
        """How common one of the words is; 0 in a list without counts."""
        return self._counts[self.index[word]] if self._counts else 0.0

    def neighbours(self, word: str) -> list[str]:
        """The words one letter away, in order."""
        return [self.words[number] for number in self._around(word).tolist()]

    def rungs(self, start: str, end: str, kernel: Finder | None = None) -> list[list[str]]:
        """The words at each place of the shortest ladders; empty if there are none."""
        if (last := self.index.get(end)) is None:
            return []
        buckets = self.buckets if kernel else Buckets._make(array.data for array in self.buckets)
        place = np.asarray((kernel or find_places)(buckets, self.starts(start), last))
        rungs: list[list[str]] = [[] for _ in range(place[last])]
        for number in np.flatnonzero(place).tolist():
            rungs[place[number] - 1].append(self.words[number])
        return rungs if not rungs or start in self.index else [[start], *rungs]

    def starts(self, start: str) -> Ints:
        """The word's number or, if it is absent, those of its neighbours."""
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
