"""Counts, lists and chooses among the shortest ladders between two words, without listing all."""

from bisect import insort
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import pairwise

from wordswarm.ladder.moves import Moves, Pattern, entering, leaving
from wordswarm.stopping import checkpoint, heeded


@dataclass(frozen=True)
class Rungs:
    """Rung i holds, sorted, every word that is word i of some shortest ladder.

    Two neighbours on successive rungs are always a step of one. With no ladder, there is no rung.
    """

    words: Sequence[Sequence[str]]
    moves: Moves

    def count(self) -> int:
        """How many ladders there are, exactly."""
        if not self.words:
            return 0
        ways = dict.fromkeys(self.words[0], 1)
        for before, after in pairwise(self.words):
            into: defaultdict[Pattern, int] = defaultdict(int)
            for word in heeded(before):
                for pattern in leaving(word, self.moves):
                    into[pattern] += ways[word]
            ways = {
                word: sum(into.get(pattern, 0) for pattern in entering(word, self.moves))
                for word in heeded(after)
            }
        return sum(ways.values())

    def each(self) -> Iterator[list[str]]:
        """The ladders in word order, one at a time."""

        @cache
        def buckets_of(index: int) -> dict[Pattern, list[str]]:
            buckets = defaultdict(list)
            for word in heeded(self.words[index]):
                for pattern in entering(word, self.moves):
                    buckets[pattern].append(word)
            return buckets

        ladder: list[str] = []
        choices = [iter(self.words[0])] if self.words else []
        while choices:
            del ladder[len(choices) - 1 :]
            if (word := next(choices[-1], None)) is None:
                choices.pop()
            elif len(choices) == len(self.words):
                yield [*ladder, word]
            else:
                checkpoint()
                ladder.append(word)
                buckets, patterns = buckets_of(len(ladder)), leaving(word, self.moves)
                choices.append(iter(sorted(w for p in patterns for w in buckets.get(p, ()))))

    def first(self) -> list[str]:
        """The first ladder in word order; empty if there is none."""
        return next(self.each(), [])

    def commonest(self, count_of: Callable[[str], float | None]) -> list[str]:
        """The ladder whose rarest word is commonest, then its next rarest; else the first.

        A word with no count is not used, other than as the start; the answer is then empty if no
        ladder is left. Adding one count to two sorted lists keeps their order, so the best way on
        from a word does not depend on how it was reached.
        """
        if not self.words:
            return []
        # From each word to the end: its counts, negated and rarest first, so that less is better.
        onward: dict[str, list[float]] = {self.words[-1][0]: []}
        following: list[dict[str, str]] = []  # for each rung, since a played word may come again
        for rung in reversed(self.words[:-1]):
            best: dict[Pattern, tuple[list[float], str]] = {}
            for word, rarities in heeded(onward.items()):
                if (count := count_of(word)) is not None:
                    insort(rarities, -count, key=lambda rarity: -rarity)
                    for pattern in entering(word, self.moves):
                        best[pattern] = min(best.get(pattern, (rarities, word)), (rarities, word))
            onward = {}
            following.append({})
            for word in heeded(rung):
                if ways := [best[p] for p in leaving(word, self.moves) if p in best]:
                    rarities, following[-1][word] = min(ways)
                    onward[word] = rarities.copy()
        ladder = list(onward)
        while ladder and following:
            ladder.append(following.pop()[ladder[-1]])
        return ladder
