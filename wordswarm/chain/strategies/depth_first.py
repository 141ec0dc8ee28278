"""Depth-first search with backtracking: two strategies, and the exhaustive search that proves."""

from typing import NamedTuple

import numpy as np

from wordswarm.chain.rules import steps
from wordswarm.chain.rules.steps import POSITION, WORD, Graph, Ints, Longs, Path
from wordswarm.chain.strategies.restart import Find, Finds, Restart
from wordswarm.jit import inline, kernel

SMALL = 300  # words; with more in reach, only a tight cap lets an exhaustive search end
_TIGHT = 10  # words still to choose
_PAUSE_WORK = 500_000  # a few milliseconds
_MOST_WORK = 160_000_000  # a second or two
_EXHAUSTIVE_WORK = {0: 4_000_000, 3: 32_000_000, 31: _MOST_WORK}  # by restart
_WORK_PER_MEMORY = 50  # about what a position costs, so that the table holds those searched
_LUCK = 3  # neighbours' worth of chance in the order of equal words, so that restarts differ
_STEP_WORK = 4  # of listing a word's moves, beside one for each
LENGTH, SCORE, BEST_LENGTH, BEST_SCORE, WORK = range(5)  # the cells of `DepthFirst.counters`
UNTRIED = 1 << 62


class DepthFirst(NamedTuple):
    """A depth-first search that can pause.

    It tries moves in falling order of `onward` * (legal moves from there) * words + `ranks`.
    """

    given: int
    onward: int  # 1, 0 or -1
    ranks: Longs  # [word]: a permutation
    best_sums: Longs  # [n]: the sum of the n best values
    tried: Longs  # [index]: the key of the last move tried there, or UNTRIED
    # To prove, the search also remembers what it has seen and sums what it can still reach.
    proving: bool
    hashes: Longs  # [word]: random, so that their XOR stands for a set of words
    sets: Longs  # [length]: that XOR for the path so far
    seen: Longs  # a table of the positions searched; its size is a power of two
    moves: Ints  # [2, n, 2]
    reached: Ints  # [2, word]: a queue, and a zero for each word
    best: Ints
    counters: Longs


def most_neighbours(restart: Restart) -> Finds:
    """Depth first, preferring the word with the most legal moves on from it."""
    return _depth_first(restart, _first_words(restart), "most-neighbours", 1, 2 * _PAUSE_WORK)


def most_points(restart: Restart) -> Finds:
    """Depth first, preferring the word that scores most, and then one with few neighbours."""
    return _depth_first(restart, _first_words(restart), "most-points", 0, 2 * _PAUSE_WORK)


def exhaustive(restart: Restart) -> Finds:
    """Where that may end, tries every chain: at three early restarts, each time for longer."""
    problem, work = restart.problem, _EXHAUSTIVE_WORK.get(restart.number)
    if work and (
        len(problem.words) <= SMALL or problem.graph.most_words - len(problem.given) <= _TIGHT
    ):
        # The words with the fewest moves on come first, which is the way to a long chain.
        onward = 0 if problem.capped else -1
        yield from _depth_first(restart, problem.given, "layered", onward, work)


def _first_words(restart: Restart) -> Ints:
    """With an open start, the first restart takes the preferred word and the others any."""
    prefix = restart.prefix()
    return prefix if len(prefix) or not restart.number else np.array([restart.start()], np.int32)


def _depth_first(restart: Restart, prefix: Ints, name: str, onward: int, work: int) -> Finds:
    """Searches on from the prefix for that much work, or for much more until a first dead end."""
    problem = restart.problem
    search = _new_search(
        restart, prefix, onward, work // _WORK_PER_MEMORY if name == "layered" else 0
    )
    path, counters, ended = Path.of(problem.graph, prefix), search.counters, False
    while not ended and counters[WORK] < (work if counters[BEST_LENGTH] else _MOST_WORK):
        ended = descend(problem.graph, path, search, _PAUSE_WORK)
        yield None
    best = search.best[: counters[BEST_LENGTH]]
    proven = ended and len(prefix) == len(problem.given)
    yield Find(best if len(best) else path.words[: counters[LENGTH]], name, proven)


