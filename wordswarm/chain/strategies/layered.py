"""The `layered` strategy: beam searches for the best few words, or for nearly all of them."""

import numpy as np

from wordswarm.chain.problem import Problem
from wordswarm.chain.rules.steps import Ints, Longs
from wordswarm.chain.strategies.beam import beam_search
from wordswarm.chain.strategies.restart import PRIZE_SCALE, Find, Restart

_NODES = 150_000  # of a restart, to three times as many: about a tenth of a second under a cap
_NEIGHBOURS = 40  # a list whose words have more gets a narrower beam
_LEAST_WIDTH = 8  # a narrower beam soon meets a dead end; nor does one gain by 8 paths to a word
_MOST_STRESS = 1.5  # a power of the values; it helps a path to a fine word outlive its poor steps
_MOST_NOISE = 0.3  # of a word's value: enough for restarts to take other routes

# With no cap. Prizes are shares of a word's mean value.
_WIDTHS = 32, 128  # a wider beam gains less than another pass
_MOST_PASSES = 3  # after which little more is learnt
_REMOTE_PRIZE = 0.7  # with less, whole regions are cut off; with more, single words are stranded
_MISSED_PRIZE = 0.15  # for each pass that missed the word
_NOISE = 0.02  # only to break ties
_DEAD_END_COST = 0.1  # for each time that the word led to one
_STEPS_BACK = (8, 16, 32, 64, 128)  # from a dead end; if none of them helps, the chain is over


def layered(restart: Restart) -> Find:
    return _best_few(restart) if restart.problem.capped else _outside_in(restart)


def _best_few(restart: Restart) -> Find:
    """One beam search, of a width and with prizes drawn at random."""
    problem, prefix, random = restart.problem, restart.prefix(), restart.random
    most, nodes, mean = problem.graph.most_words, _NODES * 3 ** random.random(), problem.mean_value
    width = _narrowed(problem, nodes // (most - len(prefix) + 1))
    stressed = (problem.graph.values / mean) ** random.uniform(1, _MOST_STRESS) * mean
    prizes = restart.noisy_prizes(stressed, _MOST_NOISE * random.random())
    layer = beam_search(problem, prefix, prizes, width, most)
    return Find(layer.chain(int(layer.scores.argmax())), "layered")


def _outside_in(restart: Restart) -> Find:
    """Takes the remote words first, while there are many ways to them, and the central ones last.

    Each pass gives a prize to the words that the passes before it missed.
    """
    problem, prefix, random = restart.problem, restart.prefix(), restart.random
    if not len(prefix):
        prefix = np.array([restart.start()], np.int32)
    wide = _NODES * 3 ** random.random() // (problem.graph.most_words - len(prefix) + 1)
    width = min(2 * wide, float(random.integers(*_WIDTHS)))
    prizes = restart.noisy_prizes(_REMOTE_PRIZE * problem.mean_value * problem.remoteness, _NOISE)
    chain, best = restart.best, prefix
    for _ in range(int(np.clip(wide // max(width, 1), 1, _MOST_PASSES))):
        if chain is not None:
            prizes[chain] -= int(_MISSED_PRIZE * PRIZE_SCALE)
        chain = _past_dead_ends(restart, prefix, prizes.copy(), _narrowed(problem, width))
        best = max(best, chain, key=problem.units)
    return Find(best, "layered")


def _past_dead_ends(restart: Restart, prefix: Ints, prizes: Longs, width: int) -> Ints:
    """Searches on from the prefix, and again from before each dead end. Changes the prizes."""
    problem, best, given, failures = restart.problem, prefix, len(prefix), 0
    stakes = restart.noisy_prizes(problem.graph.values, 0)
    while failures < len(_STEPS_BACK) and len(best) < problem.graph.most_words:
        layer = beam_search(problem, prefix, prizes, width, problem.graph.most_words, stakes)
        chain = layer.chain(int(layer.scores.argmax()))
        best, failures = (chain, 0) if len(chain) > len(best) else (best, failures + 1)
        back = _STEPS_BACK[min(failures, len(_STEPS_BACK) - 1)]
        prizes[chain[-back // 2 :]] -= int(_DEAD_END_COST * PRIZE_SCALE)
        prefix = best[: max(given, len(best) - back)]
    return best


def _narrowed(problem: Problem, width: float) -> int:
    """A width that suits the list."""
    crowding = max(1, problem.graph.neighbours[:, -1].mean() / _NEIGHBOURS)
    return max(1, round(np.clip(width, _LEAST_WIDTH, _LEAST_WIDTH * len(problem.words)) / crowding))
