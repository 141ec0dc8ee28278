import io
import runpy
import weakref
import zlib
from codecs import decode
from itertools import count, repeat

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.shared import ROOT
from wordswarm import WordGraph
from wordswarm.base.stopping import StoppedError, heeding
from wordswarm.errors import InputError, TooLargeError, WordswarmError
from wordswarm.lists import wordlist as wordlist_module
from wordswarm.lists.default import default_wordlist
from wordswarm.lists.early import folded_early
from wordswarm.lists.lexicon import folded, normalise, select, why_absent
from wordswarm.lists.options import ListOptions
from wordswarm.lists.spelling import Folding, fold, spelt, unspelt
from wordswarm.lists.wordlist import WordList

COUNTED = WordList.of({"bar": 9, "Bar": 1, "bär": 5, "tor": 5, "tür": 2, "bold": 99})


def test_the_lines_of_an_open_file_are_a_list():
    assert WordList.of(io.StringIO("\ufeffcold\r\n\n bold \ncold")).words == ("bold", "cold")


def test_entries_that_are_not_words_are_never_dropped_in_silence():
    with pytest.warns(UserWarning, match="co-op"):
        assert WordList.of(["bold", "co-op"]).words == ("bold",)
    with pytest.raises(InputError, match="co-op"):
        WordList.of(["bold", "co-op"], strict=True)


@pytest.mark.parametrize("words", ["bold", b"bold", 7, [], [""], ["a", 1], [b"a"], ["\ud800"]])
def test_what_is_no_list_of_words_is_refused(words):
    with pytest.raises(InputError) as raised:
        WordList.of(words)
    assert str(raised.value).encode().startswith(b"words: ")


def test_an_endless_list_is_refused(monkeypatch):
    monkeypatch.setattr(wordlist_module, "MAX_WORDS", 100)
    with pytest.raises(TooLargeError):
        WordList.of(repeat("bold"))


def test_the_first_stored_format_opens_with_the_same_digest():
    stored = '[1,["tor","tür","bold"],[5.0,2.0,9.0],false]'.encode()
    wordlist = WordList.from_bytes(zlib.compress(stored))
    assert (wordlist.words, wordlist.counts) == (("tor", "tür", "bold"), (5, 2, 9))
    assert wordlist.digest == WordList.of({"bold": 9, "tu\u0308r": 2, "tor": 5}).digest
    assert zlib.decompress(wordlist.to_bytes()) == stored
    with pytest.raises(WordswarmError, match="upgrade"):
        WordList.from_bytes(zlib.compress(b"[2]"))


@pytest.mark.parametrize(
    ("options", "words", "barred"),
    [
        ({}, "bar bär tor tür", ""),
        ({"case": "keep"}, "Bar bar bär tor tür", ""),
        ({"fold_accents": True}, "bar tor tur", ""),
        ({"exclude": "TOR,zzz,bold"}, "bar bär tür", "tor"),
        ({"exclude": "tür", "fold_accents": True}, "bar tor", "tur"),
        ({"common": 1}, "bar", "bär tor tür"),
        ({"common": 2}, "bar bär tor", "tür"),
        ({"common": 2, "exclude": "bar"}, "bär tor", "bar tür"),
        ({"common": 50}, "bar bär tor tür", ""),
    ],
)
def test_options_choose_the_words(options, words, barred):
    lexicon = select(COUNTED, ListOptions.parse(options), 3)
    assert (list(lexicon.words), list(lexicon.barred)) == (words.split(), barred.split())
    assert select(COUNTED, ListOptions.parse(options), 3) is lexicon


@pytest.mark.parametrize(
    ("options", "letters", "cause"),
    [
        ({}, None, "words of 1 to 2, 4 letters; choose one length"),
        ({}, 3, "no words of 3 letters, only of 1 to 2, 4"),
        ({"exclude": "a"}, 1, "exclude: no word"),
        ({"common": 5}, 1, "needs a list with counts"),
    ],
)
def test_a_choice_that_cannot_be_met_is_refused(options, letters, cause):
    with pytest.raises(InputError, match=cause):
        select(WordList.of(["a", "ab", "abcd"]), ListOptions.parse(options), letters)


@pytest.mark.parametrize(
    ("typed", "accents", "word"),
    [
        ("STRAẞE", False, "straße"),
        ("İKİ", False, "iki"),
        ("ΟΔΟΣ", False, "οδοσ"),
        ("οδος", False, "οδοσ"),
        ("Łódź", True, "lodz"),
        ("CŒUR", True, "coeur"),
        ("cœur", False, "cœur"),
        ("Ǽble", True, "aeble"),
        ("ılık", True, "ilik"),
        ("گل\u200cها", False, "گلها"),
        ("ọ̀kọ̀", True, "oko"),
        ("किताब", True, "किताब"),
        ("한국", True, "한국"),
    ],
)
def test_a_typed_word_folds_as_the_list_does(typed, accents, word):
    options = ListOptions(fold_accents=accents)
    assert normalise(typed, options) == normalise(word, options) == word
    assert select(WordList.of([typed]), options, None).words == (word,)


