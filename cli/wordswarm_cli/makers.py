"""The commands for puzzle makers: what a list holds, and sets of ladder puzzles."""

from typing import TYPE_CHECKING, Annotated

from typer import Option

from wordswarm_cli import options

if TYPE_CHECKING:
    from wordswarm.ladder.models import GraphFigures, PuzzleSet
    from wordswarm.lists.summary import Summary

_SHOWN_SKIPS = 20


def words(
    letters: Annotated[
        int | None, Option(metavar="N", min=1, help="Also measure the graph of this length.")
    ] = None,
    as_json: options.AsJson = False,
    wordlist: options.Wordlist = None,
    encoding: options.Encoding = None,
    exclude: options.Exclude = None,
    case: options.Case = None,
    fold_accents: options.FoldAccents = False,
    common: options.Common = None,
) -> None:
    """Show what a list holds, what was skipped, and its graph's figures."""
    from wordswarm.lists.lexicon import select
    from wordswarm.lists.summary import summarise
    from wordswarm.models import ListOptions
    from wordswarm_cli.inputs import list_options, read_source
    from wordswarm_cli.output import print_json

    chosen = ListOptions.parse(list_options(exclude, case, fold_accents, common))
    reading = read_source(wordlist, encoding).reading
    summary = summarise(reading, chosen)
    figures = None
    if letters is not None:
        lexicon = select(reading.wordlist, chosen, letters)

        from wordswarm.ladder.figures import measure
        from wordswarm.ladder.network import network_of
        from wordswarm_cli.kernels import announcing_compiles

        with announcing_compiles():
            figures = measure(network_of(lexicon))
    if as_json:
        print_json(summary.model_dump(mode="json") | {"graph": figures and figures.model_dump()})
        return
    _show_summary(summary)
    _show_skipped(summary)
    if figures:
        _show_figures(figures)


def puzzles(
    steps: Annotated[int, Option(metavar="K", help="The steps of each shortest ladder.")],
    letters: options.Letters = None,
    count: Annotated[int, Option(metavar="N", help="How many puzzles to make.")] = 365,
    unique: Annotated[
        bool, Option("--unique", help="Only puzzles with one shortest ladder.")
    ] = False,
    seed: options.Seed = None,
    as_json: options.AsJson = False,
    wordlist: options.Wordlist = None,
    encoding: options.Encoding = None,
    exclude: options.Exclude = None,
    case: options.Case = None,
    fold_accents: options.FoldAccents = False,
    common: options.Common = None,
) -> None:
    """Make ladder puzzles, with no end word repeated.

    Steps and --unique are judged on the whole list, since players may use any word.
    The options --common and --exclude limit only the ends and the solution shown.
    """
    from wordswarm.ladder.models import PuzzleOrder
    from wordswarm.ladder.puzzles import make_puzzles
    from wordswarm.ladder.question import with_case
    from wordswarm.models import ListOptions
    from wordswarm_cli.inputs import list_options, read_source
    from wordswarm_cli.kernels import announcing_compiles
    from wordswarm_cli.output import notice, print_json

    wanted = {"letters": letters, "steps": steps, "count": count, "unique": unique, "seed": seed}
    order = PuzzleOrder.parse(wanted)
    chosen = ListOptions.parse(list_options(exclude, case, fold_accents, common))
    source = read_source(wordlist, encoding).wordlist
    with announcing_compiles():
        made = make_puzzles(source, with_case(chosen, source), order)
    if as_json:
        print_json(made.model_dump(mode="json"))
    else:
        _show_puzzles(made)
    if made.notice:
        notice(made.notice, style="yellow")
    if seed is None and made.puzzles:
        notice(f"--seed {made.seed} makes this set again.")


def _show_summary(summary: "Summary") -> None:
    from wordswarm_cli.output import out, say, table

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


def _show_skipped(summary: "Summary") -> None:
    from wordswarm_cli.output import say

    if not summary.skipped_count:
        return
    say(f"\nSkipped: {summary.skipped_count:,}")
    for entry in summary.skipped[:_SHOWN_SKIPS]:
        say(f"  line {entry.line:,}: {entry.text}  ({entry.reason})")
    if (more := summary.skipped_count - _SHOWN_SKIPS) > 0:
        say(f"  ... and {more:,} more; --json lists {len(summary.skipped):,}.")


def _show_figures(figures: "GraphFigures") -> None:
    from wordswarm_cli.output import say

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


def _show_puzzles(made: "PuzzleSet") -> None:
    from rich.text import Text

    from wordswarm_cli.output import marked_words, say

    width = len(str(len(made.puzzles)))
    for number, puzzle in enumerate(made.puzzles, start=1):
        solution = Text(" → ").join(marked_words(puzzle.words))
        others = f"  (one of {puzzle.count:,})" if puzzle.count > 1 else ""
        ends = f"{number:>{width}}  {puzzle.start} to {puzzle.end}:  "
        say(Text.assemble(ends, solution, (others, "dim")))
