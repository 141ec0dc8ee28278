"""Other moves than a change, and a player's words."""

from functools import cache
from itertools import count, product
from types import SimpleNamespace

import pytest

from tests.shared import shared_words
from tests.unit.ladder.reference import (
    EVERY_MOVE,
    MOVE_SETS,
    digraph_of,
    ragged_list,
    shortest_ladders,
)
from tests.unit.ladder.test_search import SEVEN, solve
from wordswarm import InputError, WordGraph
from wordswarm.contract.local import MemoryFacts
from wordswarm.contract.search import Capacity
from wordswarm.errors import IllegalAnswerError
from wordswarm.ladder.models import LadderRequest
from wordswarm.ladder.search import LadderSearch, LadderWork
from wordswarm.ladder.verify import Referee, verify_ladder
from wordswarm.lists.options import ListOptions
from wordswarm.lists.wordlist import WordList

KNOWN_MOVES = ["change,add,remove", "add,remove", "change,anagram", "change,add,remove,anagram"]
KNOWN = {  # steps and ladders, for each of those
    ("cat", "horse"): [(5, 34), (8, 41), None, (5, 34)],
    ("cold", "warm"): [(4, 6), (8, 3), (4, 6), (4, 6)],
    ("black", "white"): [(6, 3), (10, 7), (7, 12), (6, 3)],
    ("one", "million"): [(10, 8), None, None, (10, 16)],
    ("winter", "summer"): [(6, 3), None, (6, 5), (6, 14)],
}


def commonest(ladders, counts):
    return max(ladders, key=lambda way: sorted(map(counts.get, way[1:])), default=[])


@pytest.mark.parametrize("seed", range(15, 60))
def test_every_set_of_moves_and_its_answers_agree_with_networkx(seed):
    counts, strings, draw = ragged_list(seed)
    moves = MOVE_SETS[seed % 15]
    graph = WordGraph(counts, moves=moves)
    for _ in range(8):
        start, end = draw.choice(strings), draw.choice(list(counts))
        if moves == ["change"] and len(start) != len(end):
            continue
        peer = digraph_of(counts, moves, start)
        ladders = shortest_ladders(peer, start, end)
        assert graph.neighbours(start) == sorted(peer[start])
        assert (list(graph.ladders(start, end)), graph.count(start, end)) == (ladders, len(ladders))
        assert graph.ladder(start, end) == min(ladders, default=[])
        assert graph.ladder(start, end, prefer="common") == commonest(ladders, counts)
        result = solve(start, end, counts, moves=moves, all=True)
        assert (result.ladders, result.count) == (ladders, len(ladders))


@pytest.mark.parametrize("seed", range(30))
def test_a_random_player_is_finished_as_networkx_would(seed):
    counts, strings, draw = ragged_list(seed)
    moves = MOVE_SETS[seed % 15]
    graph = WordGraph(counts, moves=moves)
    for _ in range(6):
        end = draw.choice(list(counts))
        played = [draw.choice([s for s in strings if len(s) == len(end) or "add" in moves])]
        peer = digraph_of(counts, moves, played[0])
        while played[-1] != end and peer[played[-1]] and draw.random() < 0.8:
            played.append(draw.choice(list(peer[played[-1]])))
        rests, best = (shortest_ladders(peer, word, end) for word in (played[-1], played[0]))
        ladders = [played + rest[1:] for rest in rests]
        result = solve(played[0], end, counts, moves=moves, played=played, all=True)
        assert (result.ladders, result.count) == (ladders, len(ladders))
        assert result.par == (len(best[0]) - 1 if best else None)
        assert result.over_par == (len(ladders[0]) - len(best[0]) if ladders else None)
        assert result.next == sorted({rest[1] for rest in rests if rest[1:]})
        checked = graph.check(played[0], end, played)
        assert (checked.words, checked.par, checked.next) == (result.words, result.par, result.next)
        familiar = graph.ladder(played[0], end, played=played, prefer="common")
        assert familiar == commonest(ladders, counts)


@cache
def enable():
    return WordList.of(shared_words("enable1.txt"))


@pytest.mark.parametrize("column", range(4))
def test_known_ladders_with_other_moves(column):
    wordlist = enable()
    graph = WordGraph(wordlist, moves=KNOWN_MOVES[column])
    referee = Referee(wordlist, ListOptions(), KNOWN_MOVES[column].split(","))
    for ends, row in KNOWN.items():
        steps, ladders = row[column] or (-1, 0)
        assert (len(graph.ladder(*ends)), graph.count(*ends)) == (steps + 1, ladders)
    assert referee.shortest("cold", "warm")[1] == KNOWN["cold", "warm"][column][1]


def test_two_ways_to_make_one_word_are_one_step():
    assert solve("a", "aaa", ["a", "aa", "aaa"], moves="add").count == 1
    assert solve("aaa", "a", ["a", "aa", "aaa"], moves="remove").count == 1


@pytest.mark.parametrize(
    ("start", "end", "moves", "reason"),
    [
        ("at", "cat", "change,anagram", "add is not among the moves"),
        ("cat", "at", "add", "remove is not among the moves"),
        ("at", "dog", "add", "do not lead from 'at' to 'dog'"),
        ("at", "dog", "add,remove", "'dog' is isolated"),
        ("at", "cow", "add,remove", "'cow' is not in the list"),
    ],
)
def test_no_ladder_with_other_moves_says_why(start, end, moves, reason):
    assert reason in solve(start, end, ["at", "cat", "dog"], moves=moves).reason


