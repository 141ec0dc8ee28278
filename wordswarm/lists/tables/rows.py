"""Reads the words and counts of one table, or of one column."""

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import islice
from typing import Any

from wordswarm.errors import InputError
from wordswarm.lists.findings import SAMPLE, WAY_OUT, Findings
from wordswarm.lists.spelling import excerpt
from wordswarm.lists.tables.counts import is_missing, is_number, read_counts
from wordswarm.lists.tables.heading import heading_rows, is_unlike
from wordswarm.lists.tables.labels import is_known
from wordswarm.lists.tables.layout import EVERY_COLUMN, Layout, choices, find_layout
from wordswarm.lists.tables.shape import Cells, Row, Shape, cell_at, is_sorted, spread


def read_table(
    items: Sequence[Any],
    findings: Findings,
    split: Callable[[Any], Cells] | None = None,
    separator: str = "",
    keys: Cells | None = None,
) -> None:
    """Reads an item for each line: an entry, or a row once `split`. `keys` stand for a heading."""
    chosen, cells_of = findings.chosen, split or (lambda entry: [entry] if entry else [])
    name = None if not chosen or chosen.isdecimal() or chosen.lower() == EVERY_COLUMN else chosen
    sample = [(place + 1, cells_of(items[place])[:SAMPLE]) for place in spread(items, cells_of)]
    heading = sample[: heading_rows(sample, separator, name) if keys is None else 0]
    for line, cells in heading:  # one that outweighs its table has to be explained too
        text = (separator if len(separator) == 1 else " ").join(cells)
        wordy = separator == " " and 3 * len(cells) > 2 * sum(len(row) for _, row in sample)
        if wordy or 3 * len(heading) > 2 * len(sample) + 1:
            findings.skip(line, text, "is a title or header", fits=wordy)
        else:
            findings.pass_over(line, text)
    if not (body := sample[len(heading) :]):
        return
    shape = Shape([cells for _, cells in body], "" if keys else separator)
    start, header = heading[-1] if heading else (0, keys or [])
    titled = separator == " " and not (shape.numbers or all(map(is_known, header)))
    header = header if keys or name or (shape.is_labelled_by(header) and not titled) else []
    layout = find_layout(header, shape, chosen)
    line, cells = max(body, key=lambda row: len(row[1]) > 1)
    if layout.doubt:
        written = item if isinstance(item := items[line - 1], str) else " ".join(cells)
        raise InputError(f"line {line:,} ({excerpt(written)}) {layout.doubt}; {WAY_OUT}")
    if len(cells) > 1 and (header or len(body) > 1):
        flowing = not header and (layout.word is None or separator == " ")  # so no real columns
        findings.columns += choices(header, shape.rows)[: 3 if flowing else None]
        findings.notices.append(_notice(layout, header))

    def rows() -> Iterator[Row]:
        numbered = enumerate(map(cells_of, islice(items, start, None)), start + 1)
        return (row for row in numbered if row[1])

    span = slice(layout.word, None if layout.word is None else layout.word + 1)
    findings.expect(first := list(islice((it for _, row in rows() for it in row[span]), SAMPLE)))
    doubted = keys is None and not (heading or chosen or layout.counts or is_sorted(first[:2]))
    if doubted and first[2:] and (is_known(first[0]) or is_unlike(first[0], first[1:])):
        taken = f"The first entry, {excerpt(first[0])}, was read as a word"
        findings.notices.append(f"{taken}; if it is a header, put # before it.")
    if not split:
        findings.add_all(items[start:] if start else items, start + 1, step=1)
    elif layout.word is None:
        for line, cells in rows():
            findings.add_all(cells, line, step=0)
    else:
        _read_rows(rows(), layout, separator, [cells for _, cells in heading], findings)


def _notice(layout: Layout, header: Cells) -> str:
    if layout.word is None:
        return "Every entry on every line was read as a word."
    words, counts = (
        f"column {place + 1}" + f" ({excerpt(cell_at(header, place))})".removesuffix(" ()")
        for place in (layout.word, layout.counts or 0)
    )
    if layout.counts is None:
        return f"Words were read from {words}; the rest of each line was not used."
    return (
        f"Words were read from {words}, and {'ranks' if layout.ranked else 'counts'} from {counts}."
    )


def _read_rows(
    rows: Iterable[Row], layout: Layout, separator: str, heading: list[Cells], findings: Findings
) -> None:
    counts = findings.counts[len(findings.words)] = []
    column, counted, width, totals = layout.word or 0, layout.counts, layout.width, 0
    for line, cells in rows:
        if len(cells) > width > 0:
            cells = [*cells[: width - 1], separator.join(cells[width - 1 :])]
        word = cell_at(cells, column).removesuffix(":" * (len(cells) > 1))
        if cells in heading or (not word and (heading or len(cells) > 1)):
            why = "is a title or header" if word else f"has no word in column {column + 1}"
            findings.pass_over(line, " ".join(cells), why)
        elif not word or (separator == " " and 1 < len(cells) < width):
            findings.skip(line, " ".join(cells), "has too few cells")
        elif counted is None:
            findings.add(line, word)
        elif not is_number(count := cell_at(cells, counted)):
            if not is_missing(count):
                findings.skip(line, " ".join(cells), f"has '{excerpt(count)}' in place of a count")
            elif findings.add(line, word):
                counts.append("")
        # Each test for a total reads every count, so there are few.
        elif (
            word.lower() in ("total", "sum") and (totals := totals + 1) < 7 and _sums(count, counts)
        ):
            findings.pass_over(line, " ".join(cells), "is the sum of the counts")
        elif findings.add(line, word):
            counts.append(f"-{count}" if layout.ranked else count)


def _sums(count: str, above: list[str]) -> bool:
    total, *parts = (number or 0 for number in read_counts([count, *above]))
    return len(parts) > 1 and math.isclose(total, sum(parts), rel_tol=1e-3)
