import json
import random
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.shared import ROOT, referee, shared_words
from tests.unit.hangman.fleet import Fleet
from tests.unit.hangman.reference import minimax, random_words, tree_cost
from wordswarm.contract.local import LocalRun
from wordswarm.errors import InputError, UnavailableError
from wordswarm.hangman import memo
from wordswarm.hangman.core.state import OWN, Outcome, Verdict
from wordswarm.hangman.models import HangmanRequest
from wordswarm.hangman.search import HangmanSearch
from wordswarm.lists.default import default_wordlist
from wordswarm.lists.wordlist import WordList
from wordswarm.testing import check_puzzle

ALPHABET = [chr(0x4E00 + index) for index in range(256)]


def solve(words, **fields):
    """The result and the tree."""
    run = LocalRun(HangmanSearch, HangmanRequest(**fields), WordList.of(words))
    return run.solve(), run.search.artefact("tree", run.wordlist)


def english(letters):
    return [word for word in default_wordlist().words if len(word) == letters]


def check_answer(search, words, objective):
    report, tree = search.report(), search.artefact("tree", WordList.of(words))
    assert report.bound <= minimax(frozenset(words), objective) <= report.best
    assert tree_cost(tree, words, objective) == report.best
    assert tree["guess"] == report.answer["guess"]


@pytest.mark.parametrize(
    ("words", "guesses", "misses"),
    [
        ("aa", 0, 0),
        ("ab cd", 1, 1),
        ("ab ba", 1, 0),
        ("cat car bar cat", 2, 1),
        ("aaa bbb ccc abc", 2, 2),
        ("ally beta cool deal else flew good hope ibex", 2, 2),
        ("bat cat tat", 2, 1),
        ("año añу aßo aéo", 2, 2),
    ],
)
def test_small_cases(words, guesses, misses):
    for objective, value in (("guesses", guesses), ("misses", misses)):
        result, tree = solve(words.split(), objective=objective)
        assert (result.value, result.optimal, result.stopped_by) == (value, True, "proof")
        assert result.words == sorted(set(words.split()))
        assert tree_cost(tree, result.words, objective) == value
        assert result.guess == (tree["guess"] if result.candidates > 1 else tree[0])


def test_random_lists_agree_with_plain_minimax(objective):
    for seed in range(70):
        words = random_words(seed)
        result, tree = solve(words, objective=objective)
        assert result.value == tree_cost(tree, words, objective)
        assert result.value == minimax(frozenset(words), objective)


@pytest.mark.parametrize("steps", [0, 3000])
@pytest.mark.parametrize("scouts", [True, False])
def test_answers_hold_when_slices_split_vanish_repeat_and_come_late(
    objective, steps, scouts, tiny_memo, request, monkeypatch
):
    if not scouts:
        request.getfixturevalue("no_scouts")
    monkeypatch.setattr(HangmanSearch, "slice_steps", steps)
    subtrees, rng = [], random.Random(1)

    def look(search):
        report = search.report()
        if report.stopped_by or (report.answer and rng.random() < 0.1):
            check_answer(search, words, objective)
        if report.stopped_by:
            subtrees.append(report.counters["subtrees"])
            memo.table()[:] = 0  # or the next day would have nothing to learn

    for seed in range(15):
        words, asked = random_words(seed, 70), [{"objective": objective, "time": 600}]
        results = check_puzzle(HangmanSearch, asked, words, days=1, seed=seed, on_merge=look)
        assert {result.value for result in results} == {minimax(frozenset(words), objective)}
    assert max(subtrees[1::2]) > (0 if scouts else 10)  # on the bad days


def test_a_hard_job_gives_sixteen_workers_sixteen_subtrees(no_scouts, tiny_memo):
    fleet = Fleet(english(8), steps=100_000)
    for _ in range(20):
        fleet.step(16)
    fleet.open.clear()
    fleet.plan(16)
    assert [work["kind"] for work in fleet.open.values()] == ["subtree"] * 16
    assert len({(work["guessed"], work["word"]) for work in fleet.open.values()}) == 16
    assert len(json.dumps(fleet.state)) < 100_000


def test_a_settled_subtree_withdraws_the_slices_beneath_it_and_is_stored(no_scouts, tiny_memo):
    fleet = Fleet(english(8), steps=100_000)
    for _ in range(20):
        fleet.step(16)
    subtrees = fleet.search.state.subtrees
    key, parts = next((k, s.parts) for k, s in subtrees.items() if s.guessed and s.parts)
    others = {part for k, subtree in subtrees.items() if k != key for part in subtree.parts}
    beneath = set(parts) - others
    assert beneath
    refuted = {"lower": subtrees[key].within + 1}
    outcome = Outcome(verdicts={OWN: Verdict(**refuted)})
    assert set(fleet.search.merge(key, outcome, frozenset(beneath))) == beneath
    parent = next(k for k, subtree in subtrees.items() if key in subtree.parts)
    assert fleet.facts.values[f"verdict:{parent}"][key] == refuted


