"""Runs a chain's slices."""

import time
from dataclasses import dataclass, field

import numpy as np

from wordswarm.chain.attempt import Attempt, Find, Finds
from wordswarm.chain.board import Board, board_of
from wordswarm.chain.kernels.steps import Ints
from wordswarm.chain.models import ChainRequest
from wordswarm.chain.outcomes import Bound, Found, Outcome, RestartsWork, SolverWork
from wordswarm.chain.strategies import STRATEGIES, random_restarts
from wordswarm.chain.verify import check_chain
from wordswarm.lists.wordlist import WordList
from wordswarm.models import Json
from wordswarm.search import Watch

_LONGEST_SECONDS = 1.2  # after which a slice begins no further restart
_RANDOM_STEPS = 2_000_000  # at most, between two looks at the watch


@dataclass
class _Record:
    """The best chain and bound that a slice knows, and whether its job has the chain yet."""

    request: ChainRequest
    board: Board
    watch: Watch
    best: Found | None
    bound: int
    unsent: Ints | None = None
    began: float = field(default_factory=time.monotonic)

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
            self.best, self.unsent = found, find.words
        if first and not self.optimal:
            self.watch.report(self.outcome().model_dump())

    def outcome(self) -> Outcome:
        """What there is to tell. A chain is checked here, so none reaches the job unchecked."""
        outcome = Outcome(bound=Bound(units=self.bound, score=self.board.points(self.bound)))
        if self.unsent is not None:
            words = [self.board.words[number] for number in self.unsent.tolist()]
            check_chain(words, self.request, self.board.numbers)
            outcome.found, outcome.chain = self.best, " ".join(words)
        return outcome


def run_restarts(
    request: ChainRequest, wordlist: WordList, work: RestartsWork, watch: Watch
) -> Json:
    """Runs the span's restarts in order, until they are done or the slice has run long."""
    board = board_of(request, wordlist)
    bound = work.bound.units if work.bound else board.ceiling
    record = _Record(request, board, watch, work.best, bound)
    known = np.array([board.numbers[word] for word in (work.chain or "").split()], np.int32)
    first, stop = work.span
    restart = first
    while restart < stop:
        if request.strategy == "random":
            last = min(stop, restart + 1 + _RANDOM_STEPS // board.graph.most_words)
            record.offer(*random_restarts(board, request.seed or 0, restart, last))
            restart = last
        else:
            best = known if record.unsent is None else record.unsent
            warm = request.time and len(best) and restart % 8
            attempt = Attempt.of(board, request.seed or 0, restart, best if warm else None)
            if not _follow(STRATEGIES[request.strategy](attempt), restart, record):
                break
            restart += 1
        if _settled(record, restart) or record.seconds > _LONGEST_SECONDS or watch.stopped():
            break
    outcome = record.outcome()
    outcome.done, outcome.seconds = (first, restart), record.seconds
    return outcome.model_dump()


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


def run_solver(request: ChainRequest, wordlist: WordList, work: SolverWork, watch: Watch) -> Json:
    raise NotImplementedError
