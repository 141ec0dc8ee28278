import json
import os
import random
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise

import pytest

import wordswarm
from tests.shared import ROOT, referee, shared_words
from tests.unit.hangman.fleet import Fleet
from tests.unit.hangman.reference import commonest_wins, minimax, most_wins, random_words, won
from tests.unit.hangman.test_search import ALPHABET, english
from wordswarm.errors import IllegalAnswerError, InputError
from wordswarm.hangman import memo
from wordswarm.hangman.core.state import NO_LIMIT
from wordswarm.hangman.lives.subsets import LossSearch
from wordswarm.hangman.models import HangmanRequest
from wordswarm.hangman.search import HangmanSearch
from wordswarm.hangman.verify import verify_tree, verify_wins
from wordswarm.lists.wordlist import WordList
from wordswarm.testing import check_puzzle

ILLS = "bill dill fill gill hill kill mill pill".split()  # noqa: SIM905


def solve(words, lives, **fields):
    return wordswarm.solve_hangman(words, lives=lives, tree=True, **fields)


def check_result(result, words, lives):
    winners = won(result.tree, words, lives)
    assert result.value == len(winners) == most_wins(frozenset(words), lives)
    assert result.lost == sorted(set(words) - winners)[:100]
    assert result.commonest_wins == commonest_wins(words, lives)


def check_answer(search, words, lives):
    report, tree = search.report(), search.artefact("tree", WordList.of(words))
    winners = won(tree, words, lives)
    assert len(winners) == report.best <= most_wins(frozenset(words), lives) <= report.bound
    assert (report.answer["lower_bound"], report.answer["upper_bound"]) == (
        report.best,
        report.bound,
    )
    assert report.answer["lost"] == sorted(set(words) - winners)[:100]
    assert report.answer["guess"] == tree["guess"]


@pytest.mark.parametrize(
    ("words", "lives", "best", "commonest"),
    [
        (["aa"], 1, 1, 1),
        (["abc", "abd", "aef", "egh"], 1, 2, 1),
        (["cat", "car", "bar"], 1, 1, 1),
        (["cat", "car", "bar"], 2, 3, 3),
        (ILLS, 3, 3, 3),
        (ILLS, 1000, 8, 8),
    ],
)
def test_small_cases(words, lives, best, commonest):
    result = solve(words, lives)
    assert (result.value, result.optimal, result.stopped_by) == (best, True, "proof")
    assert (result.request.objective, result.commonest_wins) == ("wins", commonest)
    assert (result.share, result.commonest_share) == (best / len(words), commonest / len(words))
    assert len(won(result.tree, words, lives)) == best


def test_random_lists_agree_with_plain_search():
    for seed in range(40):
        words = random_words(seed, 70)
        for lives in (1, 2, 3, 4):
            check_result(solve(words, lives), words, lives)


def test_the_kernels_hold_without_the_jit():
    program = """
from tests.unit.hangman.test_lives import check_result, random_words, solve
for seed in range(8):
    words = random_words(seed, 18)
    check_result(solve(words, 2 + seed % 2), words, 2 + seed % 2)
"""
    command = [sys.executable, "-W", "error", "-c", program]
    subprocess.run(command, check=True, cwd=ROOT, env=os.environ | {"NUMBA_DISABLE_JIT": "1"})


def test_one_life_more_than_the_fewest_misses_wins_every_word():
    for seed in range(10):
        words = random_words(seed, 70)
        misses = minimax(frozenset(words), "misses")
        assert solve(words, misses + 1).value == len(words)
        assert not misses or solve(words, misses).value < len(words)


