"""What all the chain's kernels share: the graph, a path through it, the rules and chance."""

import math
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from wordswarm.jit import helper, inline, kernel

Ints = NDArray[np.int32]
Longs = NDArray[np.int64]
Flags = NDArray[np.bool_]

NEW_POSITION, BAN_FIRST, BAN_STOP = range(3)  # the columns of `Graph.rules`
_LOW = 0xFFFFFFFF


class Graph(NamedTuple):
    """Words by number, their buckets, and the rules."""

    letters: Ints  # [word, position]
    buckets: Ints  # [word, position]; a bucket may hold that word alone
    first: Ints  # bucket b holds members[first[b] : first[b + 1]]
    members: Ints
    neighbours: Ints  # [word, n]: how many it has in its first n buckets
    values: Longs  # [word], in units
    # [index in a chain]: whether the step to it needs a new position, and the span of earlier
    # indexes whose placed letters are banned to it. There is one row more than `most_words`.
    rules: Ints
    contained: bool  # a banned letter may be nowhere in the word
    most_words: int


class Path(NamedTuple):
    """A chain in the making. Its length travels beside it."""

    words: Ints  # [index]
    positions: Ints  # [index]: what the step to it changed; -1 for the first word
    indexes: Ints  # [word]: where it is in the path, or -1

    @classmethod
    def of(cls, graph: Graph, words: Ints) -> Self:
        """A path that begins with these words, and has room for all the others."""
        count = len(graph.values)
        path = cls(*np.full((3, count + 1), -1, np.int32))
        path.words[: len(words)] = words
        path.indexes[words] = np.arange(len(words))
        changed = graph.letters[words[1:]] != graph.letters[words[:-1]]
        path.positions[1 : len(words)] = changed.argmax(axis=1)
        return path


@inline
def allowed(graph: Graph, path: Path, index: int, word: int, position: int) -> bool:
    """Whether the rules let `word`, reached by changing `position`, stand at `index`."""
    if graph.rules[index, NEW_POSITION]:
        return bool(position != path.positions[index - 1])
    for source in range(graph.rules[index, BAN_FIRST], graph.rules[index, BAN_STOP]):
        banned = graph.letters[path.words[source], path.positions[source]]
        if graph.letters[word, position] == banned:
            return False
        if graph.contained:
            for other in range(graph.letters.shape[1]):
                if graph.letters[word, other] == banned:
                    return False
    return True


@inline
def place(path: Path, index: int, word: int, position: int) -> None:
    path.words[index] = word
    path.positions[index] = position
    path.indexes[word] = index


@inline
def legal_moves(graph: Graph, path: Path, length: int, moves: Ints) -> int:
    """Counts the words that may come next, and writes each with its position to `moves[:, 0:2]`."""
    count = 0
    if length < graph.most_words:
        last = path.words[length - 1]
        held = path.positions[length - 1] if graph.rules[length, NEW_POSITION] else -1
        bans = graph.rules[length, BAN_FIRST] < graph.rules[length, BAN_STOP]
        for position in range(graph.buckets.shape[1]):
            if position != held:
                bucket = graph.buckets[last, position]
                for slot in range(graph.first[bucket], graph.first[bucket + 1]):
                    word = graph.members[slot]
                    moves[count, 0], moves[count, 1] = word, position
                    if not bans or allowed(graph, path, length, word, position):
                        count += int(path.indexes[word] < 0)
    return count


@inline
def changed_position(graph: Graph, word: int, other: int) -> int:
    """The position in which two distinct words differ; -1 if they are not neighbours."""
    for position in range(graph.buckets.shape[1]):
        if graph.buckets[word, position] == graph.buckets[other, position]:
            return position
    return -1


@inline
def first_fault(graph: Graph, path: Path, first: int, stop: int) -> int:
    """The lowest index from `first` whose step is illegal, or `stop`. Sets `positions` up to it."""
    for index in range(max(first, 1), stop):
        position = changed_position(graph, path.words[index - 1], path.words[index])
        if position < 0 or not allowed(graph, path, index, path.words[index], position):
            return index
        path.positions[index] = position
    return stop


@inline
def below(dice: Longs, limit: int) -> int:
    """A random number under `limit`, by multiply-with-carry, which never leaves 63 bits."""
    dice[0] = 1965537969 * (dice[0] & _LOW) + (dice[0] >> 32)
    return int((dice[0] & _LOW) * limit >> 32)


@inline
def tolerance(dice: Longs, temperature: float) -> float:
    """The loss that annealing accepts this time."""
    return -temperature * math.log((below(dice, 1 << 30) + 1) / (1 << 30))


@inline
def scramble(number: int) -> int:
    """32 bits in which each of the number's low 32 has a say."""
    number = int(number) & _LOW
    for _ in range(3):
        number = (number ^ (number >> 16)) * 0x45D9F3B & _LOW
    return number ^ (number >> 16)


@inline
def throw(dice: Longs, seed: int, restart: int) -> None:
    """Sets the dice to a state that depends on the seed and the restart alone."""
    low = scramble(scramble(scramble(seed) + (restart >> 32)) + restart)
    high = scramble(scramble(scramble(seed >> 32) + seed % 65521 + restart) + low)
    dice[0] = ((high >> 2) + 1 << 32) + low


@inline
def random_move(graph: Graph, dice: Longs, word: int) -> tuple[int, int]:
    """A neighbour, each as likely, and the position that differs; `word` itself if it has none."""
    width = graph.buckets.shape[1]
    pick = below(dice, graph.neighbours[word, width])
    position = 0
    for later in range(1, width):
        position += int(pick >= graph.neighbours[word, later])
    bucket = graph.buckets[word, position]
    other = graph.members[graph.first[bucket] + pick - graph.neighbours[word, position]]
    return graph.members[graph.first[bucket + 1] - 1] if other == word else other, position


@inline
def rule_state(graph: Graph, path: Path, length: int) -> int:
    """62 bits that stand for all that the rules remember of the path; the same for the same."""
    if graph.rules[length, NEW_POSITION]:
        return _sign(path.positions[length - 1] + (1 << 30))
    state = 0
    for source in range(graph.rules[length, BAN_FIRST], graph.rules[length, BAN_STOP]):
        letter = graph.letters[path.words[source], path.positions[source]]
        state = (state + _sign(letter + 1)) & (1 << 62) - 1
    return state


@inline
def _sign(number: int) -> int:
    return (scramble(number) >> 2 << 32) + scramble(number + 0x3779B9)


@helper
def _spread(graph: Graph, source: int, found: Ints, queue: Ints, opened: Ints) -> None:
    found[source, 0], found[source, 1] = source, 0
    queue[0], head, tail = source, 0, 1
    while head < tail:
        word = queue[head]
        head += 1
        for position in range(graph.buckets.shape[1]):
            bucket = graph.buckets[word, position]
            if not opened[bucket]:
                opened[bucket] = 1
                for slot in range(graph.first[bucket], graph.first[bucket + 1]):
                    other = graph.members[slot]
                    if found[other, 0] < 0:
                        found[other, 0], found[other, 1] = source, found[word, 1] + 1
                        queue[tail] = other
                        tail += 1


@kernel
def spread(graph: Graph, sources: Ints, found: Ints, queue: Ints, opened: Ints) -> None:
    """Writes to `found[word]` the first source that reaches the word, and in how many steps.

    Only words whose `found[word, 0]` is -1 are entered. `opened` is a zero for each bucket.
    """
    for index in range(len(sources)):
        if found[sources[index], 0] < 0:
            _spread(graph, sources[index], found, queue, opened)
