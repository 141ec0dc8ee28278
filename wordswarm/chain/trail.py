"""The trail search: choose the words and their buckets first, and their order last.

Temperatures are shares of the mean value of a word.
"""

from collections.abc import Iterable
from itertools import chain

import numpy as np

from wordswarm.chain.attempt import Attempt, Find, Finds, Pausing
from wordswarm.chain.kernels.links import WORK
from wordswarm.chain.kernels.steps import Flags, Ints, Longs
from wordswarm.chain.layers import beam_search
from wordswarm.chain.ordering import ordered
from wordswarm.chain.weave import Weave

_HOT, _WARM, _COLD = 0.2, 0.12, 0.02
_WORK_OF_A_DRAFT = 4_000_000  # over a tenth of a second
_MOVES_OF_A_RESTART = 60_000  # about; a list with many missed words gets fewer sweeps
_MENDS = 16  # of a solution: pairing the odd buckets of its core at random often loses a word
_OPENING_WIDTH = 100  # many narrow beams find better openings than a few wide ones
_EXIT_PRIZE = 2_000_000  # two words' worth, for an opening from which a trail can surely go on


def trail(attempt: Attempt) -> Finds:
    """Fills a trail and anneals it, or anneals that of the best chain."""
    board, best = attempt.board, attempt.best
    weave = Weave(attempt, board.given)
    if board.capped:
        yield from _meet_cap(weave)
    elif best is None:
        yield from _with_drafts(weave, chain(_fill(weave), _improve(weave, 12, _HOT, openings=1)))
    elif board.any_order_will_do:
        weave.take_run(best, board.opening_size)
        if attempt.random.random() < 0.15:  # a fresh opening, however poor at first
            yield from _reopen(weave, 0, np.inf)
        yield from _improve(weave, 24, _WARM, openings=3)
    else:  # ordering loses words mostly near the end, so only the end is made anew
        weave = Weave(attempt, attempt.prefix())
        weave.take_run(best, len(weave.taken))
        yield from _improve(weave, 4, _HOT, openings=0)
    yield Find((yield from ordered(weave)), "trail")


def _with_drafts(weave: Weave, pauses: Iterable[None]) -> Finds:
    """Gives a chain now and then on a large list, so that a short time does not end with none."""
    due = _WORK_OF_A_DRAFT
    for _ in pauses:
        yield None
        if weave.trail.tally[WORK] > due and weave.board.any_order_will_do:
            due = 3 * weave.trail.tally[WORK] // 2
            yield Find((yield from ordered(weave)), "trail")


def from_solution(attempt: Attempt, links: Longs) -> Pausing[Ints]:
    """A chain as near as can be to a solution of the solver's, with the best chain's opening."""
    board = attempt.board
    weave = Weave(attempt, board.given)
    assert attempt.best is not None
    weave.take_run(attempt.best, board.opening_size)
    mended = []
    for _ in range(_MENDS):
        weave.take_solution(links)
        mended.append((weave.score, weave.saved()))
        yield
    weave.restore(max(mended, key=lambda scored: scored[0])[1])
    if not board.capped:
        yield from _improve(weave, 12, 2 * _COLD, openings=1)
    return (yield from ordered(weave))


def _fill(weave: Weave) -> Pausing[None]:
    """Takes a first opening, and grows a trail from it by moves that lose nothing.

    With an open start the trail comes first, so that both its ends can find their places.
    """
    board, links, opening = weave.board, weave.trail.links.copy(), weave.board.given
    if not len(opening):
        word = weave.attempt.start()
        links[-1] = board.graph.buckets[word, board.shared[word].argmax()]
    elif board.opening_size > len(opening):
        opening = yield from _draw_opening(weave, 0, board.shared, opening[:0])
    weave.take(opening, links)
    for _ in range(4):
        yield from _sweep(weave, 0.0)
    if board.opening_size and not len(opening):
        yield from _improve(weave, 6, _HOT, openings=0)
        words = weave.toured()
        weave.take_run(words if len(words) else np.array([word], np.int32), board.opening_size)


