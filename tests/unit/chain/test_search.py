"""Planning and merging, driven as an unreliable fleet would drive them."""

import json
import subprocess
import sys
from operator import methodcaller
from types import SimpleNamespace

import pytest

from tests.unit.chain.reference import random_words, solve
from wordswarm.chain.models import ChainExtension, ChainRequest
from wordswarm.chain.search import SOLVER_KEY, ChainSearch
from wordswarm.chain.work import Outcome
from wordswarm.contract.local import MemoryFacts
from wordswarm.contract.search import Capacity
from wordswarm.errors import InputError
from wordswarm.lists.wordlist import WordList
from wordswarm.testing import check_puzzle

WORDS = random_words(5, 420, 4, "abcdefg")
WORDLIST = WordList.of(WORDS)


class Fleet:
    """Takes a search through its steps by hand, with only JSON between them."""

    def __init__(self, **fields):
        self.request = ChainSearch.prepare(ChainRequest(seed=9, **fields), WORDLIST)
        self.facts, self.state = MemoryFacts(), None

    def step(self, action):
        search = ChainSearch(self.request, self.facts, self.state)
        answer = action(search)
        self.state = json.loads(json.dumps(search.state.model_dump(mode="json"), allow_nan=False))
        return answer

    def finish(self):
        watch = SimpleNamespace(stopped=lambda: False, report=lambda outcome: None)
        while not (report := self.step(ChainSearch.report)).stopped_by:
            for planned in self.plan(long=False):
                outcome = ChainSearch.run(self.request, WORDLIST, planned.work, watch)
                self.step(methodcaller("merge", planned.key, outcome, frozenset()))
        return report

    def extend(self, seconds_used=1.0, **more):
        self.request = self.step(
            lambda search: search.extended(ChainExtension(**more), seconds_used, ended=True)
        )
        return self.request.time, self.request.restarts

    def plan(self, **room):
        return self.step(lambda search: search.plan(Capacity(**{"slices": 2, "workers": 2} | room)))


@pytest.mark.parametrize(
    "fields",
    [
        {"strategy": "auto", "restarts": 5},
        {"strategy": "auto", "restarts": 3, "max_words": 25},
        {"strategy": "random", "restarts": 5000},
        {"strategy": "most-points", "restarts": 6, "start": WORDS[0]},
    ],
)
def test_the_seed_and_restarts_settle_the_chain_whatever_befalls_the_slices(fields):
    alone, ends = solve(WORDS, seed=9, **fields), set()

    def note_end(search):
        if (report := search.report()).stopped_by:
            ends.add((report.stopped_by, report.fraction, report.counters["restarts"]))

    results = check_puzzle(ChainSearch, [fields | {"seed": 9}], WORDS, days=2, on_merge=note_end)
    assert [result.words for result in results] == [alone.words] * 3
    assert ends == {("restarts", 1, fields["restarts"])}


def test_a_large_fleet_gets_longer_slices():
    request = ChainSearch.prepare(ChainRequest(time=60), WORDLIST)
    search = ChainSearch(request, MemoryFacts(), {"done": [(0, 100)], "restart_seconds": 1.0})
    spans = [search.plan(Capacity(1, 500, long=False, stretch=n))[0].work.span for n in (1, 10)]
    short, long = (last - first for first, last in spans)
    assert 9.5 < long / short < 10.5


def test_a_proof_waits_for_the_lower_restarts_that_could_tie():
    words = random_words(1, 20, 3, "abc")
    fields = {"strategy": "random", "restarts": 10**6, "scoring": "count", "rules": "free"}
    alone = solve(words, seed=9, **fields)
    assert alone.stopped_by == "proof"
    for result in check_puzzle(ChainSearch, [fields | {"seed": 9}], words, days=25):
        assert (result.words, result.stopped_by) == (alone.words, "proof")


@pytest.mark.parametrize(("strategy", "restarts"), [("random", 100), ("trail", 3)])
def test_restarts_extended_by_as_many_equal_twice_as_many(strategy, restarts):
    fleet = Fleet(strategy=strategy, restarts=restarts)
    fleet.finish()
    assert fleet.extend(restarts=restarts) == (None, 2 * restarts)
    report = fleet.finish()
    assert report.counters["restarts"] == 2 * restarts
    whole = solve(WORDS, seed=9, strategy=strategy, restarts=2 * restarts)
    assert report.answer["words"] == whole.words


def test_a_job_goes_on_when_extended_by_the_other_kind_of_budget():
    fleet = Fleet(strategy="random", restarts=10)
    fleet.finish()
    assert fleet.extend(time=5, seconds_used=2) == (7, None)
    assert fleet.plan()
    assert fleet.extend(restarts=20, seconds_used=7.1) == (None, 30)
    assert fleet.finish().counters["restarts"] == 30
    assert fleet.extend(restarts=5, time=1, seconds_used=8) == (9, 35)
    with pytest.raises(InputError, match="restarts"):
        fleet.extend(restarts=10**12)


