"""`wordswarm words`: what a list holds."""

from typing import Annotated

from typer import Option

from wordswarm.ladder.models import GraphFigures
from wordswarm.lists.lexicon import select, usable_in
from wordswarm.lists.options import ListOptions
from wordswarm.lists.reader import Reading
from wordswarm.lists.spelling import spelt
from wordswarm.lists.summary import Summary, summarise
from wordswarm_cli.terminal import options
from wordswarm_cli.terminal.command import command
from wordswarm_cli.terminal.lists import ListChoice
from wordswarm_cli.terminal.output import out, print_bytes, print_json, say, table
from wordswarm_workers.kernels import announcing_compiles

_SHOWN_SKIPS = 20


@command("words --wordlist words.txt --letters 5")
def words(
    *,
    letters: Annotated[
        int | None, Option(metavar="N", min=1, help="Also measure the graph of this length.")
    ] = None,
    as_list: Annotated[
        bool, Option("--list", help="Print the words as read, one on a line, and nothing else.")
    ] = False,
    as_json: options.AsJson = False,
    choice: ListChoice,
) -> None:
    chosen, reading = ListOptions.parse(choice.fields()), choice.source().reading
    if as_list:
        listed = _listed(reading, chosen, letters)
        print_json(listed) if as_json else print_bytes("".join(f"{it}\n" for it in listed).encode())
        return
    summary, figures = summarise(reading, chosen), None
    if letters is not None:
        from wordswarm.ladder.graph import WordGraph  # and with it Numba

        graph = WordGraph(reading.wordlist, **{"case": "fold", **choice.fields()})
        with announcing_compiles():
            figures = graph.figures(letters)
    if as_json:
        print_json(summary.model_dump(mode="json") | {"graph": figures and figures.model_dump()})
        return
    _show_summary(summary)
    _show_skipped(summary)
    if figures:
        _show_figures(figures)


def _listed(reading: Reading, chosen: ListOptions, letters: int | None) -> list[str]:
    """The words in the file's order, and in its case unless that is to be folded."""
    chosen = chosen.model_copy(update={"case": chosen.case or "keep"})
    if letters is not None:
        select(reading.wordlist, chosen, letters)  # refuses a length that the list lacks
    usable = usable_in(reading.in_order or reading.wordlist.words, reading.wordlist, chosen)
    return spelt([word for word in usable if letters in (None, len(word))], chosen.case)


def _show_summary(summary: Summary) -> None:
    say(f"Read as: {summary.form}")
    say(f"First words: {' '.join(summary.first_words)}")
    if summary.columns:
        offer = ", ".join(f"{column.name} ({column.example})" for column in summary.columns)
        say(f"Choices for --column: {offer}")
    counted = "with counts" if summary.has_counts else "without counts"
    say(f"Words: {summary.words:,}, {counted}")
    if summary.merged:
        say(f"Repeats, counted once: {summary.merged:,}")
    if summary.barred:
        say(f"Left out by --exclude or --common: {summary.barred:,}")
    say(f"Alphabet of {len(summary.alphabet):,}: {' '.join(summary.alphabet)}\n")
    lengths = table("Letters", "Words")
    for column in lengths.columns:
        column.justify = "right"
    for letters, count in summary.lengths.items():
        lengths.add_row(str(letters), f"{count:,}")
    out.print(lengths)


def _show_skipped(summary: Summary) -> None:
    if not summary.skipped_count:
        return
    say(f"\nSkipped: {summary.skipped_count:,}")
    for entry in summary.skipped[:_SHOWN_SKIPS]:
        say(f"  line {entry.line:,}: {entry.text}  ({entry.reason})")
    if (more := summary.skipped_count - _SHOWN_SKIPS) > 0:
        say(f"  ... and {more:,} more; --json lists {len(summary.skipped):,}.")


def _show_figures(figures: GraphFigures) -> None:
    say(f"\nThe graph of words of length {figures.letters}")
    say(f"  Words: {figures.words:,}")
    say(f"  Pairs of neighbours: {figures.pairs:,}")
    say(f"  Components: {figures.components:,}")
    say(f"  Words in the largest: {figures.largest:,}")
    say(f"  Isolated words: {figures.isolated:,}")
    if figures.diameter == figures.diameter_bound:
        say(f"  Diameter in steps: {figures.diameter:,}")
    else:
        bounds = f"{figures.diameter:,} to {figures.diameter_bound:,}"
        say(f"  Diameter in steps: {bounds} (the search reached its limit)")
    if figures.hardest:
        say("  Hardest pairs:" if figures.all_hardest else "  Some of the hardest pairs found:")
        for start, end in figures.hardest:
            say(f"    {start} {end}")
