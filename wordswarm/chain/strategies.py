"""The strategies: each makes one restart's chains."""

from collections.abc import Callable
from functools import partial

import numpy as np

from wordswarm.chain.attempt import Attempt, Find, Finds, Pausing
from wordswarm.chain.board import Board, board_of
from wordswarm.chain.kernels import polish, walks
from wordswarm.chain.kernels.steps import Ints, Longs, Path
from wordswarm.chain.layers import beam_search
from wordswarm.chain.models import ChainRequest
from wordswarm.chain.trail import Weave, trail
from wordswarm.lists.wordlist import WordList

Q = dict(hot=0.15, cold=0.03, work=600_000, nodes=150_000, noise=0.1)
_PAUSE_WORK = 500_000  # of a depth-first search: a few milliseconds
_SMALL = 300  # words; with more in reach, only a tight cap lets an exhaustive search end


def random_restarts(board: Board, seed: int, first: int, stop: int) -> tuple[Find, int]:
    """The best of those restarts' random walks, and its restart."""
    path, best = Path.of(board.graph, board.given), np.empty(len(board.words), np.int32)
    moves, seeding = np.empty((board.most_moves, 2), np.int32), np.array([0, seed, first, stop])
    length, restart = walks.random_walks(board.graph, path, len(board.given), seeding, moves, best)
    return Find(best[:length], "random"), int(restart)