def _improve(weave: Weave, sweeps: int, hot: float, openings: int) -> Pausing[None]:
    """Anneals, trying that many other openings after each sweep, and ends in the best state met."""
    best, best_score, size = weave.saved(), weave.score, weave.board.opening_size
    sweeps = min(sweeps, 2 + _MOVES_OF_A_RESTART // (1 + len(weave.missed())))
    for temperature in np.geomspace(hot, _COLD, sweeps):
        yield from _sweep(weave, temperature)
        for kept in weave.attempt.random.integers(-size // 3, size + 1, openings):
            yield from _reopen(weave, kept, 0.1)
        if weave.score >= best_score:
            best, best_score = weave.saved(), weave.score
    weave.restore(best)


def _meet_cap(weave: Weave) -> Pausing[None]:
    """Anneals a trail whose words cost a price, which moves until their number meets the cap."""
    attempt, board, values = weave.attempt, weave.board, weave.graph.values
    most = weave.graph.most_words
    spread = values.std() or board.mean_value / 10
    weave.charge(max(0, np.sort(values)[-min(len(values), 5 * most // 2)] - spread / 10))
    if attempt.best is None:
        yield from _fill(weave)
    else:
        weave.take_run(attempt.best, board.opening_size)
    best = -1, weave.price, weave.saved()
    sweeps = min(80, 8 + 2 * _MOVES_OF_A_RESTART // most)
    for temperature in np.geomspace(0.4, 0.05, sweeps) * spread / board.mean_value:
        yield from _sweep(weave, temperature)
        yield from _reopen(weave, int(attempt.random.integers(board.opening_size + 1)), temperature)
        words = weave.toured()
        if (units := board.units(words[:most])) > best[0]:
            best = units, weave.price, weave.saved()
        excess = np.clip(len(words) / most - 1, -0.3, 0.3)
        weave.charge(max(0, weave.price + spread * excess / 2))
    weave.restore(best[2])
    weave.charge(best[1])


def _sweep(weave: Weave, temperature: float) -> Pausing[None]:
    """A move about each missed word, each edge that is not worth its price, and a few others."""
    random, missed = weave.attempt.random, weave.missed()
    others = random.integers(len(weave.board.words), size=8 + len(missed) // 3, dtype=np.int32)
    dear = np.flatnonzero((weave.trail.links[:, 0] >= 0) & (weave.trail.worth[:, 0] < 0))
    words = np.concatenate([missed, others, dear, dear]).astype(np.int32)
    yield from weave.anneal(random.permutation(words), temperature)


def _reopen(weave: Weave, kept: int, temperature: float) -> Pausing[None]:
    """Tries an opening that differs after its first `kept` words, and mends the trail to suit."""
    board, random = weave.board, weave.attempt.random
    if board.opening_size <= max(len(board.given), kept):
        return
    saved, score, missed = weave.saved(), weave.score, weave.missed()
    busy = weave.trail.degrees[board.graph.buckets] >= 4
    opening = yield from _draw_opening(weave, kept, busy, missed)
    if np.array_equal(opening, weave.opening):
        return
    weave.take(opening, weave.trail.links.copy())
    lost = np.setdiff1d(weave.missed(), missed, assume_unique=True)
    if len(lost) < 3 * board.opening_size:  # or a whole region is gone, and the trial with it
        yield from weave.anneal(np.tile(lost, 3), 0.0)
    if weave.score < score - temperature * board.mean_value * random.exponential():
        weave.restore(saved)


def _draw_opening(weave: Weave, kept: int, busy: Flags, missed: Ints) -> Pausing[Ints]:
    """An opening that picks up missed words, and else keeps to those that the trail can spare.

    `busy[word, position]` tells whether the trail has many ways through that bucket.
    """
    attempt, board, values = weave.attempt, weave.board, weave.graph.values
    spare, (caution, loyalty, noise) = busy.sum(axis=1) >= 2, attempt.random.random(3)
    shares = np.where(spare, 0.0, -0.3 * caution)  # of its value, that taking a word would gain
    shares[values < weave.price] = shares[missed] = 1
    shares[weave.opening[~spare[weave.opening]]] = loyalty
    gains = shares * np.where(shares > 0, values - weave.price, values)
    prizes = attempt.blurred(gains, 0.6 * noise)
    prefix = weave.opening[:kept] if kept > len(board.given) else board.given
    layer = yield from beam_search(board, prefix, prizes, _OPENING_WIDTH, board.opening_size)
    ways_out = busy[layer.words]
    ways_out[np.arange(len(ways_out)), layer.positions] = False
    return layer.chain(int((layer.scores + _EXIT_PRIZE * ways_out.any(axis=1)).argmax()))
