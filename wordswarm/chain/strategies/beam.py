"""A beam search over (word, what the rules remember), one layer for each index of the chain."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from wordswarm.chain.problem import Problem
from wordswarm.chain.rules import steps
from wordswarm.chain.rules.steps import POSITION, WORD, WORK, Graph, Ints, Longs, Path
from wordswarm.contract import checkpoint
from wordswarm.contract.jit import inline, kernel

PARENT = 2  # the column of `Beam.nodes` after WORD and POSITION
_KEY, _NODE = range(2)  # the columns of `Beam.table`
_MOST_CHILDREN = 1 << 18  # of one layer: a few megabytes
_MOST_WORK = 8 * steps.PAUSE_WORK  # of one layer, which only a few huge buckets reach
# The chance that a word is never reached, in 1024ths, by how many unused neighbours it has.
_RISKS = np.array([1024, 1024, *(1228 // ways for ways in range(2, 42))])
_DEAD_END = 1 << 40  # as a prize: such a path is kept only if there is room to spare
_NONE = np.empty(0, np.int64)


class Beam(NamedTuple):
    """A tree of paths, whose nodes are stored layer after layer."""

    prizes: Longs  # [word]
    nodes: Ints  # [node, 3]; a root's parent is -1
    scores: Longs  # [node]: the prizes of its path
    loaded: Ints  # [index]: the node that the path holds there, or -1
    table: Longs  # [slot, 2]: a key and its node; the size is a power of two
    moves: Ints
    # A search for a chain of nearly every word also minds those that it may strand.
    stakes: Longs  # [word]: what it would lose by that; empty in any other search
    unused: Ints  # [bucket]: how many of its words the path lacks


@dataclass(frozen=True)
class Layer:
    """The longest paths that a beam search found."""

    beam: Beam
    nodes: slice
    before: Ints  # the words before the roots

    @property
    def words(self) -> Ints:
        return self.beam.nodes[self.nodes, WORD]

    @property
    def positions(self) -> Ints:
        return self.beam.nodes[self.nodes, POSITION]

    @property
    def scores(self) -> Longs:
        return self.beam.scores[self.nodes]

    def chain(self, choice: int) -> Ints:
        """The whole path to the layer's node of that number."""
        node, words = self.nodes.start + choice, []
        while node >= 0:
            words.append(self.beam.nodes[node, WORD])
            node = self.beam.nodes[node, PARENT]
        return np.concatenate([self.before, np.array(words[::-1], np.int32)])


def beam_search(
    problem: Problem, prefix: Ints, prizes: Longs, width: int, most: int, stakes: Longs = _NONE
) -> Layer:
    """Goes on from the prefix to `most` words, keeping the `width` paths with the best prizes."""
    graph, path = problem.graph, Path.of(problem.graph, prefix)
    children = min(width * problem.most_moves, _MOST_CHILDREN)
    room = max(width * (most - len(prefix) + 1), len(prizes)) + children
    beam = Beam(
        prizes,
        nodes=np.empty((room, 3), np.int32),
        scores=np.empty(room, np.int64),
        loaded=np.full(most + 1, -1, np.int32),
        table=np.zeros((1 << min(2 * children, 16 * len(prizes)).bit_length(), 2), np.int64),
        moves=np.empty((problem.most_moves, 2), np.int32),
        stakes=stakes,
        unused=np.diff(graph.first) if len(stakes) else graph.first[:0],
    )
    if len(stakes):
        np.subtract.at(beam.unused, graph.buckets[prefix], 1)
    if len(prefix):
        beam.nodes[0], beam.scores[0] = (prefix[-1], path.positions[len(prefix) - 1], -1), 0
        first, stop = 0, 1
    else:
        count = len(prizes)
        beam.nodes[:count], beam.scores[:count] = -1, prizes
        beam.nodes[:count, WORD] = np.arange(count)
        first, stop = 0, _keep_best(beam, 0, count, width)
    for length in range(max(len(prefix), 1), most):
        end = next_layer(graph, path, beam, length, first, stop)
        if end == stop:
            break
        first, stop = stop, _keep_best(beam, stop, end, width)
        checkpoint()
    return Layer(beam, slice(first, stop), prefix[:-1])