def _depth_first(attempt: Attempt, prefix: Ints, name: str, onward: int, work: int) -> Finds:
    """Searches on from the prefix; `onward` is 1 or -1 to prefer the most or fewest onward moves."""
    board, random = attempt.board, attempt.random
    graph, count, proving = board.graph, len(board.words), name == "layered"
    ranks = np.empty(count, np.int64)
    ranks[np.lexsort((random.random(count), graph.values * (onward < 1)))] = np.arange(count)
    descent = walks.Descent(
        given=len(prefix),
        onward=onward,
        ranks=ranks,
        tops=np.concatenate([[0], np.sort(graph.values)[::-1].cumsum()]),
        tried=np.full(count + 1, walks.UNTRIED),
        proving=proving,
        signs=random.integers(1 << 62, size=count),
        sets=np.zeros(count + 1, np.int64),
        seen=np.full(1 << min(count + 4, (work // 50).bit_length(), 22) if proving else 1, -1),
        moves=np.empty((2, board.most_moves, 2), np.int32),
        reached=np.zeros((2, count), np.int32),
        best=np.empty(count, np.int32),
        tally=np.array([len(prefix), board.units(prefix), 0, -1]),
    )
    path, tally, ended = Path.of(graph, prefix), descent.tally, False
    while not ended and (work > 0 or not tally[walks.BEST_LENGTH]):
        ended = walks.descend(graph, path, descent, min(_PAUSE_WORK, max(work, count)))
        work -= _PAUSE_WORK
        yield None
    proven = ended and len(prefix) == len(board.given)
    yield Find(descent.best[: tally[walks.BEST_LENGTH]], name, proven)


def _greedy(name: str, onward: int, attempt: Attempt) -> Finds:
    prefix = attempt.prefix()
    if not len(prefix) and attempt.number:
        prefix = np.array([attempt.start()], np.int32)
    return _depth_first(attempt, prefix, name, onward, 2 * _PAUSE_WORK)


def _exhaustive(attempt: Attempt) -> Finds:
    """Where it may end, tries every chain: at restarts 0, 7 and 63, each time for longer."""
    board = attempt.board
    work = {0: 4_000_000, 7: 32_000_000, 63: 256_000_000}.get(attempt.number)
    if work and (len(board.words) <= _SMALL or board.graph.most_words - len(board.given) <= 10):
        yield from _depth_first(attempt, board.given, "layered", -1, work)


def polished(attempt: Attempt, chain: Ints, heat: float = 1.0) -> Pausing[Ints]:
    """The best chain that annealing meets on its way from this one."""
    board, count = attempt.board, len(attempt.board.words)
    graph, path = board.graph, Path.of(board.graph, chain)
    sums, best = np.zeros(count + 1, np.int64), path.words.copy()
    sums[1 : len(chain) + 1] = graph.values[chain].cumsum()
    price = polish.PRICE_SCALE * 3 // 4 if len(chain) == graph.most_words < count else 0
    tally = np.array([len(chain), len(chain), sums[len(chain)], price])
    state = polish.Polish(len(board.given), sums, best.copy(), best, attempt.dice, tally)
    work = min(Q["work"], 5000 * graph.most_words) // 20
    # A full chain can only swap words, so it is their differences that set the scale.
    scale = min(board.mean_value, 3 * graph.values.std()) if price else board.mean_value
    for temperature in np.geomspace(Q["hot"] * heat, Q["cold"], 20) * scale:
        polish.anneal(graph, path, state, temperature, work)
        yield
    return best[: tally[polish.BEST_LENGTH]]


def _bridge(attempt: Attempt) -> Finds:
    """Goes from one good word to the next by the best short route, then tries other routes."""
    board, chain = attempt.board, attempt.best
    if chain is None:
        graph, prizes = board.graph, attempt.blurred(board.graph.values, 0.1)
        chain = board.given if len(board.given) else np.array([attempt.start()], np.int32)
        branching = max(2.0, graph.neighbours[:, -1].mean())
        depth = int(np.clip(np.log(2000) / np.log(branching), 1, 4))
        moves = np.empty((depth + 1, board.most_moves, 2), np.int32)
        left, best = np.empty(depth + 1, np.int32), np.empty((depth, 2), np.int32)
        routes = walks.Routes(prizes, int(np.quantile(prizes, 0.75)), moves, left, best)
        path, length = Path.of(graph, chain), len(chain)
        while (longer := walks.build_bridges(graph, path, length, routes, 16)) > length:
            length = longer
            yield None
        chain = path.words[:length]
        yield Find(chain, "bridge")
    yield Find((yield from polished(attempt, chain)), "bridge")


def _beam(attempt: Attempt) -> Pausing[Ints]:
    board, prefix = attempt.board, attempt.prefix()
    most = board.graph.most_words
    width = int(np.clip(Q["nodes"] // (most - len(prefix) + 1), 8, 8 * len(board.words)))
    prizes = attempt.blurred(board.graph.values, Q["noise"] * attempt.random.random() * 2)
    layer = yield from beam_search(board, prefix, prizes, width, most)
    return layer.chain(int(layer.scores.argmax()))


def _layered(attempt: Attempt) -> Finds:
    yield from _exhaustive(attempt)
    yield Find((yield from _beam(attempt)), "layered")


def _auto(attempt: Attempt) -> Finds:
    board = attempt.board
    yield from _exhaustive(attempt)
    if board.graph.most_words > len(board.words) // 4:
        yield from trail(attempt)
    else:
        chain = yield from _beam(attempt)
        yield Find(chain, "layered")
        yield Find((yield from polished(attempt, chain)), "bridge")


def from_solution(attempt: Attempt, links: Longs) -> Finds:
    """A chain as near as can be to a solution of the solver's, with the best chain's opening."""
    board, weave = attempt.board, Weave(attempt)
    if attempt.best is not None:
        weave.load(attempt.best)
    weave.adopt(links)
    yield from weave.improve(12, 0.04)
    chain = yield from weave.chain()
    if board.graph.most_words < len(board.words):
        chain = yield from polished(attempt, chain, 0.5)
    yield Find(chain, "solver")


STRATEGIES: dict[str, Callable[[Attempt], Finds]] = {
    "auto": _auto,
    "trail": trail,
    "most-neighbours": partial(_greedy, "most-neighbours", 1),
    "most-points": partial(_greedy, "most-points", 0),
    "bridge": _bridge,
    "layered": _layered,
}


def warm() -> None:
    """Compiles or loads every kernel, by running every strategy on a tiny list."""
    board = board_of(ChainRequest(start="aa", letters=2), WordList.of(["aa", "ab", "bb", "ba"]))
    random_restarts(board, 0, 0, 1)
    for strategy in STRATEGIES.values():
        for _ in strategy(Attempt.of(board, 0, 0)):
            pass
