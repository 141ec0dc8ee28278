"""Sets of puzzles that are fit to publish, as JSON and as sheets."""

import csv
import hashlib
import io
from itertools import permutations, product

import networkx as nx
import pytest

from tests.unit.ladder.reference import MOVE_SETS, digraph_of, ragged_list, shortest_ladders
from wordswarm import InputError, WordGraph
from wordswarm.errors import IllegalAnswerError
from wordswarm.ladder.models import GraphOptions, PuzzleSet
from wordswarm.ladder.sheet import read_sheet, write_sheet
from wordswarm.ladder.verify_set import Demands, verify_rows, verify_set
from wordswarm.lists.default import default_wordlist
from wordswarm.lists.rude import is_rude
from wordswarm.lists.sheets import as_text, from_text
from wordswarm.lists.wordlist import WordList

FEW = WordList.of(
    ["cold", "cord", "card", "ward", "word", "warm", "worm", "wort", "tort", "turt", "turd"]
)
HEADER = "start,end,steps,count,solution\n"


def shown(made):
    return {word for puzzle in made.puzzles for word in puzzle.words}


def verified(made, wordlist, **demands):
    """Checks a set both as JSON and as a sheet."""
    saved = PuzzleSet.model_validate_json(made.model_dump_json())
    demands, rows = Demands(**demands), read_sheet(write_sheet(made))
    assert verify_rows(rows, wordlist, GraphOptions(), demands) and len(rows) == len(made.puzzles)
    return verify_set(saved, wordlist, GraphOptions(), demands)