@pytest.mark.parametrize(
    ("word", "options", "reason"),
    [
        ("tur", {}, "'tür' is, which differs only by accents"),
        ("TOR", {"case": "keep"}, "'tor' is, which differs only by case"),
        ("TUR", {"case": "keep"}, "or fold case and accents"),
        ("tür", {"common": 2}, "not among the 2 commonest"),
        ("tür", {"exclude": "TÜR"}, "among the excluded words"),
    ],
)
def test_an_absent_word_is_explained(word, options, reason):
    assert reason in why_absent(word, COUNTED, ListOptions.parse(options))


def test_a_turkish_list_keeps_its_two_letters_i_apart():
    turkish, options = WordList.of(["KIR", "KİR", "KAR"]), ListOptions(exclude=["KIR"])
    lexicon = select(turkish, options, 3)
    assert (lexicon.words, lexicon.barred) == (("kar", "kir"), ("kır",))
    assert normalise("KIZ", options, wordlist=turkish) == "kız"


def test_a_graph_takes_turkish_capitals_and_gives_greek_as_it_is_spelt():
    assert WordGraph(["KIR", "KİR", "KIZ"], case="fold").ladder("KIZ", "KİR") == [
        "kız",
        "kır",
        "kir",
    ]
    greek = WordGraph(["ΛΑΌΣ", "ΝΑΌΣ"], case="fold")
    assert greek.ladder("λαός", "ναός") == ["λαός", "ναός"]
    assert sorted(greek.puzzles(steps=1).puzzles[0].words) == ["λαός", "ναός"]


def test_a_turkish_name_does_not_make_a_list_turkish():
    places = WordList.of(["İzmir", "India", "Mississippi", "Philippines", "Fiji", "Italy"])
    assert select(places, ListOptions(), 5).words == ("india", "italy", "izmir")


def test_the_early_folding_gives_the_words_that_it_always_gave():
    wordlist = WordList.of(["KIR", "KİR", "cœur", "ılık"])
    _, early = folded_early(dict(ListOptions(fold_accents=True)), wordlist)
    assert early.words == ("kir", "cœur", "ılık")


def test_folded_greek_is_shown_with_its_final_sigma():
    held = {"words": ["σοφόσ", "σώσει"], "guess": "σ", "then": {"___σ": "λαόσ"}}
    shown = {"words": ["σοφός", "σώσει"], "guess": "σ", "then": {"___σ": "λαός"}}
    assert (spelt(held, "fold"), unspelt(shown, "fold")) == (shown, held)
    assert (spelt(held, "keep"), unspelt(shown, "keep")) == (held, shown)


@given(
    st.dictionaries(st.text("aAbBéœ\u0301", min_size=1, max_size=3), st.integers(0, 9), min_size=1)
)
def test_folding_a_list_is_folding_each_word_and_keeping_its_highest_count(counts):
    wordlist, expected = WordList.of(counts), {}
    for word, number in zip(wordlist.words, wordlist.counts, strict=True):
        if plain := fold(word, Folding(case=True, accents=True)):
            expected[plain] = max(number, expected.get(plain, 0))
    result = folded(wordlist, ListOptions(fold_accents=True))
    assert list(result.words) == sorted(expected, key=lambda word: (len(word), word))
    assert list(result.counts) == [expected[word] for word in result.words]


def test_choosing_from_a_large_list_heeds_a_stop_and_leaves_nothing_half_made():
    wordlist = WordList.of(f"W{number}" for number in range(100_000, 160_000))
    asked = count()
    with heeding(lambda: next(asked) > 4), pytest.raises(StoppedError):
        select(wordlist, ListOptions(), 7)
    assert len(select(wordlist, ListOptions(), 7).words) == 60_000


def test_no_cache_keeps_a_list_alive():
    wordlist = WordList.of(["Bold", "cold"])
    select(wordlist, ListOptions(), 4)
    alive = weakref.ref(wordlist)
    del wordlist
    assert alive() is None


def test_the_default_list_is_in_order_with_counts_and_without_slurs():
    wordlist = default_wordlist()
    counts = dict(zip(wordlist.words, wordlist.counts, strict=True))
    assert WordList.of(counts, strict=True).digest == wordlist.digest
    assert 111_000 < len(counts) < 112_000
    assert counts["the"] > counts["moon"] > counts["wold"]
    slurs = decode(
        runpy.run_path(str(ROOT / "scripts/build_wordlist.py"))["SLURS"], "rot13"
    ).split()
    assert len(slurs) > 100 and counts.keys().isdisjoint(slurs)
