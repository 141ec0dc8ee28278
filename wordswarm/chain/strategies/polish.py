"""Anneals a legal chain by replacing its parts with other short routes."""

from typing import NamedTuple

import numpy as np

from wordswarm.chain.rules import steps
from wordswarm.chain.rules.steps import WORK, Graph, Ints, Longs, Path
from wordswarm.chain.strategies.restart import Restart
from wordswarm.contract import checkpoint
from wordswarm.contract.jit import inline, kernel

LENGTH, BEST_LENGTH, BEST_SCORE, PRICE = range(4)  # the cells of `Polish.counters`
PRICE_SCALE = 1 << 16
_FIRST_PRICE = PRICE_SCALE * 3 // 4  # of a full chain: near where it settles
_LONGEST_ROUTE = 5  # words; a longer random one is seldom a gain
_LONGEST_GAP = 10  # words that a route may replace; more are reversed, and so kept
_MOVE_WORK = 32  # of drawing and judging a move, beside the words that it looks at
_MOST_MOVES = 600_000  # about a tenth of a second
_MOVES_PER_PAIR = 40  # of places in a short chain: enough to try each change of it
_TEMPERATURES = np.geomspace(0.14, 0.045, 40)  # of a word; hotter unravels a chain, colder freezes


class Polish(NamedTuple):
    """A chain that is being annealed.

    An empty place under the cap is credited with a price, which rises while the chain is full and
    falls while it is not. So a poor word can leave before a better one is found elsewhere.
    """

    given: int
    sums: Longs  # [length]: the score of the path's first words
    draft: Ints  # the words that a move would put after the ones that it keeps
    best: Ints
    rng: Longs
    counters: Longs  # the price is a share of the mean value of the chain's words, of PRICE_SCALE


class _Move(NamedTuple):
    """Keep the words before `keep`; add a route; go back from `high` to `low`; go on at `rest`."""

    keep: int
    route: int  # its length; its words begin the draft
    high: int  # below `low` if nothing is reversed
    low: int
    link: int  # a word between the reversed part and the rest, or -1
    rest: int


def polished(restart: Restart, chain: Ints) -> Ints:
    """The best chain that annealing meets on its way from this one."""
    problem, count = restart.problem, len(restart.problem.words)
    graph, path = problem.graph, Path.of(problem.graph, chain)
    sums, best = np.zeros(count + 1, np.int64), path.words.copy()
    sums[1 : len(chain) + 1] = graph.values[chain].cumsum()
    full = len(chain) == graph.most_words < count
    counters = np.array([len(chain), len(chain), sums[len(chain)], full * _FIRST_PRICE])
    polish = Polish(len(problem.given), sums, best.copy(), best, restart.rng, counters)
    moves = min(_MOST_MOVES, _MOVES_PER_PAIR * graph.most_words**2) // len(_TEMPERATURES)
    # A full chain can only swap words, so it is their differences that set the scale.
    scale = min(problem.mean_value, 3 * graph.values.std()) if full else problem.mean_value
    for temperature in _TEMPERATURES * scale:
        anneal(graph, path, polish, temperature, 2 * _MOVE_WORK * moves)
        checkpoint()
    return best[: counters[BEST_LENGTH]]


@inline
def _in_route(polish: Polish, size: int, word: int) -> bool:
    found = False
    for step in range(size):
        found |= polish.draft[step] == word
    return found


@inline
def _draw_route(graph: Graph, path: Path, polish: Polish, keep: int) -> int:
    """Walks a few unused words on from index `keep` - 1, favouring the better, and counts them."""
    rng, size = polish.rng, 0
    longest = steps.random_below(rng, _LONGEST_ROUTE + 1)
    for _ in range(min(longest, steps.random_below(rng, _LONGEST_ROUTE + 2))):
        if keep + size == 0:
            word = steps.random_below(rng, len(graph.values))
        else:
            last = polish.draft[size - 1] if size else path.words[keep - 1]
            word, rival = (
                steps.random_move(graph, rng, last)[0],
                steps.random_move(graph, rng, last)[0],
            )
            better = graph.values[rival] > graph.values[word] and path.indexes[rival] < 0
            word = rival if better or path.indexes[word] >= 0 else word
        if path.indexes[word] >= 0 or _in_route(polish, size, word):
            break
        polish.draft[size] = word
        size += 1
    return size


