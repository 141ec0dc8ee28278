"""`guess_letter`: its model of spelling, its mix with the list, its search and its input."""

import itertools
import math
import random
import subprocess
import sys
from collections import Counter, defaultdict
from functools import cache

import numpy as np
import pytest

from wordswarm import InputError, guess_letter
from wordswarm.base.stopping import StoppedError, heeding
from wordswarm.contract import Extension
from wordswarm.contract.local import MemoryFacts
from wordswarm.contract.search import Capacity
from wordswarm.hangman.guess import fillings as summing
from wordswarm.hangman.guess import ngrams, spelling
from wordswarm.hangman.guess.models import GuessRequest
from wordswarm.hangman.guess.search import Found, GuessSearch
from wordswarm.hangman.guess.spelling import OTHER, Spelling
from wordswarm.lists.wordlist import WordList
from wordswarm.testing import check_puzzle

ILLS = {"bill": 50, "fill": 20, "hill": 15, "kill": 10, "mill": 2, "dill": 1, "gill": 1, "pill": 1}


def drawn(seed, count, lengths, alphabet="abcd"):
    draw = random.Random(seed)
    return sorted({"".join(draw.choices(alphabet, k=draw.choice(lengths))) for _ in range(count)})


STEMS = drawn(1, 60, [3, 4])
WORDS = sorted({*STEMS, *(f"b{stem}" for stem in STEMS[::3])})


def reference_model(words, order=7):
    """The chance of a word by Kneser-Ney, on strings. `^` is the edge at either end."""
    seen = Counter()
    for text in (f"^{word}^" for word in words):
        for end in range(1, len(text)):
            seen.update((text[start:end], text[end]) for start in range(end + 1))
    totals = Counter()
    for (context, _), times in seen.items():
        totals[context] += times
    known = {context for context in totals if totals[context] >= 2 and len(context) < order}
    counts = defaultdict(Counter)
    for (context, letter), times in seen.items():
        if context in known:
            counts[context][letter] += times
            if context:
                counts[context[1:]][letter] -= times - 1

    def chance(context, letter):
        lower = chance(context[1:], letter) if context else 1 / (len(set("".join(words))) + 2)
        if context not in known:
            return lower
        kept = {it: n - 0.8 * n ** (1 / 3) for it, n in counts[context].items()}
        total = counts[context].total()
        return (kept.get(letter, 0) + (total - sum(kept.values())) * lower) / total

    return lambda word: math.prod(chance(f"^{word[:i]}", it) for i, it in enumerate(f"{word}^"))


@cache
def reference_chances(length):
    """Of every string of that length, with the heads of `WORDS`."""
    plain = reference_model(WORDS)
    heads = Counter(w[:i] for w in WORDS for i in range(1, len(w) - 3) if w[i:] in WORDS)
    heads = {head: 0.4 * (n - 1) / len(WORDS) for head, n in heads.items() if n >= 3}
    assert heads
    return {
        word: plain(word) + sum(heads.get(word[:i], 0) * plain(word[i:]) for i in range(1, length))
        for word in map("".join, itertools.product(f"abcd{OTHER}", repeat=length))
    }


def shown(word, tried):
    return "".join(it if it in tried or it in " '" else "_" for it in word)


def summed(model, board, tried):
    chances = Counter()
    for row, weight in zip(*summing.fillings(model, board, tried), strict=True):
        chances["".join(map(chr, row))] += weight
    return chances


@pytest.mark.parametrize(("board", "tried"), [("___", ""), ("b___b", "b"), ("_a__a", "ac")])
def test_few_fillings_are_summed_exactly(board, tried):
    every = reference_chances(len(board))
    expected = {word: chance for word, chance in every.items() if shown(word, tried) == board}
    assert summed(Spelling(WordList.of(WORDS)), board, tried) == pytest.approx(expected, rel=1e-4)


def test_many_fillings_are_summed_closely(monkeypatch):
    monkeypatch.setattr(summing, "_KEPT", 300)
    found, every = summed(Spelling(WordList.of(WORDS)), "_____", ""), reference_chances(5)
    assert len(found) <= 301
    for letter in "abcd":
        held = [sum(p for word, p in it.items() if letter in word) for it in (found, every)]
        assert held[0] == pytest.approx(held[1], rel=0.06)


