"""A beam search over (word, what the rules remember), one layer for each index of the chain."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from wordswarm.chain.problem import Problem
from wordswarm.chain.rules import steps
from wordswarm.chain.rules.steps import POSITION, WORD, WORK, Graph, Ints, Longs, Path
from wordswarm.chain.strategies.restart import Find, Restart
from wordswarm.jit import inline, kernel
from wordswarm.stopping import checkpoint

PARENT = 2  # the column of `Beam.nodes` after WORD and POSITION
_KEY, _NODE = range(2)  # the columns of `Beam.table`
_MOST_CHILDREN = 1 << 18  # of one layer: a few megabytes
_MOST_WORK = 8 * steps.PAUSE_WORK  # of one layer, which only a few huge buckets reach
_NODES = 150_000  # of a restart, to three times as many: about a tenth of a second
_NEIGHBOURS = 40  # a list whose words have more gets a narrower beam
_LEAST_WIDTH = 8  # a narrower beam soon meets a dead end; nor does one gain by 8 paths to a word
_MOST_STRESS = 1.5  # a power of the values; it helps a path to a fine word outlive its poor steps
_MOST_NOISE = 0.3  # of a word's value: enough for restarts to take other routes


class Beam(NamedTuple):
    """A tree of paths, whose nodes are stored layer after layer."""

    prizes: Longs  # [word]
    nodes: Ints  # [node, 3]; a root's parent is -1
    scores: Longs  # [node]: the prizes of its path
    loaded: Ints  # [index]: the node that the path holds there, or -1
    table: Longs  # [slot, 2]: a key and its node; the size is a power of two
    moves: Ints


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


def layered(restart: Restart) -> Find:
    """One beam search, of a width and with prizes drawn at random."""
    problem, prefix, random = restart.problem, restart.prefix(), restart.random
    most, nodes = problem.graph.most_words, _NODES * 3 ** random.random()
    width = int(
        np.clip(nodes // (most - len(prefix) + 1), _LEAST_WIDTH, _LEAST_WIDTH * len(problem.words))
    )
    width = max(1, round(width / max(1, problem.graph.neighbours[:, -1].mean() / _NEIGHBOURS)))
    mean = problem.mean_value
    stressed = (problem.graph.values / mean) ** random.uniform(1, _MOST_STRESS) * mean
    prizes = restart.noisy_prizes(stressed, _MOST_NOISE * random.random())
    layer = beam_search(problem, prefix, prizes, width, most)
    return Find(layer.chain(int(layer.scores.argmax())), "layered")


def beam_search(problem: Problem, prefix: Ints, prizes: Longs, width: int, most: int) -> Layer:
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
    )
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
def _load_path(path: Path, beam: Beam, node: int, index: int) -> None:
    """Makes the path that of a node at `index`, changing only the words that differ."""
    while node >= 0 and beam.loaded[index] != node:
        if beam.loaded[index] >= 0 and path.indexes[path.words[index]] == index:
            path.indexes[path.words[index]] = -1
        steps.place(path, index, beam.nodes[node, WORD], beam.nodes[node, POSITION])
        beam.loaded[index] = node
        path.counters[WORK] += 1
        node, index = beam.nodes[node, PARENT], index - 1


@kernel
def next_layer(graph: Graph, path: Path, beam: Beam, length: int, first: int, stop: int) -> int:
    """Stores after `stop` the children of the nodes from `first`, whose paths are `length` long.

    Of the children with one last word and rule memory, only the best is kept. Returns the node
    after the last; children that there is no room or time for are left out.
    """
    end, give_up_at = stop, path.counters[WORK] + _MOST_WORK
    for parent in range(first, stop):
        if path.counters[WORK] > give_up_at:
            break
        _load_path(path, beam, parent, length - 1)
        older = steps.rule_memory(graph, path, length + 1, 0, length) ^ (stop << 30)
        for move in range(steps.legal_moves(graph, path, length, beam.moves)):
            word, position = beam.moves[move, WORD], beam.moves[move, POSITION]
            path.words[length], path.positions[length] = word, position
            key = older ^ steps.rule_memory(graph, path, length + 1, length, length + 1) ^ int(word)
            slot = steps.hash32(key ^ (key >> 30) * 31) & (len(beam.table) - 1)
            score, node = beam.scores[parent] + beam.prizes[word], beam.table[slot, _NODE]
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
