"""Builds a chain from one fine word to the next, each time by the best of all short routes."""

from typing import NamedTuple

import numpy as np

from wordswarm.chain.rules import steps
from wordswarm.chain.rules.steps import PAUSE_WORK, POSITION, WORD, WORK, Graph, Ints, Longs, Path
from wordswarm.chain.strategies.restart import Find, Restart
from wordswarm.contract import checkpoint
from wordswarm.contract.jit import inline, kernel

_ROUTES = 2000  # about as many are searched for each bridge
_LONGEST = 4  # words in a route; a longer one finds no better word
_FINE = 0.75  # the share of words that are too poor to aim for
_NOISE = 0.1  # of a word's value: enough for restarts to differ
_PLENTY = 100  # neighbours; a route that ends at a word with more is taken to go on


class Routes(NamedTuple):
    """Room for the search of every short route from a path's end."""

    prizes: Longs  # [word]
    target: int  # a word with at least this prize is worth a bridge
    moves: Ints  # [depth + 1, n, 2]
    left: Ints  # [depth + 1]: moves not yet tried
    best: Ints  # [depth, 2]


def bridges(restart: Restart) -> Find:
    problem, graph = restart.problem, restart.problem.graph
    first = problem.given if len(problem.given) else np.array([restart.start()], np.int32)
    branching = max(2.0, graph.neighbours[:, -1].mean())
    depth = int(np.clip(np.log(_ROUTES) / np.log(branching), 1, _LONGEST))
    prizes = restart.noisy_prizes(graph.values, _NOISE)
    routes = Routes(
        prizes,
        target=int(np.quantile(prizes, _FINE)),
        moves=np.empty((depth + 1, problem.most_moves, 2), np.int32),
        left=np.empty(depth + 1, np.int32),
        best=np.empty((depth, 2), np.int32),
    )
    path, length = Path.of(graph, first), len(first)
    while (longer := build_bridges(graph, path, length, routes)) > length:
        length = longer
        checkpoint()
    return Find(path.words[:length], "bridge")


@inline
def _best_route(graph: Graph, path: Path, length: int, routes: Routes) -> int:
    """Writes the best route to `routes.best`, and gives its length.

    A route that can go on beats one that cannot. Then come those that end at a target, and then
    the highest mean prize.
    """
    best_size, best_merit, depth, total = 0, (False, False, 0.0), 0, 0
    give_up_at = path.counters[WORK] + PAUSE_WORK  # a few huge buckets hide in a low mean
    routes.left[0] = steps.legal_moves(graph, path, length, routes.moves[0])
    while depth or (routes.left[0] and path.counters[WORK] <= give_up_at):
        if depth and path.counters[WORK] > give_up_at:
            routes.left[depth] = 0
        if routes.left[depth] == 0 or depth == len(routes.best):
            depth -= 1
            total -= routes.prizes[path.words[length + depth]]
            path.indexes[path.words[length + depth]] = -1
            continue
        routes.left[depth] -= 1
        move = routes.moves[depth, routes.left[depth]]
        steps.place(path, length + depth, move[WORD], move[POSITION])
        path.counters[WORK] += 1
        depth, total = depth + 1, total + routes.prizes[move[WORD]]
        if depth == len(routes.best) and graph.neighbours[move[WORD], -1] > _PLENTY:
            routes.left[depth] = _PLENTY
        else:
            routes.left[depth] = steps.legal_moves(graph, path, length + depth, routes.moves[depth])
        goes_on = routes.left[depth] > 1 or length + depth == graph.most_words
        merit = (goes_on, routes.prizes[move[WORD]] >= routes.target, total / depth)
        if best_size == 0 or merit > best_merit:
            best_size, best_merit = depth, merit
            for step in range(depth):
                routes.best[step, WORD] = path.words[length + step]
                routes.best[step, POSITION] = path.positions[length + step]
    return best_size


@kernel
def build_bridges(graph: Graph, path: Path, length: int, routes: Routes) -> int:
    """Adds best routes to the path until it is time to pause, and gives its new length."""
    size, pause_at = 1, path.counters[WORK] + PAUSE_WORK
    while size and path.counters[WORK] < pause_at:
        size = _best_route(graph, path, length, routes)
        for step in range(size):
            steps.place(path, length + step, routes.best[step, WORD], routes.best[step, POSITION])
        length += size
    return length
