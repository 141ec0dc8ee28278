"""The `random` strategy: a uniformly random legal word, until there is none."""

from typing import NamedTuple

import numpy as np

from wordswarm.chain.problem import Problem
from wordswarm.chain.rules import steps
from wordswarm.chain.rules.steps import POSITION, WORD, WORK, Graph, Ints, Longs, Path
from wordswarm.chain.strategies.restart import Find
from wordswarm.contract import checkpoint
from wordswarm.contract.jit import inline, kernel

# The cells of `Walks.counters`. The walk in hand, and then the best.
_RESTART, _LENGTH, _SCORE, _BEST_RESTART, _BEST_LENGTH, _BEST_SCORE = range(6)
_GUESSES = 6  # of a legal neighbour, before listing them all is the cheaper way


class Walks(NamedTuple):
    """A walk for each restart up to `stop`, which can pause."""

    given: int
    seed: int
    stop: int
    rng: Longs
    moves: Ints
    best: Ints
    counters: Longs


def random_restarts(problem: Problem, seed: int, first: int, stop: int) -> tuple[Find, int]:
    """The best of those restarts' random walks, and its restart: the lowest in a tie."""
    path, given = Path.of(problem.graph, problem.given), len(problem.given)
    moves, best = np.empty((problem.most_moves, 2), np.int32), np.empty_like(path.words)
    counters = np.array([first, given, 0, first, 0, -1])
    walks = Walks(given, seed, stop, np.zeros(1, np.int64), moves, best, counters)
    while not walk_on(problem.graph, path, walks):
        checkpoint()
    return Find(best[: counters[_BEST_LENGTH]], "random"), int(counters[_BEST_RESTART])


@inline
def _random_legal_move(
    graph: Graph, path: Path, length: int, rng: Longs, moves: Ints
) -> tuple[int, int]:
    """Each is as likely, whether a guess finds it or the full list does. -1s if there is none."""
    steps.mark_bans(graph, path, length, False)
    for _ in range(_GUESSES):
        word, position = steps.random_move(graph, rng, path.words[length - 1])
        if path.indexes[word] < 0 and steps.allowed(graph, path, length, word, position):
            return word, position
    count = steps.legal_moves(graph, path, length, moves)
    pick = steps.random_below(rng, count)
    return (moves[pick, WORD], moves[pick, POSITION]) if count else (-1, -1)


@kernel
def walk_on(graph: Graph, path: Path, walks: Walks) -> bool:
    """Walks until it is time to pause. True once every restart has walked until it was stuck."""
    counters, pause_at = walks.counters, path.counters[WORK] + steps.PAUSE_WORK
    length, score = counters[_LENGTH], counters[_SCORE]
    while counters[_RESTART] < walks.stop and path.counters[WORK] < pause_at:
        if length == walks.given:
            steps.seed_rng(walks.rng, walks.seed, counters[_RESTART])
        word, position = -1, -1
        if length == 0:
            word = steps.random_below(walks.rng, len(graph.values))
        elif length < graph.most_words:
            word, position = _random_legal_move(graph, path, length, walks.rng, walks.moves)
        if word >= 0:
            steps.place(path, length, word, position)
            length, score = length + 1, score + graph.values[word]
            continue
        if score > counters[_BEST_SCORE]:
            counters[_BEST_SCORE], counters[_BEST_LENGTH] = score, length
            counters[_BEST_RESTART] = counters[_RESTART]
            for index in range(length):
                walks.best[index] = path.words[index]
        for index in range(walks.given, length):
            path.indexes[path.words[index]] = -1
        counters[_RESTART], length, score = counters[_RESTART] + 1, walks.given, 0
    counters[_LENGTH], counters[_SCORE] = length, score
    return bool(counters[_RESTART] == walks.stop)