@pytest.mark.parametrize("cells", [6, 60, 200, 10_000])
def test_a_model_keeps_within_its_cells_and_its_chances_sum_to_one(cells):
    text = np.random.default_rng(1).integers(0, 6, 2000).astype(np.uint8)
    model = ngrams.count(np.append(text, np.uint8(0)), 6, 7, cells)
    assert model.chances.size <= cells
    assert model.follow.max() < len(model.chances)
    assert model.chances.sum(axis=1) == pytest.approx(1, abs=1e-5)


@pytest.mark.parametrize("unlisted", [0, 0.05, 0.6, 1])
@pytest.mark.parametrize(("board", "missed"), [("____", ""), ("_a__", "c"), ("b___", "a")])
def test_the_list_and_the_spelling_are_mixed_by_bayes_rule(board, missed, unlisted):
    counts = {word: 1 + place % 7 for place, word in enumerate(WORDS)}
    listed = {word: count for word, count in counts.items() if len(word) == 4}
    others = {word: p for word, p in reference_chances(4).items() if word not in listed}
    prior = {word: (1 - unlisted) * n / sum(listed.values()) for word, n in listed.items()}
    prior |= {word: unlisted * p / sum(others.values()) for word, p in others.items()}
    fit = {word: p for word, p in prior.items() if shown(word, board + missed) == board}
    part = lambda test: sum(p for word, p in fit.items() if test(word)) / sum(fit.values())  # noqa: E731

    result = guess_letter(board, missed, words=counts, unlisted=unlisted)
    untried = set("abcd") - set(board + missed)
    expected = {it: part(lambda word, it=it: it in word) for it in untried}
    assert result.letters == pytest.approx(expected, abs=1e-5)
    assert list(result.letters.values()) == sorted(result.letters.values(), reverse=True)
    assert result.unlisted == pytest.approx(part(others.__contains__), abs=1e-5)
    assert result.words == sorted(fit.keys() & listed, key=lambda word: (-listed[word], word))
    assert result.candidates == len(result.words)


def chance_to_win(weights, lives, first=None):
    """By plain search, with `first` as the first guess if it is given."""

    @cache
    def best(words, lives, first=None):
        if not lives or (len(words) == 1 and not first):
            return sum(map(weights.get, words)) if lives else 0
        values = []
        for letter in first or set("".join(words)):
            groups = defaultdict(list)
            for word in words:
                groups[shown(word, letter)].append(word)
            if first or len(groups) > 1:
                left = ((tuple(it), lives - (letter not in reply)) for reply, it in groups.items())
                values.append(sum(itertools.starmap(best, left)))
        return max(values)

    return best(tuple(weights), lives, first) / sum(weights.values())


@pytest.mark.parametrize("host", ["even", "counts"])
@pytest.mark.parametrize("seed", range(8))
def test_a_letter_that_is_proven_best_is_the_best(seed, host):
    words, lives = drawn(seed, 3 + 2 * seed, [3], "abcdefgh"), 1 + seed % 3
    counts = {word: random.Random(word).choice([1, 2, 30, 0.25]) for word in words}
    weights = counts if host == "counts" else dict.fromkeys(words, 1)
    result = guess_letter("___", "", lives, counts, host=host, time=30)
    assert (result.optimal, result.host, result.stopped_by) == (True, host, "proof")
    best = chance_to_win(weights, lives)
    assert chance_to_win(weights, lives, result.guess) == pytest.approx(best)
    assert result.share is None or result.share == result.share_bound == pytest.approx(best)


def test_the_search_beats_the_likeliest_letter():
    result = guess_letter("___", lives=1, words=["abc", "abd", "aef", "egh"], time=30)
    assert (next(iter(result.letters)), result.guess, result.share) == ("a", "e", 0.5)


def test_a_small_phrase_is_searched_as_a_whole():
    words = ["cat", "car", "bar", "bit", "on", "in", "it"]
    result = guess_letter("___ __", lives=2, words=words, time=30)
    phrases = {f"{a} {b}": 1 for a in words[:4] for b in words[4:]}
    assert sorted(result.words) == sorted(phrases)
    assert result.optimal
    assert result.share == pytest.approx(chance_to_win(phrases, 2))


