import pytest

from wordswarm.errors import IllegalAnswerError, InputError
from wordswarm.hangman.models import HangmanRequest
from wordswarm.hangman.verify import verify_tree
from wordswarm.lists.wordlist import WordList

WORDS = WordList.of(["cat", "car", "bar", "mouse"])
CA = {"guess": "t", "then": {"__t": "cat", "___": "car"}}


def verify(tree, **fields):
    return verify_tree(tree, HangmanRequest(**fields), WORDS)


def after_b(missed, hit="bar"):
    return {"guess": "b", "then": {"b__": hit, "___": missed}}


def test_a_tree_gives_its_worst_guesses_and_misses():
    assert verify(after_b(CA)) == (2, 2)
    assert verify({"guess": "c", "then": {"c__": CA, "___": "bar"}}) == (2, 1)
    assert verify("mouse") == (0, 0)


def test_a_wasted_guess_is_legal_and_counts():
    assert verify({"guess": "z", "then": {"___": after_b(CA)}}) == (3, 3)


def test_a_tree_is_checked_from_its_position():
    assert verify(CA, board="C??") == verify(CA, missed="b") == (1, 1)


@pytest.mark.parametrize(
    ("tree", "reason"),
    [
        (CA, "at ___ after guessing t: it names 'car', but the word may be 'bar'"),
        (after_b(CA, "cat"), "at b__ after guessing b: it names 'cat', but the word may be 'bar'"),
        ({"guess": "b", "then": {"b__": "bar"}}, "no answer to the reply ___"),
        ({"guess": "b", "then": after_b(CA)["then"] | {"_b_": "x"}}, "no word replies '_b_'"),
        (after_b(CA | {"guess": "tr"}), "'tr' is not one letter"),
        (after_b(CA | {"guess": "_"}), "'_' is not one letter"),
        (after_b(CA | {"guess": 7}), "neither a word nor"),
        (after_b(CA | {"then": []}), "neither a word nor"),
        (after_b(None), "it gives up"),
        (after_b(CA, ""), "it names ''"),
    ],
)
def test_a_broken_tree_is_refused_with_the_place_and_the_reason(tree, reason):
    with pytest.raises(IllegalAnswerError, match=reason):
        verify(tree)


@pytest.mark.parametrize("tree", [None, 3, [], {}, "", "a" * 65, {"guess": "a", "then": {}}])
def test_what_is_no_tree_is_bad_input(tree):
    with pytest.raises(InputError, match="not a strategy"):
        verify(tree)
