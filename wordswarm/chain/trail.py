"""The trail search: choose the words and their buckets first, and their order last.

A chain is an opening, whose order is fixed, and then a trail. The opening is the given words or,
where the rules allow loops only at first, all the words up to the last possible loop.
"""

from typing import Self

import numpy as np

from wordswarm.chain.attempt import Attempt, Find, Finds, Pausing
from wordswarm.chain.kernels import trail as kernels
from wordswarm.chain.kernels.links import BARRED, ISLAND, LOG_ROOM, SCORE, UNUSED, Scratch, Trail
from wordswarm.chain.kernels.reorder import legalise
from wordswarm.chain.kernels.steps import NEW_POSITION, Ints, Longs, Path
from wordswarm.chain.layers import beam_search

P = dict(
    rounds=24,
    hot=0.12,
    cold=0.02,
    width=300,
    noise=0.3,
    reopen=1,
    frag=0.3,
    used=0.3,
    island=48,
    warm_hot=0.1,
    edge=8,
    tries=1500,
    fill=4,
    ot=0.1,
)
_LONGEST_OPENING = 400
_MOST_MOVES = 8000  # in one call of the kernel


class Weave:
    """An opening and a trail, as they are improved."""

    def __init__(self, attempt: Attempt) -> None:
        board = attempt.board
        graph, count = board.graph, len(board.words)
        self.attempt, self.board, self.graph = attempt, board, graph
        given, loop_indexes = len(board.given), board.loop_indexes
        last_loop = int(loop_indexes[-1]) if len(loop_indexes) else -1
        loops = last_loop >= min(given + _LONGEST_OPENING, graph.most_words // 2)
        self.opening_size = given if loops else max(given, last_loop + 2 if last_loop > 0 else 0)
        # Where only some steps allow a loop, an edge is a little surer to find its place.
        some = graph.rules[given:, NEW_POSITION].any()
        worth = np.zeros((count + 1, 2), np.int64)
        worth[:count, 0] = graph.values // P["edge"] * some if loops else graph.values
        worth[:count, 1] = graph.values - worth[:count, 0]
        worth[board.given] = 0
        self.trail = Trail(
            links=np.full((count + 1, 2), UNUSED, np.int32),
            degrees=np.zeros(len(graph.first) - 1, np.int32),
            covers=np.zeros(count, np.int32),
            worth=worth,
            loops=loops,
            log=np.empty((LOG_ROOM + count + 2, 3), np.int32),
            tally=np.array([0, 0, 0, P["island"]], np.int64),
        )
        self.scratch = Scratch.of(graph, attempt.dice)
        self.opening: Ints = board.given[:0]

    @property
    def score(self) -> int:
        return int(self.trail.tally[SCORE]) + self.board.units(self.opening)

    def saved(self) -> tuple[Ints, ...]:
        trail = self.trail
        arrays = (trail.links, trail.degrees, trail.covers, trail.tally[:1])
        return self.opening, *(array.copy() for array in arrays)

    def restore(self, saved: tuple[Ints, ...]) -> None:
        trail = self.trail
        self.opening, trail.links[:], trail.degrees[:], trail.covers[:], trail.tally[:1] = saved

    def exits(self, opening: Ints) -> Ints:
        """The buckets by which the trail may leave an opening."""
        if not len(opening):
            return opening
        buckets = self.graph.buckets[opening[-1]]
        if len(opening) > 1 and self.graph.rules[len(opening), NEW_POSITION]:
            return buckets[buckets != self.graph.buckets[opening[-2]]]
        return buckets

    def set(self, opening: Ints, links: Ints) -> int:
        """Takes an opening, and a trail as near to `links` as can be. Counts the words cut off."""
        links[links[:, 0] == BARRED] = UNUSED
        links[opening] = BARRED
        exits = self.exits(opening)
        if len(exits) and links[-1, 0] not in exits:
            sizes = np.diff(self.graph.first)[exits] + self.trail.degrees[exits]
            links[-1, 0] = exits[sizes.argmax()]
        if links[-1, 1] < 0:
            links[-1, 1] = links[-1, 0]
        self.opening = opening
        rows = np.flatnonzero(links.view(np.int64) != self.trail.links.view(np.int64))
        return kernels.mend(
            self.graph, self.trail, self.scratch, rows.astype(np.int32), links[rows]
        )

    def missed(self) -> Ints:
        unused = (self.trail.links[:-1, 0] == UNUSED) & (self.trail.covers == 0)
        return np.flatnonzero(unused).astype(np.int32)

    def anneal(self, words: Ints, temperature: float) -> None:
        """One move about each word. If one cut off a large part unnoticed, all are taken back."""
        saved, degrees = self.saved(), temperature * self.board.mean_value
        kernels.anneal(
            self.graph, self.trail, self.scratch, words, self.exits(self.opening), degrees
        )
        if cut_off := self.set(self.opening, self.trail.links.copy()):
            self.trail.tally[ISLAND] = max(self.trail.tally[ISLAND], 3 * cut_off)
            self.restore(saved)

    def sweep(self, temperature: float) -> Pausing[None]:
        """About two moves for each missed word, and a few for the others."""
        random, missed = self.attempt.random, self.missed()
        others = random.integers(
            len(self.board.words), size=8 + int(len(missed) * P["used"]), dtype=np.int32
        )
        words = random.permutation(np.concatenate([missed, others]))
        for first in range(0, len(words), _MOST_MOVES):
            self.anneal(words[first : first + _MOST_MOVES], temperature)
            yield

    def draw_opening(self, kept: int) -> Pausing[Ints]:
        """An opening that keeps the first words of this one, and picks up what the trail misses."""
        graph, trail, board = self.graph, self.trail, self.board
        hubs = trail.degrees[graph.buckets] >= 4 if trail.tally[SCORE] else board.shared
        spare = hubs.sum(axis=1) >= 2
        prizes = np.where(spare, 0.0, -P["frag"] * self.attempt.random.random() * 2) * graph.values
        missed = self.missed() if trail.tally[SCORE] else []
        prizes[missed] = graph.values[missed]
        loose = self.opening[~spare[self.opening]]
        prizes[loose] = graph.values[loose] * self.attempt.random.random()
        prefix = self.opening[:kept] if kept > len(board.given) else board.given
        prizes = self.attempt.blurred(prizes, P["noise"] * self.attempt.random.random() * 2)
        layer = yield from beam_search(board, prefix, prizes, P["width"], self.opening_size)
        ways_out = hubs[layer.words]
        ways_out[np.arange(len(ways_out)), layer.positions] = False
        return layer.chain(int((layer.scores + 2_000_000 * ways_out.any(axis=1)).argmax()))

    def reopen(self, temperature: float) -> Pausing[None]:
        """Tries another opening."""
        random, saved, score = self.attempt.random, self.saved(), self.score
        kept = random.integers(len(self.board.given) - self.opening_size // 3, self.opening_size)
        opening = yield from self.draw_opening(int(kept))
        if len(opening) < self.opening_size or np.array_equal(opening, self.opening):
            return
        missed = self.missed()
        self.set(opening, self.trail.links.copy())
        lost = np.setdiff1d(self.missed(), missed)
        self.anneal(np.tile(lost, 4), 0.0)
        if self.score < score - temperature * self.board.mean_value * random.exponential():
            self.restore(saved)

    def improve(self, rounds: int, hot: float) -> Pausing[None]:
        """Anneals, and ends in the best state met."""
        best, best_score = self.saved(), self.score
        for temperature in np.geomspace(hot, P["cold"], rounds):
            yield from self.sweep(temperature)
            if self.opening_size > len(self.board.given):
                for _ in range(P["reopen"]):
                    yield from self.reopen(P["ot"])
            if self.score >= best_score:
                best, best_score = self.saved(), self.score
        self.restore(best)

    def chain(self) -> Pausing[Ints]:
        """The opening and a tour of the trail, reordered or cut where it breaks a rule."""
        graph, dice, links = self.graph, self.attempt.dice, self.trail.links.copy()
        order = np.empty(len(links), np.int32)
        count = kernels.tour(graph, links, self.trail.loops, dice, np.empty_like(links), order)
        words = np.concatenate([self.opening, order[:count]])
        if not len(words):
            return np.array([graph.values.argmax()], np.int32)
        path = Path.of(graph, words)
        given = max(len(self.board.given), 1)
        sizes = np.array([given, given, len(words)])
        while not legalise(graph, path, dice, sizes, P["tries"], 20_000):
            yield
        return path.words[: min(sizes[1:])]

    def load(self, chain: Ints) -> None:
        """Takes the opening and the trail of a chain."""
        buckets, size = self.graph.buckets, min(self.opening_size, len(chain))
        links = np.full_like(self.trail.links, UNUSED)
        # A chain enters its first word, and leaves its last, by a bucket that no step used.
        positions = Path.of(self.graph, chain).positions[: len(chain) + 1]
        positions[0] = (positions[min(1, len(chain))] + 1) % buckets.shape[1]
        positions[-1] = (positions[-2] + 1) % buckets.shape[1]
        ends = np.column_stack([buckets[chain, positions[:-1]], buckets[chain, positions[1:]]])
        edges = ends[:, 0] != ends[:, 1]
        links[chain[edges]] = ends[edges]
        links[-1] = ends[size - 1, 1] if size else ends[0, 0], ends[-1, 1]
        self.set(chain[:size], links)

    def adopt(self, solution: Longs) -> None:
        """Takes the trail of a solution, with the best word at each open end, but not its opening."""
        graph, links = self.graph, solution.astype(np.int32)
        for side in () if self.trail.loops else (1,) if len(self.opening) else (0, 1):
            bucket = links[-1, side]
            members = graph.members[graph.first[bucket] : graph.first[bucket + 1]]
            members = np.setdiff1d(members[links[members, 0] == UNUSED], self.opening)
            if len(members) and graph.buckets.shape[1] > 1:
                tip = members[graph.values[members].argmax()]
                links[-1, side] = np.setdiff1d(graph.buckets[tip], [bucket])[0]
                links[tip] = bucket, links[-1, side]
        self.set(self.opening, links)

    def begin(self) -> Pausing[None]:
        """Takes a first opening, and an empty trail."""
        board, links = self.board, self.trail.links.copy()
        opening = board.given
        if self.opening_size > len(opening):
            opening = yield from self.draw_opening(0)
        elif not len(opening):
            word = self.attempt.start()
            links[-1] = self.graph.buckets[word, board.shared[word].argmax()]
        self.set(opening, links)


def trail(attempt: Attempt) -> Finds:
    """Fills a trail and anneals it, or anneals that of the best chain."""
    weave = Weave(attempt)
    if attempt.best is None:
        yield from weave.begin()
        for _ in range(P["fill"]):
            yield from weave.sweep(0.0)
    else:
        weave.load(attempt.best)
    yield from weave.improve(P["rounds"], P["hot"] if attempt.best is None else P["warm_hot"])
    yield Find((yield from weave.chain()), "trail")
