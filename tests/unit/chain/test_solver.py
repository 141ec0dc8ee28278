"""The integer program against every possible chain, and the process that solves it."""

import subprocess
import sys
import time

import numpy as np
import psutil
import pytest

from tests.shared import ROOT, shared_words
from tests.unit.chain.reference import best_score, random_case, random_words
from wordswarm.chain.bound.child import ScaledProblem
from wordswarm.chain.bound.program import Program, SolverError
from wordswarm.chain.bound.stages import Bounds, tighten
from wordswarm.chain.models import PRESETS, ChainRequest
from wordswarm.chain.problem import problem_of
from wordswarm.chain.search import ChainSearch, ChainSettings
from wordswarm.chain.work import RestartsWork, SolverWork
from wordswarm.lists.wordlist import WordList

SPARSE = random_words(2, 1500, 4, "abcdefghijk")


class Watch:
    def __init__(self, stop=lambda watch: False):
        self.stop, self.reports = stop, []

    def stopped(self):
        return self.stop(self)

    def report(self, outcome):
        self.reports.append(outcome)


def problem_for(words, request):
    wordlist = WordList.of(words)
    return problem_of(ChainSearch.prepare(request, wordlist), wordlist)


def final_bound(problem, scaled, updates):
    return problem.points(scaled.units(min(n.bound for n in updates if n.bound is not None)))


def test_the_bound_is_never_below_the_best_chain():
    for seed in range(120):
        words, request = random_case(seed)
        problem, updates = problem_for(words, request), []
        scaled = ScaledProblem(problem, 0, 0)
        tighten(scaled.input, updates.append)
        assert updates[-1].solved
        assert final_bound(problem, scaled, updates) >= best_score(words, request) - 1e-9, seed


def test_merging_any_buckets_keeps_the_bound_true():
    for seed in range(200, 320):
        words, request = random_case(seed, (8, 14))
        problem, updates = problem_for(words, request), []
        scaled = ScaledProblem(problem, 0, 0)
        core = np.random.default_rng(seed).random(scaled.input.buckets.max() + 2) < 0.4
        core[-1] = False
        if (scaled.input.buckets[scaled.input.start] < 0).all():
            continue
        Bounds(scaled.input, updates.append).solve_whole(Program(scaled.input, core))
        assert final_bound(problem, scaled, updates) >= best_score(words, request) - 1e-9, seed


@pytest.mark.parametrize("preset", ["free", "new-position"])
def test_with_cuts_the_bound_is_exact_under_one_simple_rule(preset):
    exact = 0
    for seed in range(60):
        words, request = random_case(seed, (8, 14), rules=PRESETS[preset])
        if request.given:
            problem, updates = problem_for(words, request), []
            scaled = ScaledProblem(problem, 0, 0)
            tighten(scaled.input, updates.append)
            best = best_score(words, request)
            assert final_bound(problem, scaled, updates) == pytest.approx(best), seed
            exact += 1
    assert exact > 30


def run_solver(words, watch, seconds=300, **fields):
    wordlist = WordList.of(words)
    request = ChainSearch.prepare(ChainRequest(seed=1, **fields), wordlist)
    first = ChainSearch.run(request, wordlist, RestartsWork(span=(0, 1)), Watch())
    work = SolverWork(
        best=first.found, bound=first.bound, chain=first.chain, stage=0, seconds=seconds
    )
    if fields.get("strategy", "auto") == "auto":  # as if the search had got nowhere
        work.best, work.chain = first.found.model_copy(update={"units": 0}), request.start
    return first, ChainSearch.run(request, wordlist, work, watch)


def solvers(parent=None):
    children = psutil.Process(parent).children()
    return [child for child in children if "wordswarm.chain.bound.solver" in child.cmdline()]


def test_the_solver_proves_a_chain_of_its_own_on_enable():
    words = [word for word in shared_words("enable1.txt") if len(word) == 4]
    _, outcome = run_solver(words, Watch(), start="moon", rules="new-position", time=300)
    assert outcome.found.strategy == "solver"
    assert outcome.found.score == outcome.bound.score == pytest.approx(13_020.75, abs=0.01)
    assert not solvers()


def test_without_a_clock_the_solver_gives_bounds_and_no_chain():
    words = random_words(2, 150, 4, "abcdef")
    first, outcome = run_solver(words, Watch(), start=words[0], rules="free", restarts=1)
    assert outcome.found is None
    assert first.found.units <= outcome.bound.units <= first.bound.units
    assert outcome.solved


def test_a_stopped_solver_keeps_its_bound_and_leaves_no_process():
    watch = Watch(stop=lambda watch: bool(watch.reports))
    first, outcome = run_solver(SPARSE, watch, start=SPARSE[0], strategy="random")
    assert outcome.bound.units <= watch.reports[0].bound.units < first.bound.units
    assert not outcome.solved
    assert not solvers()


def test_the_search_outlives_a_solver_that_is_killed():
    watch = Watch(stop=lambda _: any(child.kill() for child in solvers()))
    first, outcome = run_solver(SPARSE, watch, start=SPARSE[0], strategy="random")
    assert (outcome.solved, outcome.failure) == (False, "its process was killed by signal 9")
    assert outcome.bound == first.bound


def test_a_solver_that_meets_its_cap_says_so(monkeypatch):
    monkeypatch.setattr(ChainSearch, "settings", ChainSearch.settings)
    ChainSettings(solver_mb=1).apply()
    _, outcome = run_solver(SPARSE, Watch(), start=SPARSE[0], strategy="random")
    assert not outcome.solved
    assert "1 MB; raise the setting solver_mb" in outcome.failure


def test_a_status_other_than_optimal_is_a_failure():
    scaled = ScaledProblem(problem_for(SPARSE, ChainRequest(start=SPARSE[0])), 0, 0)
    program = Program(scaled.input, np.zeros(scaled.input.buckets.max() + 2, bool))
    program.highs.setOptionValue("time_limit", 0.0)
    with pytest.raises(SolverError, match="Time limit"):
        Bounds(scaled.input, print).solve_linear(program)


_PARENT = """
import time
from tests.unit.chain.test_solver import SPARSE, Watch, run_solver
def stop(watch):
    if watch.reports:
        print(flush=True)
        time.sleep(300)
run_solver(SPARSE, Watch(stop), start=SPARSE[0], strategy="random", max_words=100)
"""


def test_the_solver_dies_with_a_parent_that_is_killed():
    with subprocess.Popen([sys.executable, "-c", _PARENT], cwd=ROOT, stdout=subprocess.PIPE) as run:
        try:
            run.stdout.readline()
            (solver,) = solvers(run.pid)
        finally:
            run.kill()
    deadline = time.monotonic() + 5
    with pytest.raises(psutil.NoSuchProcess):
        while solver.status() != psutil.STATUS_ZOMBIE:
            assert time.monotonic() < deadline
            time.sleep(0.01)
        raise psutil.NoSuchProcess(solver.pid)
