"""Tightens the bound in stages, from a small and loose model to the whole one."""

import math
from collections.abc import Callable
from typing import Any

import highspy
import numpy as np

from wordswarm.chain.bound.messages import RAISE_IT, SolverInput, Update
from wordswarm.chain.bound.pricing import Cut, Pricing
from wordswarm.chain.bound.program import Floats, Program, SolverError, core_buckets, edge_count

# Each stage merges a smaller core than the last. The first is quick on any list.
_STRENGTHS = (1, 2, 3, 5, 9, 1 << 30)
_EDGES_PER_MEGABYTE = 435  # a larger model would not fit
_TIGHT_CAP = 4  # words for each place; with more, a chain cannot cross the core for nothing
_STALLED = 0.01  # of the gap: three rounds of cuts that gain less are not worth a fourth
_PRICED = 0.1  # of the gap: with less to gain from better prizes, the integer program is the way
_ROUGH = 0.6  # of the gap: a solution so near the bound already shows which cuts are missing
_OPTIONS = {
    "threads": 1,
    "mip_rel_gap": 0.0,
    # These two cost time and memory here, and find nothing of use.
    "mip_detect_symmetry": False,
    "mip_heuristic_run_feasibility_jump": False,
}


def tighten(problem: SolverInput, tell: Callable[[Update], None]) -> None:
    """Tells every better bound and every solution, until there is no more to gain."""
    bounds, last = Bounds(problem, tell), len(_STRENGTHS) - 1
    first = problem.stage
    if _TIGHT_CAP * problem.most_words < len(problem.values):
        first = next((stage for stage in range(last, 0, -1) if _fits(problem, stage)), 0)
    solved_core, reached = None, first
    if (problem.buckets[problem.start] < 0).all():  # no step is possible; [None] takes every word
        bounds.lower(problem.known)
    for stage in range(first, last + 1):
        core = core_buckets(problem.buckets, _STRENGTHS[stage])
        if bounds.met or not _fits(problem, stage):
            break
        if solved_core is None or (core != solved_core).any():
            program = Program(problem, core)
            if bounds.cut:
                bounds.cut.add_to(program)
            bounds.solve_linear(program)
            if stage:
                bounds.solve_priced(program)
                solved_core = core
        tell(Update(stage=(reached := stage + 1)))
    if bounds.met or reached > last:
        tell(Update(solved=True))
    else:
        failure = f"a tighter model would not fit in {problem.megabytes:,} MB; {RAISE_IT}"
        tell(Update(failure=failure, lasting=True))


def _fits(problem: SolverInput, stage: int) -> bool:
    core = core_buckets(problem.buckets, _STRENGTHS[stage])
    return edge_count(problem.buckets, core) <= _EDGES_PER_MEGABYTE * problem.megabytes


class Bounds:
    """The lowest bound so far, and the solves that lower it. HiGHS minimises minus the score."""

    def __init__(self, problem: SolverInput, tell: Callable[[Update], None]) -> None:
        self.known, self.tell, self.lowest = problem.known, tell, math.inf
        self.cut: Cut | None = None  # on the opening's loops, which every later model takes too
        self.options = _OPTIONS | {"random_seed": problem.seed}

    @property
    def met(self) -> bool:
        return self.lowest <= self.known

    def solve_linear(self, program: Program) -> None:
        """Solves the relaxation, and adds cuts for as long as they pay."""
        highs = program.highs
        for option, value in (self.options | {"solve_relaxation": True}).items():
            highs.setOptionValue(option, value)
        values: list[float] = []
        while not self.met:
            solution = self._run(program)
            values.append(-highs.getInfo().objective_function_value)
            self.lower(values[-1])
            gain = values[-4] - values[-1] if len(values) > 3 else math.inf
            if gain < _STALLED * (values[-1] - self.known) or not program.add_cuts(solution):
                break

    def solve_priced(self, program: Program) -> None:
        """Solves the integer program. Prices come first if the opening may be the whole gap."""
        problem = program.problem
        if self.lowest - self.known <= problem.opening * problem.values.max():
            self.price_openings(program)
        self.solve_whole(program)
        if self.price_openings(program):
            self.solve_whole(program)

    def price_openings(self, program: Program) -> bool:
        """Finds the cut on the opening's loops, in rounds while they may pay. True if it is new."""
        if self.cut or self.met or not (program.problem.opening and len(program.loopers)):
            return False
        program.highs.setOptionValue("solve_relaxation", True)
        pricing, room = Pricing(program), math.inf
        while not self.met and room > _PRICED * (self.lowest - self.known):
            solution = self._run(program)
            score = -program.highs.getInfo().objective_function_value
            priced = pricing.add_openings(score)
            if pricing.best:
                self.lower(pricing.best.bound)
                room = pricing.best.bound - score
            if not (program.add_cuts(solution) or priced) or not pricing.best:
                break
        pricing.close()
        self.cut = pricing.best
        if self.cut:
            self.cut.add_to(program)
            self.solve_linear(program)
        return self.cut is not None

    def solve_whole(self, program: Program) -> None:
        """Solves the integer program, and again with more cuts, until its optimum is connected."""
        highs, solutions = program.highs, []

        def found(event: Any) -> None:
            solutions.append(np.array(event.data_out.mip_solution))
            score = round(-event.data_out.objective_function_value)
            if score > self.known:
                self.tell(Update(links=program.links(solutions[-1]), score=score))

        highs.setOptionValue("solve_relaxation", False)
        highs.clearCallbacks()  # type: ignore[no-untyped-call]
        highs.cbMipInterrupt.subscribe(lambda event: self.lower(-event.data_out.mip_dual_bound))
        highs.cbMipImprovingSolution.subscribe(found)
        rough = _ROUGH
        while not self.met:
            highs.clearSolver()  # or it would try to repair the last solution
            highs.setOptionValue("mip_abs_gap", rough * (self.lowest - self.known))
            optimum = self._run(program)
            self.lower(-highs.getInfo().mip_dual_bound)
            if not program.add_cuts(optimum):
                if not rough or highs.getInfo().mip_gap <= 0:
                    self.tell(Update(links=program.links(optimum), score=int(self.lowest)))
                    return
                rough = 0
            for solution in solutions[-3:-1]:
                program.add_cuts(np.pad(solution, (0, highs.getNumCol() - len(solution))))
            solutions.clear()

    def _run(self, program: Program) -> Floats:
        """The optimum, or `SolverError`."""
        highs = program.highs
        highs.run()
        if (status := highs.getModelStatus()) != highspy.HighsModelStatus.kOptimal:
            raise SolverError(f"HiGHS ended with the status '{highs.modelStatusToString(status)}'")
        return np.array(highs.getSolution().col_value)

    def lower(self, bound: float) -> None:
        """Scores are whole, so a bound is rounded down, after a margin for HiGHS's tolerances."""
        if math.isfinite(bound):
            whole = max(self.known, math.floor(bound + min(0.5, 0.01 + 1e-8 * abs(bound))))
            if whole < self.lowest:
                self.lowest = whole
                self.tell(Update(bound=whole))
