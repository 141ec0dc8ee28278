"""A chain as an opening, whose order is fixed, and a trail, whose order is still open."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from wordswarm.chain.rules.steps import NEW_POSITION, WORD, Graph, Ints, Longs, Path, hash32
from wordswarm.chain.strategies.restart import Restart
from wordswarm.chain.trail.links import (
    BARRED,
    END_A,
    END_B,
    FINISH,
    LOG_ROOM,
    LOGGED,
    SCORE,
    START,
    UNUSED,
    WORK,
    Scratch,
    Trail,
    drop_unreached,
    either,
    set_links,
    undo,
)
from wordswarm.chain.trail.moves import ANY_LOSS, PAUSE_WORK, anneal, join
from wordswarm.contract import checkpoint
from wordswarm.contract.jit import inline, kernel

_FINEST_VALUE = 1 << 20  # the best word, in parts of a unit, so that a price can move finely
_LOOP_SHARE = 2 / 3  # of its value where only some steps allow a loop: an edge is surer of a place
_BUCKET = 1  # the column of a tour's stack after WORD


class Saved(NamedTuple):
    opening: Ints
    links: Ints
    degrees: Ints
    covers: Ints
    trail_score: int


class Tour(NamedTuple):
    """Room for putting a trail in order."""

    links: Ints  # a copy, in which each word is barred once it is taken
    scanned: Ints  # [bucket]: how many of its members have been looked at; one more once it is done
    stack: Ints  # [depth, 2]
    order: Ints


class TrailSearch:
    """An opening and a trail. The `taken` words stay out of the trail, as does the opening."""

    def __init__(self, restart: Restart, taken: Ints) -> None:
        problem = restart.problem
        graph, count = problem.graph, len(problem.words)
        self.restart, self.problem, self.graph, self.taken = restart, problem, graph, taken
        self.trail = Trail(
            links=np.full((count + 1, 2), UNUSED, np.int32),
            degrees=np.zeros(len(graph.first) - 1, np.int32),
            covers=np.zeros(count, np.int32),
            worth=np.zeros((count + 1, 2), np.int64),
            loops=problem.loops_throughout,
            log=np.empty((LOG_ROOM + count + 2, 3), np.int32),
            counters=np.zeros(4, np.int64),
        )
        self.scratch = Scratch.of(graph, restart.rng)
        self.opening: Ints = taken[:0]
        self.parts_of_unit = max(1, _FINEST_VALUE // (1 + int(graph.values.max())))
        self.on_pause: Callable[[TrailSearch], None] = lambda _: None  # the trail is whole then
        self.set_price(0)

    def set_price(self, price: float) -> None:
        """Makes each word of the trail cost a price, which is how a cap on words is felt."""
        trail, gains = self.trail, (self.graph.values - price) * self.parts_of_unit
        as_edge, as_loop = trail.worth[:-1].T
        if trail.loops:
            some = self.graph.rules[:, NEW_POSITION].any()
            as_loop[:] = np.maximum(gains, 0) * (_LOOP_SHARE if some else 1)
            as_loop[self.taken] = 0
        as_edge[:] = gains - as_loop
        edges, covered = trail.links[:-1, END_A] >= 0, trail.covers > 0
        trail.counters[SCORE] = as_edge[edges].sum() + as_loop[covered].sum()
        self.price = price

    @property
    def score(self) -> float:
        """In units, less the price of each word."""
        opening = self.problem.units(self.opening) - self.price * len(self.opening)
        return opening + int(self.trail.counters[SCORE]) / self.parts_of_unit

    def missed(self) -> Ints:
        """The words that are worth their price, and yet add nothing to the score."""
        unused = (self.trail.links[:-1, END_A] == UNUSED) & (self.trail.covers == 0)
        return np.flatnonzero(unused & (self.graph.values >= self.price)).astype(np.int32)

    def saved(self) -> Saved:
        trail = self.trail
        arrays = trail.links.copy(), trail.degrees.copy(), trail.covers.copy()
        return Saved(self.opening, *arrays, trail.counters[SCORE])

    def restore(self, saved: Saved) -> None:
        trail = self.trail
        self.opening, *arrays, trail.counters[SCORE] = saved
        trail.links[:], trail.degrees[:], trail.covers[:] = arrays

    def anneal(self, words: Ints, temperature: float) -> None:
        """One move about each word."""
        heat = temperature * self.problem.mean_value * self.parts_of_unit
        while len(words):
            made = anneal(self.graph, self.trail, self.scratch, words, self._exits(), heat)
            words = words[made:]
            checkpoint()
            self.on_pause(self)

    def take(self, opening: Ints, links: Ints) -> None:
        """Takes an opening, and after it a trail as near to `links` as can be. Changes `links`."""
        self.opening = opening
        exits = self._exits()
        links[links[:, END_A] == BARRED] = UNUSED
        links[self.taken] = links[opening] = BARRED
        if len(exits) and links[-1, START] not in exits:
            sizes = np.diff(self.graph.first)[exits] + self.trail.degrees[exits]
            links[-1, START] = exits[sizes.argmax()]
        if links[-1, FINISH] < 0:
            links[-1, FINISH] = links[-1, START]
        rows = np.flatnonzero(links.view(np.int64) != self.trail.links.view(np.int64))
        while not mend(self.graph, self.trail, self.scratch, rows.astype(np.int32), links[rows]):
            checkpoint()
            rows = rows[:0]

    def take_run(self, words: Ints, opening_size: int) -> None:
        """Takes the opening and the trail of a run of neighbours."""
        buckets, size = self.graph.buckets, min(opening_size, len(words))
        # A run enters its first word, and leaves its last, by a bucket that no step used.
        positions = Path.of(self.graph, words).positions[: len(words) + 1]
        positions[0] = (positions[1] + 1) % buckets.shape[1]
        positions[-1] = (positions[-2] + 1) % buckets.shape[1]
        ends = np.column_stack([buckets[words, positions[:-1]], buckets[words, positions[1:]]])
        links, edges = np.full_like(self.trail.links, UNUSED), ends[:, 0] != ends[:, 1]
        links[words[edges]] = ends[edges]
        links[-1] = ends[size - 1, 1] if size else ends[0, 0], ends[-1, 1]
        self.take(words[:size], links)

    def take_solution(self, solution: Longs) -> None:
        """Takes the solver's trail, with the best word at each open end. The opening stays."""
        graph, links = self.graph, solution.astype(np.int32)
        for side in () if self.trail.loops else (FINISH,) if len(self.opening) else (START, FINISH):
            bucket = links[-1, side]
            members = graph.members[graph.first[bucket] : graph.first[bucket + 1]]
            members = np.setdiff1d(members[links[members, END_A] == UNUSED], self.opening)
            if len(members) and graph.buckets.shape[1] > 1:
                tip = members[graph.values[members].argmax()]
                links[-1, side] = np.setdiff1d(graph.buckets[tip], [bucket])[0]
                links[tip] = bucket, links[-1, side]
        self.take(self.opening, links)

    def random_tour(self) -> Ints:
        """The opening and a random tour of the trail: a run of neighbours, blind to the bans."""
        links = self.trail.links.copy()
        links[:-1][(links[:-1, END_A] == UNUSED) & (self.graph.values < self.price)] = BARRED
        stack, order = np.empty_like(links), np.empty(len(links), np.int32)
        salt = int(self.restart.random.integers(1 << 31))
        room = Tour(links, np.zeros_like(self.trail.degrees), stack, order)
        count = tour(self.graph, room, self.trail.loops, salt)
        return np.concatenate([self.opening, order[:count]])

    def _exits(self) -> Ints:
        """The buckets by which the trail may leave the opening; none if there is no opening."""
        opening = self.opening
        if not len(opening):
            return opening
        buckets: Ints = self.graph.buckets[opening[-1]]
        if len(opening) > 1 and self.graph.rules[len(opening), NEW_POSITION]:
            others = buckets[buckets != self.graph.buckets[opening[-2]]]
            return others if len(others) else buckets  # a word of one letter has no other
        return buckets


