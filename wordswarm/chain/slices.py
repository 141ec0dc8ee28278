"""Runs a chain's slices."""

import time
from dataclasses import dataclass, field
from typing import Any, Self

import numpy as np

from wordswarm.chain.attempt import Attempt, Find, Finds
from wordswarm.chain.board import Board, board_of
from wordswarm.chain.kernels.steps import Ints
from wordswarm.chain.models import ChainRequest
from wordswarm.chain.outcomes import Bound, Found, Outcome, RestartsWork, SolverWork, Work
from wordswarm.chain.solver.child import Scaled, solving
from wordswarm.chain.solver.problem import News
from wordswarm.chain.strategies import STRATEGIES, solver_chain
from wordswarm.chain.verify import check_chain
from wordswarm.chain.walks import random_restarts
from wordswarm.errors import IllegalAnswerError
from wordswarm.lists.wordlist import WordList
from wordswarm.search import Watch

_LONGEST_SECONDS = 1.2  # a slice begins no restart that would likely end later
_REPORT_SECONDS = 0.25  # at least, between two reports of a bound
_RANDOM_STEPS = 1_000_000  # at most, between two looks at the watch


@dataclass
class _Record:
    """The best chain and bound that a slice knows."""

    request: ChainRequest
    board: Board
    watch: Watch[Outcome]
    best: Found | None
    bound: int
    chain: Ints | None  # that of `best`, if the slice has it
    improved: bool = False
    began: float = field(default_factory=time.monotonic)

    @classmethod
    def of(
        cls, request: ChainRequest, wordlist: WordList, work: Work, watch: Watch[Outcome]
    ) -> Self:
        board, chain = board_of(request, wordlist), None
        if work.chain:
            chain = np.array([board.numbers[word] for word in work.chain.split(" ")], np.int32)
        bound = work.bound.units if work.bound else board.ceiling
        return cls(request, board, watch, work.best, bound, chain)

    def attempt(self, restart: int) -> Attempt:
        """In a timed job, most restarts go on from the best chain."""
        seed = self.request.seed or 0
        if self.request.time is None or self.best is None:
            return Attempt.of(self.board, seed, restart)
        # A capped chain has many far-apart good routes, so there it pays to begin afresh more.
        afresh = restart // 2 % (2 if self.board.capped else 8) == 0
        return Attempt.of(
            self.board, seed, restart, None if afresh else self.chain, self.best.strategy
        )

    def stopped(self, after_seconds: float) -> bool:
        return self.seconds > after_seconds or self.watch.stopped()

    @property
    def optimal(self) -> bool:
        return self.best is not None and self.best.units >= self.bound

    @property
    def seconds(self) -> float:
        return time.monotonic() - self.began

    def offer(self, find: Find, restart: int) -> None:
        units, first = self.board.units(find.words), self.best is None
        score = self.board.points(units)
        found = Found(units=units, score=score, restart=restart, strategy=find.strategy)
        if find.proven:
            self.bound = units
        if found.beats(self.best):
            self.best, self.chain, self.improved = found, find.words, True
        if first and not self.optimal:
            self.watch.report(self.outcome())

    def outcome(self, **progress: Any) -> Outcome:
        """What there is to tell. A chain is checked here, so none reaches the job unchecked."""
        bound = Bound(units=self.bound, score=self.board.points(self.bound))
        if self.best and self.best.units > bound.units:
            raise IllegalAnswerError(f"a score of {self.best.score} passes the bound {bound.score}")
        outcome = Outcome(bound=bound, **progress)
        if self.improved and self.chain is not None:
            words = [self.board.words[number] for number in self.chain.tolist()]
            check_chain(words, self.request, self.board.numbers)
            outcome.found, outcome.chain = self.best, " ".join(words)
        return outcome


def run_restarts(
    request: ChainRequest, wordlist: WordList, work: RestartsWork, watch: Watch[Outcome]
) -> Outcome:
    """Runs the span's restarts in order, until they are done or the slice has run long."""
    record = _Record.of(request, wordlist, work, watch)
    board, (first, stop) = record.board, work.span
    restart = first
    while restart < stop:
        if request.strategy == "random":
            last = min(stop, restart + 1 + _RANDOM_STEPS // board.graph.most_words)
            record.offer(*random_restarts(board, request.seed or 0, restart, last))
            restart = last
        elif _follow(STRATEGIES[request.strategy](record.attempt(restart)), restart, record):
            restart += 1
        else:
            break
        done = restart - first
        if _settled(record, restart) or record.stopped(_LONGEST_SECONDS * done / (done + 1)):
            break
    return record.outcome(done=(first, restart), seconds=record.seconds)


def _settled(record: _Record, restart: int) -> bool:
    """Whether neither this restart nor any later one can change the answer."""
    return record.optimal and record.best is not None and record.best.restart <= restart


def _follow(finds: Finds, restart: int, record: _Record) -> bool:
    """Records a restart's chains. False if it was stopped before its end."""
    for find in finds:
        if find:
            record.offer(find, restart)
        if _settled(record, restart):
            break
        if record.watch.stopped():
            return False
    return True


def run_solver(
    request: ChainRequest, wordlist: WordList, work: SolverWork, watch: Watch[Outcome]
) -> Outcome:
    """Runs the solver for its seconds, and reports its bounds and the chains made from it."""
    record = _Record.of(request, wordlist, work, watch)
    scaled = Scaled(record.board, work.best.units if work.best else 0, work.stage)
    # Without a clock the chain must not depend on the solver, nor should a chosen strategy's.
    wants_chains = request.time is not None and request.strategy == "auto"
    progress, reported, reported_at = Outcome(stage=work.stage), record.bound, 0.0
    with solving(scaled.problem) as inbox:
        while not (progress.solved or record.optimal or record.stopped(work.seconds)):
            solution = None
            for news in inbox():
                if news.bound is not None:
                    record.bound = min(record.bound, scaled.units(news.bound))
                progress.stage, progress.solved = news.stage or progress.stage, news.solved
                solution = solution if news.links is None else news
            if record.bound < reported and record.seconds > reported_at + _REPORT_SECONDS:
                reported, reported_at = record.bound, record.seconds
                watch.report(record.outcome(stage=progress.stage))
            if solution and wants_chains:
                _make_chain(solution, scaled, record)
    return record.outcome(stage=progress.stage, solved=progress.solved, seconds=record.seconds)


def _make_chain(solution: News, scaled: Scaled, record: _Record) -> None:
    """Turns a solution into a chain, and reports it if it is the best yet."""
    best = record.best
    if best and solution.links is not None and scaled.units(solution.score) > best.units:
        attempt = Attempt.of(record.board, record.request.seed or 0, solution.score, record.chain)
        _follow(solver_chain(attempt, solution.links), best.restart, record)
        if record.best is not best:
            record.watch.report(record.outcome())
