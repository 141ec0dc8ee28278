"""What a job's workers leave for each other: bounds and lines in its log, and open parts."""

import copy
import math

import numpy as np
import pytest

from benchmarks.simulation import Costs, Simulation
from tests.unit.hangman.fleet import Fleet
from tests.unit.hangman.test_search import english
from wordswarm.contract.local import MemoryFacts
from wordswarm.contract.log import Bookmarks
from wordswarm.hangman import memo
from wordswarm.hangman.core import entries
from wordswarm.hangman.core.state import Subtree, TreeState
from wordswarm.hangman.core.subtrees import Subtrees
from wordswarm.hangman.minimax import slices, subsets
from wordswarm.lists.default import default_wordlist

GAMES = {
    "guesses": (english(8), {}),
    "lives": (english(4), {"lives": 7}),
    "counts": (default_wordlist(), {"letters": 4, "lives": 7, "host": "counts"}),
}


@pytest.fixture
def new_machine(monkeypatch):
    def start():
        table, bookmarks = memo.empty(2**16), Bookmarks()
        monkeypatch.setattr(memo, "table", lambda: table)
        monkeypatch.setattr(memo, "bookmarks", lambda: bookmarks)
        monkeypatch.setattr(slices, "kept_game", subsets.KeptGame)

    start()
    return start


@pytest.fixture(params=GAMES)
def begun(request, no_scouts, monkeypatch):
    """A job whose root has split."""
    table = memo.empty(2**16)
    monkeypatch.setattr(memo, "table", lambda: table)
    words, fields = GAMES[request.param]
    fleet = Fleet(words, steps=400_000, **fields)
    for _ in range(30):
        fleet.step(4)
    fleet.open.clear()
    return fleet


def test_a_new_machine_catches_up_from_the_log_and_reads_it_once(begun, new_machine):
    def share_held():
        return np.isin(logged[:, 1] >> 32, memo.table()[:, 1] >> 32).mean()

    logged = np.concatenate([memo.unpacked(entry) for _, entry in begun.log.page(0)])
    begun.plan(4)
    key = next(iter(begun.open))
    begun.open[key]["steps"] = 0
    new_machine()
    begun.run(key)
    assert share_held() > 0.8  # some want the same place
    memo.table()[:] = 0
    begun.run(key)
    assert share_held() < 0.5


def test_a_stopped_slice_drops_no_open_part(begun):
    subtrees = begun.search.state.subtrees
    key = next(key for key, it in subtrees.items() if any(subtrees[p].known for p in it.parts))
    begun.state["subtrees"][key]["due"] = True
    begun.plan(1000)
    started = {name for name, subtree in subtrees.items() if subtree.known}
    for looks in range(4):
        fleet = copy.copy(begun)
        fleet.facts, fleet.open = copy.deepcopy((begun.facts, begun.open))
        fleet.merge(key, fleet.run(key, looks))
        assert started <= fleet.state["subtrees"].keys()
        assert {f"verdict:{name}" for name in started} <= fleet.facts.values.keys()


def test_the_state_holds_just_the_subtrees_that_the_root_needs(begun):
    for _ in range(60):
        begun.step(8)
        subtrees = begun.search.state.subtrees
        needed = [key for key in subtrees if key.startswith(("root", "round"))]
        for key in needed:
            needed += [part for part in subtrees[key].parts if part not in needed]
        assert sorted(needed) == sorted(subtrees)
        verdicts = {name for name in begun.facts.values if name.startswith("verdict:")}
        assert verdicts == {f"verdict:{key}" for key in subtrees if subtrees[key].known}


def test_the_game_with_a_life_fewer_comes_before_the_guesses():
    parts = {letter: Subtree(within=3, lives=2, guess=letter) for letter in "es"}
    parts["poorer"] = Subtree(within=9, lives=1)
    root = Subtree(within=3, lives=2, parts=[*parts], due=False)
    ranked = Subtrees(TreeState(subtrees={"root": root, **parts}), MemoryFacts()).ranked
    assert ranked("root", frozenset(["s"])) == ["poorer", "e", "s"]