@inline
def _next_odd(trail: Trail, bucket: int) -> int:
    while bucket < len(trail.degrees) and not trail.degrees[bucket] & 1:
        bucket += 1
        trail.counters[WORK] += int(bucket % 16 == 0)  # a scan is that much quicker than a search
    return bucket


@inline
def _shorten(graph: Graph, trail: Trail, bucket: int, other: int) -> None:
    """Makes an odd bucket even by dropping an edge there or, with none, by moving the finish."""
    for slot in range(graph.first[bucket], graph.first[bucket + 1]):
        word = graph.members[slot]
        if either(bucket, trail.links[word, END_A], trail.links[word, END_B]):
            set_links(graph, trail, word, UNUSED, UNUSED)
            return
    row = len(trail.links) - 1
    start = trail.links[row, START]
    set_links(graph, trail, row, start, start if bucket == start else other)


@kernel
def mend(graph: Graph, trail: Trail, scratch: Scratch, rows: Ints, links: Ints) -> bool:
    """Sets those rows of the links, evens every bucket and drops what is cut off; or pauses."""
    for index in range(len(rows)):
        set_links(graph, trail, rows[index], links[index, END_A], links[index, END_B])
    a, failures, pause_at = _next_odd(trail, 0), 0, trail.counters[WORK] + PAUSE_WORK
    while a < len(trail.degrees):
        if trail.counters[WORK] > pause_at and failures not in (1, 2):
            return False
        trail.counters[LOGGED] = 0
        b = _next_odd(trail, a + 1)
        if join(graph, trail, scratch, a, b, ANY_LOSS):
            a, failures = _next_odd(trail, a), 0
            continue
        undo(graph, trail, 0)
        failures += 1
        if failures > 2:
            _shorten(graph, trail, b if failures & 1 else a, a if failures & 1 else b)
            a = _next_odd(trail, 0)
    drop_unreached(graph, trail, scratch)
    return True


@kernel
def tour(graph: Graph, room: Tour, loops: bool, salt: int) -> int:
    """Writes the trail's words to `room.order`, by Hierholzer's method, and counts them.

    With `loops`, an unused word joins at the first visit to one of its buckets. The salt says
    where in each bucket its one scan begins.
    """
    links, scanned, stack, order = room
    stack[0, WORD], stack[0, _BUCKET] = -1, links[len(links) - 1, FINISH]  # the method reverses
    depth, count = 1, 0
    while depth:
        here = stack[depth - 1, _BUCKET]
        first, size = graph.first[here], np.int64(graph.first[here + 1] - graph.first[here])
        if scanned[here] < size:
            word = graph.members[first + (hash32(salt ^ int(here)) % size + scanned[here]) % size]
            x, y = links[word, END_A], links[word, END_B]
            scanned[here] += 1
            if either(here, x, y):
                stack[depth, WORD], stack[depth, _BUCKET] = word, x + y - here
                links[word, END_A] = links[word, END_B] = BARRED
                depth += 1
            continue
        for slot in range(first, first + size if loops and scanned[here] == size else first):
            if links[graph.members[slot], END_A] == UNUSED:
                links[graph.members[slot], END_A] = BARRED
                order[count] = graph.members[slot]
                count += 1
        scanned[here], depth = size + 1, depth - 1
        if depth:
            order[count] = stack[depth, WORD]
            count += 1
    return count
