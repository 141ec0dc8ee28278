"""A chain as an opening, whose order is fixed, and a trail, whose order is still open."""

from typing import NamedTuple

import numpy as np

from wordswarm.chain.attempt import Attempt, Pausing
from wordswarm.chain.kernels import trail as kernels
from wordswarm.chain.kernels.links import BARRED, LOG_ROOM, SCORE, UNUSED, Scratch, Trail
from wordswarm.chain.kernels.steps import NEW_POSITION, Ints, Longs, Path


class Saved(NamedTuple):
    opening: Ints
    links: Ints
    degrees: Ints
    covers: Ints
    trail_score: int


class Weave:
    """The state of a trail search. The `taken` words stay out of the trail, as does the opening."""

    def __init__(self, attempt: Attempt, taken: Ints) -> None:
        board = attempt.board
        graph, count = board.graph, len(board.words)
        self.attempt, self.board, self.graph, self.taken = attempt, board, graph, taken
        self.trail = Trail(
            links=np.full((count + 1, 2), UNUSED, np.int32),
            degrees=np.zeros(len(graph.first) - 1, np.int32),
            covers=np.zeros(count, np.int32),
            worth=np.zeros((count + 1, 2), np.int64),
            loops=board.loops_throughout,
            log=np.empty((LOG_ROOM + count + 2, 3), np.int32),
            tally=np.zeros(4, np.int64),
        )
        self.scratch = Scratch.of(graph, attempt.dice)
        self.opening: Ints = taken[:0]
        # The trail counts in finer grains than units, so that a price need not be a whole unit.
        self.grain = max(1, (1 << 20) // (1 + int(graph.values.max())))
        self.charge(0)

    def charge(self, price: float) -> None:
        """Makes each word of the trail cost a price, which is how a cap on words is felt."""
        trail, gains = self.trail, (self.graph.values - price) * self.grain
        as_edge, as_loop = trail.worth[:-1].T
        if trail.loops:
            # Where only some steps allow a loop, an edge is a little surer to find its place.
            some = self.graph.rules[:, NEW_POSITION].any()
            as_loop[:] = np.maximum(gains, 0) * (2 / 3 if some else 1)
            as_loop[self.taken] = 0
        as_edge[:] = gains - as_loop
        edges, covered = trail.links[:-1, 0] >= 0, trail.covers > 0
        trail.tally[SCORE] = as_edge[edges].sum() + as_loop[covered].sum()
        self.price = price

    @property
    def score(self) -> float:
        """In units, less the price of each word."""
        opening = self.board.units(self.opening) - self.price * len(self.opening)
        return opening + int(self.trail.tally[SCORE]) / self.grain

    def missed(self) -> Ints:
        """The words that are worth their price, and yet add nothing to the score."""
        unused = (self.trail.links[:-1, 0] == UNUSED) & (self.trail.covers == 0)
        return np.flatnonzero(unused & (self.graph.values >= self.price)).astype(np.int32)

    def saved(self) -> Saved:
        trail = self.trail
        arrays = trail.links.copy(), trail.degrees.copy(), trail.covers.copy()
        return Saved(self.opening, *arrays, trail.tally[SCORE])

    def restore(self, saved: Saved) -> None:
        trail = self.trail
        self.opening, trail.links[:], trail.degrees[:], trail.covers[:], trail.tally[SCORE] = saved

    def anneal(self, words: Ints, temperature: float) -> Pausing[None]:
        """One move about each word."""
        heat = temperature * self.board.mean_value * self.grain
        while len(words):
            made = kernels.anneal(self.graph, self.trail, self.scratch, words, self._exits(), heat)
            words = words[made:]
            yield

    def take(self, opening: Ints, links: Ints) -> None:
        """Takes an opening, and after it a trail as near to `links` as can be. Changes `links`."""
        self.opening = opening
        exits = self._exits()
        links[links[:, 0] == BARRED] = UNUSED
        links[self.taken] = links[opening] = BARRED
        if len(exits) and links[-1, 0] not in exits:
            sizes = np.diff(self.graph.first)[exits] + self.trail.degrees[exits]
            links[-1, 0] = exits[sizes.argmax()]
        if links[-1, 1] < 0:
            links[-1, 1] = links[-1, 0]
        rows = np.flatnonzero(links.view(np.int64) != self.trail.links.view(np.int64))
        kernels.mend(self.graph, self.trail, self.scratch, rows.astype(np.int32), links[rows])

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
        for side in () if self.trail.loops else (1,) if len(self.opening) else (0, 1):
            bucket = links[-1, side]
            members = graph.members[graph.first[bucket] : graph.first[bucket + 1]]
            members = np.setdiff1d(members[links[members, 0] == UNUSED], self.opening)
            if len(members) and graph.buckets.shape[1] > 1:
                tip = members[graph.values[members].argmax()]
                links[-1, side] = np.setdiff1d(graph.buckets[tip], [bucket])[0]
                links[tip] = bucket, links[-1, side]
        self.take(self.opening, links)

    def toured(self) -> Ints:
        """The opening and a random tour of the trail: a run of neighbours, blind to the bans."""
        links = self.trail.links.copy()
        links[:-1][(links[:-1, 0] == UNUSED) & (self.graph.values < self.price)] = BARRED
        stack, order = np.empty_like(links), np.empty(len(links), np.int32)
        count = kernels.tour(self.graph, links, self.trail.loops, self.attempt.dice, stack, order)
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