def test_an_older_state_finds_its_own_tree_among_newer_facts():
    words = english(5)
    fleet = Fleet(words)
    fleet.step()
    older = fleet.search
    while fleet.report.best == older.state.upper:
        fleet.step()
    assert tree_cost(older.artefact("tree", fleet.wordlist), words, "guesses") == older.state.upper


def test_a_job_that_runs_out_of_time_has_bounds_and_a_tree():
    result, tree = solve(english(7), time=0.001)
    assert (result.value, result.optimal, result.stopped_by) == (None, False, "time")
    assert result.lower_bound < result.upper_bound == tree_cost(tree, english(7), "guesses")
    assert (result.candidates, len(result.words)) == (len(english(7)), 100)


def test_jobs_in_several_threads_share_one_small_memo(monkeypatch):
    table = memo.empty(64)
    monkeypatch.setattr(memo, "table", lambda: table)
    jobs = [(random_words(seed), name) for seed in range(40) for name in ("guesses", "misses")] * 2
    with ThreadPoolExecutor(4) as pool:
        values = pool.map(lambda job: solve(job[0], objective=job[1])[0].value, jobs)
    assert list(values) == [minimax(frozenset(words), name) for words, name in jobs]


def test_the_memo_has_the_configured_size():
    try:
        memo.configure(3)
        assert memo.table().nbytes == 3 * 2**20
        with pytest.raises(InputError, match="too small"):
            memo.configure(0)
    finally:
        memo.configure(memo.DEFAULT_MEGABYTES)


def test_a_memo_that_does_not_fit_in_memory_is_named_with_its_setting():
    try:
        memo.configure(2**30)
        for make in (memo.table, lambda: memo.share(2)):
            with pytest.raises(UnavailableError, match=r"enough memory.*WORDSWARM_MEMO_MB"):
                make()
    finally:
        memo.configure(memo.DEFAULT_MEGABYTES)


def test_forked_workers_share_one_memo():
    program = """
import os
from wordswarm.hangman import memo
from wordswarm.hangman.search import HangmanSettings
HangmanSettings(memo_mb=3).share(2)
if not os.fork():
    HangmanSettings(memo_mb=3).apply()
    memo.table()[-1] = memo.bookmarks()["job"] = 7
    os._exit(0)
os.wait()
assert (memo.table().nbytes, memo.table()[-1, 0], memo.bookmarks()["job"]) == (6 * 2**20, 7, 7)
"""
    subprocess.run([sys.executable, "-c", program], check=True, cwd=ROOT)


def test_the_largest_alphabet_makes_the_deepest_tree(objective):
    result, tree = solve(ALPHABET, objective=objective)
    assert result.value == tree_cost(json.loads(json.dumps(tree)), ALPHABET, objective) == 255
    result.tree = tree
    assert result.model_dump(mode="json")["tree"] == tree
    assert "tree" not in result.model_dump(exclude={"tree"})
    for indent in None, 1:
        assert type(result).model_validate_json(result.model_dump_json(indent=indent)) == result


def test_the_longest_words_over_a_large_alphabet_agree_with_plain_minimax(objective):
    for seed in range(6):
        rng = random.Random(seed)
        stems = [rng.choices(ALPHABET, k=64) for _ in range(2)]
        words = set()
        for _ in range(8):
            word = list(rng.choice(stems))
            word[rng.choice([0, 62, 63])] = rng.choice(ALPHABET)
            words.add("".join(word))
        result, tree = solve(words, objective=objective)
        assert result.value == tree_cost(tree, words, objective)
        assert result.value == minimax(frozenset(words), objective)


@pytest.mark.parametrize(
    ("name", "letters", "objective", "value"),
    [
        ("enable1.txt", 3, "guesses", 18),
        ("enable1.txt", 11, "guesses", 9),
        ("enable1.txt", 14, "guesses", 6),
        ("enable1.txt", 3, "misses", 17),
        ("enable1.txt", 7, "misses", 11),
        ("moby.txt", 3, "misses", 21),
        ("sgb-words.txt", 5, "misses", 12),
    ],
)
def test_whole_dictionaries(name, letters, objective, value):
    words = {word for word in shared_words(name) if len(word) == letters}
    result, tree = solve(words, objective=objective)
    assert result.value == referee().tree_cost(tree, words, objective) == value


def test_only_running_a_slice_needs_numba():
    fleet = Fleet(["cat", "car", "bar"])
    fleet.plan(1)
    program = f"""
import sys
from tests.unit.hangman.fleet import Fleet
from wordswarm.hangman import memo, verify
from wordswarm.hangman.core.state import Outcome, Verdict
memo.configure(8)
fleet = Fleet(["cat", "car", "bar"])
fleet.plan(1)
fleet.merge("opening", {fleet.run("opening")!r})
tree = fleet.search.artefact("tree", fleet.wordlist)
assert verify.verify_tree(tree, fleet.request, fleet.wordlist)[0] == fleet.report.best
assert "numba" not in sys.modules
"""
    subprocess.run([sys.executable, "-c", program], check=True, cwd=ROOT)
