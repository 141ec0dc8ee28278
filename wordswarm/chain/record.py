"""What a running slice knows: the best chain and bound, checked before they reach the job."""

import time
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any, Self

from wordswarm.chain.models import ChainRequest
from wordswarm.chain.problem import Problem, problem_of
from wordswarm.chain.rules.scoring import notice_of, scores_of
from wordswarm.chain.rules.steps import Ints
from wordswarm.chain.rules.verify import check_chain
from wordswarm.chain.strategies.restart import Find, Restart, Strategy
from wordswarm.chain.work import Bound, Found, Outcome, Work
from wordswarm.contract import IllegalAnswerError, StoppedError, Watch, WordList, heeding

# One pair of restarts in so many begins afresh. A capped chain has many far-apart good routes.
_AFRESH_EVERY, _AFRESH_EVERY_IF_CAPPED = 8, 2


@dataclass
class Record:
    request: ChainRequest
    problem: Problem
    watch: Watch[Outcome]
    best: Found | None
    bound: int
    chain: Ints | None  # that of `best`, if the slice has it
    unchecked: bool = False  # the chain is new since the last outcome
    told: Outcome = field(default_factory=Outcome)  # the slice's own best chain, once checked
    began: float = field(default_factory=time.monotonic)

    @classmethod
    def of(
        cls, request: ChainRequest, wordlist: WordList, work: Work, watch: Watch[Outcome]
    ) -> Self:
        problem, chain = problem_of(request, wordlist), None
        if work.chain:
            chain = problem.numbered(work.chain.split(" "))
        bound = work.bound.units if work.bound else problem.ceiling
        return cls(request, problem, watch, work.best, bound, chain)

    def restart(self, number: int) -> Restart:
        """In a timed job, most restarts go on from the best chain."""
        offer = partial(self.offer, restart=number)
        restart = Restart.of(self.problem, self.request.seed or 0, number, offer)
        if self.request.time is None or self.best is None:
            return restart
        every = _AFRESH_EVERY_IF_CAPPED if self.problem.capped else _AFRESH_EVERY
        chain = self.chain if number // 2 % every else None
        return replace(restart, best=chain, leader=self.best.strategy)

    def stopped(self, after_seconds: float) -> bool:
        return self.seconds > after_seconds or self.watch.stopped()

    @property
    def optimal(self) -> bool:
        return self.best is not None and self.best.units >= self.bound

    @property
    def seconds(self) -> float:
        return time.monotonic() - self.began

    def offer(self, find: Find, restart: int) -> None:
        units, first = self.problem.units(find.words), self.best is None
        score = self.problem.points(units)
        found = Found(units=units, score=score, restart=restart, strategy=find.strategy)
        if find.proven:
            self.bound = units
        if found.beats(self.best):
            self.best, self.chain, self.unchecked = found, find.words, True
        if first and not self.optimal:
            self.watch.report(self.outcome())

    def outcome(self, **progress: Any) -> Outcome:
        """What there is to tell. A chain is checked here, so none reaches the job unchecked."""
        bound = Bound(units=self.bound, score=self.problem.points(self.bound))
        if self.best and self.best.units > bound.units:
            raise IllegalAnswerError(f"a score of {self.best.score} passes the bound {bound.score}")
        if self.unchecked and self.chain is not None:
            words = self.problem.words[self.chain].tolist()
            check_chain(words, self.request)
            scores = scores_of(words, self.request, self.problem.values)
            scores.notice = notice_of(self.problem.unlisted)
            self.told = Outcome(found=self.best, chain=" ".join(words), scores=scores)
            self.unchecked = False
        return self.told.model_copy(update={"bound": bound, **progress})

    def settled(self, restart: int) -> bool:
        """Whether neither this restart nor any later one can change the answer."""
        return self.optimal and self.best is not None and self.best.restart <= restart

    def follow(self, strategy: Strategy, restart: Restart, number: int) -> None:
        """Records a strategy's chains, or raises `StoppedError`. A proof ends it early."""
        try:
            with heeding(lambda: self.settled(number) or self.watch.stopped()):
                self.offer(strategy(restart), number)
        except StoppedError:
            if not self.settled(number):
                raise
