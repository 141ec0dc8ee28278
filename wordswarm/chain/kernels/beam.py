"""One layer of a beam search over (word, rule state)."""

from typing import NamedTuple

from wordswarm.chain.kernels.steps import (
    Graph,
    Ints,
    Longs,
    Path,
    legal_moves,
    place,
    rule_state,
    scramble,
)
from wordswarm.jit import inline, kernel

WORD, POSITION, PARENT = range(3)  # the columns of `Beam.nodes`


class Beam(NamedTuple):
    """A tree of paths, whose nodes are stored layer after layer."""

    prizes: Longs  # [word]
    nodes: Ints  # [node, 3]; a root's parent is -1
    scores: Longs  # [node]: the prizes of its path
    shown: Ints  # [index]: the node that the path holds there, or -1
    table: Longs  # [slot, 2]: a state's key and its node; the size is a power of two
    moves: Ints


@inline
def show(path: Path, beam: Beam, node: int, index: int) -> None:
    """Makes the path that of a node at `index`, changing only the words that differ."""
    while node >= 0 and beam.shown[index] != node:
        if beam.shown[index] >= 0 and path.indexes[path.words[index]] == index:
            path.indexes[path.words[index]] = -1
        place(path, index, beam.nodes[node, WORD], beam.nodes[node, POSITION])
        beam.shown[index] = node
        node, index = beam.nodes[node, PARENT], index - 1


@kernel
def next_layer(graph: Graph, path: Path, beam: Beam, length: int, first: int, stop: int) -> int:
    """Stores after `stop` the children of the nodes from `first`, whose paths are `length` long.

    Of the children with one last word and rule state, only the best is kept. Returns the node
    after the last; children that there is no room for are left out.
    """
    end = stop
    for parent in range(first, stop):
        show(path, beam, parent, length - 1)
        for move in range(legal_moves(graph, path, length, beam.moves)):
            word, position = beam.moves[move, 0], beam.moves[move, 1]
            path.words[length], path.positions[length] = word, position
            key = rule_state(graph, path, length + 1) ^ int(word) ^ (stop << 30)
            slot = scramble(key ^ (key >> 30) * 31) & (len(beam.table) - 1)
            score, node = beam.scores[parent] + beam.prizes[word], beam.table[slot, 1]
            if beam.table[slot, 0] != key or not stop <= node < end:
                if end == len(beam.nodes):
                    return end
                node, end = end, end + 1
                beam.table[slot, 0], beam.table[slot, 1] = key, node
            elif score <= beam.scores[node]:
                continue
            beam.nodes[node, WORD], beam.nodes[node, POSITION] = word, position
            beam.nodes[node, PARENT], beam.scores[node] = parent, score
    return end
