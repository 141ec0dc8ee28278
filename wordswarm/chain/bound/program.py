"""The integer program of the best trail, and its connectivity cuts.

Buckets are vertices. A word is an edge between two of its buckets, or a loop in one, or unused.
The first and last words count as loops at the trail's ends, where they are called tips. Every
legal chain gives a solution with its score, so the optimum is a bound. The rules enter only as a
limit on loops.

The well-connected *core* buckets may be merged into one vertex, whose parity follows from that of
the others. That can only admit more solutions, so the bound stays safe. It seldom rises, since a
trail can cross the core in almost any way, and the program becomes many times smaller.
"""

from collections.abc import Iterator
from itertools import combinations
from typing import Any

import highspy
import numpy as np
from numpy.typing import ArrayLike, NDArray

from wordswarm.chain.bound.messages import Numbers, SolverInput

Floats = NDArray[np.float64]
Flags = NDArray[np.bool_]
CORE = 0  # its vertex
Term = tuple[ArrayLike, ArrayLike, ArrayLike]  # rows, their columns, and the coefficients


class SolverError(Exception):
    """HiGHS did not do what it was asked."""


class Matrix:
    """A HiGHS model to minimise, built whole arrays at a time."""

    def __init__(self) -> None:
        self.highs = highspy.Highs()  # type: ignore[no-untyped-call]
        self.highs.setOptionValue("output_flag", False)

    def columns(self, most: ArrayLike, costs: ArrayLike = 0, whole: bool = True) -> Numbers:
        """New variables, each from 0 to its `most`."""
        upper = np.asarray(most, float)
        count, none = len(upper), np.empty(0, np.int32)
        columns: Numbers = self.highs.getNumCol() + np.arange(count)
        cost, lower = np.full(count, costs, float), np.zeros(count)
        _checked(self.highs.addCols(count, cost, lower, upper, 0, none, none, np.empty(0)))
        if whole and count:
            _checked(self.highs.changeColsIntegrality(count, columns, np.ones(count, np.uint8)))
        return columns

    def at_most(self, most: ArrayLike, *terms: Term) -> None:
        self._rows(-highspy.kHighsInf, most, terms)

    def equal(self, total: float, *terms: Term) -> None:
        self._rows(total, total, terms)

    def _rows(self, least: float, most: ArrayLike, terms: tuple[Term, ...]) -> None:
        """Adds a row for each row number in the terms. Repeated entries add up."""
        spread = (np.broadcast_arrays(*map(np.atleast_1d, term)) for term in terms)
        rows, columns, weights = map(np.concatenate, zip(*spread, strict=True))
        entries, entry = np.unique(rows << 32 | columns, return_inverse=True)
        starts = np.flatnonzero(np.diff(entries >> 32, prepend=-1))
        limits = np.full(len(starts), least, float), np.full(len(starts), most, float)
        matrix = starts, entries & 0xFFFFFFFF, np.bincount(entry, weights)
        _checked(self.highs.addRows(len(starts), *limits, len(entries), *matrix))


def _checked(status: Any) -> None:
    if status == highspy.HighsStatus.kError:
        raise SolverError("HiGHS refused a part of the model")


def core_buckets(buckets: Numbers, strength: int) -> Flags:
    """The most buckets such that each holds `strength` words that lie in three of them.

    The last flag, which is false, answers for bucket -1.
    """
    core = np.ones(buckets.max() + 2, bool)
    core[-1] = False
    while True:
        flexible = buckets[core[buckets].sum(axis=1) >= 3]
        kept = core & (np.bincount(flexible[flexible >= 0], minlength=len(core)) >= strength)
        if (kept == core).all():
            return core
        core = kept


