"""Counts, lists and chooses among the shortest ladders between two words, without listing all."""

from bisect import insort
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import pairwise

from wordswarm.contract import checkpoint, heeded
from wordswarm.graph.buckets import Buckets, Numbers


@dataclass(frozen=True)
class Rungs:
    """Every shortest ladder: the `given` words, and then a word of each rung.

    Two neighbours on successive rungs are always a step of one, through exactly one bucket. With no
    ladder, there is no rung and no given word.
    """

    given: Sequence[str]
    rungs: Sequence[Sequence[int]]  # each in word order
    words: Sequence[str]  # by number
    buckets: Buckets  # `viewed`, as is the next
    backward: Buckets

    @property
    def length(self) -> int:
        return len(self.given) + len(self.rungs)

    def words_at(self, index: int) -> list[str]:
        """Every word that stands there in some ladder, for a place after the given words."""
        rungs = self.rungs[index - len(self.given) :]
        return [self.words[word] for word in rungs[0]] if rungs else []

    def count(self) -> int:
        """How many ladders there are, exactly."""
        ways = dict.fromkeys(self.rungs[0] if self.rungs else (), 1)
        for before, after in pairwise(self.rungs):
            into: defaultdict[int, int] = defaultdict(int)
            for word in heeded(before):
                for bucket in _of(word, self.buckets):
                    into[bucket] += ways[word]
            ways = {w: sum(into.get(b, 0) for b in _of(w, self.backward)) for w in heeded(after)}
        return sum(ways.values())

    def first(self) -> list[str]:
        """The first ladder in word order; empty if there is none."""
        ladder = [self.rungs[0][0]] if self.rungs else []
        for rung in self.rungs[1:]:
            apart = set(_of(ladder[-1], self.buckets)).isdisjoint
            ladder.append(next(w for w in heeded(rung) if not apart(_of(w, self.backward))))
        return self._spelt(ladder)

    def each(self) -> Iterator[list[str]]:
        """The ladders in word order, one at a time."""

        @cache
        def members_on(index: int) -> dict[int, list[int]]:
            members = defaultdict(list)
            for word in heeded(self.rungs[index]):
                for bucket in _of(word, self.backward):
                    members[bucket].append(word)
            return members

        ladder: list[int] = []
        choices = [iter(self.rungs[0])] if self.rungs else []
        while choices:
            checkpoint()
            del ladder[len(choices) - 1 :]
            if (word := next(choices[-1], None)) is None:
                choices.pop()
            elif len(choices) == len(self.rungs):
                yield self._spelt([*ladder, word])
            else:
                ladder.append(word)
                members = members_on(len(ladder))
                onward = (w for b in _of(word, self.buckets) for w in members.get(b, ()))
                choices.append(iter(sorted(onward, key=self.words.__getitem__)))

    def commonest(self, count_of: Callable[[str], float | None]) -> list[str]:
        """The ladder whose rarest word is commonest, then its next rarest; else the first.

        A word with no count is not used, and some ladder must do without. Adding one count to two
        sorted lists keeps their order, so the best way on from a word does not depend on how it
        was reached.
        """
        following: dict[int, int] = {}
        # From a word to the end: the counts, negated and rarest first, so that less is better.
        onward: list[tuple[list[float], str, int]] = []
        for index, rung in enumerate(reversed(self.rungs)):
            best: dict[int, tuple[list[float], str, int]] = {}
            for way in heeded(onward):
                for bucket in _of(way[2], self.backward):
                    best[bucket] = min(best.get(bucket, way), way)
            onward = []
            for word in heeded(rung):
                ways = [best[bucket] for bucket in _of(word, self.buckets) if bucket in best]
                if (ways or not index) and (count := count_of(self.words[word])) is not None:
                    rarities, _, following[word] = min(ways, default=([], "", word))
                    insort(rarities := rarities.copy(), -count, key=lambda rarity: -rarity)
                    onward.append((rarities, self.words[word], word))
        ladder = [min(onward)[2]] if onward else []
        while len(ladder) < len(self.rungs):
            ladder.append(following[ladder[-1]])
        return self._spelt(ladder)

    def _spelt(self, ladder: list[int]) -> list[str]:
        return [*self.given, *map(self.words.__getitem__, ladder)]


def _of(word: int, graph: Buckets) -> Numbers:
    return graph.of_word[graph.word_start[word] : graph.word_start[word + 1]]
