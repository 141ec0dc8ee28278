"""A player in mid-game: what the game so far scores, and words that our list lacks."""

import pytest

from tests.unit.chain.reference import (
    best_score,
    changed,
    is_legal,
    random_case,
    solve,
    word_values,
)
from wordswarm.chain.rules.verify import verify_chain
from wordswarm.errors import IllegalAnswerError, InputError
from wordswarm.lists.wordlist import WordList

WORDS = ["bold", "cold", "cord", "gold", "hold", "hole"]


def test_the_played_words_and_each_level_have_their_points():
    for seed in range(40):
        words, request = random_case(seed, restarts=1)
        result, values = solve(words, request), word_values(words, request.scoring)
        size, points = request.rule_set.level_length, [values[word] for word in result.words]
        levels = [sum(points[first : first + size]) for first in range(0, len(points), size)]
        assert result.level_scores == pytest.approx(levels)
        played = pytest.approx(sum(points[: len(request.played)])) if request.played else None
        assert (result.played_score, result.notice) == (played, None)


@pytest.mark.parametrize(
    ("scoring", "points"),
    [("count", 1), ("scrabble", 14), ({"z": 2.5, "o": 1}, 3.5), ("rarity", 4 - 16 / 24)],
)
def test_a_played_word_that_the_list_lacks_is_scored_by_its_letters(scoring, points):
    result = solve(WORDS, played="bold,ZOLD", scoring=scoring, rules="free")
    alone = solve(WORDS, played="bold", scoring=scoring, rules="free")
    assert result.played_score - alone.played_score == pytest.approx(points)
    assert result.words[:2] == ["bold", "zold"]
    assert len(result.words) > 4
    assert "'zold'" in result.notice
    assert any("'zold'" in finding for finding in verify_chain(result, WordList.of(WORDS)))


def test_the_best_way_on_from_unlisted_words_is_found_and_proven():
    tried = 0
    for seed in range(150):
        words, request = random_case(seed, (8, 14), restarts=1, scoring="count")
        if len(request.played) > 1:
            result = solve([word for word in words if word not in request.played[1:]], request)
            assert result.score == best_score(words, request) == result.upper_bound
            assert is_legal(result.words, request.rule_set)
            assert changed(*result.words[:2]) is not None
            tried += 1
    assert tried > 20


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"played": "zold,bold"}, "'zold' is not in the list"),
        ({"played": "bold,zzld"}, "not one letter away"),
        ({"played": "bold,cold", "exclude": "COLD"}, "among the excluded"),
    ],
)
def test_the_start_the_rules_and_the_excluded_words_still_bind(fields, message):
    with pytest.raises(InputError, match=message):
        solve(WORDS, **fields)


def test_verify_takes_an_unlisted_word_only_where_it_was_played():
    result = solve(WORDS, played="bold,zold", rules="free", scoring="count")
    altered = result.model_copy(update={"words": ["bold", "zold", "yold"]})
    with pytest.raises(IllegalAnswerError, match="'yold', is not among"):
        verify_chain(altered, WordList.of(WORDS))
