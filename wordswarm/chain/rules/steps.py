"""The rules as kernels see them: the graph, a path through it, its legal steps, and chance."""

import math
from typing import NamedTuple, Self

import numpy as np

from wordswarm.contract.jit import inline
from wordswarm.graph.buckets import Ints as Ints
from wordswarm.graph.buckets import Longs as Longs

NEW_POSITION, BAN_FIRST, BAN_STOP = range(3)  # the columns of `Graph.rules`
WORD, POSITION = range(2)  # the columns of a list of moves
STAMP, WORK = range(2)  # the cells of `Path.counters`
PAUSE_WORK = 2_000_000  # after which a kernel returns, for a look at the stop flag: some 10 ms
_STEP_WORK = 4  # of a step, beside one for each word or ban that it looks at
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
    alphabet: int  # how many letters there are
    contained: bool  # a banned letter may be nowhere in the word
    most_words: int


class Path(NamedTuple):
    """A chain in the making. Its length travels beside it."""

    words: Ints  # [index]
    positions: Ints  # [index]: what the step to it changed; -1 for the first word
    indexes: Ints  # [word]: where it is in the path, or -1
    banned: Longs  # [letter]: equal to the stamp if `mark_bans` last found it banned
    counters: Longs  # the stamp, and the work done on the path, which these helpers charge

    @classmethod
    def of(cls, graph: Graph, words: Ints) -> Self:
        """A path that begins with these words, and has room for all the others."""
        count = len(graph.values)
        in_order, positions, indexes = np.full((3, count + 1), -1, np.int32)
        banned, counters = np.zeros(graph.alphabet, np.int64), np.zeros(2, np.int64)
        path = cls(in_order, positions, indexes, banned, counters)
        path.words[: len(words)] = words
        path.indexes[words] = np.arange(len(words))
        changed = graph.letters[words[1:]] != graph.letters[words[:-1]]
        path.positions[1 : len(words)] = changed.argmax(axis=1)
        return path


@inline
def mark_bans(graph: Graph, path: Path, index: int, follows: bool) -> None:
    """Readies `allowed` for an index. If it `follows` the last one marked, only new bans cost."""
    first, stop = graph.rules[index, BAN_FIRST], graph.rules[index, BAN_STOP]
    if follows and first == graph.rules[index - 1, BAN_FIRST]:
        first = max(first, graph.rules[index - 1, BAN_STOP])
    else:
        path.counters[STAMP] += 1
    for source in range(first, stop):
        letter = graph.letters[path.words[source], path.positions[source]]
        path.banned[letter] = path.counters[STAMP]
    path.counters[WORK] += _STEP_WORK + max(0, stop - first)


@inline
def allowed(graph: Graph, path: Path, index: int, word: int, position: int) -> bool:
    """Whether the rules let `word`, reached by changing `position`, stand at the marked `index`."""
    if graph.rules[index, NEW_POSITION]:
        return bool(position != path.positions[index - 1])
    banned = path.banned[graph.letters[word, position]] == path.counters[STAMP]
    if graph.contained:
        for other in range(graph.letters.shape[1]):
            banned |= path.banned[graph.letters[word, other]] == path.counters[STAMP]
    return not banned


@inline
def place(path: Path, index: int, word: int, position: int) -> None:
    path.words[index] = word
    path.positions[index] = position
    path.indexes[word] = index


@inline
def legal_moves(graph: Graph, path: Path, length: int, moves: Ints) -> int:
    """Counts the words that may come next, and writes each with its position to `moves`."""
    count = 0
    if length < graph.most_words:
        last = path.words[length - 1]
        held = path.positions[length - 1] if graph.rules[length, NEW_POSITION] else -1
        bans = graph.rules[length, BAN_FIRST] < graph.rules[length, BAN_STOP]
        mark_bans(graph, path, length, False)
        path.counters[WORK] += graph.neighbours[last, -1]
        for position in range(graph.buckets.shape[1]):
            if position != held:
                bucket = graph.buckets[last, position]
                for slot in range(graph.first[bucket], graph.first[bucket + 1]):
                    word = graph.members[slot]
                    moves[count, WORD], moves[count, POSITION] = word, position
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
        mark_bans(graph, path, index, index > max(first, 1))
        if position < 0 or not allowed(graph, path, index, path.words[index], position):
            return index
        path.positions[index] = position
    return stop


@inline
def random_below(rng: Longs, limit: int) -> int:
    """A random number under `limit`, by multiply-with-carry, which never leaves 63 bits."""
    rng[0] = 1965537969 * (rng[0] & _LOW) + (rng[0] >> 32)
    return int((rng[0] & _LOW) * limit >> 32)


@inline
def accepted_loss(rng: Longs, temperature: float) -> float:
    """The loss that annealing accepts this time."""
    return -temperature * math.log((random_below(rng, 1 << 30) + 1) / (1 << 30))


@inline
def hash32(number: int) -> int:
    """32 bits in which each of the number's low 32 has a say."""
    number = int(number) & _LOW
    for _ in range(3):
        number = (number ^ (number >> 16)) * 0x45D9F3B & _LOW
    return number ^ (number >> 16)


@inline
def seed_rng(rng: Longs, seed: int, restart: int) -> None:
    """Makes the random numbers depend on the seed and the restart alone."""
    low = hash32(hash32(hash32(seed) + (restart >> 32)) + restart)
    high = hash32(hash32(hash32(seed >> 32) + seed % 65521 + restart) + low)
    rng[0] = ((high >> 2) + 1 << 32) + low


@inline
def random_move(graph: Graph, rng: Longs, word: int) -> tuple[int, int]:
    """A neighbour, each as likely, and the position that differs; `word` itself if it has none."""
    width = graph.buckets.shape[1]
    pick = random_below(rng, graph.neighbours[word, width])
    position = 0
    for later in range(1, width):
        position += int(pick >= graph.neighbours[word, later])
    bucket = graph.buckets[word, position]
    other = graph.members[graph.first[bucket] + pick - graph.neighbours[word, position]]
    return graph.members[graph.first[bucket + 1] - 1] if other == word else other, position


@inline
def rule_memory(graph: Graph, path: Path, index: int, first: int, stop: int) -> int:
    """62 bits for what the rule of an index remembers of the steps from `first` up to `stop`.

    Those of a path's parts combine by XOR.
    """
    if graph.rules[index, NEW_POSITION]:
        return _hash62(path.positions[index - 1] + (1 << 30)) if first < index <= stop else 0
    memory, first = 0, max(first, graph.rules[index, BAN_FIRST])
    for source in range(first, min(stop, graph.rules[index, BAN_STOP])):
        memory ^= _hash62(graph.letters[path.words[source], path.positions[source]] + 1)
    return memory


@inline
def _hash62(number: int) -> int:
    return (hash32(number) >> 2 << 32) + hash32(number + 0x3779B9)
