"""Counts, lists and chooses among the shortest ladders between two words, without listing all."""

from bisect import insort
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from itertools import pairwise

# Rung i holds, sorted, every word that is word i of some shortest ladder. Two neighbours on
# successive rungs are always a step of one, and they share exactly one bucket.
Rungs = Sequence[Sequence[str]]


def _patterns(word: str) -> list[str]:
    return [f"{word[:i]}_{word[i + 1 :]}" for i in range(len(word))]


def count_ladders(rungs: Rungs) -> int:
    """How many ladders there are, exactly."""
    if not rungs:
        return 0
    ways = dict.fromkeys(rungs[0], 1)
    for before, after in pairwise(rungs):
        into: defaultdict[str, int] = defaultdict(int)
        for word in before:
            for pattern in _patterns(word):
                into[pattern] += ways[word]
        ways = {word: sum(into.get(pattern, 0) for pattern in _patterns(word)) for word in after}
    return sum(ways.values())


def each_ladder(rungs: Rungs) -> Iterator[list[str]]:
    """The ladders in word order, one at a time."""

    @cache
    def buckets_of(index: int) -> dict[str, list[str]]:
        buckets = defaultdict(list)
        for word in rungs[index]:
            for pattern in _patterns(word):
                buckets[pattern].append(word)
        return buckets

    ladder: list[str] = []
    choices = [iter(rungs[0])] if rungs else []
    while choices:
        del ladder[len(choices) - 1 :]
        if (word := next(choices[-1], None)) is None:
            choices.pop()
        elif len(choices) == len(rungs):
            yield [*ladder, word]
        else:
            ladder.append(word)
            buckets = buckets_of(len(ladder))
            choices.append(iter(sorted(w for p in _patterns(word) for w in buckets.get(p, ()))))


def commonest_ladder(rungs: Rungs, count_of: Callable[[str], float | None]) -> list[str]:
    """The ladder whose rarest word is commonest, then its next rarest, and so on; else the first.

    A word with no count is not used, other than as the start; the answer is then empty if no
    ladder is left. Adding one count to two sorted lists keeps their order, so the best way on from
    a word does not depend on how it was reached.
    """
    if not rungs:
        return []
    # From each word to the end: its counts, negated and rarest first, so that less is better.
    onward: dict[str, list[float]] = {rungs[-1][0]: []}
    following: dict[str, str] = {}
    for index in reversed(range(len(rungs) - 1)):
        best: dict[str, tuple[list[float], str]] = {}
        for word, rarities in onward.items():
            if (count := count_of(word)) is not None:
                insort(rarities, -count, key=lambda rarity: -rarity)
                for pattern in _patterns(word):
                    best[pattern] = min(best.get(pattern, (rarities, word)), (rarities, word))
        onward = {}
        for word in rungs[index]:
            if ways := [best[pattern] for pattern in _patterns(word) if pattern in best]:
                rarities, following[word] = min(ways)
                onward[word] = rarities.copy()
    ladder = list(onward)
    while ladder and ladder[-1] in following:
        ladder.append(following[ladder[-1]])
    return ladder
