"""Searches that grow one path from its end: at random, depth first, and by bridges."""

from typing import NamedTuple

from wordswarm.chain.kernels.steps import (
    Graph,
    Ints,
    Longs,
    Path,
    allowed,
    below,
    legal_moves,
    place,
    random_move,
    rule_state,
    scramble,
    throw,
)
from wordswarm.jit import inline, kernel

LENGTH, SCORE, BEST_LENGTH, BEST_SCORE, WORK = range(5)  # the cells of `Descent.tally`
UNTRIED = 1 << 62
_GUESSES = 6
_PLENTY = 100  # neighbours; a route that ends at a word with more is taken to go on


@inline
def _random_legal_move(
    graph: Graph, path: Path, length: int, dice: Longs, moves: Ints
) -> tuple[int, int]:
    """Each is as likely, whether a guess finds it or the full list does. -1s if there is none."""
    for _ in range(_GUESSES):
        word, position = random_move(graph, dice, path.words[length - 1])
        if path.indexes[word] < 0 and allowed(graph, path, length, word, position):
            return word, position
    count = legal_moves(graph, path, length, moves)
    pick = below(dice, count)
    return (moves[pick, 0], moves[pick, 1]) if count else (-1, -1)


@kernel
def random_walks(
    graph: Graph, path: Path, given: int, seeding: Longs, moves: Ints, best: Ints
) -> tuple[int, int]:
    """Walks at random until stuck, once for each restart, and writes the best walk to `best`.

    `seeding` is room for the dice, the seed, the first restart and the one after the last.
    Returns the best walk's length and its restart, the lowest in a tie.
    """
    best_score, best_length, best_restart = -1, 0, 0
    for restart in range(seeding[2], seeding[3]):
        throw(seeding, seeding[1], restart)
        length, score = given, 0
        while length < graph.most_words:
            if length:
                word, position = _random_legal_move(graph, path, length, seeding, moves)
            else:
                word, position = below(seeding, len(graph.values)), -1
            if word < 0:
                break
            place(path, length, word, position)
            length, score = length + 1, score + graph.values[word]
        if score > best_score:
            best_score, best_length, best_restart = score, length, restart
            for index in range(length):
                best[index] = path.words[index]
        for index in range(given, length):
            path.indexes[path.words[index]] = -1
    return best_length, best_restart


class Descent(NamedTuple):
    """A depth-first search that can pause.

    It tries moves in falling order of `onward` * (legal moves from there) * words + `ranks`.
    """

    given: int
    onward: int  # 1, 0 or -1
    ranks: Longs  # [word]: a permutation
    tops: Longs  # [n]: the sum of the n best values
    tried: Longs  # [index]: the key of the last move tried there, or UNTRIED
    # To prove, the search also remembers what it has seen and sums what it can still reach.
    proving: bool
    signs: Longs  # [word]: random, so that their XOR stands for a set of words
    sets: Longs  # [length]: that XOR for the path so far
    seen: Longs  # a table of the positions searched; its size is a power of two
    moves: Ints  # [2, n, 2]
    reached: Ints  # [2, word]: a queue, and a zero for each word
    best: Ints
    tally: Longs


@inline
def _next_move(graph: Graph, path: Path, descent: Descent, length: int) -> tuple[int, int, int]:
    """The best move not yet tried at this depth, or -1s; and the work that choosing it took."""
    moves, words = descent.moves[0], len(graph.values)
    count = legal_moves(graph, path, length, moves) if length else words
    chosen, chosen_position, top, work = -1, -1, -UNTRIED, 4 + count
    for move in range(count):
        word, position = (moves[move, 0], moves[move, 1]) if length else (move, -1)
        key = descent.ranks[word]
        if descent.onward:
            place(path, length, word, position)
            onward = legal_moves(graph, path, length + 1, descent.moves[1])
            path.indexes[word] = -1
            key, work = key + descent.onward * onward * words, work + 4 + onward
        if top < key < descent.tried[length]:
            chosen, chosen_position, top = word, position, key
    descent.tried[length] = top
    return chosen, chosen_position, work


@inline
def _within_reach(graph: Graph, path: Path, descent: Descent, last: int) -> tuple[int, int]:
    """The most that the unused words connected to `last` can add, and the work of finding out.

    A word with one neighbour left can only end the chain, so only the best of those counts.
    """
    queue, marks = descent.reached[0], descent.reached[1]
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
        head, work = head + 1, work + 4 + neighbours
    for index in range(tail):
        marks[queue[index]] = 0
    return total + best_end, work


