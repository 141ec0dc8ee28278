"""The graph of a lexicon, searched by kernels."""

from functools import lru_cache

import numpy as np

from wordswarm.ladder import kernels
from wordswarm.ladder.buckets import Ints
from wordswarm.ladder.network import Network
from wordswarm.lists.lexicon import Lexicon


class CompiledNetwork(Network):
    """For many questions, each of which takes microseconds once the kernels are loaded."""

    def __init__(self, lexicon: Lexicon) -> None:
        super().__init__(lexicon)
        self._arrays = tuple(self.buckets)

    def ladder(self, start: str, end: str) -> list[str]:
        """The first shortest ladder in word order; empty if there is none."""
        if (last := self.index.get(end)) is None:
            return []
        words = self.words
        numbers = kernels.first_ladder(self._arrays, self._starts(start), last)
        ladder = [words[number] for number in numbers.tolist()]
        return ladder if not ladder or start in self.index else [start, *ladder]

    def _find_rungs(self, starts: Ints, end: int) -> list[list[int]]:
        rung = kernels.find_rungs(self.buckets, starts, end)
        rungs: list[list[int]] = [[] for _ in range(rung[end])]
        for number in np.flatnonzero(rung).tolist():
            rungs[rung[number] - 1].append(number)
        return rungs


@lru_cache(maxsize=4)
def compiled_network_of(lexicon: Lexicon) -> CompiledNetwork:
    """The graph of a lexicon's usable words."""
    return CompiledNetwork(lexicon)