@pytest.mark.parametrize("steps", [0, 40_000])
@pytest.mark.parametrize("memo_size", [4, 100_000])
def test_answers_hold_when_slices_split_vanish_repeat_and_come_late(
    steps, memo_size, no_scouts, monkeypatch
):
    use_an_empty_memo(monkeypatch, memo_size)
    monkeypatch.setattr(HangmanSearch, "slice_steps", steps)
    subtrees, rng = [], random.Random(1)

    def look(search):
        report = search.report()
        if report.stopped_by or (report.answer and rng.random() < 0.05):
            check_answer(search, words, lives)
        if report.stopped_by:
            assert all(name.startswith("strategy:") for name in search.facts.values)
            subtrees.append(report.counters["subtrees"])
            use_an_empty_memo(monkeypatch, memo_size)  # or the next day would have nothing to learn

    for seed in range(5):
        words, lives = random_words(seed + steps, 40 if steps else 15), 1 + seed % 3
        asked = [{"lives": lives, "time": 600}]
        results = check_puzzle(HangmanSearch, asked, words, days=1, seed=seed, on_merge=look)
        assert {result.value for result in results} == {most_wins(frozenset(words), lives)}
    assert max(subtrees[1::2]) > 10  # on the bad days


def use_an_empty_memo(monkeypatch, size=100_000):
    table = memo.empty(size)
    monkeypatch.setattr(memo, "table", lambda: table)


def test_split_subtrees_reach_the_value_of_one_whole_search(no_scouts, monkeypatch):
    words = [word for word in english(4) if not set(word) & set("es")]
    value = solve(words, 4).value
    use_an_empty_memo(monkeypatch)
    fleet = Fleet(words, steps=150_000, lives=4)
    while not fleet.report.stopped_by:
        fleet.step(5)
    assert fleet.report.counters["subtrees"] > 50
    assert len(won(fleet.search.artefact("tree", fleet.wordlist), words, 4)) == value
    assert fleet.report.bound == value


def test_a_long_job_moves_both_bounds_fills_its_workers_and_stores_little(monkeypatch):
    use_an_empty_memo(monkeypatch)
    fleet, reports, most_open = Fleet(english(4), steps=500_000, lives=7), [], 0
    while len({report.bound for report in reports}) < 3:
        assert len(reports) < 1000
        fleet.step(16)
        reports.append(fleet.report)
        most_open = max(most_open, len(fleet.open) + 1)
        names = {name.removeprefix("verdict:") for name in fleet.facts.values if "verdict" in name}
        assert names <= fleet.state["subtrees"].keys()
    bests, bounds = [report.best for report in reports], [report.bound for report in reports]
    assert (bests, bounds) == (sorted(bests), sorted(bounds, reverse=True))
    assert len(set(bests)) > 1
    assert most_open == 16
    assert len(json.dumps(fleet.state)) < 100_000


@pytest.mark.parametrize("workers", [1, 4])
def test_the_bound_never_stands_for_a_third_of_a_job(workers, monkeypatch):
    use_an_empty_memo(monkeypatch)
    fleet, reached = Fleet(english(4), steps=200_000, lives=5), {}
    while not fleet.report.stopped_by:
        fleet.step(workers)
        reached.setdefault(fleet.report.bound, fleet.state["subtree_steps"])
    assert fleet.report.bound == solve(english(4), 5).value
    steps = [*reached.values()]
    assert max(b - a for a, b in pairwise(steps)) < steps[-1] / 3


def test_a_set_is_bounded_with_no_search_by_one_with_a_missed_letter_put_back():
    words = tuple(sorted(word for word in english(4) if word[1] == "a" and word[3] == "e"))
    search = LossSearch(words, None, memo.empty(2**16), lambda: False)
    whole = search.loss(search.everything, 3, NO_LIMIT, NO_LIMIT).lower
    miss = search.replies(search.everything, "z")[-1]
    least, nodes = whole - (len(words) - len(miss.words)), search.nodes
    assert search.loss(miss, 3, least - 1, NO_LIMIT).lower == least > 0
    assert search.nodes == nodes
    left = frozenset(words[word] for word in miss.words)
    assert least <= len(left) - most_wins(left, 3) == search.loss(miss, 3, NO_LIMIT, NO_LIMIT).lower