def _new_search(restart: Restart, prefix: Ints, onward: int, memory: int) -> DepthFirst:
    """A search that has not begun. It is a proving one if it may remember any positions."""
    problem, random = restart.problem, restart.random
    graph, count = problem.graph, len(problem.words)
    luck = _LUCK * random.random(count)
    order = np.lexsort((luck,) if onward > 0 else (luck - graph.neighbours[:, -1], graph.values))
    return DepthFirst(
        given=len(prefix),
        onward=onward,
        ranks=order.argsort(),
        best_sums=np.concatenate([[0], np.sort(np.delete(graph.values, prefix))[::-1].cumsum()]),
        tried=np.full(count + 1, UNTRIED),
        proving=memory > 0,
        hashes=random.integers(1 << 62, size=count),
        sets=np.zeros(count + 1, np.int64),
        seen=np.full(1 << min(count + 4, memory.bit_length()), -1),
        moves=np.empty((2, problem.most_moves, 2), np.int32),
        reached=np.zeros((2, count), np.int32),
        best=np.empty(count, np.int32),
        counters=np.array([len(prefix), problem.units(prefix), 0, -1, 0]),
    )


@inline
def _next_move(graph: Graph, path: Path, search: DepthFirst, length: int) -> tuple[int, int, int]:
    """The best move not yet tried at this depth, or -1s; and the work that choosing it took."""
    moves, words = search.moves[0], len(graph.values)
    count = steps.legal_moves(graph, path, length, moves) if length else words
    chosen, chosen_position, top, work = -1, -1, -UNTRIED, _STEP_WORK + count
    for move in range(count):
        word, position = (moves[move, WORD], moves[move, POSITION]) if length else (move, -1)
        key = search.ranks[word]
        if search.onward:
            steps.place(path, length, word, position)
            onward = steps.legal_moves(graph, path, length + 1, search.moves[1])
            path.indexes[word] = -1
            key, work = key + search.onward * onward * words, work + _STEP_WORK + onward
        if top < key < search.tried[length]:
            chosen, chosen_position, top = word, position, key
    search.tried[length] = top
    return chosen, chosen_position, work


@inline
def _within_reach(graph: Graph, path: Path, search: DepthFirst, last: int) -> tuple[int, int]:
    """The most that the unused words connected to `last` can add, and the work of finding out.

    A word with one neighbour left can only end the chain, so only the best of those counts.
    """
    queue, marks = search.reached[0], search.reached[1]
    queue[0], head, tail, total, best_end, work = last, 0, 1, 0, 0, 0
    while head < tail:
        word, neighbours = queue[head], 0
        for position in range(graph.buckets.shape[1]):
            bucket = graph.buckets[word, position]
            for slot in range(graph.first[bucket], graph.first[bucket + 1]):
                other = graph.members[slot]
                neighbours += int(other != word and (other == last or path.indexes[other] < 0))
                if path.indexes[other] < 0 and not marks[other]:
                    marks[other], queue[tail] = 1, other
                    tail += 1
        if head and neighbours > 1:
            total += graph.values[word]
        elif head:
            best_end = max(best_end, graph.values[word])
        head, work = head + 1, work + _STEP_WORK + neighbours
    for index in range(tail):
        marks[queue[index]] = 0
    return total + best_end, work


@inline
def _seen_before(graph: Graph, path: Path, search: DepthFirst, length: int) -> bool:
    """Whether another order of the same words, with the same future, has been searched.

    Two different positions share a key once in 2**62.
    """
    last = path.words[length - 1]
    search.sets[length] = search.sets[length - 1] ^ search.hashes[last]
    key = search.sets[length] ^ (search.hashes[last] >> 1) ^ steps.rule_memory(graph, path, length)
    slot = steps.hash32(key ^ (key >> 31)) & (len(search.seen) - 1)
    seen = bool(search.seen[slot] == key)
    search.seen[slot] = key
    return seen


@kernel
def descend(graph: Graph, path: Path, search: DepthFirst, work: int) -> bool:
    """Searches on for about that much work. True once every chain has been seen or ruled out."""
    counters = search.counters
    length, score = counters[LENGTH], counters[SCORE]
    pause_at = counters[WORK] + work
    while counters[WORK] < pause_at:
        word, position, cost = _next_move(graph, path, search, length)
        counters[WORK] += cost
        if word >= 0:
            steps.place(path, length, word, position)
            length, score = length + 1, score + graph.values[word]
            search.tried[length] = UNTRIED
            short = counters[BEST_SCORE] - score
            hopeful = search.best_sums[graph.most_words - length] > short
            if hopeful and search.proving:
                hopeful = not _seen_before(graph, path, search, length)
                if hopeful and short >= 0:
                    most, cost = _within_reach(graph, path, search, word)
                    hopeful, counters[WORK] = most > short, counters[WORK] + cost
            if hopeful:
                continue
        if score > counters[BEST_SCORE] and length:
            counters[BEST_LENGTH], counters[BEST_SCORE] = length, score
            for index in range(length):
                search.best[index] = path.words[index]
        if length == search.given:
            return True
        length -= 1
        score -= graph.values[path.words[length]]
        path.indexes[path.words[length]] = -1
    counters[LENGTH], counters[SCORE] = length, score
    return False
