"""The chance of each symbol after those before it, by interpolated Kneser-Ney smoothing."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from wordswarm.contract import checkpoint

Array = NDArray[Any]

EDGE = 0  # the symbol that ends a word, and so begins the next
# A count gives up this times its cube root to shorter contexts. Found on held-out words.
_DISCOUNT = 0.8


class Ngrams(NamedTuple):
    """A row for each state and a column for each symbol. A state is the longest known context."""

    chances: Array
    follow: Array  # the state after that symbol
    start: int


class _Level(NamedTuple):
    """The states of one length of context, and their cells that the text holds."""

    states: slice
    cells: Array


def count(text: Array, symbols: int, order: int, max_cells: int) -> Ngrams:
    """Learns from words that each end with `EDGE`. The rarest contexts give way to `max_cells`."""
    room = max_cells // symbols
    chances, follow = np.zeros((room, symbols), np.float32), np.zeros((room, symbols), np.int32)
    shorter = np.zeros(room, np.int32)  # each state's context without its first symbol
    tally, onward = chances.reshape(-1), follow.reshape(-1)
    places, state = np.arange(len(text), dtype=np.int32), np.zeros(len(text), np.int32)
    levels, first, end, least = [], 0, 1, 2
    for length in range(order):
        follow[first:end] = follow[shorter[first:end]]
        met = state * symbols + text.take(places, mode="wrap")
        cells, counts = np.unique(met, return_counts=True)
        checkpoint()
        levels.append(_Level(slice(first, end), cells))
        tally[cells] = counts
        if length:  # a shorter context counts each longer one once
            repeats = (counts - 1).astype(np.float32)
            np.subtract.at(tally, shorter[cells // symbols] * symbols + cells % symbols, repeats)
            counts[cells % symbols == EDGE] = 0
        if length == order - 1:
            break
        if len(counts) > room - end:  # it only rises, so each state's shorter one is a state too
            least = max(least, np.sort(counts)[end - room - 1] + 1)
        cells = cells[counts >= least]
        first, end = end, end + len(cells)
        shorter[first:end], onward[cells] = onward[cells], np.arange(first, end)
        state = onward[met]
        places, state = places[state >= first] + 1, state[state >= first]
        checkpoint()
    for level in levels:
        _smooth(chances, shorter, level)
    return Ngrams(chances[:end], follow[:end], int(follow[0, EDGE]))


def _smooth(chances: Array, shorter: Array, level: _Level) -> None:
    """Turns a level's counts into chances. The levels before it have theirs."""
    checkpoint()
    (states, cells), symbols, flat = level, chances.shape[1], chances.reshape(-1)
    rows, counts = cells // symbols - states.start, flat[cells]
    given_up, totals = _DISCOUNT * np.cbrt(counts), np.bincount(rows, counts)
    chances[states] = chances[shorter[states]] if states.start else 1 / symbols
    chances[states] *= (np.bincount(rows, given_up) / totals).astype(np.float32)[:, None]
    flat[cells] += (counts - given_up) / totals[rows]
