"""Requests, rule files and scoring files: what is accepted, and what a refusal says."""

import re

import pytest

from tests.unit.chain.reference import solve
from wordswarm.chain.models import ChainRequest, Rules
from wordswarm.chain.rules.files import read_rules, read_scoring
from wordswarm.chain.search import ChainSearch
from wordswarm.errors import InputError
from wordswarm.lists.wordlist import WordList

WORDS = ["bold", "cold", "cord", "gold", "hold", "hole", "cat"]
LIST = WordList.of(WORDS)


def prepared(**fields):
    return ChainSearch.prepare(ChainRequest.parse(fields), LIST)


def test_defaults_are_filled_in():
    request = prepared(played="BOLD,Cold")
    assert (request.start, request.played, request.letters) == ("bold", ["bold", "cold"], 4)
    assert (request.case, request.time, request.restarts) == ("fold", 10, None)
    assert 0 <= request.seed < 2**31
    assert prepared(start="bold", restarts=5, seed=0).model_dump(include={"time", "seed"}) == {
        "time": None,
        "seed": 0,
    }


@pytest.mark.parametrize(
    ("fields", "field", "message"),
    [
        ({"start": "zzzz"}, "start", "'zzzz'"),
        ({"start": "bold", "exclude": "bold"}, "start", "'bold'"),
        ({"start": "bold", "letters": 3}, "letters", "4 letters, not 3"),
        ({"letters": 3, "exclude": "cat"}, "exclude", "3 letters"),
        ({"start": "cold", "played": "bold,cold"}, "played", "begin with 'bold'"),
        ({"played": "bold,cat"}, "played", "equal length"),
        ({"played": "bold,cord"}, "played", "word 2, 'cord', is not one letter away"),
        ({"played": "bold,cold,bold"}, "played", "used twice"),
        ({"played": "bold,cold,gold", "rules": "new-position"}, "played", "changes letter 1 again"),
        ({"played": "bold,cold", "max_words": 1}, "played", "the most allowed is 1"),
        ({"rules": "clasic"}, "rules", "classic, cycle, free, new-position$"),
        ({"rules": {"after": "loop"}}, "rules", "^rules: after cannot be 'loop'.*'stop'.$"),
        ({"rules": ["free"]}, "rules", "not a rule file"),
        ({"scoring": "points"}, "scoring", "rarity, count, scrabble$"),
        ({"scoring": {"q": float("nan")}}, "scoring", "'q' = nan"),
        ({"start": "bold", "scoring": {"я": 1}}, "scoring", "none of the list's letters"),
        ({"start": "bold", "scoring": {"b": 1, "ll": 8}}, "scoring", "'ll'"),
        ({"restarts": True}, "restarts", "not a number"),
        ({"max_words": 0}, "max_words", "1"),
    ],
)
def test_a_bad_request_is_refused_with_its_cause(fields, field, message):
    with pytest.raises(InputError, match=message) as refusal:
        prepared(**fields)
    assert refusal.value.field == field


@pytest.mark.parametrize(
    "fields",
    [
        {"start": "zzqx", "time": "soon", "rules": {"levels": ["nope"]}},
        {"start": "zzqx", "letters": 3, "scoring": {"я": 1}},
        {"start": "b?", "played": "b!", "exclude": "b#"},
        {"start": "boldly", "seed": -1, "strategy": "best", "max_words": 1.5},
    ],
)
def test_several_faults_are_each_told_with_their_own_field_and_in_our_words(fields):
    with pytest.raises(InputError) as refusal:
        ChainSearch.prepare(ChainSearch.parse(fields, lambda _: LIST), LIST)
    assert {fault.field for fault in refusal.value.faults} == fields.keys()
    assert not re.search("--|Input|should|Value error", str(refusal.value))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_files_are_read_as_editors_save_them(encoding):
    text = 'levels = ["ban-every-letter"]\r\nlevel_length = 5\r\n'
    assert read_rules(text.encode(encoding)) == Rules(levels=("ban-every-letter",), level_length=5)
    assert read_scoring('Q = 10\r\n"ä" = 0.5'.encode(encoding)) == {"Q": 10, "ä": 0.5}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (b'levels = ["free", "ban"]', "levels cannot be 'ban'.*'ban-every-letter'"),
        (b"levels = []", "levels cannot be \\[\\].*1 to"),
        (b'levels = "free"', "levels cannot be 'free'. Give a list"),
        (b"level_length = 0", "level_length cannot be 0.*from 1"),
        (b"level_length = true", "level_length cannot be True"),
        (b'ban = "used"', "ban cannot be 'used'.*'placed' or 'contained'"),
        (b'ban-from = "first"', "unknown key 'ban-from'.*ban_from"),
        (b"after = cycle", 'not TOML.*after = "cycle"'),
        (b"\xff\x00\x81", "not TOML"),
    ],
)
def test_a_rule_file_with_a_mistake_is_refused_with_the_key_and_its_values(text, message):
    with pytest.raises(InputError, match=message):
        read_rules(text)


@pytest.mark.parametrize("text", [b"q = -1", b"q = inf", b'q = "10"', b"q = true", b"[q]\na = 1"])
def test_a_letter_value_must_be_a_number_and_not_negative(text):
    with pytest.raises(InputError, match=r"'q' = .* a number from 0"):
        read_scoring(text)


@pytest.mark.parametrize(
    ("scoring", "score"),
    [
        ({"Ä": 2.5, "B": 0.1}, 7.6),
        ({"a\u0308": 1}, 3),
        ({"ä": 0}, 0),
        ({"ä": 1e12, "b": 1e6}, 3e12 + 1e6),
        ({"ä": 5e-324}, 1.5e-323),
        ("scrabble", 3),
    ],
)
def test_letters_are_valued_in_any_case_and_on_any_scale(scoring, score):
    result = solve(["ää", "äb"], start="ää", scoring=scoring)
    assert result.score == pytest.approx(score, abs=0)
    assert result.optimal


def test_excluded_words_still_count_toward_rarity():
    assert solve(["aa", "ab"], start="aa", exclude="ab").score == 0.5