def test_a_job_that_runs_out_of_time_has_bounds_and_a_tree():
    result = solve(english(5), 8, time=0.001)
    assert (result.value, result.optimal, result.stopped_by) == (None, False, "time")
    assert len(won(result.tree, english(5), 8)) == result.lower_bound < result.upper_bound
    assert len(result.lost) == 100


def test_a_position_has_the_lives_that_are_left():
    words = [
        word for word in english(4) if word[1] == "a" and not set(word[0] + word[2:]) & set("aeiou")
    ]
    result = solve(english(4), 2, board="_a__", missed="eiou")
    assert result.candidates == len(words)
    assert result.value == len(won(result.tree, words, 2)) == solve(words, 2).value


def test_jobs_of_every_objective_share_one_small_memo(monkeypatch):
    table = memo.empty(64)
    monkeypatch.setattr(memo, "table", lambda: table)
    jobs = [(random_words(seed, 70), lives) for seed in range(20) for lives in (None, 2, 3)]
    with ThreadPoolExecutor(4) as pool:
        values = [result.value for result in pool.map(lambda job: solve(*job), jobs)]
    assert values == [
        most_wins(frozenset(words), lives) if lives else minimax(frozenset(words), "guesses")
        for words, lives in jobs
    ]


@pytest.mark.parametrize("lives", [1, 200, 256])
def test_the_largest_alphabet(lives):
    result = solve(ALPHABET, lives)
    assert result.value == len(won(result.tree, ALPHABET, lives)) == lives


def test_the_longest_words_over_a_large_alphabet_agree_with_plain_search():
    for seed in range(6):
        rng = random.Random(seed)
        stems = [rng.choices(ALPHABET, k=64) for _ in range(2)]
        words = set()
        for _ in range(9):
            word = list(rng.choice(stems))
            word[rng.choice([0, 62, 63])] = rng.choice(ALPHABET)
            words.add("".join(word))
        check_result(solve(words, 2), words, 2)


@pytest.mark.parametrize(
    ("letters", "best", "commonest"),
    [(2, 44, 44), (3, 321, 294), (4, 1793, 1647), (9, 24871, 24864), (11, 15503, 15503)],
)
def test_six_lives_on_a_whole_dictionary(letters, best, commonest):
    words = {word for word in shared_words("enable1.txt") if len(word) == letters}
    result = solve(words, 6)
    assert result.value == referee().tree_wins(result.tree, words, 6) == best
    assert result.commonest_wins == commonest


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"lives": 0}, "1"),
        ({"lives": -3}, "1"),
        ({"lives": 6, "objective": "misses"}, "not 'misses'"),
        ({"lives": 6, "objective": "guesses"}, "not 'guesses'"),
        ({"objective": "wins"}, "needs the lives"),
    ],
)
def test_bad_lives_are_refused(fields, message):
    with pytest.raises(InputError, match=message) as refusal:
        wordswarm.solve_hangman(ILLS, **fields)
    assert refusal.value.field == "lives"


def test_a_result_without_lives_has_none_of_their_fields():
    result = wordswarm.solve_hangman(ILLS).model_dump()
    assert not {"lost", "share", "commonest_wins", "commonest_share"} & result.keys()


def test_any_strategy_is_judged_by_the_lives_given():
    wordlist = WordList.of(ILLS)
    whole, short = wordswarm.solve_hangman(ILLS, tree=True).tree, solve(ILLS, 3).tree
    assert verify_wins(whole, HangmanRequest(lives=5), wordlist).wins == 5
    assert verify_wins(short, HangmanRequest(lives=2), wordlist) == (2, ILLS[2:], 2 / 8)
    assert verify_wins(short, HangmanRequest(lives=9), wordlist) == (3, ILLS[3:], 3 / 8)
    with pytest.raises(IllegalAnswerError, match="gives up"):
        verify_tree(short, HangmanRequest(), wordlist)
    short["then"]["b___"] = "dill"
    with pytest.raises(IllegalAnswerError, match="may be 'bill'"):
        verify_wins(short, HangmanRequest(lives=3), wordlist)
