"""Every strategy against the plain rules and, on small lists, against every possible chain."""

import os
import subprocess
import sys
from collections import Counter

import pytest

from tests.shared import ROOT, referee, shared_words
from tests.unit.chain.reference import (
    STRATEGIES,
    best_score,
    changed,
    is_legal,
    may_follow,
    random_case,
    random_words,
    solve,
    word_values,
)
from wordswarm.chain.models import ChainRequest, Rules
from wordswarm.chain.problem import problem_of
from wordswarm.chain.search import ChainSearch
from wordswarm.chain.strategies.random_walk import random_restarts
from wordswarm.lists.wordlist import WordList


def assert_answers(result, words, request):
    assert result.words[: len(request.given)] == request.given
    assert set(result.words) <= set(words) - set(request.exclude)
    assert len(result.words) <= (request.max_words or len(words))
    assert is_legal(result.words, request.rule_set)
    values = word_values(words, request.scoring)
    assert result.score == pytest.approx(sum(map(values.get, result.words)))
    assert result.upper_bound >= result.score


@pytest.mark.parametrize("strategy", ["auto", "layered"])
def test_a_small_list_is_solved_and_proven(strategy):
    for seed in range(250):
        words, request = random_case(seed, strategy=strategy, restarts=1)
        result = solve(words, request)
        assert_answers(result, words, request)
        assert result.score == pytest.approx(best_score(words, request)), seed
        assert (result.optimal, result.stopped_by) == (True, "proof")
        assert result.upper_bound == result.score


@pytest.mark.parametrize("strategy", STRATEGIES[1:-1])
def test_on_small_lists_a_strategy_is_legal_and_its_bound_true(strategy):
    for seed in range(1000, 1080):
        words, request = random_case(seed, strategy=strategy, restarts=2)
        result = solve(words, request)
        assert_answers(result, words, request)
        assert result.strategy == strategy
        assert result.upper_bound >= best_score(words, request) - 1e-9, seed


@pytest.mark.parametrize("strategy", STRATEGIES)
def test_on_larger_lists_a_strategy_obeys_every_rule_set(strategy):
    for seed in range(14):
        # The clock lets later restarts begin from the best chain.
        words, request = random_case(seed, (60, 200), strategy=strategy, restarts=3, time=300)
        assert_answers(solve(words, request), words, request)


def test_a_start_with_no_neighbours_is_optimal_at_once():
    for strategy in STRATEGIES:
        result = solve(["abc", "xyz", "xyy"], start="abc", strategy=strategy, time=300)
        assert (result.words, result.optimal, result.stopped_by) == (["abc"], True, "proof")


def test_with_no_start_the_best_component_is_chosen():
    line = ["aaaa", "aaab", "aabb", "abbb", "bbbb"]
    star = ["wwww", "xwww", "wxww", "wwxw", "wwwx", "qrst"]
    assert set(solve(line + star, scoring="count").words) == set(line)


def test_letters_beyond_any_bit_mask_are_banned():
    alphabet = [chr(0x4E00 + n) for n in range(90)]
    words = random_words(1, 900, 2, alphabet)
    request = ChainRequest(rules=Rules(levels=("ban-every-letter",)), restarts=2, seed=1)
    result = solve(words, request)
    assert_answers(result, words, request)
    assert len(result.words) > 800


def test_a_random_walk_takes_each_legal_word_equally_often():
    words = ["aa", "ba", "ca", "da", "ab", "ac"]
    wordlist = WordList.of(words)
    request = ChainRequest(played=["ba", "aa"], rules="free", max_words=3)
    problem = problem_of(ChainSearch.prepare(request, wordlist), wordlist)
    walks = (random_restarts(problem, 7, n, n + 1)[0].words for n in range(4000))
    counts = Counter(problem.words[walk[2]] for walk in walks)
    assert counts.keys() == {"ca", "da", "ab", "ac"}
    assert all(900 < count < 1100 for count in counts.values())


def test_a_random_walk_ends_only_when_it_is_stuck():
    for seed in range(20):
        words, request = random_case(seed, (60, 200), strategy="random", restarts=1, max_words=None)
        chain = solve(words, request).words
        usable = set(words) - set(request.exclude)
        assert not any(may_follow(chain, word, request.rule_set) for word in usable)


def test_the_depth_first_strategies_take_their_preferred_word_first():
    words = random_words(3, 400, 4, "abcde")
    scoring = {letter: 5.0**n for n, letter in enumerate("abcde")}
    values = word_values(words, scoring)

    def onward(word):
        return sum(changed(word, other) is not None for other in words[1:])

    options = [word for word in words if changed(words[0], word) is not None]
    fields = {"start": words[0], "scoring": scoring, "rules": "free", "restarts": 1}
    second = solve(words, strategy="most-points", **fields).words[1]
    assert values[second] == max(map(values.get, options))
    second = solve(words, strategy="most-neighbours", **fields).words[1]
    assert onward(second) == max(map(onward, options))


@pytest.mark.parametrize(
    ("fields", "least"),
    [
        ({"rules": "classic"}, 13_030),
        ({"rules": "cycle"}, 12_900),
        ({"rules": {"levels": ("free", "ban-every-letter")}}, 13_250),
        ({"rules": {"after": "cycle", "ban": "contained"}}, 13_300),
        ({"rules": "new-position"}, 13_005),
        ({"rules": "free", "scoring": "count"}, 3_620),
        ({"rules": "classic", "scoring": "scrabble", "max_words": 130}, 1_720),
    ],
)
def test_a_few_restarts_come_near_the_best_known_on_enable(fields, least):
    words = [word for word in shared_words("enable1.txt") if len(word) == 4]
    result = solve(words, start="moon", restarts=3, **fields)
    scoring = fields.get("scoring", "rarity")
    rules = referee().Rules(**result.request.rule_set.model_dump())
    score = referee().chain_score(result.words, set(words), rules, scoring)
    assert result.score == pytest.approx(score)
    assert least <= score <= result.upper_bound


_EVERY_STRATEGY = """
from tests.unit.chain.reference import STRATEGIES, random_case, solve
for seed in range(12):
    for strategy in STRATEGIES:
        print(solve(*random_case(seed, (5, 9), strategy=strategy, restarts=1)).score)
"""


def test_the_kernels_stay_within_their_arrays_and_give_the_same_without_the_jit():
    ChainSearch.compile()
    cached, plain = (
        subprocess.run(
            [sys.executable, "-W", "error::RuntimeWarning", "-c", _EVERY_STRATEGY],
            env=os.environ | {"NUMBA_DISABLE_JIT": off},
            cwd=ROOT,
            stdout=subprocess.PIPE,
            check=True,
        ).stdout
        for off in "01"
    )
    assert cached == plain