def _keep_best(beam: Beam, first: int, stop: int, width: int) -> int:
    """Closes up the best of those nodes, in their order, and gives the node after them."""
    if stop - first <= width:
        return stop
    scores = beam.scores[first:stop]
    kept = first + np.flatnonzero(scores >= np.partition(scores, -width)[-width])[:width]
    beam.nodes[first : first + width] = beam.nodes.take(kept, axis=0)
    beam.scores[first : first + width] = beam.scores[kept]
    return first + width


@inline
def _count(graph: Graph, beam: Beam, word: int, change: int) -> None:
    for position in range(graph.buckets.shape[1] if len(beam.stakes) else 0):
        beam.unused[graph.buckets[word, position]] += change


@inline
def _load_path(graph: Graph, path: Path, beam: Beam, node: int, index: int) -> None:
    """Makes the path that of a node at `index`, changing only the words that differ."""
    while node >= 0 and beam.loaded[index] != node:
        if beam.loaded[index] >= 0 and path.indexes[path.words[index]] == index:
            path.indexes[path.words[index]] = -1
            _count(graph, beam, path.words[index], 1)
        if path.indexes[beam.nodes[node, WORD]] < 0:
            _count(graph, beam, beam.nodes[node, WORD], -1)
        steps.place(path, index, beam.nodes[node, WORD], beam.nodes[node, POSITION])
        beam.loaded[index] = node
        path.counters[WORK] += 1
        node, index = beam.nodes[node, PARENT], index - 1


@inline
def _ways(graph: Graph, beam: Beam, word: int) -> int:
    """How many unused neighbours an unused word has, as far as `_RISKS` tells them apart."""
    ways = 0
    for position in range(graph.buckets.shape[1]):
        ways += beam.unused[graph.buckets[word, position]] - 1
    return min(ways, len(_RISKS) - 2)


@inline
def _cost_of_leaving(graph: Graph, path: Path, beam: Beam, word: int) -> int:
    """The risk that is added to the word's unused neighbours, which each lose a way in."""
    cost = 0
    for position in range(graph.buckets.shape[1]):
        bucket = graph.buckets[word, position]
        for slot in range(graph.first[bucket], graph.first[bucket + 1]):
            other = graph.members[slot]
            if path.indexes[other] < 0:
                ways = _ways(graph, beam, other)
                cost += beam.stakes[other] * (_RISKS[ways] - _RISKS[ways + 1]) >> 10
    path.counters[WORK] += graph.buckets.shape[1] * graph.neighbours[word, -1]
    return cost


@kernel
def next_layer(graph: Graph, path: Path, beam: Beam, length: int, first: int, stop: int) -> int:
    """Stores after `stop` the children of the nodes from `first`, whose paths are `length` long.

    Of the children with one last word and rule memory, only the best is kept. With stakes it is
    the best for each word, since a long search needs paths in many places. Returns the node after
    the last; children that there is no room or time for are left out.
    """
    end, give_up_at, wary = stop, path.counters[WORK] + _MOST_WORK, len(beam.stakes) > 0
    for parent in range(first, stop):
        if path.counters[WORK] > give_up_at:
            break
        _load_path(graph, path, beam, parent, length - 1)
        so_far, older = beam.scores[parent], stop << 30
        if wary:
            so_far -= _cost_of_leaving(graph, path, beam, path.words[length - 1])
        else:
            older ^= steps.rule_memory(graph, path, length + 1, 0, length)
        for move in range(steps.legal_moves(graph, path, length, beam.moves)):
            word, position = beam.moves[move, WORD], beam.moves[move, POSITION]
            score, key = so_far + beam.prizes[word], older ^ int(word)
            if wary:
                ways = _ways(graph, beam, word)
                score += beam.stakes[word] * _RISKS[ways] >> 10 if ways else -_DEAD_END
            else:
                path.words[length], path.positions[length] = word, position
                key ^= steps.rule_memory(graph, path, length + 1, length, length + 1)
            slot = steps.hash32(key ^ (key >> 30) * 31) & (len(beam.table) - 1)
            node = beam.table[slot, _NODE]
            if beam.table[slot, _KEY] != key or not stop <= node < end:
                if end == len(beam.nodes):
                    return end
                node, end = end, end + 1
                beam.table[slot, _KEY], beam.table[slot, _NODE] = key, node
            elif score <= beam.scores[node]:
                continue
            beam.nodes[node, WORD], beam.nodes[node, POSITION] = word, position
            beam.nodes[node, PARENT], beam.scores[node] = parent, score
    return end
