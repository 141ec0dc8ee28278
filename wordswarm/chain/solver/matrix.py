"""Adds columns and rows to a HiGHS model, whole arrays at a time."""

from typing import Any

import highspy
import numpy as np
from numpy.typing import ArrayLike

from wordswarm.chain.solver.problem import Numbers

Term = tuple[ArrayLike, ArrayLike, float]  # rows, their columns, and the coefficient


class Matrix:
    """A model to minimise."""

    def __init__(self) -> None:
        self.highs = highspy.Highs()  # type: ignore[no-untyped-call]
        self.highs.setOptionValue("output_flag", False)

    def columns(self, most: ArrayLike, costs: ArrayLike = 0, whole: bool = True) -> Numbers:
        """New variables, each from 0 to its `most`."""
        upper = np.asarray(most, float)
        count, none = len(upper), np.empty(0, np.int32)
        columns: Numbers = self.highs.getNumCol() + np.arange(count)
        cost, lower = np.full(count, costs, float), np.zeros(count)
        _checked(self.highs.addCols(count, cost, lower, upper, 0, none, none, np.empty(0)))
        if whole and count:
            _checked(self.highs.changeColsIntegrality(count, columns, np.ones(count, np.uint8)))
        return columns

    def at_most(self, most: ArrayLike, *terms: Term) -> None:
        self._rows(-highspy.kHighsInf, most, terms)

    def equal(self, total: float, *terms: Term) -> None:
        self._rows(total, total, terms)

    def _rows(self, least: float, most: ArrayLike, terms: tuple[Term, ...]) -> None:
        """Adds a row for each row number in the terms. Repeated entries add up."""
        spread = (np.broadcast_arrays(*map(np.atleast_1d, term)) for term in terms)
        rows, columns, weights = map(np.concatenate, zip(*spread, strict=True))
        entries, entry = np.unique(rows << 32 | columns, return_inverse=True)
        starts = np.flatnonzero(np.diff(entries >> 32, prepend=-1))
        limits = np.full(len(starts), least, float), np.full(len(starts), most, float)
        matrix = starts, entries & 0xFFFFFFFF, np.bincount(entry, weights)
        _checked(self.highs.addRows(len(starts), *limits, len(entries), *matrix))


def _checked(status: Any) -> None:
    if status == highspy.HighsStatus.kError:
        raise RuntimeError("HiGHS refused a part of the model")
