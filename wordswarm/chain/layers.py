"""A beam search of the graph of (word, rule state), one layer for each index of the chain."""

from dataclasses import dataclass

import numpy as np

from wordswarm.chain.attempt import Pausing
from wordswarm.chain.board import Board
from wordswarm.chain.kernels.beam import PARENT, POSITION, WORD, Beam, next_layer
from wordswarm.chain.kernels.steps import Ints, Longs, Path

_MOST_CHILDREN = 1 << 18  # of one layer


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


def beam_search(board: Board, prefix: Ints, prizes: Longs, width: int, most: int) -> Pausing[Layer]:
    """Goes on from the prefix to `most` words, keeping the `width` paths with the best prizes."""
    graph, path = board.graph, Path.of(board.graph, prefix)
    children = min(width * board.most_moves, _MOST_CHILDREN)
    room = max(width * (most - len(prefix) + 1), len(prizes)) + children
    beam = Beam(
        prizes,
        nodes=np.empty((room, 3), np.int32),
        scores=np.empty(room, np.int64),
        shown=np.full(most + 1, -1, np.int32),
        table=np.zeros((1 << min(2 * children, 16 * len(prizes)).bit_length(), 2), np.int64),
        moves=np.empty((board.most_moves, 2), np.int32),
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
        yield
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