def test_the_solver_takes_one_worker_of_several_and_turns_with_a_lone_one():
    fleet = Fleet(strategy="random", restarts=10)
    assert SOLVER_KEY not in [planned.key for planned in fleet.plan()]
    fleet.finish()
    fleet.extend(time=60)

    def solver(**room):
        return next((s for s in fleet.plan(**room) if s.key == SOLVER_KEY), None)

    assert solver().long
    assert not solver(long=False)
    assert not solver(open=frozenset([SOLVER_KEY]))
    assert not solver(seconds_used=60.5)
    assert not solver(workers=1)
    fleet.state["restart_seconds"] = 2.0
    assert 1 <= solver(workers=1).work.seconds <= 10
    fleet.state["solver_seconds"] = 8.0
    assert not solver(workers=1)


def test_the_solver_takes_little_from_a_budget_of_restarts():
    fleet = Fleet(strategy="random", restarts=10)
    fleet.finish()
    fleet.state["restart_seconds"] = 1.0
    fleet.extend(restarts=50)
    assert SOLVER_KEY not in [planned.key for planned in fleet.plan()]
    fleet.extend(restarts=940)
    assert 1 <= fleet.plan()[0].work.seconds <= 10


def test_the_solver_waits_until_the_pace_of_restarts_is_known():
    fleet = Fleet(strategy="random", restarts=1)
    fleet.finish()
    fleet.state["restart_seconds"] = 0.001
    fleet.extend(restarts=10**6)
    assert SOLVER_KEY not in [planned.key for planned in fleet.plan()]


def test_a_solver_that_fails_is_tried_thrice_and_again_when_the_job_is_extended():
    fleet = Fleet(strategy="random", restarts=10)
    fleet.finish()
    fleet.extend(time=60)

    def end_solver(**outcome):
        fleet.step(lambda search: search.merge(SOLVER_KEY, Outcome(**outcome), frozenset()))
        return fleet.step(ChainSearch.report).answer["bound_note"]

    assert end_solver() is None
    for tries in range(3):
        assert (fleet.plan()[0].work.stage, fleet.plan()[0].work.failures) == (tries, tries)
        note = end_solver(stage=tries + 1, failure="it broke")
    assert note == "the solver has given up until the job is extended (it broke)"
    assert fleet.plan()[0].key != SOLVER_KEY
    fleet.extend(time=1)
    assert fleet.step(ChainSearch.report).answer["bound_note"] is None
    assert fleet.plan()[0].key == SOLVER_KEY
    assert "solved its tightest model" in end_solver(solved=True)
    fleet.extend(time=1)
    assert fleet.plan()[0].key != SOLVER_KEY


def test_a_timed_job_starts_its_slices_from_the_best_chain():
    fleet = Fleet(strategy="trail", restarts=1)
    words = fleet.finish().answer["words"]
    fleet.extend(restarts=1)
    assert not fleet.plan()[0].work.chain
    fleet.extend(time=60)
    assert fleet.plan(long=False)[0].work.chain.split() == words


def test_the_first_release_s_state_still_opens():
    state = {
        "version": 1,
        "best": {"units": 2, "score": 2.0, "restart": 0, "strategy": "trail"},
        "bound": {"units": 3, "score": 3.0},
        "done": [[0, 4], [6, 7]],
        "restart_seconds": 0.5,
        "solver_seconds": 0.0,
        "solver_stage": 0,  # as its migration leaves it
    }
    facts = MemoryFacts()
    facts.put({"chain": "ab bb"})
    search = ChainSearch(ChainRequest(start="ab", letters=2, restarts=7, seed=1), facts, state)
    report = search.report()
    assert (report.answer["words"], report.best, report.bound) == (["ab", "bb"], 2, 3)
    assert [planned.key for planned in search.plan(Capacity(9, 9))] == ["4-5", "5-6"]
    # It wrote the same for a solver that failed as for one that finished.
    timed = ChainSearch(ChainRequest(start="ab", letters=2, time=60, seed=1), facts, state)
    assert timed.plan(Capacity(2, 2))[0].key == SOLVER_KEY


_CHEAP_STEPS = """
import sys
import wordswarm.chain.rules.files, wordswarm.chain.rules.verify
from wordswarm.chain.search import *
from wordswarm.contract.local import MemoryFacts
search = ChainSearch(ChainSearch.prepare(ChainRequest(), WordList.of(["ab"])), MemoryFacts())
search.plan(Capacity(1, 1)), search.merge("0-1", Outcome(), frozenset()), search.report()
assert not {"numba", "highspy"} & sys.modules.keys()
"""


def test_the_cheap_steps_import_neither_numba_nor_highs():
    assert subprocess.run([sys.executable, "-c", _CHEAP_STEPS]).returncode == 0
