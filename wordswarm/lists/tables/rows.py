"""Reads the words and counts of one table, or of one column."""

import math
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice

from wordswarm.lists.findings import SAMPLE, Findings, check_size
from wordswarm.lists.spelling import excerpt
from wordswarm.lists.tables.counts import is_missing, is_number, read_counts
from wordswarm.lists.tables.heading import heading_rows, may_be_header
from wordswarm.lists.tables.labels import is_known
from wordswarm.lists.tables.layout import EVERY_COLUMN, Layout, choices, find_layout, no_such_column
from wordswarm.lists.tables.shape import Cells, Row, cell_at, columns_of, numeric

_FLOWING_COLUMNS = 3  # are offered of wrapped words or sentences, which have no real columns
_MAX_TOTALS = 6  # rows to test for being a total; each test reads every count


def read_column(
    entries: Sequence[str], findings: Findings, chosen: str | None, *, titled: bool = True
) -> None:
    """Reads one entry from each line. Unless `titled`, the first is never a title or header."""
    filled = ((line, [entry]) for line, entry in enumerate(entries, start=1) if entry)
    sample = list(islice(filled, SAMPLE))
    heading = sample[: heading_rows(sample, "", chosen) if titled else 0]
    header = heading[-1][1] if heading else []
    if chosen and chosen.casefold() not in ("1", EVERY_COLUMN, *map(str.casefold, header)):
        raise no_such_column(chosen, [])
    for line, (title,) in heading:
        findings.pass_over(line, title)
    first = [entry for _, (entry,) in sample[len(heading) :]]
    findings.expect(first)
    if titled and not heading:
        _doubt_first(first, findings)
    start = heading[-1][0] if heading else 0
    findings.add_all(entries[start:] if start else entries, start + 1, step=1)


def read_table(
    rows: Iterable[Row],
    separator: str,
    findings: Findings,
    chosen: str | None,
    keys: Cells | None = None,
) -> None:
    """Reads the rows. Those of records come with their `keys`, and have no heading of their own."""
    rows = _bounded(rows)
    sample = list(islice(rows, SAMPLE))
    starts = [(line, cells[:SAMPLE]) for line, cells in sample]
    heading = sample[: 0 if keys else heading_rows(starts, separator, _name(chosen))]
    for line, cells in heading:
        findings.pass_over(line, separator.join(cells))
    if not (body := [cells for _, cells in starts[len(heading) :]]):
        return
    header = keys or _header(heading, body, separator, chosen)
    layout = find_layout(header, body, "" if keys else separator, chosen)
    findings.named |= layout.named
    if header or len(body) > 1:
        flowing = not header and (layout.word is None or separator == " ")
        findings.columns += choices(header, body)[: _FLOWING_COLUMNS if flowing else None]
    findings.notices += _notices(layout, header, body)
    column = layout.word
    first = [e for cells in body for e in (cells if column is None else cells[column:][:1])]
    findings.expect(first[:SAMPLE])
    if not (keys or heading or chosen) and layout.count is None:
        _doubt_first(first[:SAMPLE], findings)
    rows = chain(sample[len(heading) :], rows)
    if column is None:
        for line, cells in rows:
            findings.add_all(cells, line, step=0)
        return
    if layout.width and separator in (" ", ",") and not keys:
        rows = _rejoined(rows, separator, layout.width)
    _read_rows(rows, layout, column, [cells for _, cells in heading], findings)


def _name(chosen: str | None) -> str | None:
    return None if not chosen or chosen.isdecimal() or chosen.lower() == EVERY_COLUMN else chosen


def _header(heading: list[Row], body: list[Cells], separator: str, chosen: str | None) -> Cells:
    """The heading's last row, if it labels the columns and is not just a title."""
    last = heading[-1][1][:SAMPLE] if heading else []
    columns = columns_of(body)
    fits = len(last) > max(columns, default=0)
    if separator == " ":  # which parts a title's words too
        labelled = all(map(is_known, last)) or (numeric(columns) and not any(map(is_number, last)))
        fits = len(last) == len(columns) and bool(labelled)
    return last if fits or _name(chosen) else []


def _bounded(rows: Iterable[Row]) -> Iterator[Row]:
    entries = 0
    for row in rows:
        entries += len(row[1])
        check_size(entries)
        yield row


def _notices(layout: Layout, header: Cells, body: list[Cells]) -> Iterator[str]:
    """How the table was read, wherever its writer may have meant something else."""

    def column(place: int) -> str:
        label = excerpt(cell_at(header, place))
        return f"column {place + 1}" + (f" ({label})" if label else "")

    if all(len(cells) == 1 for cells in body):
        return
    if layout.word is None:
        if len(body) > 1:
            yield "Every entry on every line was read as a word."
    elif layout.count is None:
        yield f"Words were read from {column(layout.word)}; the rest of each line was not used."
    else:
        kind = "ranks" if layout.ranked else "counts"
        yield f"Words were read from {column(layout.word)}, and {kind} from {column(layout.count)}."


def _doubt_first(entries: list[str], findings: Findings) -> None:
    if entries and entries[0].isalpha() and may_be_header(entries[0], entries[1:]):
        findings.notices.append(
            f"The first entry, {excerpt(entries[0])}, was read as a word; "
            "if it is a header, put # before it."
        )


def _rejoined(rows: Iterable[Row], separator: str, width: int) -> Iterator[Row]:
    for line, cells in rows:
        if len(cells) > width:
            cells = [*cells[: width - 1], separator.join(cells[width - 1 :])]
        yield line, cells


def _read_rows(
    rows: Iterable[Row], layout: Layout, column: int, heading: list[Cells], findings: Findings
) -> None:
    counts = findings.counts[len(findings.words)] = []
    totals = iter(range(_MAX_TOTALS))
    for line, cells in rows:
        word = cells[column].removesuffix(":") if column < len(cells) else ""
        if cells in heading:
            findings.pass_over(line, " ".join(cells))
        elif not word:
            findings.skip(line, " ".join(cells), f"has no word in column {column + 1}")
        elif layout.count is None:
            findings.add(line, word)
        elif not is_number(count := cell_at(cells, layout.count)):
            if not is_missing(count):
                findings.skip(line, " ".join(cells), f"has '{excerpt(count)}' in place of a count")
            elif findings.add(line, word):
                counts.append("")
        elif word.lower() in ("total", "sum") and _is_total(count, counts, totals):
            findings.pass_over(line, " ".join(cells), "is the sum of the counts")
        elif findings.add(line, word):
            counts.append(f"-{count}" if layout.ranked else count)


def _is_total(count: str, above: list[str], tests_left: Iterator[int]) -> bool:
    """Whether the row is a spreadsheet's total of those above, and not the word itself."""
    if len(above) < 2 or next(tests_left, None) is None:
        return False
    total, *parts = read_counts([count, *above])
    return total is not None and math.isclose(total, sum(filter(None, parts)), rel_tol=1e-3)
