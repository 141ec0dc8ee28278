"""Sums a model of spelling over every way to fill a board.

Fillings grow a place at a time. While there are few, all are kept and the sum is exact. Past that,
each is kept in proportion to its promise, and one that was unlikely to be kept weighs for those
that were not, so every sum stays unbiased. The same board always gives the same fillings.
"""

from typing import NamedTuple

import numpy as np

from wordswarm.contract import checkpoint
from wordswarm.hangman.core.position import BLANK
from wordswarm.hangman.guess.ngrams import EDGE, Array, Ngrams
from wordswarm.hangman.guess.spelling import OTHER, Spelling

_KEPT = 1500  # fillings at each place; 4,000 won no more held-out words


class _Begun(NamedTuple):
    """Fillings of a board's first places, a row each."""

    symbols: Array
    weights: Array
    states: Array
    guide_states: Array


def fillings(spelling: Spelling, board: str, tried: str) -> tuple[Array, Array]:
    """Rows of code points that fit the board, with weights that sum to the model's chance of it.

    A blank holds no letter that was tried. A row may come more than once.
    """
    symbols, model, guide = spelling.symbols, spelling.model, spelling.guide
    allowed = np.zeros((len(board), len(symbols)), bool)
    for place, letter in enumerate(board):
        if letter == BLANK:
            allowed[place] = [it not in tried + chr(EDGE) for it in symbols]
        else:
            allowed[place, symbols.get(letter, symbols[OTHER])] = True
    begun = _starting(spelling, np.zeros((1, 0), np.uint8), np.ones(1))
    for place, promise in enumerate(_promises(guide, allowed)):
        checkpoint()
        if place in spelling.heads:
            heads, weights = spelling.heads[place]
            fit = allowed[np.arange(place), heads].all(axis=1)
            both = zip(begun, _starting(spelling, heads[fit], weights[fit]), strict=True)
            begun = _Begun(*map(np.concatenate, both))
        begun = _grown(begun, model, guide, np.flatnonzero(allowed[place]), promise)
    rarity = np.prod([spelling.rare.get(letter, 1.0) for letter in board])
    weights = begun.weights * model.chances[begun.states, EDGE] * rarity
    return spelling.codes[begun.symbols], weights


def _starting(spelling: Spelling, heads: Array, weights: Array) -> _Begun:
    states = (np.full(len(heads), it.start) for it in (spelling.model, spelling.guide))
    return _Begun(heads, weights, *states)


def _promises(guide: Ngrams, allowed: Array) -> list[Array]:
    """After each place, how likely each state of the guide is to fit the rest, up to a factor."""
    promises = [guide.chances[EDGE]]
    for symbols in allowed[:0:-1]:
        onward = promises[-1].take(guide.follow[symbols])
        promise = np.einsum("ij,ij->j", guide.chances[symbols], onward)
        promises.append(promise / promise.max())
    return promises[::-1]


def _grown(begun: _Begun, model: Ngrams, guide: Ngrams, symbols: Array, promise: Array) -> _Begun:
    """The fillings with one more place, which holds one of these symbols."""
    cells = begun.states[:, None] * model.chances.shape[1] + symbols
    weights = (begun.weights[:, None] * model.chances.take(cells)).ravel()
    guide_states = guide.follow.take(begun.guide_states[:, None] + len(promise) * symbols).ravel()
    kept = np.arange(len(weights))
    if len(weights) > _KEPT:
        odds = weights * promise.take(guide_states) + np.finfo(float).tiny
        odds = np.minimum(1, odds / (odds.sum() / _KEPT))
        kept = np.flatnonzero(np.diff((np.cumsum(odds) + 0.5).astype(np.int32), prepend=0))
        weights = weights[kept] / odds[kept]
    parents, last = np.divmod(kept, len(symbols))
    spelt = np.column_stack([begun.symbols[parents], symbols[last].astype(np.uint8)])
    return _Begun(spelt, weights, model.follow.take(cells.take(kept)), guide_states[kept])