def test_nothing_is_proven_of_a_word_that_is_hardly_listed():
    result = guess_letter("_ill", words=ILLS, unlisted=1)
    assert (result.optimal, result.share, result.stopped_by) == (False, None, "estimate")


def test_the_words_of_a_phrase_are_independent_given_the_letters_tried():
    words = {"cat": 6, "cot": 3, "dog": 1, "go": 3, "do": 1, "at": 4}
    result = guess_letter("___ __", "c", words=words, unlisted=0)
    assert [part.words for part in result.parts] == [["dog"], ["at", "go", "do"]]
    assert (result.words, result.candidates) == (["dog at", "dog go", "dog do"], 3)
    assert guess_letter("___ __", words=words, unlisted=0).letters["a"] == pytest.approx(0.8)
    assert guess_letter("_o_ __", words=words, unlisted=0).words == ["cot at", "dog at"]


def play(secret, words, lives, **fields):
    tried = ""
    while "_" in (board := shown(secret, tried)):
        missed = "".join(it for it in tried if it not in secret)
        if len(missed) == lives:
            return False
        guess = guess_letter(board, missed, lives - len(missed), words, **fields).guess
        assert len(guess) == 1
        assert guess not in tried
        tried += guess
    return True


@pytest.mark.parametrize(
    ("secret", "words"),
    [
        ("dog", ["cat", "car", "bar"]),
        ("a much longer one", ["a"]),
        ("ёжик", ["кот", "кит", "лес"]),
        ("90210", ["11", "13", "17"]),
        ("the dog's l'eau", ["dog", "dogs", "eau", "the"]),
        ("ab" * 32, ["ab", "ba" * 32]),
        ("aa", ["aa", "ab", "ba", "bb"]),
    ],
)
@pytest.mark.parametrize("unlisted", [0, 1])
def test_with_lives_enough_any_word_is_spelt_out(secret, words, unlisted):
    assert play(secret, words, 100, unlisted=unlisted, time=0.001)


def test_one_candidate_is_still_spelt_out_and_a_full_board_has_no_guess():
    last = guess_letter("_ill", "bf", 1, ["bill", "fill", "pill"])
    assert (last.guess, last.words, last.optimal, last.share) == ("p", ["pill"], True, 1)
    full = guess_letter("pill", words=ILLS)
    assert (full.guess, full.letters, full.words) == (None, {}, ["pill"])


def test_spelling_is_learnt_from_the_list_in_hand():
    assert guess_letter("blorpi_g", unlisted=1).guess == "n"
    words = [f"{stem}ость" for stem in drawn(2, 50, [3], "бвгдаеиу")]
    result = guess_letter("жабабос_ь", words=words)
    assert (result.guess, result.candidates, result.unlisted) == ("т", 0, 1)


def test_an_apostrophe_parts_words_or_begins_an_ending():
    result = guess_letter("D_g’_ o'cl_ck", words=["dog", "dug", "dogs", "cats", "clock", "o"])
    assert result.request.board == "d_g'_/o'cl_ck"
    assert [part.board for part in result.parts] == ["d_g", "'_", "o", "cl_ck"]
    assert result.parts[1].words == ["s"]
    assert guess_letter("d_g'_", words=["dog", "cats"]).words == ["dog's"]


@pytest.mark.parametrize(
    ("typed", "board"),
    [
        ("______-__-___", "______/__/___"),
        ("_ _ - _ a", "__/_a"),
        ("M_. Sm_th & wh_?!", "m_/sm_th/wh_"),
        ("-a-- ?.*", "_a__/___"),
    ],
)
def test_punctuation_parts_words_where_underscores_are_the_blanks(typed, board):
    assert guess_letter(typed, words=["cat"]).request.board == board


def test_a_large_alphabet_has_a_chance_for_every_letter():
    letters = [chr(0x4E00 + place) for place in range(600)]
    words = [a + b for a, b in itertools.pairwise(letters)]
    result = guess_letter("__", words=words)
    assert result.letters.keys() == set(letters)
    assert min(guess_letter("_" + letters[-1], words=words, unlisted=1).letters.values()) > 0
    assert guess_letter("_" + letters[-1], words=words).guess == letters[-2]


