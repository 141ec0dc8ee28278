"""Runs the solver's slice: reports its bounds, and the chains made from its solutions."""

import logging
from contextlib import suppress
from dataclasses import replace
from functools import partial

from wordswarm.chain.bound.child import ScaledProblem, solving
from wordswarm.chain.bound.messages import Update
from wordswarm.chain.record import Record
from wordswarm.chain.rules.steps import Longs
from wordswarm.chain.strategies.polish import polished
from wordswarm.chain.strategies.restart import Find, Restart
from wordswarm.chain.trail.strategy import from_solution
from wordswarm.chain.work import Outcome, SolverWork
from wordswarm.contract import StoppedError

_REPORT_SECONDS = 0.25  # at least, between two reports of a bound

log = logging.getLogger(__name__)


def run_solver(record: Record, work: SolverWork, megabytes: int) -> Outcome:
    scaled = ScaledProblem(record.problem, work.best.units if work.best else 0, work.stage)
    # Without a clock the chain must not depend on the solver, nor should a chosen strategy's.
    wants_chains = record.request.time is not None and record.request.strategy == "auto"
    stage, last, reported, reported_at = work.stage, Update(), record.bound, 0.0
    solver_input = replace(scaled.input, seed=work.failures, megabytes=megabytes)
    with suppress(StoppedError), solving(solver_input) as inbox:
        while not (last.solved or last.failure or record.optimal or record.stopped(work.seconds)):
            solution = None
            for last in inbox():
                if last.bound is not None:
                    record.bound = min(record.bound, scaled.units(last.bound))
                stage, solution = last.stage or stage, solution if last.links is None else last
                if last.solved or last.failure:
                    break
            if record.bound < reported and record.seconds > reported_at + _REPORT_SECONDS:
                reported, reported_at = record.bound, record.seconds
                record.watch.report(record.outcome(stage=stage))
            if solution and wants_chains:
                _make_chain(solution, scaled, record)
    if last.failure:
        level = logging.INFO if last.lasting else logging.WARNING
        log.log(level, "The solver stopped at stage %d: %s", stage, last.failure)
    ending = {"solved": last.solved, "failure": last.failure, "lasting": last.lasting}
    return record.outcome(stage=stage, seconds=record.seconds, **ending)


def _make_chain(solution: Update, scaled: ScaledProblem, record: Record) -> None:
    """Turns a solution into a chain, and reports it if it is the best yet."""
    best = record.best
    if best and solution.links is not None and scaled.units(solution.score) > best.units:
        restart = replace(record.restart(solution.score), best=record.chain)
        record.follow(partial(_mended, solution.links), restart, best.restart)
        if record.best is not best:
            record.watch.report(record.outcome())


def _mended(links: Longs, restart: Restart) -> Find:
    chain = from_solution(restart, links)
    return Find(polished(restart, chain) if restart.problem.capped else chain, "solver")
