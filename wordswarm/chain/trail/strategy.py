"""The trail search: choose the words and their buckets first, and their order last.

Temperatures are shares of the mean value of a word.
"""

from collections.abc import Callable

import numpy as np

from wordswarm.chain.rules.steps import Ints, Longs
from wordswarm.chain.strategies.beam import beam_search
from wordswarm.chain.strategies.restart import PRIZE_SCALE, Find, Restart
from wordswarm.chain.trail.links import AS_EDGE, END_A, WORK
from wordswarm.chain.trail.reorder import reordered
from wordswarm.chain.trail.search import TrailSearch
from wordswarm.contract import checkpoint
from wordswarm.graph.buckets import Flags

_HOT, _WARM, _COLD = 0.2, 0.12, 0.02  # to reshape a new trail, to shake a good one, to settle
_CAPPED_HOT, _CAPPED_COLD = 0.4, 0.05  # shares of the values' spread: a cap only swaps words
_FILLS, _FRESH_SWEEPS, _LATER_SWEEPS, _END_SWEEPS = 4, 12, 24, 4  # after which gains are rare
_FEWEST_CAPPED_SWEEPS, _MOST_CAPPED_SWEEPS = 8, 80  # for the price to settle
_FIRST_PRICE_RANK = 2.5  # words for each place: a trail can join only some of those worth the price
_MOST_EXCESS = 0.3  # of the cap, that the price answers to in one sweep, or it would swing
_WORK_OF_A_DRAFT = 4_000_000  # over a tenth of a second
_MOVES_OF_A_RESTART = 60_000  # about; a list with many missed words gets fewer sweeps
_MENDS = 16  # of a solution: pairing the odd buckets of its core at random often loses a word
_OPENING_WIDTH = 100  # many narrow beams find better openings than a few wide ones
_EXIT_PRIZE = 2 * PRIZE_SCALE  # for an opening from which a trail can surely go on
_FRESH_OPENINGS = 0.15  # of restarts take one, however poor at first, to leave a local best
_OPENING_TEMPERATURE = 0.1  # an opening is judged on a trail that is only roughly mended
_BUSY_DEGREE = 4  # of a bucket that the trail still visits when it loses a word there
_MOST_CAUTION, _MOST_NOISE = 0.3, 0.6  # of a word: to spare what the trail needs, and for variety
_MOST_REPAIRS = 300  # of an order, so that a restart ends
_FAIR_LOSS = 3  # words' worth for one repair; after more, it is tried from further back
_STEPS_BACK = (1, 2, 4, 8, 16, 64)


def trail(restart: Restart) -> Find:
    """Fills a trail and anneals it, or anneals that of the best chain."""
    problem, best = restart.problem, restart.best
    search = TrailSearch(restart, problem.given)
    if problem.capped:
        _meet_cap(search)
    elif best is None:
        if problem.any_order_will_do:
            search.on_pause = _offering_drafts()
        _fill(search)
        _improve(search, _FRESH_SWEEPS, _HOT, openings=1)
    elif problem.any_order_will_do:
        search.take_run(best, problem.opening_size)
        if restart.random.random() < _FRESH_OPENINGS:
            _reopen(search, 0, np.inf)
        _improve(search, _LATER_SWEEPS, _WARM, openings=3)
    else:  # ordering loses words mostly near the end, so only the end is made anew
        search = TrailSearch(restart, restart.prefix())
        search.take_run(best, len(search.taken))
        _improve(search, _END_SWEEPS, _HOT, openings=0)
    return Find(ordered(search), "trail")


def _offering_drafts() -> Callable[[TrailSearch], None]:
    """Offers a chain now and then on a large list, so that a short time does not end with none."""
    due = _WORK_OF_A_DRAFT

    def on_pause(search: TrailSearch) -> None:
        nonlocal due
        if search.trail.counters[WORK] > due:
            due = 3 * search.trail.counters[WORK] // 2
            search.restart.offer(Find(ordered(search), "trail"))

    return on_pause


def from_solution(restart: Restart, links: Longs) -> Ints:
    """A chain as near as can be to a solution of the solver's, with the best chain's opening."""
    problem = restart.problem
    search = TrailSearch(restart, problem.given)
    assert restart.best is not None
    search.take_run(restart.best, problem.opening_size)
    mended = []
    for _ in range(_MENDS):
        search.take_solution(links)
        mended.append((search.score, search.saved()))
        checkpoint()
    search.restore(max(mended, key=lambda scored: scored[0])[1])
    if not problem.capped:
        _improve(search, _FRESH_SWEEPS, 2 * _COLD, openings=1)
    return ordered(search)


