"""The linear programme: the best mix of some strategies, and the best picks against them.

It is solved by an interior-point method. The matrix is dense, which suits BLAS and not a sparse
simplex, and an early stop leaves picks that are spread over all the hard words, not a vertex.
"""

import numpy as np

from wordswarm.contract import checkpoint
from wordswarm.hangman.core.tables import Array

_MOST_ITERATIONS = 60
_SHORT_OF_THE_EDGE = 0.98


def equilibrium(won: Array, gap: float) -> tuple[Array, Array]:
    """The mix and the picks for bool[strategy, word], each within `gap` of the best."""
    winners = np.packbits(won, axis=0).T
    _, first, kind, count = np.unique(winners, True, True, True, axis=0)
    distinct = won[:, first]  # words that the same strategies win are as one
    if len(distinct) <= len(first):
        mix, picks = _solved(1.0 + distinct.T, gap)
    else:  # the smaller side is the one to factorise
        picks, mix = _solved(2.0 - distinct, gap)
    return mix, (picks / count)[kind.ravel()]


def _solved(gains: Array, gap: float) -> tuple[Array, Array]:
    """Chances for the columns, whose player gains, and for the rows. Each gain is 1 or 2.

    Mehrotra's method, on: the least sum of `x` with `gains @ x >= 1`, and its dual `y`.
    """
    rows, columns = gains.shape
    x, y = np.full(columns, 2 / columns), np.full(rows, 1 / (4 * rows))
    point = np.concatenate([x, y])
    slack = np.concatenate([1 - y @ gains, gains @ x - 1])
    for _ in range(_MOST_ITERATIONS):
        checkpoint()
        x, y = point[:columns], point[columns:]
        if (y @ gains).max() / y.sum() - (gains @ x).min() / x.sum() < gap:
            break
        ratio = point[columns:] / slack[columns:]
        scaled = gains * np.sqrt(ratio)[:, None]
        normal = scaled.T @ scaled + np.diag(slack[:columns] / x)
        normal[np.diag_indices(columns)] *= 1 + 1e-14  # or it may be singular near the end
        wanted = -point * slack
        for is_last in False, True:
            push = wanted[columns:] / slack[columns:]
            dx = np.linalg.solve(normal, push @ gains + wanted[:columns] / x)
            gained = gains @ dx
            dy = push - ratio * gained
            move, shift = np.concatenate([dx, dy]), np.concatenate([-dy @ gains, gained])
            overshoot = max(-(move / point).min(), -(shift / slack).min())
            step = _SHORT_OF_THE_EDGE / max(_SHORT_OF_THE_EDGE, overshoot)
            moved, shifted = point + step * move, slack + step * shift
            if not is_last:
                centre = (moved @ shifted / (point @ slack)) ** 3 * (point @ slack) / len(point)
                wanted += centre - move * shift
        point, slack = moved, shifted
    x, y = point[:columns], point[columns:]
    return x / x.sum(), y / y.sum()
