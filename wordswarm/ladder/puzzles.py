"""Makes sets of ladder puzzles."""

import secrets
from dataclasses import dataclass
from random import Random

import numpy as np

from wordswarm.graph.buckets import Flags
from wordswarm.graph.kernels import find_places
from wordswarm.ladder import kernels
from wordswarm.ladder.models import Puzzle, PuzzleOrder, PuzzleSet
from wordswarm.ladder.network import Network, network_of
from wordswarm.ladder.pairing import pair_off
from wordswarm.ladder.rungs import commonest_ladder, count_ladders
from wordswarm.lists.lexicon import select
from wordswarm.lists.wordlist import WordList
from wordswarm.models import ListOptions

# Up to a minute of work. It is counted, not timed, so that a seed gives the same set everywhere.
_BUDGET_LETTERS = 4 * 10**9


@dataclass
class _Partners:
    """Finds the words that make a puzzle with a given one, while the budget lasts."""

    network: Network
    usable: Flags
    order: PuzzleOrder
    budget: int

    def __call__(self, word: int) -> list[int]:
        if self.budget <= 0:
            return []
        steps, unique, words = self.order.steps, self.order.unique, self.network.words
        ends, visited = kernels.find_ends(self.network.buckets, self.usable, word, steps, unique)
        self.budget -= visited * len(words[0]) + len(words) // 8 + 20 * len(ends)
        found: list[int] = ends.tolist()
        return found


def make_puzzles(
    wordlist: WordList,
    options: ListOptions,
    order: PuzzleOrder,
    budget_letters: int = _BUDGET_LETTERS,
) -> PuzzleSet:
    """Puzzles of exactly so many steps on the whole list, with a solution of usable words."""
    lexicon = select(wordlist, options, order.letters)
    whole = options.model_copy(update={"exclude": [], "common": None})
    network = network_of(select(wordlist, whole, lexicon.letters))
    counts = dict(zip(lexicon.words, lexicon.counts or [0.0] * len(lexicon.words), strict=True))
    usable = np.array([word in counts for word in network.words])
    linked = np.diff(network.buckets.word_start) > 0
    partners = _Partners(network, usable, order, budget_letters)
    seed = secrets.randbelow(2**32) if order.seed is None else order.seed
    pairs = pair_off(np.flatnonzero(usable & linked).tolist(), partners, order.count, Random(seed))
    puzzles = []
    for first, last in pairs:
        start, end = network.words[first], network.words[last]
        rungs = network.rungs(start, end, find_places)
        words = commonest_ladder(rungs, counts.get)
        puzzles.append(Puzzle(start=start, end=end, words=words, count=count_ladders(rungs)))
    return PuzzleSet(
        letters=lexicon.letters,
        steps=order.steps,
        unique=order.unique,
        seed=seed,
        puzzles=puzzles,
        notice=_shortfall(len(puzzles), order, options, thorough=partners.budget > 0),
    )


def _shortfall(found: int, order: PuzzleOrder, options: ListOptions, thorough: bool) -> str | None:
    if found == order.count:
        return None
    ways_out = ["another number of steps"]
    ways_out += ["more of the commonest words"] * (options.common is not None)
    ways_out += ["puzzles that need not be unique"] * order.unique
    verdict = "exist" if thorough else "were found before the search reached its limit"
    return (
        f"Only {found:,} of the {order.count:,} puzzles {verdict}, with no end word repeated; "
        f"try {' or '.join(ways_out)}."
    )
