"""The strategies by name, and the mix of them that `auto` runs."""

from collections.abc import Callable
from functools import cache, partial

import numpy as np

from wordswarm.chain import walks
from wordswarm.chain.attempt import Attempt, Find, Finds, Pausing
from wordswarm.chain.board import Board, board_of
from wordswarm.chain.kernels import polish
from wordswarm.chain.kernels.steps import Ints, Longs, Path
from wordswarm.chain.layers import beam_search
from wordswarm.chain.models import ChainRequest
from wordswarm.chain.trail import from_solution, trail
from wordswarm.lists.wordlist import WordList

Strategy = Callable[[Attempt], Finds]

_BEAM_NODES = 150_000  # to three times as many
_BEAM_NEIGHBOURS = 40  # a list whose words have more gets a narrower beam
_POLISH_MOVES = 600_000
_POLISH_STEPS = 40  # of temperature
_HUGE = 30_000  # words; with more, a depth-first chain is far ahead of a trail's first drafts


def _polished(attempt: Attempt, chain: Ints) -> Pausing[Ints]:
    """The best chain that annealing meets on its way from this one."""
    board, count = attempt.board, len(attempt.board.words)
    graph, path = board.graph, Path.of(board.graph, chain)
    sums, best = np.zeros(count + 1, np.int64), path.words.copy()
    sums[1 : len(chain) + 1] = graph.values[chain].cumsum()
    full = len(chain) == graph.most_words < count
    tally = np.array([len(chain), len(chain), sums[len(chain)], full * polish.PRICE_SCALE * 3 // 4])
    state = polish.Polish(len(board.given), sums, best.copy(), best, attempt.dice, tally)
    moves = min(_POLISH_MOVES, 40 * graph.most_words**2) // _POLISH_STEPS
    # A full chain can only swap words, so it is their differences that set the scale.
    scale = min(board.mean_value, 3 * graph.values.std()) if full else board.mean_value
    for temperature in np.geomspace(0.14, 0.045, _POLISH_STEPS) * scale:
        polish.anneal(graph, path, state, temperature, moves)
        yield
    return best[: tally[polish.BEST_LENGTH]]


def _then_polished(strategy: Strategy, attempt: Attempt) -> Finds:
    for find in strategy(attempt):
        yield find
        if find:
            yield Find((yield from _polished(attempt, find.words)), find.strategy)


def _bridge(attempt: Attempt) -> Finds:
    """Builds a chain of bridges, or takes the best chain, and tries other routes for its parts."""
    if attempt.best is None:
        yield from _then_polished(walks.bridges, attempt)
    else:
        yield Find((yield from _polished(attempt, attempt.best)), "bridge")


def _beam(attempt: Attempt) -> Finds:
    board, prefix, random = attempt.board, attempt.prefix(), attempt.random
    most, nodes = board.graph.most_words, _BEAM_NODES * 3 ** random.random()
    width = int(np.clip(nodes // (most - len(prefix) + 1), 8, 8 * len(board.words)))
    width = max(1, round(width / max(1, board.graph.neighbours[:, -1].mean() / _BEAM_NEIGHBOURS)))
    # A beam is short-sighted. A power above 1 helps a path to a fine word outlive the poor steps.
    stressed = (board.graph.values / board.mean_value) ** random.uniform(1, 1.5) * board.mean_value
    prizes = attempt.blurred(stressed, 0.3 * random.random())
    layer = yield from beam_search(board, prefix, prizes, width, most)
    yield Find(layer.chain(int(layer.scores.argmax())), "layered")


def _layered(attempt: Attempt) -> Finds:
    yield from walks.exhaustive(attempt)
    yield from _beam(attempt)


def _mix(board: Board) -> dict[str, Strategy]:
    """The strategies that may win on a board, the likeliest first."""
    layered, polished_trail = partial(_then_polished, _beam), partial(_then_polished, trail)
    if 10 * board.graph.most_words < len(board.words):
        return {"layered": layered, "bridge": _bridge}
    if board.capped or len(board.words) <= walks.SMALL:
        return {"trail": polished_trail, "bridge": _bridge, "layered": layered}
    if board.any_order_will_do:
        return {"trail": trail}
    return {"trail": trail, "most-points": walks.most_points}


def _auto(attempt: Attempt) -> Finds:
    """Any of the mix at odd restarts; at even ones the likeliest, or the one that leads."""
    board, mix = attempt.board, _mix(attempt.board)
    yield from walks.exhaustive(attempt)
    slow_trail = len(board.words) > _HUGE or (
        "trail" in mix and (board.capped or not board.any_order_will_do)
    )
    if attempt.number == 0 and slow_trail:
        yield from walks.most_points(attempt)
    names = list(mix)
    if attempt.number % 2:
        name = names[attempt.random.integers(len(names)) if attempt.number > 1 else -1]
    else:
        name = attempt.leader if attempt.best is not None and attempt.leader in mix else names[0]
    yield from mix[name](attempt)


def solver_chain(attempt: Attempt, links: Longs) -> Finds:
    """A legal chain from a solution of the solver's."""
    chain = yield from from_solution(attempt, links)
    if attempt.board.capped:
        chain = yield from _polished(attempt, chain)
    yield Find(chain, "solver")


# `random` is not here: its restarts are too short to run one at a time.
STRATEGIES: dict[str, Strategy] = {
    "auto": _auto,
    "trail": trail,
    "most-neighbours": walks.most_neighbours,
    "most-points": walks.most_points,
    "bridge": _bridge,
    "layered": _layered,
}


@cache
def warm() -> None:
    """Compiles or loads every kernel, by running every strategy on a tiny list."""
    board = board_of(ChainRequest(start="aa", letters=2), WordList.of(["aa", "ab", "bb", "ba"]))
    walks.random_restarts(board, 0, 0, 1)
    for strategy in STRATEGIES.values():
        for _ in strategy(Attempt.of(board, 0, 0)):
            pass
