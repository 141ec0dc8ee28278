"""The test kit passes sound searches, and names the rule that each broken one breaks."""

import threading
import time
from dataclasses import replace
from typing import Literal

import pytest
from pydantic import BaseModel, TypeAdapter, create_model

from wordswarm import InputError, solve_puzzle
from wordswarm.contract import (
    IllegalAnswerError,
    LocalRun,
    PieceRequest,
    PieceResult,
    PieceSearch,
    Report,
    Request,
    Result,
    Search,
    Slice,
    WordList,
    checkpoint,
    heeding,
)
from wordswarm.runtime.registry import search_of
from wordswarm.testing import RULES, BrokenRuleError, check_puzzle

WORDS = ["hope", "hole", "bold", "hold", "cold", "sold", "dold"]
PARTS = 12
TOTAL = sum(range(1, PARTS + 1))


class SumRequest(Request):
    kind: Literal["sum"] = "sum"


class SumResult(Result):
    request: SumRequest
    total: int


class Parts(BaseModel):
    version: int = 1
    numbers: list[int] = []
    extra: object = None


class Sum(Search):
    """Adds up the numbers from 1, a slice for each."""

    request_type, state_type, result_type = SumRequest, Parts, SumResult
    work_type = outcome_type = TypeAdapter(Parts)

    def due(self, capacity):
        numbers = range(1, PARTS + 1)
        return [n for n in numbers if n not in self.state.numbers and str(n) not in capacity.open]

    def plan(self, capacity):
        return [Slice(str(n), Parts(numbers=[n])) for n in self.due(capacity)[: capacity.slices]]

    @classmethod
    def run(cls, request, wordlist, work, watch):
        return Parts() if watch.stopped() else work

    def merge(self, key, outcome, open_keys):
        self.state.numbers = sorted({*self.state.numbers, *outcome.numbers})
        return ()

    def report(self):
        total, over = sum(self.state.numbers), len(set(self.state.numbers)) == PARTS
        return Report({"total": total}, total, TOTAL, stopped_by="proof" if over else None)


class StoresASet(Sum):
    def merge(self, key, outcome, open_keys):
        self.facts.put({"seen": set(outcome.numbers)})
        return super().merge(key, outcome, open_keys)


class RemembersInItself(Sum):
    bonus = 0

    def merge(self, key, outcome, open_keys):
        self.bonus = 1
        return super().merge(key, outcome, open_keys)

    def report(self):
        return replace(super().report(), counters={"bonus": self.bonus})


class OtherParts(Parts):
    pass


class OutcomeChangesItsType(Sum):
    @classmethod
    def run(cls, request, wordlist, work, watch):
        return OtherParts(numbers=work.numbers)


class PlansTooMuch(Sum):
    def plan(self, capacity):
        return super().plan(replace(capacity, slices=capacity.slices + 1))


class PlansNothing(Sum):
    def plan(self, capacity):
        return []


class WorksOn(Sum):
    @classmethod
    def run(cls, request, wordlist, work, watch):
        until = time.thread_time() + 0.06
        while watch.stopped() and time.thread_time() < until:
            pass
        return work


class NeverReturns(Sum):
    released = threading.Event()

    @classmethod
    def run(cls, request, wordlist, work, watch):
        if watch.stopped():
            cls.released.wait(60)
        return work


class BoundIsTooLow(Sum):
    def report(self):
        return replace(super().report(), bound=TOTAL - 1)


class ProofLeavesAGap(Sum):
    def report(self):
        return replace(super().report(), bound=TOTAL + 1)


class AnswerLacksAField(Sum):
    def report(self):
        return replace(super().report(), answer={})


class FailsItsOwnCheck(Sum):
    @classmethod
    def check(cls, result, wordlist):
        raise IllegalAnswerError("it is wrong")


class Raises(Sum):
    def merge(self, key, outcome, open_keys):
        raise KeyError(key)


class ExpectsOrder(Sum):
    def merge(self, key, outcome, open_keys):
        if outcome.numbers and outcome.numbers[0] > len(self.state.numbers) + 1:
            raise IndexError(key)
        return super().merge(key, outcome, open_keys)


class CountsRepeats(Sum):
    def merge(self, key, outcome, open_keys):
        self.state.numbers += outcome.numbers
        return ()


class CountsOnWhatItPlanned(Sum):
    def due(self, capacity):
        return [n for n in super().due(capacity) if n not in (self.state.extra or [])]

    def plan(self, capacity):
        planned = super().plan(capacity)
        self.state.extra = [*(self.state.extra or []), *(int(it.key) for it in planned)]
        return planned

    def merge(self, key, outcome, open_keys):
        self.state.extra = [n for n in self.state.extra if n != int(key)]
        return super().merge(key, outcome, open_keys)


class TakesAStoppedSliceForDone(Sum):
    def merge(self, key, outcome, open_keys):
        self.state.extra = self.state.extra or not outcome.numbers
        return super().merge(key, Parts(numbers=[int(key)]), open_keys)

    def report(self):
        report = super().report()
        return replace(report, best=report.best - bool(self.state.extra), bound=None)


