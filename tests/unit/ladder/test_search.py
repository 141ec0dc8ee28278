import json
import math
import re
import subprocess
import sys
from itertools import product

import pytest

from tests.shared import shared_words
from tests.unit.ladder.reference import graph_of, random_list, shortest_ladders
from wordswarm import solve_ladder
from wordswarm.errors import IllegalAnswerError, InputError
from wordswarm.ladder.models import MAX_LADDERS, LadderRequest, LadderResult
from wordswarm.ladder.search import LadderSearch
from wordswarm.ladder.verify import verify_ladder
from wordswarm.lists.reader import read_wordlist
from wordswarm.lists.wordlist import WordList

SEVEN = ["hope", "hole", "bold", "hold", "cold", "sold", "dold"]


def solve(start, end, words=SEVEN, **options):
    wordlist = words if isinstance(words, WordList) else WordList.of(words)
    result = solve_ladder(start, end, words, **options)
    assert verify_ladder(result, wordlist)
    return result


@pytest.mark.parametrize(
    ("start", "end", "words", "ladder"),
    [
        ("bold", "hope", SEVEN, "bold hold hole hope"),
        ("told", "hope", SEVEN, "told hold hole hope"),
        ("told", "hold", SEVEN, "told hold"),
        ("bold", "cold", SEVEN, "bold cold"),
        ("bold", "bold", SEVEN, "bold"),
        ("told", "told", SEVEN, ""),
        ("cap", "zit", ["zap", "zip", "zit"], "cap zap zip zit"),
        ("aa", "bb", ["aa", "aZ", "bZ", "bb"], "aa aZ bZ bb"),
        ("a", "c", ["a", "b", "c"], "a c"),
        (" ba\u0308r ", "tor", ["bär", "tär", "tor"], "bär tär tor"),
    ],
)
def test_small_ladders(start, end, words, ladder):
    result = solve(start, end, words)
    assert result.words == ladder.split()
    assert (result.length, result.stopped_by) == (len(result.words), "proof")


def test_words_of_fifty_letters():
    words = ["b" * i + "a" * (50 - i) for i in range(51)]
    assert solve(words[0], words[-1], words[::-1]).words == words


@pytest.mark.parametrize(
    ("start", "end", "options", "reason"),
    [
        ("bold", "nope", {}, "'nope' is not in the list"),
        ("cat", "dog", {}, "no words of 3 letters"),
        ("bold", "HOPE", {}, "'hope' is, which differs only by case.*fold case"),
        ("BOLD", "hope", {}, "'bold' is, which differs only by case"),
        ("bold", "hôpe", {}, "'hope' is, which differs only by accents.*fold accents"),
        ("bold", "hope", {"exclude": ["hope"]}, "'hope' is among the excluded words"),
        ("bold", "ugly", {}, "'ugly' is isolated"),
        ("bold", "hope", {"exclude": ["hold"]}, "different components of the words allowed"),
    ],
)
def test_no_ladder_says_why(start, end, options, reason):
    result = solve(start, end, [*SEVEN, "ugly"], **options)
    assert (result.length, result.steps, result.count) == (0, None, 0)
    assert re.search(reason, result.reason)


def test_a_start_that_is_absent_only_by_case_brings_a_notice():
    assert "fold case" in solve("Bold", "hope").notice
    assert solve("bold", "hope").notice is None


def test_a_file_in_capitals_is_folded_unless_case_is_kept():
    wordlist = read_wordlist("\n".join(SEVEN).upper().encode()).wordlist
    assert solve("bold", "HOPE", wordlist).words == ["bold", "hold", "hole", "hope"]
    assert "'HOPE'" in solve("bold", "hope", wordlist, case="keep").reason
    assert solve("bold", "hope", [word.upper() for word in SEVEN]).length == 0


@pytest.mark.parametrize(
    ("fields", "field"),
    [
        ({"end": "warmer"}, "end"),
        ({"start": "b-ld"}, "start"),
        ({"exclude": ["he'd"]}, "exclude"),
        ({"common": 3}, "common"),
        ({"prefer": "common"}, "prefer"),
    ],
)
def test_bad_requests_are_refused_before_they_run(fields, field):
    request = LadderRequest.parse({"start": "bold", "end": "hope"} | fields)
    with pytest.raises(InputError) as raised:
        LadderSearch.prepare(request, WordList.of(SEVEN))
    assert raised.value.field == field


