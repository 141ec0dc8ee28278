"""Runs the solver's slice: reports its bounds, and the chains made from its solutions."""

from wordswarm.chain.bound.child import ScaledProblem, solving
from wordswarm.chain.bound.messages import Update
from wordswarm.chain.models import ChainRequest
from wordswarm.chain.record import Record
from wordswarm.chain.rules.steps import Longs
from wordswarm.chain.strategies.polish import polished
from wordswarm.chain.strategies.restart import Find, Finds, Restart
from wordswarm.chain.trail.strategy import from_solution
from wordswarm.chain.work import Outcome, SolverWork
from wordswarm.lists.wordlist import WordList
from wordswarm.search import Watch

_REPORT_SECONDS = 0.25  # at least, between two reports of a bound


def run_solver(
    request: ChainRequest, wordlist: WordList, work: SolverWork, watch: Watch[Outcome]
) -> Outcome:
    record = Record.of(request, wordlist, work, watch)
    scaled = ScaledProblem(record.problem, work.best.units if work.best else 0, work.stage)
    # Without a clock the chain must not depend on the solver, nor should a chosen strategy's.
    wants_chains = request.time is not None and request.strategy == "auto"
    progress, reported, reported_at = Outcome(stage=work.stage), record.bound, 0.0
    with solving(scaled.input) as inbox:
        while not (progress.solved or record.optimal or record.stopped(work.seconds)):
            solution = None
            for update in inbox():
                if update.bound is not None:
                    record.bound = min(record.bound, scaled.units(update.bound))
                progress.stage, progress.solved = update.stage or progress.stage, update.solved
                solution = solution if update.links is None else update
            if record.bound < reported and record.seconds > reported_at + _REPORT_SECONDS:
                reported, reported_at = record.bound, record.seconds
                watch.report(record.outcome(stage=progress.stage))
            if solution and wants_chains:
                _make_chain(solution, scaled, record)
    return record.outcome(stage=progress.stage, solved=progress.solved, seconds=record.seconds)


def _make_chain(solution: Update, scaled: ScaledProblem, record: Record) -> None:
    """Turns a solution into a chain, and reports it if it is the best yet."""
    best = record.best
    if best and solution.links is not None and scaled.units(solution.score) > best.units:
        restart = Restart.of(record.problem, record.request.seed or 0, solution.score, record.chain)
        record.follow(_mended(restart, solution.links), best.restart)
        if record.best is not best:
            record.watch.report(record.outcome())


def _mended(restart: Restart, links: Longs) -> Finds:
    chain = yield from from_solution(restart, links)
    if restart.problem.capped:
        chain = yield from polished(restart, chain)
    yield Find(chain, "solver")