def test_a_long_list_is_learnt_from_an_even_sample_and_a_stop_is_heeded(monkeypatch):
    monkeypatch.setattr(spelling, "_MOST_LETTERS", 200)
    wordlist = WordList.of([*drawn(3, 300, [5], "abc"), *drawn(3, 300, [6], "xyz")])
    assert sum(map(len, spelling._sample(wordlist))) <= 210
    assert set(Spelling(wordlist).alphabet) == set("abcxyz")
    with pytest.raises(StoppedError), heeding(lambda: True):
        Spelling(wordlist)


def test_words_that_change_between_calls_are_read_again():
    words = {"cat": 9, "dog": 1}
    assert guess_letter("___", words=words).words == ["cat", "dog"]
    words["dog"] = 90
    assert guess_letter("___", words=words).words == ["dog", "cat"]
    assert guess_letter("___", words=words, exclude=["dog"]).words == ["cat"]


@pytest.mark.parametrize(
    ("fields", "field", "message"),
    [
        ({"board": "/ '"}, "board", "give the board"),
        ({"board": "_a%"}, "board", "'%' is no letter"),
        ({"board": "_" * 65}, "board", "64 places"),
        ({"board": "œ" * 30 + "/œœœ" * 50, "fold_accents": True}, "board", "a phrase 256"),
        ({"letters": 4}, "board", "3 places, not 4"),
        ({"board": "___ _a", "missed": "A"}, "missed", "both on the board and missed"),
        ({"unlisted": 1.5}, "unlisted", "too large"),
        ({"unlisted": math.nan}, "unlisted", "give"),
        ({"lives": 0}, "lives", "too small"),
        ({"host": "counts"}, "host", "needs a list with counts"),
        ({"common": 5}, "common", "needs a list with counts"),
        ({"words": ["cat", ["dog"]]}, "words", "give strings"),
    ],
)
def test_bad_input_is_refused_by_its_field(fields, field, message):
    with pytest.raises(InputError, match=message) as refusal:
        guess_letter(**{"board": "___", "words": ["cat"]} | fields)
    assert [fault.field for fault in refusal.value.faults] == [field]


def test_a_late_or_empty_outcome_never_makes_the_answer_worse():
    search = GuessSearch(GuessRequest(board="___", time=60), MemoryFacts())
    first = {"guess": "a", "letters": {"a": 0.5, "b": 0.4}, "optimal": False}
    better = first | {"guess": "b", "share": 0.7, "share_bound": 0.9}
    assert not search.plan(Capacity(1, 1))[0].long
    for answer in (first, better, first, None):
        search.merge("guess", Found(answer=answer, to_search=9), frozenset())
    assert (search.report().answer, search.report().stopped_by) == (better, None)
    (rest,) = search.plan(Capacity(1, 1, seconds_used=1))
    assert (rest.long, rest.work.seconds) == (True, 59)


def test_only_a_guess_with_something_to_search_is_extended():
    search = GuessSearch(GuessRequest(board="___", time=1), MemoryFacts())
    answer = {"guess": "a", "letters": {"a": 0.5}, "optimal": False}
    search.merge("guess", Found(answer=answer, to_search=9), frozenset())
    assert search.extended(Extension(time=2), 1, ended=True).time == 3
    search.merge("guess", Found(answer=answer), frozenset())
    with pytest.raises(InputError, match="nothing to search"):
        search.extended(Extension(time=2), 1, ended=True)


def test_a_guess_keeps_the_contract_on_bad_days():
    requests = [{"board": "___", "lives": 1, "time": 30}, {"board": "_x _", "unlisted": 1}]
    results = check_puzzle(GuessSearch, requests, ["abc", "abd", "aef", "egh"])
    assert {result.guess for result in results if result.optimal} == {"e"}


def test_no_kernel_is_loaded_unless_there_is_something_to_search():
    code = """if True:
        import sys, wordswarm
        wordswarm.guess_letter("___", words=["cat", "car", "bar", "dog"], lives=1, unlisted=1)
        wordswarm.guess_letter("ca_", words=["cat", "car"])
        assert "numba" not in sys.modules"""
    subprocess.run([sys.executable, "-c", code], check=True)