@pytest.mark.parametrize("moves", ["", [], "swap", ["change", 1], 3])
def test_unknown_moves_are_refused(moves):
    for ask in (LadderRequest.parse, lambda fields: WordGraph(SEVEN, moves=fields["moves"])):
        with pytest.raises(InputError) as raised:
            ask({"start": "a", "end": "b", "moves": moves})
        assert raised.value.field == "moves"


def test_moves_and_played_words_are_echoed_as_settled():
    usual = solve("bold", "hope", moves=" Change, change", played=[], look_up="both").request
    assert (usual.moves, usual.played, usual.look_up) == (["change"], [], None)
    other = solve("bold", "hope", moves=EVERY_MOVE[::-1], played="cold").request.model_dump()
    assert (other["moves"], other["played"]) == (EVERY_MOVE, ["bold", "cold"])


@pytest.mark.parametrize(
    ("played", "options", "message"),
    [
        ("bold,cold,hole", {}, "step 2: 'cold' to 'hole' is not a change of one letter"),
        ("bold,bold", {}, "step 1: 'bold' to 'bold' is not a change"),
        ("hole", {}, "step 1: 'bold' to 'hole' is not a change"),
        ("bold,bald", {}, "step 1: 'bald' is not in the list"),
        ("bold,old", {}, "step 1: .* one letter removed, and remove is not among the moves"),
        ("bold,x", {"moves": "add,anagram"}, "is not one letter added or an anagram"),
        ("bold,cold", {"exclude": "cold"}, "step 1: 'cold' is among the excluded"),
        ("bold,hold,hole,hope,hole", {}, "step 4: the ladder has already reached 'hope'"),
        ("bold,c-ld", {}, "'c-ld'"),
        (["bold", "cold"] * 6000, {}, "over the limit of 10,000"),
    ],
)
def test_an_illegal_step_is_refused_with_its_place_and_reason(played, options, message):
    fields = {"start": "bold", "end": "hope", "played": played} | options
    with pytest.raises(InputError, match=message) as raised:
        LadderSearch.prepare(LadderRequest.parse(fields), WordList.of(SEVEN))
    assert raised.value.field == "played"


@pytest.mark.parametrize(
    ("change", "complaint"),
    [
        ({"par": 4}, "par is given as 4"),
        ({"over_par": 0}, "over_par is given as 0"),
        ({"next": ["hold", "sold"]}, "next is given as"),
        ({"words": ["bold", "sold", "hold", "hole", "hope"]}, "does not begin with the played"),
    ],
)
def test_a_false_judgement_of_a_player_is_caught(change, complaint):
    result = solve("bold", "hope", played="bold,cold").model_copy(update=change)
    with pytest.raises(IllegalAnswerError, match=complaint):
        verify_ladder(result, WordList.of(SEVEN))


def test_looking_up_finds_the_lists_own_case_and_refuses_typos():
    found = solve("Bold", "HOPE", look_up="both", played="Bold,Cold", exclude="Sold").request
    assert (found.played, found.end, found.exclude) == (["bold", "cold"], "hope", ["sold"])
    assert solve("Bold", "hope", [*SEVEN, "Bold"], look_up="both").words[0] == "Bold"
    assert solve("told", "Hope", look_up="end").length == 4
    for fields in (
        {"start": "blod", "end": "hpoe"},
        {"start": "Bold", "end": "Hope", "case": "keep"},
    ):
        with pytest.raises(InputError) as raised:
            solve(**fields, look_up="both")
        assert [fault.field for fault in raised.value.faults] == ["start", "end"]


def test_a_slice_stops_at_any_checkpoint_and_is_planned_again():
    for allowed in count(0, 7):
        # A list of its own, so that the graph is built anew.
        wordlist = WordList.of([*map("".join, product("abc", repeat=3)), "ab", str(allowed)])
        request = LadderRequest(start="ab", end="ccc", moves=EVERY_MOVE, all=True)
        search, asked = (
            LadderSearch(LadderSearch.prepare(request, wordlist), MemoryFacts()),
            count(),
        )
        watch = SimpleNamespace(stopped=lambda asked=asked, allowed=allowed: next(asked) >= allowed)
        outcome = search.run(search.request, wordlist, LadderWork(), watch)
        search.merge("ladder", outcome, frozenset())
        if search.report().answer:
            break
        assert next(asked) == allowed + 1
        assert search.plan(Capacity(slices=1, workers=1))
    assert allowed > 50 and search.report().answer["steps"] == 3


@pytest.mark.parametrize("moves", ["", [], set(), iter(())])
def test_no_moves_are_refused_however_they_are_given(moves):
    with pytest.raises(InputError, match="give one or more"):
        WordGraph(SEVEN, moves=moves)


def test_the_start_counts_toward_the_limit_of_played_words():
    with pytest.raises(InputError, match="played: with the start"):
        solve("bold", "hope", played=["cold", "bold"] * 5000)


def test_each_faulty_field_of_a_ladder_is_reported():
    with pytest.raises(InputError) as raised:
        solve("b?", "h?", exclude=["x?"], played=["y?"], common=2, prefer="common")
    fields = [fault.field for fault in raised.value.faults]
    assert fields == ["start", "end", "exclude", "played", "common", "prefer"]