@inline
def _seen_before(graph: Graph, path: Path, descent: Descent, length: int) -> bool:
    """Whether another order of the same words, with the same future, has been searched.

    Two different positions share a key once in 2**62.
    """
    last = path.words[length - 1]
    descent.sets[length] = descent.sets[length - 1] ^ descent.signs[last]
    key = descent.sets[length] ^ (descent.signs[last] >> 1) ^ rule_state(graph, path, length)
    slot = scramble(key ^ (key >> 31)) & (len(descent.seen) - 1)
    seen = bool(descent.seen[slot] == key)
    descent.seen[slot] = key
    return seen


@kernel
def descend(graph: Graph, path: Path, descent: Descent, work: int) -> bool:
    """Searches on for about that much work. True once every chain has been seen or ruled out."""
    tally = descent.tally
    length, score = tally[LENGTH], tally[SCORE]
    pause_at = tally[WORK] + work
    while tally[WORK] < pause_at:
        word, position, cost = _next_move(graph, path, descent, length)
        tally[WORK] += cost
        if word >= 0:
            place(path, length, word, position)
            length, score = length + 1, score + graph.values[word]
            descent.tried[length] = UNTRIED
            short = tally[BEST_SCORE] - score
            hopeful = descent.tops[graph.most_words - length] > short
            if hopeful and descent.proving:
                hopeful = not _seen_before(graph, path, descent, length)
                if hopeful and short >= 0:
                    most, cost = _within_reach(graph, path, descent, word)
                    hopeful, tally[WORK] = most > short, tally[WORK] + cost
            if hopeful:
                continue
        if score > tally[BEST_SCORE] and length:
            tally[BEST_LENGTH], tally[BEST_SCORE] = length, score
            for index in range(length):
                descent.best[index] = path.words[index]
        if length == descent.given:
            return True
        length -= 1
        score -= graph.values[path.words[length]]
        path.indexes[path.words[length]] = -1
    tally[LENGTH], tally[SCORE] = length, score
    return False


class Routes(NamedTuple):
    """Room for the search of every short route from a path's end."""

    prizes: Longs  # [word]
    target: int  # a word with at least this prize is worth a bridge
    moves: Ints  # [depth + 1, n, 2]
    left: Ints  # [depth + 1]: moves not yet tried
    best: Ints  # [depth, 2]


@inline
def _best_route(graph: Graph, path: Path, length: int, routes: Routes) -> int:
    """Writes the best route to `routes.best`, and gives its length.

    A route that can go on beats one that cannot. Then come those that end at a target, and then
    the highest mean prize.
    """
    best_size, best_merit, depth, total = 0, (False, False, 0.0), 0, 0
    routes.left[0] = legal_moves(graph, path, length, routes.moves[0])
    while depth or routes.left[0]:
        if routes.left[depth] == 0 or depth == len(routes.best):
            depth -= 1
            total -= routes.prizes[path.words[length + depth]]
            path.indexes[path.words[length + depth]] = -1
            continue
        routes.left[depth] -= 1
        move = routes.moves[depth, routes.left[depth]]
        place(path, length + depth, move[0], move[1])
        depth, total = depth + 1, total + routes.prizes[move[0]]
        if depth == len(routes.best) and graph.neighbours[move[0], -1] > _PLENTY:
            routes.left[depth] = _PLENTY
        else:
            routes.left[depth] = legal_moves(graph, path, length + depth, routes.moves[depth])
        goes_on = routes.left[depth] > 1 or length + depth == graph.most_words
        merit = (goes_on, routes.prizes[move[0]] >= routes.target, total / depth)
        if best_size == 0 or merit > best_merit:
            best_size, best_merit = depth, merit
            for step in range(depth):
                routes.best[step, 0] = path.words[length + step]
                routes.best[step, 1] = path.positions[length + step]
    return best_size


@kernel
def build_bridges(graph: Graph, path: Path, length: int, routes: Routes, count: int) -> int:
    """Adds up to `count` best routes to the path, and gives its new length."""
    for _ in range(count):
        size = _best_route(graph, path, length, routes)
        for step in range(size):
            place(path, length + step, routes.best[step, 0], routes.best[step, 1])
        length += size
    return length