def test_keys_that_differ_in_one_half_have_a_place_each():
    table, rows = memo.empty(memo.PLACES), np.zeros((2, memo.ENTRY_WORDS), np.int64)
    rows[:, 0], rows[:, 1] = (1, 2), 7 << 32 | 9 << memo.EFFORT
    entries.learn(table, rows)
    assert table[:2].tolist() == rows.tolist()


def test_rounds_are_owed_nothing_for_the_steps_of_a_stored_job_that_had_none(no_scouts):
    fleet = Fleet(english(4), steps=50_000, lives=7)
    fleet.step()
    fleet.state["subtree_steps"] = 10**12
    for _ in range(40):
        fleet.step()
    assert 0 < fleet.state["rough_steps"] < 5 * fleet.state["proof_steps"]


def test_costly_bounds_outlast_cheap_ones_but_not_for_ever():
    rng, table = np.random.default_rng(1), memo.empty(memo.PLACES)

    def learn(count, effort):
        rows = np.zeros((count, memo.ENTRY_WORDS), np.int64)
        rows[:, :2] = rng.integers(2**62, size=(count, 2))
        rows[:, 1] = rows[:, 1] >> 32 << 32 | effort << memo.EFFORT
        entries.learn(table, rows)
        return rows[:, 1] >> 32

    costly = learn(memo.PLACES - 1, 30)
    learn(300, 8)
    assert np.isin(costly, table[:, 1] >> 32).all()
    learn(10_000, 8)
    assert not np.isin(costly, table[:, 1] >> 32).any()


def test_the_lines_are_found_beside_the_opening_and_by_one_process(new_machine, monkeypatch):
    fleet = Fleet(english(7), steps=1000)
    fleet.plan(3)
    assert list(fleet.open) == ["opening", "lines"]
    fleet.merge("lines", found := fleet.run("lines"))
    fleet.plan(3)
    assert (list(fleet.open), fleet.report.answer) == (["opening"], None)
    fleet.step(3)
    assert (fleet.report.bound, fleet.report.answer["reason"]) == found.reason

    monkeypatch.setattr(subsets, "choose_lines", None)
    fleet.plan(3)
    assert fleet.run(next(iter(fleet.open))).reason[0] == found.reason[0]


def test_no_lines_are_sought_for_one_word(monkeypatch):
    monkeypatch.setattr(subsets, "choose_lines", None)  # which would never return
    fleet = Fleet(["cat"], objective="misses")
    fleet.plan(2)
    for key in ("lines", "opening"):
        fleet.merge(key, fleet.run(key))
    assert (fleet.report.best, fleet.report.stopped_by) == (0, "proof")


def test_a_small_job_on_one_worker_leaves_the_log_alone():
    fleet = Fleet(english(3), lives=2)
    fleet.log = None
    while not fleet.report.stopped_by:
        fleet.step()


def test_a_slice_logs_all_its_bounds_with_the_costliest_apart():
    found = np.zeros((1000, memo.ENTRY_WORDS), np.int64)
    efforts = np.repeat([14, 31, 20], [900, 10, 90])
    found[:, 0], found[:, 1] = range(1000), efforts << memo.EFFORT
    parts = {cost: memo.unpacked(entry) for cost, entry in memo.packed(found).items()}
    assert {cost: len(part) for cost, part in parts.items()} == {31: 64, 20: 448, 14: 488}
    assert set(range(900, 910)) <= set(parts[31][:, 0].tolist())
    assert sorted(np.concatenate([*parts.values()]).tolist()) == found.tolist()
    assert not len(memo.unpacked(b"something else"))


def test_a_simulated_fleet_that_restarts_proves_the_value_sooner_than_one_worker():
    words = [word for word in english(4) if not set(word) & set("es")]
    job, costs = Fleet(words, lives=4), Costs(1e-6, *[0] * 6)
    one = Simulation(job.request, job.wordlist, costs, 1, 1, 500, 2**16)
    value = one.run().best
    six = Simulation(job.request, job.wordlist, costs, 3, 2, 500, 2**16, one.seconds / 10)
    assert (six.run().best, six.restart_at) == (value, math.inf)
    assert six.log_bytes
    assert six.seconds < one.seconds
