"""The `random` strategy: a uniformly random legal word, until there is none."""

import numpy as np

from wordswarm.chain.problem import Problem
from wordswarm.chain.rules import steps
from wordswarm.chain.rules.steps import POSITION, WORD, Graph, Ints, Longs, Path
from wordswarm.chain.strategies.restart import Find
from wordswarm.jit import inline, kernel

_SEED, _FIRST, _STOP = range(1, 4)  # the cells of `seeding`, after the generator's
_GUESSES = 6  # of a legal neighbour, before listing them all is the cheaper way


def random_restarts(problem: Problem, seed: int, first: int, stop: int) -> tuple[Find, int]:
    """The best of those restarts' random walks, and its restart."""
    path, best = Path.of(problem.graph, problem.given), np.empty(len(problem.words), np.int32)
    moves, seeding = np.empty((problem.most_moves, 2), np.int32), np.array([0, seed, first, stop])
    length, restart = random_walks(problem.graph, path, len(problem.given), seeding, moves, best)
    return Find(best[:length], "random"), int(restart)


@inline
def _random_legal_move(
    graph: Graph, path: Path, length: int, rng: Longs, moves: Ints
) -> tuple[int, int]:
    """Each is as likely, whether a guess finds it or the full list does. -1s if there is none."""
    for _ in range(_GUESSES):
        word, position = steps.random_move(graph, rng, path.words[length - 1])
        if path.indexes[word] < 0 and steps.allowed(graph, path, length, word, position):
            return word, position
    count = steps.legal_moves(graph, path, length, moves)
    pick = steps.random_below(rng, count)
    return (moves[pick, WORD], moves[pick, POSITION]) if count else (-1, -1)


@kernel
def random_walks(
    graph: Graph, path: Path, given: int, seeding: Longs, moves: Ints, best: Ints
) -> tuple[int, int]:
    """Walks at random until stuck, once for each restart, and writes the best walk to `best`.

    Returns the best walk's length and its restart, the lowest in a tie.
    """
    best_score, best_length, best_restart = -1, 0, 0
    for restart in range(seeding[_FIRST], seeding[_STOP]):
        steps.seed_rng(seeding, seeding[_SEED], restart)
        length, score = given, 0
        while length < graph.most_words:
            if length:
                word, position = _random_legal_move(graph, path, length, seeding, moves)
            else:
                word, position = steps.random_below(seeding, len(graph.values)), -1
            if word < 0:
                break
            steps.place(path, length, word, position)
            length, score = length + 1, score + graph.values[word]
        if score > best_score:
            best_score, best_length, best_restart = score, length, restart
            for index in range(length):
                best[index] = path.words[index]
        for index in range(given, length):
            path.indexes[path.words[index]] = -1
    return best_length, best_restart