@pytest.mark.parametrize("seed", range(30))
def test_puzzles_with_other_moves_are_fair_on_the_whole_list(seed):
    counts, _, draw = ragged_list(seed)
    moves, steps, unique = MOVE_SETS[seed % 15], draw.randint(1, 3), draw.random() < 0.5
    letters = (
        None if {"add", "remove"} & {*moves} and draw.random() < 0.7 else max(map(len, counts))
    )
    familiar = set(draw.sample(list(counts), len(counts) * 4 // 5))
    peer, possible = digraph_of(counts, moves), nx.Graph()
    for ends in permutations([word for word in familiar if letters in (None, len(word))], 2):
        ladders = shortest_ladders(peer, *ends)
        fair = ladders and len(ladders[0]) == steps + 1 and not (unique and ladders[1:])
        if fair and any(map(familiar.issuperset, ladders)):
            possible.add_edge(*ends)
    order = {"steps": steps, "letters": letters, "unique": unique, "seed": seed}
    made = WordGraph(counts, moves=moves).puzzles(**order, familiar=familiar)
    assert len(made.puzzles) == len(nx.max_weight_matching(possible))
    for puzzle in made.puzzles:
        ladders = shortest_ladders(peer, puzzle.start, puzzle.end)
        assert possible.has_edge(puzzle.start, puzzle.end) and familiar.issuperset(puzzle.words)
        assert puzzle.words in ladders and puzzle.count == len(ladders)
    assert verified(made, WordList.of(counts), familiar=WordList.of(familiar))


def test_a_seed_gives_the_set_that_the_first_release_gave():
    made = WordGraph(common=2000).puzzles(letters=5, steps=5, unique=True, seed=1)
    text = repr([(puzzle.words, puzzle.count) for puzzle in made.puzzles])
    assert hashlib.sha256(text.encode()).hexdigest()[:16] == "fd742e71c1fc56e9"
    assert {"bitch", "whore", "raped"} <= shown(made) and made.rude >= 3 and made.notice is None


def test_a_polite_year_takes_its_grades_in_turn_and_repeats_no_end():
    made = WordGraph().puzzles(letters=4, steps="3..7", polite=True, seed=1)
    assert [puzzle.steps for puzzle in made.puzzles] == [3, 4, 5, 6, 7] * 73
    assert len({end for puzzle in made.puzzles for end in (puzzle.start, puzzle.end)}) == 730
    assert not any(map(is_rude, shown(made))) and made.rude == 0
    assert WordGraph().puzzles(letters=4, steps=range(3, 8), polite=True, seed=1) == made
    assert verified(made, default_wordlist())


def test_a_grade_that_falls_short_is_named():
    made = WordGraph(map("".join, product("ab", repeat=4))).puzzles(steps="4..5", count=4, seed=1)
    assert [puzzle.steps for puzzle in made.puzzles] == [4, 4]
    assert "Only 2 of the 4" in made.notice and "of 5 steps" in made.notice


@pytest.mark.parametrize("steps", ["7..3", "0..3", "3..", "x", "1..999999999", [], 2.5, None])
def test_bad_grades_are_refused(steps):
    with pytest.raises(InputError) as raised:
        WordGraph(FEW).puzzles(steps=steps)
    assert raised.value.field == "steps"


def test_rude_words_are_known_in_any_case_and_inflection_but_not_as_parts():
    assert all(map(is_rude, ["Bitches", "WHORING", "raped", "shittiest", "wogs"]))
    assert not any(map(is_rude, ["grape", "class", "cocktail", "title", "model", "peer"]))


def test_a_familiar_list_is_read_in_any_one_case_and_its_counts_choose_the_solution():
    def solution(familiar):
        (puzzle,) = WordGraph(FEW).puzzles(steps=3, count=1, familiar=familiar, seed=1).puzzles
        return set(puzzle.words)

    known = {"cold": 5, "cord": 5, "ward": 5, "card": 1, "word": 2}
    assert solution(known) == {"cold", "cord", "word", "ward"}
    for case in (str.upper, str.capitalize):
        assert solution(map(case, known)) == {"cold", "cord", "card", "ward"}
    for useless in (["zzzz"], []):
        with pytest.raises(InputError) as raised:
            solution(useless)
        assert raised.value.field == "familiar"


@pytest.mark.parametrize(
    "data",
    [
        b"Week 1\r\n\r\nDate;Start;End;Solution\r\n1.1.;cold;card;cold cord card\r\n;;;\r\n",
        "START\tEND\tSOLUTION\nCOLD\tCARD\tCOLD → CORD → CARD\n".encode("utf-16"),
        '"start","end","solution"\r"cold","card","cold, cord, card"\r'.encode("utf-8-sig"),
    ],
)
def test_a_sheet_is_read_as_spreadsheets_save_it(data):
    assert "puzzles, 1," in verify_rows(read_sheet(data), FEW, GraphOptions(), Demands())[0]


@pytest.mark.parametrize(
    ("rows", "demands", "complaint"),
    [
        ("cold,card,2,1,cold card", {}, "not a change of one letter"),
        ("bold,cord,2,1,bold cold cord", {}, "'bold' is not in the list"),
        ("cold,ward,2,1,cold cord card", {}, "does not run from"),
        ("cord,word,3,1,cord card ward word", {}, "3 steps, but 1 will do"),
        ("cold,card,3,1,cold cord card", {}, "steps is given as 3"),
        ("cord,ward,2,1,cord card ward", {}, "count is given as 1, but it is 2"),
        ("cord,ward,2,2,cord card ward", {"unique": True}, "not unique"),
        ("tort,turd,2,1,tort turt turd", {"polite": True}, "rude"),
        ("cold,cord,1,1,cold cord", {"familiar": WordList.of(["cold"])}, "not among the familiar"),
        ("cold,cord,1,1,cold cord\ncard,cord,1,1,card cord", {}, "puzzle 2 .* of puzzle 1 too"),
    ],
)
def test_a_false_puzzle_is_caught(rows, demands, complaint):
    with pytest.raises(IllegalAnswerError, match=complaint):
        verify_rows(read_sheet((HEADER + rows).encode()), FEW, GraphOptions(), Demands(**demands))


def test_a_saved_set_is_held_to_its_own_promises_and_list():
    made = WordGraph(FEW).puzzles(steps=2, seed=1)
    for change in ({"steps": [3, 4]}, {"letters": 5}):
        with pytest.raises(IllegalAnswerError, match="puzzle 1 has"):
            verify_set(made.model_copy(update=change), FEW, GraphOptions(), Demands())
    with pytest.raises(InputError, match="another word list"):
        verify_set(made, WordList.of(["cold"]), GraphOptions(), Demands())


def test_a_set_of_the_first_release_verifies():
    puzzle = {"start": "cold", "end": "card", "words": ["cold", "cord", "card"], "count": 1}
    saved = {
        "letters": 4,
        "steps": 2,
        "unique": True,
        "seed": 1,
        "puzzles": [puzzle],
        "notice": None,
    }
    assert verify_set(PuzzleSet.model_validate(saved), FEW, GraphOptions(), Demands())


def test_a_broken_row_is_named_and_other_files_are_no_sheets():
    with pytest.raises(InputError, match=r"line 3 .* steps"):
        read_sheet(f"{HEADER}\ncold,cord,one,1,cold cord".encode())
    with pytest.raises(InputError, match="no column named solution"):
        read_sheet(b"start,end,steps\ncold,cord,1")
    assert read_sheet(b"cold cord card\n") is read_sheet(b"\0\1\2") is None


def test_words_stay_text_in_a_spreadsheet():
    changed = [
        "007",
        "1e5",
        "TRUE",
        "mar1",
        "1mar",
        "9am",
        "1" * 16,
        "=1+1",
        "-2",
        "@a",
        "'a",
        "1/2",
    ]
    assert [as_text(cell) for cell in changed] == [f"'{cell}" for cell in changed]
    assert [from_text(as_text(cell)) for cell in changed] == changed
    kept = ["cold", "march", "10007", "0", "e5", "truer", ""]
    assert [as_text(cell) for cell in kept] == kept
    wordlist = WordList.of(["007", "00я"])
    made = WordGraph(wordlist).puzzles(steps=1, seed=1)
    sheet = write_sheet(made)
    (row,) = csv.DictReader(io.StringIO(sheet.decode("utf-8-sig")))
    assert sheet.startswith(b"\xef\xbb\xbf") and {row["start"], row["end"]} == {"'007", "00я"}
    assert verified(made, wordlist)
