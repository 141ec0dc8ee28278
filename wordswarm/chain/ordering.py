"""Puts a trail's words in an order that obeys the rules."""

import numpy as np

from wordswarm.chain.attempt import Attempt, Pausing
from wordswarm.chain.kernels.reorder import FURTHEST_BACK, legalise
from wordswarm.chain.kernels.steps import Ints, Path
from wordswarm.chain.weave import Weave

_MOST_REPAIRS = 300
_FAIR_LOSS = 3  # words' worth, for one repair


def ordered(weave: Weave) -> Pausing[Ints]:
    """A legal chain of the weave's words, less those that no place could be found for."""
    attempt, board = weave.attempt, weave.board
    words, given = weave.toured(), max(len(weave.taken), 1)
    if not len(words):
        return np.array([board.graph.values.argmax()], np.int32)
    best, refused = words[:given], words[:0]
    for _ in range(_MOST_REPAIRS):
        words, fault = yield from _reordered(attempt, words, given)
        best = max(best, words[:fault], key=board.units)
        if fault == board.graph.most_words or board.units(best) >= board.units(words):
            break
        refused = np.append(refused, words[fault])
        words = yield from _rerouted(attempt, words, given, fault, refused)
    return best


def _reordered(attempt: Attempt, words: Ints, given: int) -> Pausing[tuple[Ints, int]]:
    """The run of neighbours with as long a legal beginning as can be found, and its length."""
    graph = attempt.board.graph
    path, length = Path.of(graph, words), len(words)
    while True:
        fault, length, ended = legalise(graph, path, attempt.dice, given, length)
        if ended:
            return path.words[:length], fault
        given = max(given, fault - FURTHEST_BACK)
        yield


def _rerouted(
    attempt: Attempt, words: Ints, given: int, fault: int, refused: Ints
) -> Pausing[Ints]:
    """The run up to a little before its fault, and on by a trail that avoids the refused words."""
    board, runs = attempt.board, []
    for back in (1, 2, 4, 8, 16, 64):
        size = max(given, fault - back)
        weave = Weave(attempt, np.concatenate([words[:size], refused]))
        weave.take_run(words, size)
        runs.append(weave.toured())
        yield
        if board.units(runs[-1]) >= board.units(words) - _FAIR_LOSS * board.mean_value:
            break
    return max(runs, key=board.units)
