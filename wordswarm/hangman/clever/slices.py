"""The three kinds of slice: replies to some picks, the programme, and the proof of a limit."""

import hashlib
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import compress

import numpy as np

from wordswarm.contract import StoppedError, heeded, heeding
from wordswarm.hangman import memo
from wordswarm.hangman.clever import state
from wordswarm.hangman.clever.arrays import (
    BITS,
    CHANCES,
    PARTS,
    likeliest,
    packed,
    parts_of,
    unpacked,
)
from wordswarm.hangman.clever.programme import equilibrium
from wordswarm.hangman.clever.state import WHOLE, Aim, Outcome, ProgrammeWork, ProofWork, ReplyWork
from wordswarm.hangman.core.state import NO_LIMIT, SHOWN_WORDS
from wordswarm.hangman.core.tables import Array
from wordswarm.hangman.lives.subsets import LossSearch
from wordswarm.hangman.lives.tables import EXACT, GREEDY

_BLENDS = 0.8, 1.0, 0.8, 0.9, 0.7, 1.0, 0.8, 0.0  # the centre's share of a slice's first picks
_SHIFT = 0.35  # times the root of the gap: by how much a word's log weight falls once it is won
_UNITS = 2**44  # of a reply's weights; each word has one more, or it would be lost for nothing
_LOOSE = 2.5  # times the slack: a coarse solution spreads the picks, which then serve better
_WIDEST = 14  # short of EXACT, which then costs little more
_OVERRUN = 4  # a reply that takes this many times its steps is given up
_PROGRAMME_SIZE = 4 * 10**9  # words times strategies squared: about two seconds' work
_MOST_STRATEGIES = 2000
_MIX_LEAVES = 10**6  # words won by all the trees of a mix together, which make about 50 MB of JSON
_ROUNDS = 1 / 2, 3 / 4, 1  # of the way from the bound in hand to what a proof can hope for


