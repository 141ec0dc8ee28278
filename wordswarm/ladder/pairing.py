"""Pairs words off, each at most once: a matching in a graph that is never built in full."""

from collections.abc import Callable, Sequence
from random import Random

Partners = Callable[[int], Sequence[int]]  # symmetric: the words that one may be paired with


def pair_off(
    words: Sequence[int], partners: Partners, wanted: int, random: Random
) -> list[tuple[int, int]]:
    """So many random pairs, or else as many as any pairing has."""
    order = random.sample(words, len(words))
    mate: dict[int, int] = {}
    left_out = []
    for word in order:
        if len(mate) < 2 * wanted and word not in mate:
            found = partners(word)
            if free := [other for other in found if other not in mate]:
                other = random.choice(free)
                mate[word], mate[other] = other, word
            elif found:
                left_out.append(word)
    hopeless: set[int] = set()
    for word in left_out:
        if len(mate) < 2 * wanted and word not in mate:
            _Tree(word, mate).grow(partners, hopeless)
    place = {word: index for index, word in enumerate(order)}
    return [
        (word, mate[word]) for word in order if word in mate and place[word] < place[mate[word]]
    ]


class _Tree:
    """Edmonds' search for a way to pair one more word by changing other words' mates."""

    def __init__(self, root: int, mate: dict[int, int]) -> None:
        self.mate = mate
        self.queue = [root]  # the outer words: those that could be freed for a new partner
        self.outer = {root}
        self.parent: dict[int, int] = {}
        self.merged: dict[int, int] = {}  # toward the base of an odd cycle, which acts as one word

    def grow(self, partners: Partners, hopeless: set[int]) -> None:
        """Pairs the root, or adds the tree to `hopeless`: no later search can gain from it."""
        for word in self.queue:
            for other in partners(word):
                if other in self.outer:
                    if self._base(word) != self._base(other):
                        base = self._common_base(word, other)
                        self._shrink(word, other, base)
                        self._shrink(other, word, base)
                elif other not in self.parent and other not in hopeless:
                    self.parent[other] = word
                    if other not in self.mate:
                        self._swap_mates(other)
                        return
                    self._free(self.mate[other])
        hopeless.update(self.outer, self.parent)

    def _free(self, word: int) -> None:
        if word not in self.outer:
            self.outer.add(word)
            self.queue.append(word)

    def _base(self, word: int) -> int:
        while (above := self.merged.get(word)) is not None:
            self.merged[word] = self.merged.get(above, above)
            word = above
        return word

    def _common_base(self, first: int, second: int) -> int:
        """Where the two words' ways to the root meet."""
        way = {first := self._base(first)}
        while first in self.mate:
            way.add(first := self._base(self.parent[self.mate[first]]))
        while (second := self._base(second)) not in way:
            second = self.parent[self.mate[second]]
        return second

    def _shrink(self, word: int, across: int, base: int) -> None:
        """Merges one side of an odd cycle into its base, and opens the way round the other."""
        while self._base(word) != base:
            self.parent[word] = across
            across = self.mate[word]
            self._free(across)
            self.merged.setdefault(word, base)
            self.merged.setdefault(across, base)
            word = self.parent[across]

    def _swap_mates(self, word: int | None) -> None:
        while word is not None:
            other = self.parent[word]
            displaced = self.mate.get(other)
            self.mate[word], self.mate[other] = other, word
            word = displaced
