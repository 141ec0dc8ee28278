import io
import zipfile
from pathlib import Path

import pytest

from wordswarm.errors import InputError, TooLargeError
from wordswarm.lists import text
from wordswarm.lists.reader import read_wordlist

OFFICE = "http://schemas.openxmlformats.org"
CLUB = [["Level", "Word", "Count"], ["easy", "bold", 900], ["hard", "bär", 5]]


def zipped(members):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return data.getvalue()


def xlsx(**sheets):
    """Each sheet is its rows, or its cells by address. One whose name begins with _ is hidden."""

    def cell(address, value):
        if isinstance(value, str):
            return f'<c r="{address}" t="inlineStr"><is><t>{value}</t></is></c>'
        return f'<c r="{address}" t="{"b" if isinstance(value, bool) else "n"}"><v>{+value}</v></c>'

    def sheet(rows):
        if isinstance(rows, list):
            rows = {
                f"{column}{number}": value
                for number, row in enumerate(rows, 1)
                for column, value in zip("ABCDEFG", row, strict=False)
                if value != ""
            }
        cells = "".join(f"<row>{cell(*pair)}</row>" for pair in rows.items())
        return f"<worksheet><sheetData>{cells}</sheetData></worksheet>"

    def relations(targets, kind):
        kind = f"{OFFICE}/officeDocument/2006/relationships/{kind}"
        links = (f'<Relationship Id="{k}" Type="{kind}" Target="{t}"/>' for k, t in targets.items())
        return f"<Relationships>{''.join(links)}</Relationships>"

    listed = "".join(
        f'<sheet name="{n}" r:id="{n}" state="{"hidden" if n[0] == "_" else "visible"}"/>'
        for n in sheets
    )
    namespace = f'xmlns:r="{OFFICE}/officeDocument/2006/relationships"'
    return zipped(
        {
            "_rels/.rels": relations({"book": "xl/workbook.xml"}, "officeDocument"),
            "xl/workbook.xml": f"<workbook {namespace}><sheets>{listed}</sheets></workbook>",
            "xl/_rels/workbook.xml.rels": relations(
                {name: f"worksheets/{name}.xml" for name in sheets}, "worksheet"
            ),
            **{f"xl/worksheets/{name}.xml": sheet(rows) for name, rows in sheets.items()},
        }
    )


def ods(rows):
    def cell(value):
        if isinstance(value, str):
            kind, inside = 'office:value-type="string"', f"<text:p>{value}</text:p>"
        else:
            kind, inside = f'office:value-type="float" office:value="{value}"', ""
        return f"<table:table-cell {kind}>{inside}</table:table-cell>"

    body = "".join(f"<table:table-row>{''.join(map(cell, row))}</table:table-row>" for row in rows)
    return zipped(
        {
            "mimetype": "application/vnd.oasis.opendocument.spreadsheet",
            "META-INF/manifest.xml": "<manifest:manifest/>",
            "content.xml": f'<table:table table:name="Club">{body}</table:table>',
        }
    )


@pytest.mark.parametrize(
    "data",
    [xlsx(Club=CLUB), ods(CLUB), Path(__file__).with_name("club.xls.gz").read_bytes()],
    ids=["xlsx", "ods", "xls"],
)
def test_a_workbook_reads_as_its_csv_does(data):
    reading = read_wordlist(data)
    as_csv = "\n".join(",".join(map(str, row)) for row in CLUB).encode()
    assert (reading.form, reading.in_order) == ("spreadsheet", ["bold", "bär"])
    assert reading.wordlist.digest == read_wordlist(as_csv).wordlist.digest


def test_lines_and_columns_are_numbered_as_on_the_sheet():
    data = xlsx(S=[[], ["", "cold", "chilly"], ["", "bold", "dare-devil"], ["", "dry", "arid"]])
    reading = read_wordlist(data, column=3)
    assert (reading.in_order, reading.skipped[0].line) == (["chilly", "arid"], 3)


def test_what_a_spreadsheet_made_of_words_and_numbers_is_undone():
    rows = [["Word", "Zipf"], ["bold", 1.234], [True, 5], ["cold", 2.345]]
    wordlist = read_wordlist(xlsx(S=rows)).wordlist
    assert (wordlist.words, wordlist.counts) == (("bold", "cold", "true"), (1.234, 2.345, 5))
    assert read_wordlist(xlsx(S=[["BOLD"], [False], ["COLD"]])).wordlist.capitals
    assert read_wordlist(xlsx(S=[[10007], [10009]])).in_order == ["10007", "10009"]


def test_every_visible_sheet_of_words_is_read_unless_one_is_chosen():
    notes = [["Made by the club in May"]]
    data = xlsx(Notes=notes, Easy=[["cat"], ["ox"]], Hard=[["yak"]], Empty=[], _Old=[["emu"]])
    reading = read_wordlist(data)
    assert reading.in_order == ["cat", "ox", "yak"] and "sheets Easy, Hard" in reading.notices[0]
    assert read_wordlist(data, column="hard").in_order == ["yak"]


def test_a_sheet_headed_word_is_preferred():
    reading = read_wordlist(xlsx(Players=[["ann"], ["bob"]], Club=CLUB))
    assert reading.in_order == ["bold", "bär"] and "not from Players" in reading.notices[0]


@pytest.mark.parametrize("corner", ["XFD1048576", "Z500000"])
def test_a_small_file_that_spans_a_huge_sheet_is_refused(corner):
    with pytest.raises(TooLargeError):
        read_wordlist(xlsx(S={"A1": "bold", corner: "cold"}))


def test_a_workbook_that_unpacks_past_the_limit_is_refused(monkeypatch):
    monkeypatch.setattr(text, "MAX_LIST_BYTES", 20_000)
    with pytest.raises(TooLargeError, match="unpacked"):
        read_wordlist(xlsx(S=[["a" * 30_000]]))


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (xlsx(S=[]), "is empty"),
        (xlsx(Club=CLUB)[:-40], "damaged"),
        (zipped({"_rels/.rels": "", "word/document.xml": "bold"}), "no workbook"),
        (b"\xd0\xcf\x11\xe0" + bytes(600), "no workbook"),
    ],
    ids=["empty", "cut short", "another zip", "another office file"],
)
def test_what_is_no_workbook_of_words_is_refused(data, cause):
    with pytest.raises(InputError, match=cause):
        read_wordlist(data)