BROKEN = {
    StoresASet: "json",
    RemembersInItself: "json",
    OutcomeChangesItsType: "json",
    PlansTooMuch: "plan",
    PlansNothing: "plan",
    WorksOn: "stop",
    NeverReturns: "stop",
    BoundIsTooLow: "bounds",
    ProofLeavesAGap: "bounds",
    AnswerLacksAField: "result",
    FailsItsOwnCheck: "result",
    Raises: "steps",
    ExpectsOrder: "order",
    CountsRepeats: "repeats",
    CountsOnWhatItPlanned: "losses",
    TakesAStoppedSliceForDone: "early",
}


class ReportsEarly(Sum):
    """It reports from within `heeding`, even when told to stop, and its merge has a checkpoint."""

    @classmethod
    def run(cls, request, wordlist, work, watch):
        with heeding(lambda: True):
            watch.report(work)
        return work

    def merge(self, key, outcome, open_keys):
        checkpoint()
        return super().merge(key, outcome, open_keys)


def test_a_slice_s_flag_does_not_stop_the_merge_of_its_early_outcome():
    assert LocalRun(ReportsEarly, SumRequest(), WordList.of(WORDS)).solve().total == TOTAL
    assert {result.total for result in check_puzzle(ReportsEarly, [{}], WORDS)} == {TOTAL}


def test_a_sound_search_passes_and_every_rule_has_a_broken_one():
    assert [result.total for result in check_puzzle(Sum, [{}], WORDS)] == [TOTAL] * 4
    assert set(BROKEN.values()) == set(RULES)


@pytest.mark.parametrize("search", BROKEN, ids=lambda search: search.__name__)
def test_a_broken_search_is_caught_by_its_rule(search, monkeypatch):
    monkeypatch.setattr(
        "wordswarm.testing.LONGEST_SLICE_SECONDS", 0.1 if search is NeverReturns else 60
    )
    with pytest.raises(BrokenRuleError, match=f"The rule '{BROKEN[search]}' is broken"):
        check_puzzle(search, [{}], WORDS, stop_seconds=0.03 if BROKEN[search] == "stop" else 5)
    NeverReturns.released.set() if search is NeverReturns else None


def test_ladders_keep_the_contract():
    requests = [{"start": "hope", "end": "cold"}, {"start": "hope", "end": "warm"}]
    results = check_puzzle(search_of("ladder"), requests, WORDS)
    assert [result.length for result in results] == [4] * 4 + [0] * 4


@pytest.mark.parametrize("lives", [1, 2])
def test_guesses_keep_the_contract(lives):
    requests = [{"board": "_o__", "lives": lives, "time": 30}]
    results = check_puzzle(search_of("guess"), requests, WORDS)
    assert len({(result.guess, result.share, result.optimal) for result in results}) == 1


class Scored(PieceRequest):
    kind: Literal["scored"] = "scored"
    count: int = 5000


class ScoredResult(PieceResult):
    request: Scored
    number: int


class Highest(PieceSearch):
    request_type, result_type = Scored, ScoredResult

    @classmethod
    def pieces(cls, request, wordlist):
        return range(request.count)

    @classmethod
    def attempt(cls, request, wordlist, piece):
        return (piece * 37 + 5) % 101, {"number": piece}


class Lowest(Highest):
    lowest_wins = True


@pytest.mark.parametrize(("search", "choose"), [(Highest, max), (Lowest, min)])
@pytest.mark.parametrize("count", [1, 2, 5000])
def test_the_earliest_of_the_best_pieces_wins_on_any_day(search, choose, count):
    best = choose(range(count), key=lambda piece: search.attempt(None, None, piece)[0])
    results = check_puzzle(search, [{"count": count}], WORDS, days=8)
    assert {(result.number, result.optimal) for result in results} == {(best, True)}


def test_pieces_that_outlast_the_time_give_the_best_so_far_and_no_bound():
    run = LocalRun(Highest, Scored(count=10**15, time=0.05), WordList.of(WORDS))
    result = run.solve()
    assert (result.stopped_by, result.optimal, run.search.report().bound) == ("time", False, None)


def test_pieces_that_a_seed_settles_are_not_kept_for_another_seed():
    class Seeded(Scored):
        seed: int

    class Drawn(Highest):
        request_type = Seeded
        result_type = create_model("Drawn", __base__=ScoredResult, request=Seeded)

        @classmethod
        def pieces(cls, request, wordlist):
            return [request.seed]

    runs = (LocalRun(Drawn, Seeded(seed=seed), WordList.of(WORDS)) for seed in (1, 2))
    assert [run.solve().number for run in runs] == [1, 2]


def test_no_pieces_and_no_such_puzzle_are_bad_input():
    with pytest.raises(InputError, match="nothing to try"):
        LocalRun(Highest, Scored(count=0), WordList.of(WORDS)).solve()
    with pytest.raises(InputError, match="is not installed"):
        solve_puzzle("os:system")
