"""Makes sets of ladder puzzles."""

import secrets
from collections import Counter
from dataclasses import dataclass
from itertools import cycle, islice
from random import Random

import numpy as np

from wordswarm.contract import InputError, WordList
from wordswarm.graph.buckets import Buckets, Flags, Ints
from wordswarm.graph.kernels import find_places
from wordswarm.ladder import kernels
from wordswarm.ladder.models import Puzzle, PuzzleOrder, PuzzleSet
from wordswarm.ladder.moves import one_way, resizes
from wordswarm.ladder.network import Network, network_of
from wordswarm.ladder.pairing import pair_off
from wordswarm.ladder.question import familiar_counts
from wordswarm.lists.lexicon import of_length, select
from wordswarm.lists.options import ListOptions
from wordswarm.lists.rude import is_rude
from wordswarm.lists.spelling import spelt

# Up to a minute of work. It is counted, not timed, so that a seed gives the same set everywhere.
_BUDGET_LETTERS = 4 * 10**9


@dataclass
class _Pairer:
    """Draws pairs of ends that no earlier pair has used, while the budget lasts."""

    network: Network
    usable: Flags  # in a solution
    free: Flags  # to be an end
    unique: bool
    budget: int

    def draw(self, steps: int, wanted: int, random: Random) -> list[tuple[int, int]]:
        words = np.flatnonzero(self.free).tolist()
        pairs = pair_off(words, lambda word: self._partners(word, steps), wanted, random)
        self.free[[word for pair in pairs for word in pair]] = False
        return pairs

    def _partners(self, word: int, steps: int) -> list[int]:
        """The free words that make a puzzle with this one, as its start or as its end."""
        if self.budget <= 0:
            return []
        network = self.network
        ends = self._ends(network.buckets, network.backward, word, steps)
        if one_way(network.moves):
            ends = np.union1d(ends, self._ends(network.backward, network.buckets, word, steps))
        found: list[int] = ends[self.free[ends]].tolist()
        return found

    def _ends(self, buckets: Buckets, backward: Buckets, word: int, steps: int) -> Ints:
        ends, visited = kernels.find_ends(buckets, backward, self.usable, word, steps, self.unique)
        words = self.network.words
        self.budget -= visited * len(words[len(words) // 2]) + len(words) // 8 + 20 * len(ends)
        return ends


def make_puzzles(
    wordlist: WordList,
    options: ListOptions,
    order: PuzzleOrder,
    familiar: WordList | None = None,
    budget_letters: int = _BUDGET_LETTERS,
) -> PuzzleSet:
    """Puzzles of exactly so many steps on the whole list, with a solution of usable words."""
    any_length = order.letters is None and resizes(order.moves)
    letters = None if any_length else select(wordlist, options, order.letters).letters
    whole = options.model_copy(update={"exclude": [], "common": None, "polite": False})
    network = network_of(wordlist, whole, order.moves, letters or 0)
    counts = _usable(network, wordlist, options, order.polite, familiar)
    usable = np.array([word in counts for word in network.words])
    fits = np.array([letters in (None, len(word)) for word in network.words])
    if familiar and not (usable & fits).any():
        raise InputError("none of its words can be an end; check its spelling", "familiar")
    linked = np.diff(network.buckets.word_start + network.backward.word_start) > 0
    pairer = _Pairer(network, usable, usable & fits & linked, order.unique, budget_letters)
    seed = secrets.randbelow(2**32) if order.seed is None else order.seed
    random, turns = Random(seed), list(islice(cycle(order.steps), order.count))
    # The longest puzzles tend to be the scarcest, so they have the first choice of words.
    wanted = sorted(Counter(turns).items(), reverse=True)
    drawn = {steps: iter(pairer.draw(steps, count, random)) for steps, count in wanted}
    pairs = filter(None, (next(drawn[steps], None) for steps in turns))
    puzzles = [_puzzle(network, pair, counts) for pair in pairs]
    short = sorted(Counter(turns) - Counter(puzzle.steps for puzzle in puzzles))
    notice = None
    if short:
        ways_out = ["another number of steps"]
        ways_out += ["more of the commonest words"] * (options.common is not None)
        ways_out += ["more familiar words"] * (familiar is not None)
        ways_out += ["puzzles that need not be unique"] * order.unique
        notice = (
            f"Only {len(puzzles):,} of the {order.count:,} puzzles "
            f"{_verdict(short, len(wanted), pairer.budget)}; try {' or '.join(ways_out)}."
        )
    return PuzzleSet(
        letters=letters,
        steps=order.steps if len(order.steps) > 1 else order.steps[0],
        unique=order.unique,
        seed=seed,
        puzzles=[spelt(puzzle, options.case) for puzzle in puzzles],
        notice=notice,
        moves=order.moves,
        polite=order.polite,
        rude=sum(any(map(is_rude, puzzle.words)) for puzzle in puzzles),
        case=options.case,
        fold_accents=options.fold_accents,
        wordlist=wordlist.digest,
    )


def _usable(
    network: Network,
    wordlist: WordList,
    options: ListOptions,
    polite: bool,
    familiar: WordList | None,
) -> dict[str, float]:
    """The words that a solution may show, and how common each is."""
    lengths = set(map(len, network.words))
    words = [word for length in lengths for word in of_length(wordlist, options, length).words]
    counts = {word: network.count_of(word) for word in words if not (polite and is_rude(word))}
    return counts if familiar is None else familiar_counts(counts, familiar, options)


def _puzzle(network: Network, pair: tuple[int, int], counts: dict[str, float]) -> Puzzle:
    ends = [network.words[number] for number in pair]
    if one_way(network.moves):
        ends.sort(key=len, reverse="remove" in network.moves)
    start, end = ends
    rungs = network.rungs([start], end, find_places)
    words = rungs.commonest(counts.get)
    return Puzzle(start=start, end=end, words=words, count=rungs.count(), steps=len(words) - 1)


def _verdict(short: list[int], grades: int, budget: int) -> str:
    """A pairing is as large as any for one grade. Several grades compete for their words."""
    if budget <= 0:
        return "were found before the search reached its limit, with no end word repeated"
    if grades == 1:
        return "exist, with no end word repeated"
    which = ", ".join(map(str, short[:9])) + ", …" * (len(short) > 9)
    return f"were found with no end word repeated, too few of them of {which} steps"
