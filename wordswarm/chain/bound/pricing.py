"""Makes the program know that its loops all lie on one opening.

For any prizes on words, the loops of a chain collect no more than the best opening does. That is a
cut. Good prizes come from the linear program's duals, by column generation: its loops must be a
mix of the openings found so far, and each round finds those that the prizes favour most.
"""

from typing import NamedTuple

import highspy
import numpy as np

from wordswarm.chain.bound.messages import Numbers
from wordswarm.chain.bound.openings import best_openings
from wordswarm.chain.bound.program import Floats, Program

_BEST_PRIZE = 1 << 16  # prizes are rounded down to whole numbers on this scale, so that most are 0
_STEADY = 0.6  # the share of the best prizes so far in a round's; the duals alone swing widely


class Cut(NamedTuple):
    prizes: Floats  # [word]
    most: float  # that an opening's loops collect
    rest: float  # the most that a chain scores if its opening's loops must pay their prizes

    @property
    def bound(self) -> float:
        return self.rest + self.most

    def add_to(self, program: Program) -> None:
        prizes = self.prizes[program.loopers] / max(self.prizes.max(), 1)
        most = self.most / max(self.prizes.max(), 1)
        program.at_most(most, (0, program.loop, prizes), (0, program.tip, -prizes))


class Pricing:
    """Adds to a program the rows and columns that restrict its loops, until it is closed."""

    def __init__(self, program: Program) -> None:
        self.program, loopers = program, program.loopers
        self.rows = program.highs.getNumRow() + np.arange(len(loopers) + 1, dtype=np.int32)
        program.at_most(0, (loopers, program.loop, 1), (loopers, program.tip, -1))
        program.highs.addRow(-highspy.kHighsInf, 1, 0, self.rows[:0], np.empty(0))  # one opening
        self.best: Cut | None = None

    def add_openings(self, score: float) -> bool:
        """One round, just after the program was solved with that score. False if it was in vain."""
        program, problem = self.program, self.program.problem
        duals = np.maximum(-np.array(program.highs.getSolution().row_dual)[self.rows], 0)
        prizes = np.zeros(len(problem.values))
        prizes[program.loopers], to_pass = duals[:-1], duals[-1]
        scale = _BEST_PRIZE / max(prizes.max(), problem.values.max(), 1)
        starts = problem.buckets[problem.start].ravel()  # [None] takes every word
        for steady in (_STEADY, 0) if self.best else (0,):
            # `rest` is convex in the prizes, so a mix of two bounds it.
            best = self.best or Cut(prizes, 0, 0)
            mixed = steady * best.prizes + (1 - steady) * prizes
            rest = steady * best.rest + (1 - steady) * (score - to_pass)
            whole, least = (mixed * scale).astype(np.int64), int((score - rest) * scale)
            found = best_openings(program.buckets, starts, whole, problem.opening, least)
            if found is None:
                return False
            cut = Cut(mixed, (found[0] + problem.opening) / scale, rest)  # each loop was rounded
            self.best = min(self.best or cut, cut, key=lambda cut: cut.bound)
            if useful := [loops for loops in found[1] if prizes[loops].sum() > to_pass + 1e-6]:
                for loops in useful:
                    self._add_opening(loops)
                return True
        return False

    def _add_opening(self, loops: Numbers) -> None:
        rows = np.append(self.rows[np.searchsorted(self.program.loopers, loops)], self.rows[-1])
        weights = np.append(-np.ones(len(loops)), 1)
        self.program.highs.addCol(0, 0, highspy.kHighsInf, len(rows), rows, weights)

    def close(self) -> None:
        """Lifts the rows, which admit only the openings found."""
        for row in self.rows.tolist():
            self.program.highs.changeRowBounds(row, -highspy.kHighsInf, highspy.kHighsInf)