@dataclass
class Slicer:
    words: tuple[str, ...]
    lives: int
    stopped: Callable[[], bool]
    outcome: Outcome = field(default_factory=Outcome)

    def run(self, work: state.Work) -> Outcome:
        with suppress(StoppedError), heeding(self.stopped):
            if isinstance(work, ReplyWork):
                self._reply(work)
            elif isinstance(work, ProofWork):
                self._prove(work)
            else:
                self._solve(work)
        return self.outcome

    def _reply(self, work: ReplyWork) -> None:
        """Adds strategies, each a reply to picks that lean to the words that the last one lost.

        They are as wide as their steps allow.
        """
        blend, shift = _BLENDS[work.number % len(_BLENDS)], _SHIFT * min(work.gap, 0.3) ** 0.5
        centre, duals = unpacked(work.aim.centre, CHANCES), unpacked(work.aim.duals, CHANCES)
        picks = blend * centre.astype(np.float64) + (1 - blend) * duals
        if 0 < blend < 1:
            picks *= np.random.default_rng(work.number).lognormal(0, shift, len(picks))
        outcome = self.outcome
        outcome.width = work.width
        for _ in range(work.count):
            units = (picks * (_UNITS / picks.sum())).astype(np.int64) + 1
            search = LossSearch(self.words, units, memo.table(), self.stopped)
            width = outcome.width if outcome.width <= _WIDEST else EXACT
            until = NO_LIMIT if width == GREEDY else _OVERRUN * work.steps
            if found := search.strategy(search.everything, self.lives, width, until):
                won = np.ones(len(picks), bool)
                won[search.lost] = False
                self._add(found.strategy or "", won)
                picks *= np.exp(-shift * won)
            change = (2 * search.steps < work.steps) - (search.steps > 2 * work.steps)
            outcome.width = min(max(GREEDY, outcome.width + change), _WIDEST + 1)
            if self._count(search) > work.count * work.steps:
                break

    def _add(self, strategy: str, won: Array) -> None:
        """Its name is its first guess and a digest of what it wins, so that twins are one."""
        bits = np.packbits(won)
        name = f"{strategy[:1]}:{hashlib.shake_128(bits.tobytes()).hexdigest(8)}"
        self.outcome.strategies[name] = strategy, packed(bits, BITS)

    def _solve(self, work: ProgrammeWork) -> None:
        size = len(self.words)
        family = None
        if not (aim := work.aim):
            sizes, family = _families(self.words)
            first = packed(sizes**4 / (sizes**4).sum(), CHANCES)
            aim = Aim(centre=first, duals=first)
            self._reply(ReplyWork(aim=aim, number=1, gap=1, width=GREEDY, count=1, steps=0))
        pool = work.won | {name: won for name, (_, won) in self.outcome.strategies.items()}
        names = np.array(list(pool))
        bits = np.array([unpacked(won, BITS) for won in pool.values()])
        won, slack = np.unpackbits(bits, axis=1, count=size).view(bool), min(work.gap, 0.2) / 50
        mix, duals = equilibrium(won, _LOOSE * slack)
        self.outcome.steps += min(won.shape) ** 2 * max(won.shape) // 8  # by the time it takes
        centre = unpacked(aim.centre, CHANCES).astype(np.float64)
        centre += work.pull * (duals - centre)
        centre /= centre.sum()
        picks = parts_of(centre if family is None else family, work.support, slack)
        most = min(_MOST_STRATEGIES, max(64, int((_PROGRAMME_SIZE / size) ** 0.5)))
        kept = min(
            most * 3 // 4, max(64, 3 * int(np.count_nonzero(parts_of(mix, most, 0.05))) // 2)
        )
        parts = self._published(won, mix, slack, work.lower)
        used = np.flatnonzero(parts)
        self.outcome.solution = state.Solution(
            round=work.round,
            candidates=size,
            words=list(self.words[:SHOWN_WORDS]),
            lower=int((parts[used] @ won[used]).min()) / WHOLE,
            mix=dict(zip(names[used].tolist(), parts[used].tolist(), strict=True)),
            unused=names[np.argsort(-mix, kind="stable")[kept:]].tolist(),
            room=most - min(kept, len(names)),
            aim=Aim(centre=packed(centre, CHANCES), duals=packed(duals, CHANCES)),
            trial=state.Picks(
                parts=packed(picks, PARTS),
                likeliest=likeliest(self.words, picks)[:SHOWN_WORDS],
                words=int(np.count_nonzero(picks)),
                expected=int((won[:, picks > 0] @ picks[picks > 0]).max()) / WHOLE,
            ),
        )

    def _published(self, won: Array, mix: Array, slack: float, lower: float) -> Array:
        """A mix of few enough strategies to write out. It is solved again as the least used go."""
        most = max(1, int(_MIX_LEAVES / max(1, won.sum(axis=1).mean())))
        while (used := np.count_nonzero(parts_of(mix, len(mix), slack))) > most:
            if (mix @ won).min() <= lower:
                break
            kept, mix = np.argsort(-mix)[: max(most, used * 2 // 3)], np.zeros(len(mix))
            mix[kept] = equilibrium(won[kept], slack)[0]
            self.outcome.steps += len(kept) ** 2 * max(won.shape) // 8
        return parts_of(mix, most, slack)

    def _prove(self, work: ProofWork) -> None:
        """Bounds every guesser against the picks. The memo carries one slice's work to the next.

        The words that are never picked can be left out, since they only make a game harder.
        """
        parts = unpacked(work.picks.parts, PARTS).astype(np.int64)
        words = tuple(compress(self.words, parts))
        search = LossSearch(words, parts[parts > 0], memo.table(), self.stopped)
        limit = self.outcome.limit = state.Limit(work=work)
        try:
            for share in _ROUNDS:
                hoped = work.picks.expected + (1 - share) * max(0, work.upper - work.picks.expected)
                within = WHOLE - int(hoped * WHOLE) + 1
                if not (found := search.loss(search.everything, self.lives, within, work.steps)):
                    break
                limit.upper = (WHOLE - found.lower) / WHOLE
                limit.is_exact = found.lower == found.upper
        finally:
            self._count(search)

    def _count(self, search: LossSearch) -> int:
        self.outcome.nodes += search.nodes
        self.outcome.steps += search.steps
        return self.outcome.steps


def _families(words: tuple[str, ...]) -> tuple[Array, Array]:
    """The size of each word's largest family, and even picks from the largest of all.

    A family's words differ in one place alone, so they are a good first guess at the hard ones.
    """
    sizes, largest = np.ones(len(words)), np.arange(len(words)) == 0
    for place in range(len(words[0])):
        stems = [word[:place] + word[place + 1 :] for word in heeded(words)]
        _, stem, counts = np.unique(stems, return_inverse=True, return_counts=True)
        if counts.max() > sizes.max():
            largest = stem == counts.argmax()
        sizes = np.maximum(sizes, counts[stem])
    return sizes, largest / largest.sum()