def edge_count(buckets: Numbers, core: Flags) -> int:
    """About how many edges the program would have."""
    apart = ((buckets >= 0) & ~core[buckets]).sum(axis=1)
    return int((apart * (apart + 1) // 2 + 1).sum())


class Program(Matrix):
    """The model. Its attributes that are named for variables hold their columns."""

    def __init__(self, problem: SolverInput, core: Flags) -> None:
        super().__init__()
        self.problem, self.buckets = problem, problem.buckets.copy()
        apart = np.setdiff1d(problem.buckets[~core[problem.buckets]], [-1])
        self.vertex_of = np.where(core, CORE, -1)  # [bucket]
        self.vertex_of[apart] = 1 + np.arange(len(apart))
        self.vertices = np.arange(1 + len(apart))
        self.is_real = (self.vertices != CORE) | core.any()
        self._add_ends()
        self._add_edges()
        self._add_parity()
        self._add_loops()

    def _add_ends(self) -> None:
        """A given start is no edge: the trail begins in one of its buckets."""
        start, may_begin = self.problem.start, self.is_real
        if start is not None:
            may_begin = np.isin(self.vertices, self.vertex_of[self.buckets[start]])
            self.buckets[start] = -1
            self.highs.changeObjectiveOffset(-float(self.problem.values[start]))
        self.may_begin, self.begin = may_begin, self.columns(may_begin)
        self.finish = self.columns(self.is_real)
        self.equal(1, (0, self.begin, 1), (1, self.finish, 1))

    def _add_edges(self) -> None:
        """One for each pair of a word's vertices. In two core buckets, it may stay in the core."""
        vertices = np.sort(self.vertex_of[self.buckets], axis=1)
        words, found = np.arange(len(vertices)), [np.empty((0, 3), np.int64)]
        for a, b in combinations(vertices.T, 2):
            found.append(np.column_stack([words, a, b])[a >= 0])
        self.edge_word, *ends = np.unique(np.concatenate(found), axis=0).T
        self.edge_ends = np.array(ends)
        self.edge = self.columns(np.ones(len(self.edge_word)), -self.problem.values[self.edge_word])

    def _add_parity(self) -> None:
        """Edges and ends meet in pairs. A vertex with any is visited, and has a whole pair."""
        count = len(self.vertices)
        # A link is a word's use of a vertex, by whichever edge.
        keys = self.edge_word * count + self.edge_ends
        links, link = np.unique(keys, return_inverse=True)
        link, across = link.reshape(keys.shape), self.edge_ends[0] != self.edge_ends[1]
        sizes, may_begin = np.bincount(links % count, minlength=count), self.may_begin
        pairs = self.columns((sizes + may_begin + 1) // 2 + (self.vertices == CORE))
        self.visited, several = pairs.copy(), (sizes + may_begin > 2) | (self.vertices == CORE)
        self.visited[several] = self.columns(np.ones(several.sum()), whole=False)
        rows = self.vertices[several]
        self.at_most(0, (rows, self.visited[rows], 1), (rows, pairs[rows], -1))
        # An odd number of words can all be used only with an end. The relaxation needs telling.
        odd = self.vertices[(sizes % 2 == 1) & (sizes > 1) & (self.vertices != CORE)]
        ends = (odd, self.begin[odd], -1), (odd, self.finish[odd], -1)
        self.at_most(sizes[odd] // 2, (odd, pairs[odd], 1), *ends)
        uses: list[Term] = [(link[0], self.edge, 1), (link[1][across], self.edge[across], 1)]
        self.at_most(0, *uses, (np.arange(len(links)), self.visited[links % count], -1))
        for at, end in (self.vertices[may_begin], self.begin), (self.vertices, self.finish):
            self.at_most(0, (at, end[at], 1), (at, self.visited[at], -1))
        degree = [(self.vertices, self.begin), (self.vertices, self.finish)]
        degree += [(ends, self.edge) for ends in self.edge_ends]
        terms = [(at[at != CORE], columns[at != CORE], 1) for at, columns in degree]
        self.equal(0, *terms, (self.vertices[1:], pairs[1:], -2))

    def _add_loops(self) -> None:
        """A loop lies in a visited bucket, and a word is used once."""
        problem, vertices = self.problem, self.vertex_of[self.buckets]
        stays_in_core = ((vertices == CORE).sum(axis=1) > 1) & (vertices.max(axis=1) == CORE)
        words, positions = np.nonzero((vertices >= 0) & ~stays_in_core[:, None])
        loopers, buckets = np.unique(words), self.buckets[words, positions]
        loop = self.columns(np.ones(len(loopers)), -problem.values[loopers])
        self.loopers, self.loop = loopers, loop
        if problem.most_loops is None:
            hosts = self._once(words, self.visited[self.vertex_of[buckets]])
        else:
            hosts = self._limit_loops(loop, words, buckets, problem.most_loops)
        self.at_most(0, (loopers, loop, 1), hosts)
        self.at_most(1, (loopers, loop, 1), (self.edge_word, self.edge, 1))
        if problem.most_words < len(problem.values):
            room = problem.most_words - (problem.start is not None)
            self.at_most(room, (0, loop, 1), (0, self.edge, 1))

    def _limit_loops(self, loop: Numbers, words: Numbers, buckets: Numbers, most: int) -> Term:
        """Gives what may host each word's loop: an end, or a bucket chosen for loops.

        To go on from loops in one bucket to loops in another takes a word that is no loop. So
        each chosen bucket costs one more of the indexes that allow a loop.
        """
        ends = [self.finish] if self.problem.start is not None else [self.finish, self.begin]
        vertices = self.vertex_of[buckets]
        hosts = [end[vertices] for end in ends]
        self.at_most(most + len(ends), (0, loop, 1))
        if self.problem.opening:
            self.tip = self.columns(np.ones(len(loop)), whole=False)
            at_ends = self._once(np.tile(words, len(ends)), np.concatenate(hosts))
            self.at_most(0, (self.loopers, self.tip, 1), at_ends)
            self.at_most(len(ends), (0, self.tip, 1))
        if most:
            distinct, which = np.unique(buckets, return_inverse=True)
            chosen = self.columns(np.ones(len(distinct)), whole=False)
            visited = self.visited[self.vertex_of[distinct]]
            self.at_most(0, (distinct, chosen, 1), (distinct, visited, -1))
            room = most + self.problem.loop_stretches + len(ends)
            self.at_most(room, (0, loop, 1), (0, chosen, 1))
            hosts.append(chosen[which])
        return self._once(np.tile(words, len(hosts)), np.concatenate(hosts))

    @staticmethod
    def _once(rows: Numbers, columns: Numbers) -> Term:
        """Subtracts each column once from its rows, though a word has several core buckets."""
        entries = np.unique(rows << 32 | columns)
        return entries >> 32, entries & 0xFFFFFFFF, -1

    def add_cuts(self, solution: Floats) -> int:
        """Cuts off the parts of a solution that its ends do not reach, and counts them."""
        flow = solution[self.edge]
        parts: dict[bytes, Numbers] = {}
        for least in (0.5,) if np.allclose(flow, flow.round()) else (1e-6, 0.2, 0.4, 0.6, 0.9):
            parts |= {part.tobytes(): part for part in self._parts(flow > least)}
        return sum(self._cut(part, solution) for part in parts.values())

    def _parts(self, strong: Flags) -> Iterator[Numbers]:
        """The sets of vertices that those edges connect."""
        ends, part = self.edge_ends[:, strong], self.vertices.copy()
        while (part[ends[0]] != part[ends[1]]).any():
            np.minimum.at(part, part[ends].max(axis=0), part[ends].min(axis=0))
            while (part[part] != part).any():
                part = part[part]
        present = np.unique(ends)
        for label in np.unique(part[present]):
            yield present[part[present] == label]

    def _cut(self, part: Numbers, solution: Floats) -> bool:
        """Requires a way in and out of these vertices if one is visited, unless it has both.

        A trail that is ever inside has, before and after, an end inside or an edge across.
        """
        inside = np.zeros(len(self.vertices), bool)
        inside[part] = True
        across = inside[self.edge_ends[0]] != inside[self.edge_ends[1]]
        ways = [self.edge[across], self.begin[part], self.finish[part]]
        border, visited = np.concatenate(ways), self.visited[part]
        if solution[border].sum() > 2 * solution[visited].max() - 0.05:
            return False
        entered = self.columns([1], whole=False)
        self.at_most(0, (part, visited, 1), (part, entered, -1))
        self.at_most(0, (0, entered, 2), (0, border, -1))
        return True

    def links(self, solution: Floats) -> Numbers:
        """A whole-numbered solution, as `Update.links`. In the core, any bucket of a word does."""
        chosen, links = solution[self.edge] > 0.5, np.full((len(self.buckets) + 1, 2), -1)
        words, ends = self.edge_word[chosen], self.edge_ends[:, chosen]
        buckets = self.buckets[words]
        draws = np.random.default_rng(len(words)).random(buckets.shape)
        for side, vertices in enumerate(ends):
            fits = (self.vertex_of[buckets] == vertices[:, None]) & (buckets != links[words, :1])
            links[words, side] = buckets[np.arange(len(words)), (draws + fits).argmax(axis=1)]
        tips = self.buckets[self.loopers[solution[self.loop] > 0.5]]
        candidates = np.concatenate([tips.ravel(), buckets.ravel(), np.arange(len(self.vertex_of))])
        for side, end in enumerate((self.begin, self.finish)):
            links[-1, side] = candidates[
                (self.vertex_of[candidates] == solution[end].argmax()).argmax()
            ]
        return links