def _fill(search: TrailSearch) -> None:
    """Takes a first opening, and grows a trail from it by moves that lose nothing.

    With an open start the trail comes first, so that both its ends can find their places.
    """
    problem, links, opening = search.problem, search.trail.links.copy(), search.problem.given
    if not len(opening):
        word = search.restart.start()
        links[-1] = problem.graph.buckets[word, problem.shared[word].argmax()]
    elif problem.opening_size > len(opening):
        opening = _draw_opening(search, 0, problem.shared, opening[:0])
    search.take(opening, links)
    for _ in range(_FILLS):
        _sweep(search, 0.0)
    if problem.opening_size and not len(opening):
        _improve(search, _FRESH_SWEEPS // 2, _HOT, openings=0)
        words = search.random_tour()
        search.take_run(words if len(words) else np.array([word], np.int32), problem.opening_size)


def _improve(search: TrailSearch, sweeps: int, hot: float, openings: int) -> None:
    """Anneals, trying that many other openings after each sweep, and ends in the best trail met."""
    best, best_score, size = search.saved(), search.score, search.problem.opening_size
    sweeps = min(sweeps, 2 + _MOVES_OF_A_RESTART // (1 + len(search.missed())))
    for temperature in np.geomspace(hot, _COLD, sweeps):
        _sweep(search, temperature)
        for kept in search.restart.random.integers(-size // 3, size + 1, openings):
            _reopen(search, kept, _OPENING_TEMPERATURE)
        if search.score >= best_score:
            best, best_score = search.saved(), search.score
    search.restore(best)


def _meet_cap(search: TrailSearch) -> None:
    """Anneals a trail whose words cost a price, which moves until their number meets the cap."""
    restart, problem, values = search.restart, search.problem, search.graph.values
    most = search.graph.most_words
    spread = values.std() or problem.mean_value / 10
    rank = min(len(values), int(_FIRST_PRICE_RANK * most))
    search.set_price(max(0, np.sort(values)[-rank] - spread / 10))
    if restart.best is None:
        _fill(search)
    else:
        search.take_run(restart.best, problem.opening_size)
    best = -1, search.price, search.saved()
    sweeps = min(_MOST_CAPPED_SWEEPS, _FEWEST_CAPPED_SWEEPS + 2 * _MOVES_OF_A_RESTART // most)
    scale = spread / problem.mean_value
    for temperature in np.geomspace(_CAPPED_HOT, _CAPPED_COLD, sweeps) * scale:
        _sweep(search, temperature)
        _reopen(search, int(restart.random.integers(problem.opening_size + 1)), temperature)
        words = search.random_tour()
        if (units := problem.units(words[:most])) > best[0]:
            best = units, search.price, search.saved()
        excess = np.clip(len(words) / most - 1, -_MOST_EXCESS, _MOST_EXCESS)
        search.set_price(max(0, search.price + spread * excess / 2))
    search.restore(best[2])
    search.set_price(best[1])


def _sweep(search: TrailSearch, temperature: float) -> None:
    """A move about each missed word, each edge that is not worth its price, and a few others."""
    random, missed, held = search.restart.random, search.missed(), search.trail
    others = random.integers(len(search.problem.words), size=8 + len(missed) // 3, dtype=np.int32)
    dear = np.flatnonzero((held.links[:, END_A] >= 0) & (held.worth[:, AS_EDGE] < 0))
    words = np.concatenate([missed, others, dear, dear]).astype(np.int32)
    search.anneal(random.permutation(words), temperature)


def _reopen(search: TrailSearch, kept: int, temperature: float) -> None:
    """Tries an opening that differs after its first `kept` words, and mends the trail to suit."""
    problem, random = search.problem, search.restart.random
    if problem.opening_size <= max(len(problem.given), kept):
        return
    saved, score, missed = search.saved(), search.score, search.missed()
    busy = search.trail.degrees[problem.graph.buckets] >= _BUSY_DEGREE
    opening = _draw_opening(search, kept, busy, missed)
    if np.array_equal(opening, search.opening):
        return
    search.take(opening, search.trail.links.copy())
    lost = np.setdiff1d(search.missed(), missed, assume_unique=True)
    if len(lost) < 3 * problem.opening_size:  # or a whole region is gone, and the trial with it
        search.anneal(np.tile(lost, 3), 0.0)
    if search.score < score - temperature * problem.mean_value * random.exponential():
        search.restore(saved)


def _draw_opening(search: TrailSearch, kept: int, busy: Flags, missed: Ints) -> Ints:
    """An opening that picks up missed words, and else keeps to those that the trail can spare.

    `busy[word, position]` tells whether the trail has many ways through that bucket.
    """
    restart, problem, values = search.restart, search.problem, search.graph.values
    spare, (caution, loyalty, noise) = busy.sum(axis=1) >= 2, restart.random.random(3)
    # The share of its value that taking a word would gain.
    shares = np.where(spare, 0.0, -_MOST_CAUTION * caution)
    shares[values < search.price] = shares[missed] = 1
    shares[search.opening[~spare[search.opening]]] = loyalty
    gains = shares * np.where(shares > 0, values - search.price, values)
    prizes = restart.noisy_prizes(gains, _MOST_NOISE * noise)
    prefix = search.opening[:kept] if kept > len(problem.given) else problem.given
    layer = beam_search(problem, prefix, prizes, _OPENING_WIDTH, problem.opening_size)
    ways_out = busy[layer.words]
    ways_out[np.arange(len(ways_out)), layer.positions] = False
    return layer.chain(int((layer.scores + _EXIT_PRIZE * ways_out.any(axis=1)).argmax()))


def ordered(search: TrailSearch) -> Ints:
    """A legal chain of the trail's words, less those that no place could be found for."""
    restart, problem = search.restart, search.problem
    words, given = search.random_tour(), max(len(search.taken), 1)
    if not len(words):
        return np.array([problem.graph.values.argmax()], np.int32)
    best, refused = words[:given], words[:0]
    for _ in range(_MOST_REPAIRS):
        words, fault = reordered(restart, words, given)
        best = max(best, words[:fault], key=problem.units)
        if fault == problem.graph.most_words or problem.units(best) >= problem.units(words):
            break
        refused = np.append(refused, words[fault])
        words = _rerouted(restart, words, given, fault, refused)
    return best


def _rerouted(restart: Restart, words: Ints, given: int, fault: int, refused: Ints) -> Ints:
    """The run up to a little before its fault, and on by a trail that avoids the refused words."""
    problem, runs = restart.problem, []
    for back in _STEPS_BACK:
        size = max(given, fault - back)
        search = TrailSearch(restart, np.concatenate([words[:size], refused]))
        search.take_run(words, size)
        runs.append(search.random_tour())
        checkpoint()
        if problem.units(runs[-1]) >= problem.units(words) - _FAIR_LOSS * problem.mean_value:
            break
    return max(runs, key=problem.units)