@inline
def _later_neighbour(graph: Graph, path: Path, rng: Longs, word: int, first: int) -> int:
    """The index, from `first` on, of a random neighbour of the word in the path; or -1."""
    chosen, count = -1, 0
    path.counters[WORK] += graph.neighbours[word, -1]
    for position in range(graph.buckets.shape[1]):
        bucket = graph.buckets[word, position]
        for slot in range(graph.first[bucket], graph.first[bucket + 1]):
            index = path.indexes[graph.members[slot]]
            if index >= first:
                count += 1
                if steps.random_below(rng, count) == 0:
                    chosen = index
    return chosen


@inline
def _draw_move(graph: Graph, path: Path, polish: Polish, length: int) -> _Move:
    """A random move whose steps are all between neighbours. It may drop most of the chain."""
    rng = polish.rng
    keep = polish.given + steps.random_below(rng, length - polish.given + 1)
    route = _draw_route(graph, path, polish, keep)
    if keep + route == 0:
        join = steps.random_below(rng, length)
    else:
        last = polish.draft[route - 1] if route else path.words[keep - 1]
        join = _later_neighbour(graph, path, rng, last, keep)
    if join < 0:
        return _Move(keep, route, -1, 0, -1, length)
    if join == keep or (join - keep <= _LONGEST_GAP and steps.random_below(rng, 4)):
        return _Move(keep, route, -1, 0, -1, join)
    low = min(join, keep + max(0, steps.random_below(rng, 6) - 2))
    link = steps.random_move(graph, rng, path.words[low])[0]
    rest = path.indexes[link]
    if rest < 0 and not _in_route(polish, route, link):
        rest = _later_neighbour(graph, path, rng, link, join + 1)
    else:
        link = -1
    if rest <= join:
        link, rest = -1, length
    return _Move(keep, route, join, low, link, rest)


@inline
def _effect(graph: Graph, polish: Polish, move: _Move, length: int) -> tuple[int, int]:
    """The length and score after a move; the words past the cap fall off the rest."""
    sums = polish.sums
    size = move.keep + move.route + move.high + 1 - move.low + int(move.link >= 0)
    score = sums[move.keep] + sums[move.high + 1] - sums[move.low]
    score += graph.values[move.link] if move.link >= 0 else 0
    for step in range(move.route):
        score += graph.values[polish.draft[step]]
    rest = max(0, min(length - move.rest, graph.most_words - size))
    return size + rest, score + sums[move.rest + rest] - sums[move.rest]


@inline
def _apply(graph: Graph, path: Path, polish: Polish, move: _Move, length: int, new: int) -> int:
    """Makes the move if the chain of `new` words is legal. Gives the first fault, or `new`."""
    draft, keep, size = polish.draft, move.keep, move.route
    for index in range(move.high, move.low - 1, -1):
        draft[size], size = path.words[index], size + 1
    if move.link >= 0:
        draft[size], size = move.link, size + 1
    for step in range(new - keep - size):
        draft[size + step] = path.words[move.rest + step]
    for index in range(keep, max(length, new)):
        path.words[index], draft[index - keep] = draft[index - keep], path.words[index]
    fault = steps.first_fault(graph, path, keep, new)
    if fault < new:
        for index in range(keep, length):
            path.words[index] = draft[index - keep]
        steps.first_fault(graph, path, keep, min(fault, length))
        return fault
    for index in range(length - keep):
        path.indexes[draft[index]] = -1
    for index in range(keep, new):
        path.indexes[path.words[index]] = index
        polish.sums[index + 1] = polish.sums[index] + graph.values[path.words[index]]
    return new


@kernel
def anneal(graph: Graph, path: Path, polish: Polish, temperature: float, work: int) -> None:
    """Tries moves for about that much work, and keeps the best chain in `polish.best`."""
    counters, stop_at = polish.counters, path.counters[WORK] + work
    while path.counters[WORK] < stop_at:
        length = counters[LENGTH]
        counters[PRICE] = max(0, counters[PRICE] + (2 if length == graph.most_words else -1))
        counters[PRICE] = min(counters[PRICE], 2 * PRICE_SCALE)
        move = _draw_move(graph, path, polish, length)
        new, score = _effect(graph, polish, move, length)
        price = counters[PRICE] / PRICE_SCALE * polish.sums[length] / length
        loss = polish.sums[length] - score + price * (new - length)
        path.counters[WORK] += _MOVE_WORK
        if not 0 < new <= graph.most_words or (move.route == 0 and move.rest == move.keep):
            continue
        if loss > 0 and loss > steps.accepted_loss(polish.rng, temperature):
            continue
        path.counters[WORK] += length - move.keep
        if _apply(graph, path, polish, move, length, new) == new:
            counters[LENGTH] = new
            if score > counters[BEST_SCORE]:
                counters[BEST_LENGTH], counters[BEST_SCORE] = new, score
                for index in range(new):
                    polish.best[index] = path.words[index]
