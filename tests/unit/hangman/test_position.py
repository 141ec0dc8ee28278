import pytest

from tests.unit.hangman.reference import minimax, random_words, replies
from tests.unit.hangman.test_search import solve
from wordswarm.errors import InputError, TooLargeError
from wordswarm.hangman.models import HangmanRequest
from wordswarm.hangman.search import HangmanSearch
from wordswarm.lists.wordlist import WordList

WORDS = WordList.of(["bail", "hail", "tail", "mama", "beer", "Sail", "café", "cat"])


def prepare(**fields):
    return HangmanSearch.prepare(HangmanRequest.parse(fields), WORDS)


@pytest.mark.parametrize("board", ["_a__", "_A__", "_ a _ _", "?a??", ".a..", " -,A,-,- ", "*a**"])
@pytest.mark.parametrize("missed", ["ex", "XE", "e, x", "x e e"])
def test_a_position_may_be_typed_in_many_ways(board, missed):
    request = prepare(board=board, missed=missed)
    assert (request.board, request.missed, request.letters, request.case) == (
        "_a__",
        "ex",
        4,
        "fold",
    )
    assert HangmanSearch.prepare(request, WORDS) == request


def test_typed_letters_follow_the_lists_options():
    assert prepare(board="___E\u0301").board == "___é"
    assert prepare(board="___é", fold_accents=True).board == "___e"
    assert prepare(board="S___", case="keep").board == "S___"


def test_a_shown_letter_is_under_no_blank():
    result, _ = solve(WORDS.words, board="_a__", missed="c", exclude="hail")
    assert (result.words, result.value) == (["bail", "sail", "tail"], 2)


def test_positions_in_mid_game_agree_with_plain_minimax(objective):
    for seed in range(40):
        words = random_words(seed)
        for board, left in replies(words, "a").items():
            if left := frozenset(word for word in left if "b" not in word):
                missed = "b" if "a" in board else "ab"
                result, _ = solve(words, board=board, missed=missed, objective=objective)
                assert (result.value, result.words) == (minimax(left, objective), sorted(left))


@pytest.mark.parametrize(
    ("fields", "field", "reason"),
    [
        ({}, "letters", "3 to 4 letters"),
        ({"letters": 5}, "letters", "no words of 5 letters"),
        ({"board": "_a__", "letters": 3}, "board", "has 4 places, not 3"),
        ({"board": " , "}, "board", "has 0 places"),
        ({"board": "_" * 65}, "board", "has 65 places"),
        ({"board": "_[a]"}, "board", r"'\[' is no letter"),
        ({"letters": 4, "missed": "a_"}, "missed", "'_' is no letter"),
        ({"letters": 4, "missed": "\0"}, "missed", r"'\\x00' is no letter"),
        ({"board": "_a__", "missed": "A"}, "missed", "'a' is both on the board and missed"),
        ({"board": "z___"}, "board", "none of the 7 words"),
        ({"board": "_e__"}, "board", "such as 'beer', has a shown letter under a blank"),
        ({"board": "_ai_", "missed": "l"}, "missed", "such as 'bail', holds a missed letter"),
        ({"letters": 3, "missed": "t"}, "missed", "such as 'cat', holds a missed letter"),
    ],
)
def test_a_bad_position_is_refused_with_the_reason(fields, field, reason):
    with pytest.raises(InputError, match=reason) as refusal:
        prepare(**fields)
    assert refusal.value.field == field


def test_an_alphabet_past_the_limit_is_refused():
    with pytest.raises(TooLargeError, match="257 different letters"):
        solve([chr(0x4E00 + index) for index in range(257)])
