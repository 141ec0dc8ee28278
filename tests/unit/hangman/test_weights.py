"""A list's weights, and telling a phrase from a word."""

import pytest

from wordswarm import read_wordlist
from wordswarm.hangman.core.position import words_in
from wordswarm.hangman.core.weights import weights_of
from wordswarm.lists.default import default_wordlist
from wordswarm.lists.wordlist import WordList


def weights(wordlist):
    return dict(zip(wordlist.words, weights_of(wordlist.counts, wordlist), strict=True))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("word,count\nbar,23135851162\ncar,8\ncat,3\n", [23135851162, 8, 3]),
        ("word,count\nbar,0.5\ncar,2e-9\ncat,\n", [0.5, 2e-9, 2e-9]),
        ("word,count\nbar,0\ncar,8\ncat,\nhorse,3\n", [3, 8, 3, 3]),
        ("word,count\nbar,9\ncar,\ncat,NA\ncot,\ncut,NA\ndog,4\n", [9, 4, 4, 4, 4, 4]),
        ("word,count\nbar,0\ncar,0\ncat,\n", [1, 1, 1]),
        ("rank,word\n4,bar\n1,car\n2,cat\n", [1 / 4, 1, 1 / 2]),
        ("rank,word\n4,bar\n1,car\n,cat\n", [1 / 4, 1, 1 / 5]),
        ("rank,word\n3,bar\n0,car\n1,cat\n", [1 / 4, 1, 1 / 2]),
        ("rank,word\n0,bar\n0,car\n1,cat\n5,cot\n", [1 / 5, 1 / 5, 1, 1 / 5]),
    ],
)
def test_counts_and_ranks_become_weights(text, expected):
    assert list(weights(read_wordlist(text.encode()).wordlist).values()) == expected


def test_only_the_bundled_lists_counts_are_tiers_wherever_it_is_stored():
    stored = WordList.from_bytes(default_wordlist().to_bytes())
    assert weights(stored)["that"] == 3630
    assert set(weights(stored).values()) == {3630, 575, 50, 20, 7, 6, 2, 1}
    alike = WordList.of(dict(zip("abcdefgh", set(stored.counts), strict=True)))
    assert set(weights(alike).values()) == set(stored.counts)


@pytest.mark.parametrize(
    ("board", "words"),
    [
        ("_a_", ["_a_"]),
        (" _ a _ ", ["_a_"]),
        ("_, a, _", ["_a_"]),
        ("_ e\u0301 _\u200b", ["_é_"]),
        ("_a_ _a_", ["_a_", "_a_"]),
        ("_ _a_", ["_", "_a_"]),
        ("_ a _ / _ _", ["_a_", "__"]),
        ("_ a _/_ _/", ["_a_", "__"]),
        ("_ a _   _ _", ["_a_", "__"]),
        ("_   a   _", ["_a_"]),
        ("_ a  _   ", ["_a_"]),
        ("_/_", ["_", "_"]),
        (" / ", []),
    ],
)
def test_slashes_part_words_and_spaces_do_unless_they_part_places(board, words):
    assert words_in(board) == words
