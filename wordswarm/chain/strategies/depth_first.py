"""Depth-first search with backtracking: two strategies, and the exhaustive search that proves."""

from typing import NamedTuple

import numpy as np

from wordswarm.chain.rules import steps
from wordswarm.chain.rules.steps import PAUSE_WORK, POSITION, WORD, WORK, Graph, Ints, Longs, Path
from wordswarm.chain.strategies.restart import Find, Restart
from wordswarm.contract import checkpoint
from wordswarm.contract.jit import inline, kernel

SMALL = 300  # words; with more in reach, only a tight cap lets an exhaustive search end
_TIGHT = 10  # words still to choose
_RESTART_WORK = 2_000_000  # enough to backtrack near the chain's end, where alone it pays
_MOST_WORK = 320_000_000  # a second or two
_EXHAUSTIVE_WORK = {0: 8_000_000, 3: 64_000_000, 31: _MOST_WORK}  # by restart
_WORK_PER_MEMORY = 100  # about what a position costs, so that the table holds those searched
_LUCK = 3  # neighbours' worth of chance in the order of equal words, so that restarts differ
LENGTH, SCORE, BEST_LENGTH, BEST_SCORE = range(4)  # the cells of `DepthFirst.counters`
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


def most_neighbours(restart: Restart) -> Find:
    """Depth first, preferring the word with the most legal moves on from it."""
    return _depth_first(restart, _first_words(restart), "most-neighbours", 1, _RESTART_WORK)


def most_points(restart: Restart) -> Find:
    """Depth first, preferring the word that scores most, and then one with few neighbours."""
    return _depth_first(restart, _first_words(restart), "most-points", 0, _RESTART_WORK)


def exhaustive(restart: Restart) -> None:
    """Where that may end, tries every chain: at three early restarts, each time for longer."""
    problem, work = restart.problem, _EXHAUSTIVE_WORK.get(restart.number)
    to_choose = problem.graph.most_words - len(problem.given)
    if work and (len(problem.words) <= SMALL or to_choose <= _TIGHT):
        # The words with the fewest moves on come first, which is the way to a long chain.
        onward = 0 if problem.capped else -1
        restart.offer(_depth_first(restart, problem.given, "layered", onward, work))


def _first_words(restart: Restart) -> Ints:
    """With an open start, the first restart takes the preferred word and the others any."""
    prefix = restart.prefix()
    return prefix if len(prefix) or not restart.number else np.array([restart.start()], np.int32)


def _depth_first(restart: Restart, prefix: Ints, name: str, onward: int, work: int) -> Find:
    """Searches on from the prefix for that much work, or for much more until a first dead end."""
    problem, memory = restart.problem, work // _WORK_PER_MEMORY if name == "layered" else 0
    search = _new_search(restart, prefix, onward, memory)
    path, counters, ended = Path.of(problem.graph, prefix), search.counters, False
    while not ended and path.counters[WORK] < (work if counters[BEST_LENGTH] else _MOST_WORK):
        checkpoint()
        ended = descend(problem.graph, path, search)
    best = search.best[: counters[BEST_LENGTH]]
    proven = ended and len(prefix) == len(problem.given)
    return Find(best if len(best) else path.words[: counters[LENGTH]], name, proven)


def _new_search(restart: Restart, prefix: Ints, onward: int, memory: int) -> DepthFirst:
    """A search that has not begun. It is a proving one if it may remember any positions."""
    problem, random = restart.problem, restart.random
    graph, count = problem.graph, len(problem.words)
    luck = _LUCK * random.random(count)
    order = np.lexsort((luck,) if onward > 0 else (luck - graph.neighbours[:, -1], graph.values))
    checkpoint()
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
        counters=np.array([len(prefix), problem.units(prefix), 0, -1]),
    )


@inline
def _next_move(graph: Graph, path: Path, search: DepthFirst, length: int) -> tuple[int, int]:
    """The best move not yet tried at this depth, or -1s."""
    moves, words = search.moves[0], len(graph.values)
    count = steps.legal_moves(graph, path, length, moves) if length else words
    chosen, chosen_position, top = -1, -1, -UNTRIED
    path.counters[WORK] += 0 if length else words
    for move in range(count):
        word, position = (moves[move, WORD], moves[move, POSITION]) if length else (move, -1)
        onward = graph.neighbours[word, -1]  # stands for its legal moves where they cost too much
        if search.onward and count * np.int64(onward) < PAUSE_WORK:
            steps.place(path, length, word, position)
            onward = steps.legal_moves(graph, path, length + 1, search.moves[1])
            path.indexes[word] = -1
        key = search.ranks[word] + search.onward * np.int64(onward) * words
        if top < key < search.tried[length]:
            chosen, chosen_position, top = word, position, key
    search.tried[length] = top
    return chosen, chosen_position


@inline
def _may_gain(graph: Graph, path: Path, search: DepthFirst, last: int, short: int) -> bool:
    """Whether the unused words connected to `last` may add more than `short`. In doubt, they may.

    A word with one neighbour left can only end the chain, so only the best of those counts.
    """
    queue, marks = search.reached[0], search.reached[1]
    queue[0], head, tail, total, best_end = last, 0, 1, 0, 0
    give_up_at = path.counters[WORK] + PAUSE_WORK
    while head < tail and total + best_end <= short and path.counters[WORK] < give_up_at:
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
        head += 1
        path.counters[WORK] += graph.buckets.shape[1] + graph.neighbours[word, -1]
    for index in range(tail):
        marks[queue[index]] = 0
    return bool(head < tail or total + best_end > short)


@inline
def _seen_before(graph: Graph, path: Path, search: DepthFirst, length: int) -> bool:
    """Whether another order of the same words, with the same future, has been searched.

    Two different positions share a key once in 2**62.
    """
    last = path.words[length - 1]
    search.sets[length] = search.sets[length - 1] ^ search.hashes[last]
    memory = steps.rule_memory(graph, path, length, 0, length)
    key = search.sets[length] ^ (search.hashes[last] >> 1) ^ memory
    slot = steps.hash32(key ^ (key >> 31)) & (len(search.seen) - 1)
    seen = bool(search.seen[slot] == key)
    search.seen[slot] = key
    return seen


@kernel
def descend(graph: Graph, path: Path, search: DepthFirst) -> bool:
    """Searches until it is time to pause. True once every chain has been seen or ruled out."""
    counters = search.counters
    length, score = counters[LENGTH], counters[SCORE]
    pause_at = path.counters[WORK] + PAUSE_WORK
    while path.counters[WORK] < pause_at:
        word, position = _next_move(graph, path, search, length)
        if word >= 0:
            steps.place(path, length, word, position)
            length, score = length + 1, score + graph.values[word]
            search.tried[length] = UNTRIED
            short = counters[BEST_SCORE] - score
            hopeful = search.best_sums[graph.most_words - length] > short
            if hopeful and search.proving:
                hopeful = not _seen_before(graph, path, search, length)
                hopeful = hopeful and _may_gain(graph, path, search, word, short)
            if hopeful:
                continue
        if score > counters[BEST_SCORE] and length:
            counters[BEST_LENGTH], counters[BEST_SCORE] = length, score
            path.counters[WORK] += length >> 3  # a copy is that much quicker than a search
            for index in range(length):
                search.best[index] = path.words[index]
        if length == search.given:
            return True
        length -= 1
        score -= graph.values[path.words[length]]
        path.indexes[path.words[length]] = -1
    counters[LENGTH], counters[SCORE] = length, score
    return False