@pytest.mark.parametrize("seed", range(40))
def test_random_lists_agree_with_networkx(seed):
    counts, strings, draw = random_list(seed)
    for _ in range(6):
        start, end = draw.choice(strings), draw.choice(list(counts))
        ladders = shortest_ladders(graph_of([start, *counts]), start, end)
        result = solve(start, end, counts, all=True)
        assert (result.ladders, result.count) == (ladders, len(ladders))
        assert result.words == min(ladders, default=[])
        commonest = max(ladders, key=lambda way: sorted(map(counts.get, way[1:])), default=[])
        assert solve(start, end, counts, prefer="common").words == commonest


def test_a_count_beyond_64_bits_is_exact_and_survives_json():
    # Twelve cubes of five letters in a row, each crossed in 5! ways.
    cube = ["".join(letters) for letters in product("ab", repeat=5)]
    words = {"b" * i + middle + "a" * (55 - i) for i in range(0, 60, 5) for middle in cube}
    result = solve("a" * 60, "b" * 60, words, all=True)
    assert result.count == math.factorial(5) ** 12 > 2**64
    assert len(result.ladders) == MAX_LADDERS
    assert LadderResult.model_validate(json.loads(result.model_dump_json())) == result


@pytest.mark.parametrize(
    ("name", "start", "end", "steps", "count"),
    [
        ("sgb-words.txt", "chaos", "order", 12, 37),
        ("sgb-words.txt", "nodes", "graph", 9, 2),
        ("sgb-words.txt", "black", "white", 7, 9),
        ("sgb-words.txt", "tears", "smile", 6, 1),
        ("sgb-words.txt", "pound", "marks", None, 0),
        ("enable1.txt", "cat", "dog", 3, 2),
        ("enable1.txt", "rod", "cow", 2, 2),
        ("enable1.txt", "ape", "man", 5, 10),
        ("enable1.txt", "cold", "warm", 4, 6),
        ("enable1.txt", "atlases", "cabaret", 52, 80),
    ],
)
def test_known_ladders(name, start, end, steps, count):
    result = solve(start, end, [word for word in shared_words(name) if len(word) == len(start)])
    assert (result.steps, result.count) == (steps, count)


@pytest.mark.parametrize(
    ("change", "complaint"),
    [
        ({"words": ["bold", "hole", "hope"]}, "not a change of one letter"),
        ({"words": ["bold", "bole", "hole", "hope"]}, "not among"),
        ({"words": ["cold", "hold", "hole", "hope"]}, "does not run from"),
        ({"words": ["bold", "cold", "hold", "hole", "hope"]}, "the shortest has 4"),
        ({"words": [], "length": 0, "steps": None, "count": 0}, "gives no ladder"),
        ({"count": 2}, "count is given as 2"),
        ({"steps": 4}, "steps is given as 4"),
        ({"ladders": [["bold", "hold", "hole", "hope"]] * 2}, "twice"),
    ],
)
def test_a_false_result_is_caught(change, complaint):
    with pytest.raises(IllegalAnswerError, match=complaint):
        verify_ladder(solve("bold", "hope").model_copy(update=change), WordList.of(SEVEN))


def test_planning_needs_no_numpy_and_running_no_numba():
    program = """
import sys
from types import SimpleNamespace
from wordswarm.ladder.search import LadderAnswer, LadderRequest, LadderSearch, Capacity, WordList
from wordswarm.contract.local import MemoryFacts
request = LadderSearch.prepare(LadderRequest(start="a", end="b"), WordList.of(["b"]))
search = LadderSearch(request, MemoryFacts())
(only,) = search.plan(Capacity(slices=4, workers=4))
assert not search.plan(Capacity(slices=4, workers=4, open=frozenset([only.key])))
answer = LadderAnswer(words=["a", "b"], length=2, steps=1, count=1)
search.merge(only.key, answer, frozenset())
assert search.report().stopped_by == "proof"
assert not {"numba", "numpy"} & sys.modules.keys()
LadderSearch.compile()
watch = SimpleNamespace(stopped=lambda: False)
assert LadderSearch.run(request, WordList.of(["b"]), only.work, watch).words == ["a", "b"]
assert "numba" not in sys.modules
"""
    subprocess.run([sys.executable, "-c", program], check=True)
