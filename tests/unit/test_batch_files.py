"""A batch's requests, as people write and save them."""

import pytest

from tests.unit.lists.test_spreadsheets import xlsx
from wordswarm.batches.files import read_requests, read_sweep
from wordswarm.errors import InputError, TooLargeError

MEANT = [
    {"kind": "ladder", "start": "cold", "end": "wärm", "all": True, "exclude": "cord card"},
    {"kind": "chain", "start": "00123", "max_words": 1200, "label": "=two, words"},
]
CLEAN = """kind,start,end,all,exclude,max_words,label
ladder,cold,wärm,true,"cord,card",,
chain,00123,,,,1200,"=two, words"
"""
GERMAN_EXCEL = """sep=;
Spring puzzles;;;;;;;;
;;;;;;;;
No;Kind;Start;End;All;Exclude;Max words;Label;Notes;
1; Ladder ;cold;wärm;TRUE;cord, card;;;ask Kim;
;;;;;;;;
# the hard one
No;Kind;Start;End;All;Exclude;Max words;Label;Notes;
2;CHAIN;'00123;;;;1.200;'=two, words
"""
LINES = """{"kind": "ladder", "start": "cold", "end": "wärm", "all": true, "exclude": "cord,card"}

{"Kind": "chain", "start": "00123", "end": null, "max-words": "1,200", "label": "=two, words"}
"""
SAVED = {
    "clean": CLEAN.encode(),
    "Windows": CLEAN.replace("\n", "\r\n").encode("utf-8-sig"),
    "old Mac": CLEAN.replace("\n", "\r").encode(),
    "Unicode text": CLEAN.replace(",", "\t").replace("two\t", "two,").encode("utf-16"),
    "pandas": "".join(
        f"{index},{line}\n"
        for index, line in zip(
            ["", 0, 1], CLEAN.replace("1200", "1200.0").splitlines(), strict=True
        )
    ).encode(),
    "German Excel": GERMAN_EXCEL.encode("cp1252"),
    "a workbook": xlsx(
        Notes=[["Spring puzzles"]],
        Runs=[
            ["Kind", "Start", "End", "All", "Exclude", "Max words", "Label"],
            ["ladder", "cold", "wärm", True, "cord, card"],
            ["chain", "00123", "", "", "", 1200, "=two, words"],
        ],
    ),
    "a header with a comma in quotes": CLEAN.replace("kind,", '"# notes, mine",kind,')
    .replace("\nl", "\nx,l")
    .replace("\nc", "\n,c")
    .encode(),
    "JSON Lines": LINES.encode(),
    "pasted": f"```\n// mine\n{LINES}```".replace('"1,200"', '1200.0, "notes": "x"').encode(),
    "a JSON array": f"[{LINES.replace('}', '},', 1)}]".encode(),
}


@pytest.mark.parametrize("data", SAVED.values(), ids=SAVED)
def test_a_file_means_the_same_however_it_was_saved(data):
    assert [request.fields for request in read_requests(data)] == MEANT


def test_a_request_knows_its_line():
    for name, lines in {"German Excel": (5, 9), "JSON Lines": (1, 3)}.items():
        assert [it.origin for it in read_requests(SAVED[name])] == [f"line {n}" for n in lines]


def test_a_row_of_a_workbook_knows_its_sheet_and_keeps_its_cells_whole():
    long = " ".join(["cold"] * 100)
    rows = [["kind", "time", "exclude"], ["chain", 0.5, long]]
    first, second = read_requests(xlsx(A=rows, B=[[], *rows]))
    assert (first.origin, second.origin) == ("line 2 of A", "line 3 of B")
    assert (float(first.fields["time"]), first.fields["exclude"]) == (0.5, long)


def test_an_encoding_that_was_guessed_is_told():
    notices = []
    for name in ("clean", "Windows", "a workbook", "German Excel"):
        read_requests(SAVED[name], notices.append)
    assert notices == ["The file was read as Windows-1252; if that is wrong, save it as UTF-8."]


def test_a_sweep_is_every_combination_with_the_last_field_changing_fastest():
    terms = ["kind=hangman", "letters=2..3,9", "objective=guesses,Misses", "exclude=ab+cd"]
    swept = read_sweep(terms)
    assert [it.fields for it in swept] == [
        {"kind": "hangman", "letters": letters, "objective": objective, "exclude": "ab cd"}
        for letters in (2, 3, 9)
        for objective in ("guesses", "misses")
    ]
    assert swept[4].origin == "letters=9 objective=guesses"
    assert read_requests(" ".join(terms).replace(",", ", ").encode()) == swept
    assert read_sweep(["kind=hangman", "board=1..2"])[0].fields["board"] == "1..2"


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("kind=chain tiem=5", "'tiem' is no field of a request; the nearest is time"),
        ("kind=chain moon", "'moon' is not a field and its values"),
        ("start=moon", "names no puzzle"),
        ("kind=chain seed=1 seed=2", "seed is given twice"),
        ("kind=chain seed=9..1", "runs backwards"),
        ("start,end\ncold,warm", "no header with a column `kind`"),
        ("kind,start\n", "holds no request"),
        ("kind,strat\nchain,moon", "line 1: 'strat' is no field"),
        ("kind,start,Start\nchain,moon,star", "two columns for start"),
        ("kind,exclude\nchain,moon,star", "line 2 has more cells than the header"),
        ("kind,,start\nchain,5,moon", "line 2 has a value in a column with no name"),
        ("kind,start\nchain,moon\nTotal,1", "line 3 has the kind 'Total'; give one of chain"),
        ("label,kind\na,chain\nTotal,", "line 3 has no kind"),
        ('kind,start\nchain,"moon\nchain,star', "line 2 cannot be read as CSV"),
        ('{"kind": "chain"}\n{"kind": chain}', "line 2 is not JSON"),
        ('{"kind": "chain", "time": NaN}', "line 1 is not JSON"),
        ('{"kind": "chain"}\n7', "line 2 has 7 where a request"),
        ('{"kind": "chain", "start": "\\ud800"}', "half a character"),
        ("[" * 100_000, "line 1 is not JSON"),
        ("PK\x03\x04\x00\x00", "damaged gzip or zip"),
    ],
    ids=lambda text: text[:30],
)
def test_what_cannot_be_read_is_refused_with_its_cause(text, cause):
    with pytest.raises(InputError) as refusal:
        read_requests(text.encode())
    assert cause in str(refusal.value)


@pytest.mark.parametrize("cell", ["5.000", "1.23457E+18", "2.5"])
def test_a_whole_number_in_doubt_is_left_for_the_request_to_refuse(cell):
    assert read_requests(f"kind,seed\nchain,{cell}".encode())[0].fields["seed"] == cell


def test_the_largest_batch_is_read_and_a_larger_is_refused_before_it_is_made():
    assert len(read_sweep(["kind=chain", "seed=1..10000"])) == 10_000
    for text in ("kind=chain seed=0..9999999999999 letters=1..60", "kind\n" + "chain\n" * 10_001):
        with pytest.raises(TooLargeError, match="at most 10,000"):
            read_requests(text.encode())
