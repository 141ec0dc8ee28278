"""Anki's text export: a table with HTML in its cells, under lines such as `#deck column:2`."""

import re
from contextlib import suppress
from html.parser import HTMLParser

from wordswarm.lists.findings import Findings, check_size
from wordswarm.lists.forms.file import File
from wordswarm.lists.tables.cells import csv_rows
from wordswarm.lists.tables.rows import read_table
from wordswarm.lists.tables.shape import Cells, mostly, trimmed

_SETTING = re.compile(r"#(separator|html|columns|(?:guid|notetype|deck|tags) column):(.+)", re.I)
_MARKS = {"tab": "\t", "comma": ",", "semicolon": ";", "space": " ", "pipe": "|", "colon": ":"}
_HTML = re.compile(r"</(b|i|u|div|span|font|p|strong|em)>|<br\b|&nbsp;|\[sound:")
_UNSEEN = re.compile(r"\[sound:[^\[\]]*\]|<style>[^<]*</style>")


class _Text(HTMLParser):
    text = ""

    def handle_data(self, data: str) -> None:
        self.text += data

    def handle_starttag(self, tag: str, attrs: object) -> None:
        self.text += " " * (tag in ("br", "div", "p", "li", "hr"))


def read(file: File, findings: Findings) -> str | None:
    settings = {it[1].lower(): it[2] for it in map(_SETTING.match, file.raw[:20]) if it}
    tabbed = mostly("\t" in line for line in file.head) and not file.text.startswith("<?xml")
    if not (settings or (tabbed and _HTML.search("".join(file.head)))):
        return None
    stated = settings.get("separator", "tab")
    marks = (_MARKS.get(stated.strip().lower(), stated[0]), "\t", ";", ",")  # if it was saved again
    mark = next((it for it in marks if mostly(it in line for line in file.head)), marks[0])
    check_size(file.text.count(mark))
    aside = {it.strip() for key, it in settings.items() if " " in key and not findings.chosen}

    def cells(row: Cells) -> Cells:
        return trimmed(["" if str(i) in aside else _shown(it) for i, it in enumerate(row, 1)])

    keys = settings.get("columns", "").split(mark) if settings else None
    read_table(list(csv_rows(file.lines(findings), mark)), findings, cells, mark, keys)
    return "Anki export"


def _shown(html: str) -> str:
    if not any(mark in html for mark in "<&["):
        return html
    parser = _Text()
    with suppress(AssertionError):  # which is how it refuses `<![`
        parser.feed(_UNSEEN.sub("", html)[:2000])
        parser.close()
    return parser.text
