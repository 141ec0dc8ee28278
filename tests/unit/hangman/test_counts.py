"""Against a host who picks words by their counts."""

import random
from fractions import Fraction

import pytest

import wordswarm
from tests.shared import shared_path
from tests.unit.hangman.fleet import Fleet
from tests.unit.hangman.reference import best_weight, commonest_won, random_words, won
from tests.unit.hangman.test_lives import ILLS
from wordswarm.errors import InputError
from wordswarm.hangman.lives.quick import best_guess

DRAWS = {
    "few": lambda rng: rng.randint(1, 3),
    "flat": lambda rng: rng.randint(900, 1000),
    "skewed": lambda rng: int(rng.paretovariate(0.4)) % 10**9 + 1,
    "web": lambda rng: 10**14 + rng.randrange(4),
}


def solve(counts, lives, **fields):
    return wordswarm.solve_hangman(counts, lives=lives, tree=True, **fields)


def random_counts(seed, draw, most=50):
    rng = random.Random(seed)
    return {word: DRAWS[draw](rng) for word in random_words(seed, most)}


def check_result(answer, tree, counts, lives):
    total, winners = sum(counts.values()), won(tree, list(counts), lives)
    best = best_weight(counts, lives)
    assert sum(map(counts.get, winners)) == best
    for field in ("value", "lower_bound", "upper_bound", "share", "share_bound"):
        assert answer[field] == best / total
    assert (answer["words_won"], answer["host"]) == (len(winners), "counts")
    assert answer["lost"] == sorted(counts.keys() - winners, key=lambda it: (-counts[it], it))[:100]
    greedy = commonest_won(counts, lives)
    assert answer["commonest_wins"] == len(greedy)
    assert answer["commonest_share"] == sum(map(counts.get, greedy)) / total


@pytest.mark.parametrize(
    ("counts", "lives", "value"),
    [
        ({"cat": 1, "car": 8, "bar": 1}, 1, 0.8),
        ({"cat": 0.1, "car": 0.8, "bar": 0.1}, 1, 0.8),
        ({"cat": 0, "car": 8, "bar": 1}, 1, 0.8),
        (dict(zip(ILLS, [50, 1, 20, 1, 15, 10, 2, 1], strict=True)), 3, 0.85),
        ({"aa": 5}, 1, 1),
    ],
)
def test_small_cases(counts, lives, value):
    result = solve(counts, lives)
    assert (result.lower_bound, result.upper_bound, result.optimal) == (value, value, True)


@pytest.mark.parametrize("draw", DRAWS)
def test_random_lists_agree_with_plain_search(draw):
    for seed in range(25):
        counts = random_counts(seed, draw)
        for lives in (1, 2, 3):
            result = solve(counts, lives)
            check_result(result.model_dump(), result.tree, counts, lives)


@pytest.mark.parametrize("draw", ["flat", "skewed"])
def test_split_subtrees_agree_too(draw, no_scouts, tiny_memo):
    for seed in range(6):
        counts, lives = random_counts(seed, draw, 25), 1 + seed % 3
        fleet = Fleet(counts, 10_000, lives=lives)
        while not fleet.report.stopped_by:
            fleet.step(3)
        tree = fleet.search.artefact("tree", fleet.wordlist)
        check_result(fleet.report.answer, tree, counts, lives)


def test_weights_that_no_whole_units_fit_have_true_bounds():
    for seed in range(10):
        words = random_words(seed, 50)
        ranks = dict(zip(words, random.Random(seed).sample(range(1, 999), len(words)), strict=True))
        exact = {word: Fraction(1 / rank) for word, rank in ranks.items()}
        value = float(best_weight(exact, 2) / sum(exact.values()))
        result = solve({word: -rank for word, rank in ranks.items()}, 2)
        assert result.optimal
        assert value - 1e-14 < result.lower_bound <= value <= result.upper_bound < value + 1e-14


def test_each_word_has_its_chance_and_its_fate():
    result = solve({"cat": 1, "car": 8, "bar": 1}, 2, per_word=True)
    rows = [row.model_dump() for row in result.per_word]
    assert [(row["word"], row["chance"], row["won"]) for row in rows] == [
        ("car", 0.8, True),
        ("bar", 0.1, True),
        ("cat", 0.1, True),
    ]
    even = solve(dict.fromkeys(ILLS, 1) | {"pill": 9}, 3, host="even", per_word=True)
    assert (even.value, even.share, even.share_bound, even.words_won) == (3, 3 / 8, 3 / 8, 3)
    fates = [(row.chance, row.won, row.misses) for row in even.per_word]
    assert fates == [(1 / 8, place < 3, min(place, 3)) for place in range(8)]


@pytest.mark.parametrize(
    ("letters", "best", "greedy"), [(2, 0.98389, 0.98196), (3, 0.95654, 0.93935)]
)
def test_six_lives_by_the_counts_of_a_whole_dictionary(letters, best, greedy):
    lines = map(str.split, shared_path("lists/enable-counts.txt").read_text().splitlines())
    result = solve({word: int(count) for word, count in lines if len(word) == letters}, 6)
    assert (round(result.value, 5), round(result.commonest_share, 5)) == (best, greedy)


def test_a_short_search_gives_a_letter_that_achieves_its_share():
    for seed in range(10):
        counts = random_counts(seed, "skewed")
        words, total = tuple(sorted(counts)), sum(counts.values())
        asked = words, [counts[word] for word in words], 2
        best = best_weight(counts, 2) / total
        hasty, whole = best_guess(*asked, lambda: False, 0), best_guess(*asked, lambda: False)
        assert hasty.share <= best <= hasty.share_bound
        assert whole[1:] == (best, best, True)
        assert best_weight(counts, 2, first=whole.letter) / total == best


@pytest.mark.parametrize(
    ("fields", "field", "message"),
    [
        ({"host": "counts", "lives": 3}, "host", "needs a list with counts"),
        ({"host": "even"}, "host", "needs the lives"),
        ({"board": "_i_ _l_"}, "board", "phrase.*`guess`"),
        ({"board": "_i/__"}, "board", "phrase"),
    ],
)
def test_what_is_no_such_game_is_refused(fields, field, message):
    with pytest.raises(InputError, match=message) as refusal:
        wordswarm.solve_hangman(ILLS, **fields)
    assert refusal.value.field == field


def test_a_clever_host_s_only_pick_reads_back_as_a_list_with_counts():
    picks = wordswarm.read_wordlist(b"word,chance\njazz,1.0\n").wordlist
    assert wordswarm.solve_hangman(picks, lives=2, host="counts").value == 1.0


@pytest.mark.parametrize("lives", [None, 2])
def test_there_is_a_guess_until_no_blank_is_left(lives):
    boards = {"b _ _ _": "i", "bi__": "l", "bill": None}
    for board, guess in boards.items():
        assert wordswarm.solve_hangman(ILLS, board=board, lives=lives).guess == guess
