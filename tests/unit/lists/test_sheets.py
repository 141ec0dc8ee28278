"""Sheets with a header: what we write stays text, and what people save is read by its columns."""

import csv
import io
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.unit.lists.test_spreadsheets import xlsx
from wordswarm.batches.files import read_requests
from wordswarm.errors import IllegalAnswerError, InputError
from wordswarm.ladder.models import GraphOptions
from wordswarm.ladder.sheet import read_sheet
from wordswarm.ladder.verify_set import Demands, verify_rows
from wordswarm.lists.sheets import as_text, from_text, write_csv
from wordswarm.lists.wordlist import WordList

FEW = WordList.of(["cold", "cord", "card"])
PUZZLE = ["cold", "card", "cold cord card"]


def verify(data):
    return verify_rows(read_sheet(data), FEW, GraphOptions(), Demands())


def labels_in(data):
    return [request.fields["label"] for request in read_requests(data)]


@pytest.mark.parametrize("note", ["notes, mine", "notes;\tmine", 'my "notes"', "two\nlines"])
@pytest.mark.parametrize("separator", [",", ";", "\t", "workbook"])
def test_a_wrong_figure_is_caught_whatever_the_other_columns_are_called(note, separator):
    def sheet(steps):
        rows = [["start", "end", "solution", note, "steps"], [*PUZZLE, "2", steps]]
        if separator == "workbook":
            return xlsx(Week=rows)
        csv.writer(text := io.StringIO(), delimiter=separator).writerows(rows)
        return b'"Week 1\n' + text.getvalue().encode()

    assert "each figure given for steps." in verify(sheet(2))[1]
    with pytest.raises(IllegalAnswerError, match="steps is given as 9"):
        verify(sheet(9))


def test_no_figure_is_passed_over_in_silence():
    header, row = ["start", "end", "solution", "steps"], ",".join(PUZZLE)
    with pytest.raises(InputError, match="two columns for steps"):
        verify(f"start,end,solution,steps,Steps\n{row},9,2".encode())
    with pytest.raises(InputError, match="line 2 has more cells"):
        verify(f"start,end,solution,notes,steps\n{row},easy,2,9".encode())
    with pytest.raises(IllegalAnswerError, match="steps is given as 9"):
        verify(xlsx(A=[header], B=[header, [*PUZZLE, 9]]))
    assert "figure" not in verify(f"start,end,solution,moves made\n{row},9".encode())[1]


def test_a_sheet_of_puzzles_tells_a_guessed_encoding():
    notices = []
    read_sheet("start,end,solution\nbär,tär,bär tär".encode("cp1252"), notices.append)
    assert "Windows-1252" in notices[0]


RISKY = ["#N/A", "#DIV/0!", "#WERT!", "a;=1+1", "a; -1+2", 'a;"=1+1"', "a,b;@x", "a|+1", "WAHR"]


@pytest.mark.parametrize("separator", ",;|\t")
def test_no_formula_or_error_begins_a_cell_wherever_a_spreadsheet_splits(separator):
    labels = [*RISKY, "a\t=1", "a\n=1", "a\r\n#REF!"]
    text = write_csv([["x", label, "y"] for label in labels]).decode()
    for row in csv.reader(io.StringIO(text, newline=""), delimiter=separator):
        assert not any(re.match(r'[\s"]*([=+@#-]|WAHR)', cell) for cell in row), row


def test_what_we_wrote_reads_back():
    labels = [*RISKY, "'tis", "''", "007", "=a;b", "rock;'n", "#1", "cold"]
    assert labels_in(write_csv([["kind", "label"], *(["chain", it] for it in labels)])) == labels


@given(st.text("a1 '\"=#;|\t\n.-e", max_size=12))
def test_the_guard_can_be_undone(cell):
    assert from_text(as_text(cell)) == cell


def test_only_an_apostrophe_that_we_put_there_is_dropped():
    cells = {"'tis": "'tis", "'90s": "'90s", "''tis": "'tis", "'=a;=1": "=a;=1", "'true": "true"}
    text = "kind,label\n" + "".join(f"chain,{cell}\n" for cell in cells)
    assert labels_in(text.encode()) == list(cells.values())
