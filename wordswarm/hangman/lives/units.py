"""Weights as whole numbers of units, so that the search adds and compares them exactly."""

import math
from collections.abc import Sequence

import numpy as np

from wordswarm.hangman.core.tables import Array

_BITS = 54  # of all the units together; a rank has eight more, for a letter
_MOST_DECIMALS = 22  # a float holds no higher power of ten exactly


def units_of(weights: Sequence[float]) -> tuple[Array, int]:
    """Units in proportion to weights above 0, and their *slack*.

    Whole numbers and decimals that fit are exact, and have no slack. Others, such as 1/rank, are
    rounded up. The slack is all that this adds, so no set's units are further than that from true.
    """
    given, total = np.array(weights, np.float64), math.fsum(weights)
    for scale in (10.0**decimals for decimals in range(_MOST_DECIMALS + 1)):
        if total * scale <= 2**_BITS and ((whole := np.rint(given * scale)) / scale == given).all():
            units = whole.astype(np.int64)
            return units // np.gcd.reduce(units), 0
    scaled = np.ldexp(given, _BITS - math.frexp(total)[1])
    whole = np.maximum(1, np.ceil(scaled))
    return whole.astype(np.int64), math.ceil(math.fsum(whole - scaled))


def chances(weight: int, slack: int, lower: int, upper: int) -> tuple[float, float]:
    """True bounds on the chance of a win, from bounds on the units lost out of `weight`."""
    total = weight - slack
    return max(0, total - upper) / total, min(1.0, (weight - lower) / total)
