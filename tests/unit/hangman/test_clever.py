"""Against a host who picks one word as cunningly as possible."""

import json
import random
from collections import Counter

import numpy as np
import pytest

import wordswarm
from tests.shared import referee, shared_words
from tests.unit.hangman.fleet import Fleet
from tests.unit.hangman.reference import best_weight, clever_value, random_words, won
from tests.unit.hangman.test_lives import ILLS
from wordswarm.contract import IllegalAnswerError, InputError, WordList, finished
from wordswarm.hangman.clever.programme import equilibrium
from wordswarm.hangman.models import HangmanRequest
from wordswarm.hangman.play import HonestPlay
from wordswarm.hangman.verify import verify_mix


def solve(words, lives, **fields):
    return wordswarm.solve_hangman(
        words, lives=lives, host="clever", tree=True, per_word=True, **fields
    )


def check_bounds(answer, mix, rows, words, lives):
    """Each bound is what its published side achieves, by plain play and plain search."""
    shares, letters = dict.fromkeys(words, 0), Counter()
    for part in mix["mix"]:
        assert part["chance"] > 0
        letters[part["tree"]["guess"]] += part["chance"]
        for word in won(part["tree"], words, lives):
            shares[word] += part["chance"]
    assert letters.total() == pytest.approx(1, abs=1e-12)
    assert min(shares.values()) == pytest.approx(answer["lower_bound"], abs=1e-12)
    assert {it["letter"]: it["chance"] for it in answer["first_letters"]} == pytest.approx(letters)
    assert letters[answer["guess"]] == pytest.approx(max(letters.values()))
    picks = {row["word"]: row["chance"] for row in rows}
    assert answer["picks"] == rows[:100]
    assert list(picks.values()) == sorted(picks.values(), reverse=True)
    assert sum(picks.values()) == pytest.approx(1, abs=1e-12)
    assert best_weight(picks, lives) <= answer["upper_bound"] + 1e-12


def check_result(words, lives, value):
    result = solve(words, lives, time=600).model_dump()
    check_bounds(result, result["tree"], result["per_word"], words, lives)
    assert (result["optimal"], result["stopped_by"], result["host"]) == (True, "proof", "clever")
    assert result["lower_bound"] - 1e-9 <= value <= result["upper_bound"] + 1e-9
    assert result["upper_bound"] - result["value"] <= 1e-6


@pytest.mark.parametrize(
    ("words", "lives", "value"),
    [
        ("cat car bar", 1, 1 / 3),
        ("abc abd aef egh", 1, 1 / 3),
        (" ".join(ILLS), 3, 3 / 8),
        ("bat cat hat hot dot dog fog fig", 2, 1 / 2),
        ("jazz buzz fuzz fizz tile tale tame lame", 2, 4 / 7),
        ("cat car bar", 9, 1),
    ],
)
def test_small_cases(words, lives, value):
    check_result(words.split(), lives, value)


def test_random_lists_agree_with_a_programme_over_every_strategy():
    for seed in range(16):
        words, lives = random_words(seed, 11), 1 + seed % 2
        check_result(words, lives, clever_value(words, lives))


def test_one_word_is_spelt_out():
    result = solve(ILLS, 1, board="bi__")
    assert (result.value, result.guess, result.first_letters) == (1, "l", [])
    assert result.tree == {"mix": [{"chance": 1, "tree": "bill"}]}


def test_two_letters_of_a_whole_dictionary():
    words = {word for word in shared_words("enable1.txt") if len(word) == 2}
    result = solve(words, 6, time=600)
    assert result.value == pytest.approx(referee().mix_share(result.tree["mix"], words, 6))
    assert result.value == pytest.approx(2 / 5, abs=1e-6)


def test_the_programme_closes_its_gap_whatever_its_shape():
    rng = np.random.default_rng(0)
    for _ in range(60):
        wins = rng.random(rng.integers(1, 60, 2)) < rng.random()
        mix, picks = equilibrium(wins, 1e-8)
        assert min(mix.min(), picks.min()) >= 0
        assert (mix.sum(), picks.sum()) == pytest.approx((1, 1))
        assert (wins @ picks).max() - (mix @ wins).min() < 1e-8


@pytest.mark.parametrize("leaves", [10**6, 30])
def test_both_bounds_hold_while_slices_vanish_repeat_and_come_late(leaves, monkeypatch):
    monkeypatch.setattr("wordswarm.hangman.clever.slices._MIX_LEAVES", leaves)
    for seed in range(2):
        rng, words, outcomes, gaps = random.Random(seed), random_words(seed, 40), [], []
        fleet = Fleet(words, 50_000, lives=2, host="clever")
        while len(gaps) < 120 and not fleet.report.stopped_by:
            fleet.plan(max(len(fleet.open), rng.choice([1, 2, 4])))
            key, luck = rng.choice(list(fleet.open)), rng.random()
            outcomes.append((key, fleet.run(key, 0 if luck < 0.1 else 10**9)))
            if luck > 0.9:
                del fleet.open[key]
            else:
                fleet.merge(*(rng.choice(outcomes) if luck > 0.7 else outcomes[-1]))
            if (report := fleet.report).answer:
                gaps.append(report.bound - report.best)
                if gaps[-2:-1] != gaps[-1:]:
                    made = (fleet.search.artefact(it, fleet.wordlist) for it in ("tree", "words"))
                    check_bounds(report.answer, *map(finished, made), words, 2)
        assert gaps == sorted(gaps, reverse=True)
        assert gaps[-1] < gaps[0] * 0.8
        assert len(json.dumps(fleet.state)) < 10_000


def test_a_mix_is_judged_by_its_worst_word():
    wordlist, request = WordList.of(["cat", "car", "bar"]), HangmanRequest(lives=1)
    trees = [
        {"guess": "t", "then": {"__t": "cat", "___": None}},
        {"guess": "b", "then": {"b__": "bar", "___": None}},
    ]
    mix = [{"chance": 0.5, "tree": tree} for tree in trees]
    assert verify_mix({"mix": mix}, request, wordlist) == (0, "car")
    for parts, why in [(mix[:1], "add up"), ([*mix, {"chance": -1}], "lacks"), ([], "add up")]:
        with pytest.raises(IllegalAnswerError, match=why):
            verify_mix({"mix": parts}, request, wordlist)


def test_the_host_draws_from_its_picks_and_keeps_to_its_word():
    words = [*ILLS, "zzzz"]
    result, drawn = solve(words, 3), set()
    for seed in range(60):
        games = HonestPlay(result, WordList.of(words), seed)
        ends = set()
        for letters in ("xyw", "bdfghkmp"):
            turn = games.at()
            for letter in letters:
                turn = turn if turn.won is not None else games.after(turn, letter)
            ends.add(turn.word)
        assert len(ends) == 1
        assert games.hint(games.at()).letter == "i"
        drawn |= ends
    assert drawn == set(ILLS)
    with pytest.raises(InputError, match="does not fit"):
        games.at("zzzz")
