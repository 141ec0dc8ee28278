"""The strategies that grow one chain from its end: at random, depth first, and by bridges."""

import numpy as np

from wordswarm.chain.attempt import Attempt, Find, Finds
from wordswarm.chain.board import Board
from wordswarm.chain.kernels import walks as kernels
from wordswarm.chain.kernels.steps import Ints, Path

SMALL = 300  # words; with more in reach, only a tight cap lets an exhaustive search end
_TIGHT = 10  # words still to choose
_PAUSE_WORK = 500_000  # of a depth-first search: a few milliseconds
_MOST_WORK = 160_000_000  # a second or two
_EXHAUSTIVE_WORK = {0: 4_000_000, 3: 32_000_000, 31: _MOST_WORK}  # by restart
_ROUTES = 2000  # about as many are searched for each bridge


def random_restarts(board: Board, seed: int, first: int, stop: int) -> tuple[Find, int]:
    """The best of those restarts' random walks, and its restart."""
    path, best = Path.of(board.graph, board.given), np.empty(len(board.words), np.int32)
    moves, seeding = np.empty((board.most_moves, 2), np.int32), np.array([0, seed, first, stop])
    length, restart = kernels.random_walks(
        board.graph, path, len(board.given), seeding, moves, best
    )
    return Find(best[:length], "random"), int(restart)


def most_neighbours(attempt: Attempt) -> Finds:
    """Depth first, preferring the word with the most legal moves on from it."""
    return _depth_first(attempt, _first_words(attempt), "most-neighbours", 1, 2 * _PAUSE_WORK)


def most_points(attempt: Attempt) -> Finds:
    """Depth first, preferring the word that scores most, and then one with few neighbours."""
    return _depth_first(attempt, _first_words(attempt), "most-points", 0, 2 * _PAUSE_WORK)


def exhaustive(attempt: Attempt) -> Finds:
    """Where that may end, tries every chain: at three early restarts, each time for longer."""
    board, work = attempt.board, _EXHAUSTIVE_WORK.get(attempt.number)
    if work and (len(board.words) <= SMALL or board.graph.most_words - len(board.given) <= _TIGHT):
        # The words with the fewest moves on come first, which is the way to a long chain.
        yield from _depth_first(
            attempt, board.given, "layered", -1 if not board.capped else 0, work
        )


def _first_words(attempt: Attempt) -> Ints:
    """With an open start, the first restart takes the preferred word and the others any."""
    prefix = attempt.prefix()
    return prefix if len(prefix) or not attempt.number else np.array([attempt.start()], np.int32)


def _depth_first(attempt: Attempt, prefix: Ints, name: str, onward: int, work: int) -> Finds:
    """Searches on from the prefix for that much work, or for much more until a first dead end."""
    board = attempt.board
    descent = _descent(attempt, prefix, onward, work // 50 if name == "layered" else 0)
    path, tally, ended = Path.of(board.graph, prefix), descent.tally, False
    while not ended and tally[kernels.WORK] < (work if tally[kernels.BEST_LENGTH] else _MOST_WORK):
        ended = kernels.descend(board.graph, path, descent, _PAUSE_WORK)
        yield None
    best = descent.best[: tally[kernels.BEST_LENGTH]]
    proven = ended and len(prefix) == len(board.given)
    yield Find(best if len(best) else path.words[: tally[kernels.LENGTH]], name, proven)


def _descent(attempt: Attempt, prefix: Ints, onward: int, memory: int) -> kernels.Descent:
    """A search that has not begun. It is a proving one if it may remember any positions."""
    board, random = attempt.board, attempt.random
    graph, count = board.graph, len(board.words)
    luck = 3 * random.random(count)
    order = (
        luck.argsort() if onward > 0 else np.lexsort((luck - graph.neighbours[:, -1], graph.values))
    )
    return kernels.Descent(
        given=len(prefix),
        onward=onward,
        ranks=order.argsort(),
        tops=np.concatenate([[0], np.sort(np.delete(graph.values, prefix))[::-1].cumsum()]),
        tried=np.full(count + 1, kernels.UNTRIED),
        proving=memory > 0,
        signs=random.integers(1 << 62, size=count),
        sets=np.zeros(count + 1, np.int64),
        seen=np.full(1 << min(count + 4, memory.bit_length()), -1),
        moves=np.empty((2, board.most_moves, 2), np.int32),
        reached=np.zeros((2, count), np.int32),
        best=np.empty(count, np.int32),
        tally=np.array([len(prefix), board.units(prefix), 0, -1, 0]),
    )


def bridges(attempt: Attempt) -> Finds:
    """Goes from one word of the best quarter to the next, each time by the best short route."""
    board, graph = attempt.board, attempt.board.graph
    first = board.given if len(board.given) else np.array([attempt.start()], np.int32)
    branching = max(2.0, graph.neighbours[:, -1].mean())
    depth = int(np.clip(np.log(_ROUTES) / np.log(branching), 1, 4))
    prizes = attempt.blurred(graph.values, 0.1)
    routes = kernels.Routes(
        prizes,
        target=int(np.quantile(prizes, 0.75)),
        moves=np.empty((depth + 1, board.most_moves, 2), np.int32),
        left=np.empty(depth + 1, np.int32),
        best=np.empty((depth, 2), np.int32),
    )
    path, length = Path.of(graph, first), len(first)
    while (longer := kernels.build_bridges(graph, path, length, routes, 16)) > length:
        length = longer
        yield None
    yield Find(path.words[:length], "bridge")
