"""`wordswarm puzzles`: sets of ladder puzzles."""

from typing import Annotated

from rich.text import Text
from typer import Option

from wordswarm.errors import InputError
from wordswarm.ladder.graph import WordGraph
from wordswarm.ladder.models import PuzzleSet
from wordswarm.ladder.sheet import write_sheet
from wordswarm_cli.kinds.ladder import MovesOption, read_familiar
from wordswarm_cli.terminal import options
from wordswarm_cli.terminal.command import command
from wordswarm_cli.terminal.inputs import given
from wordswarm_cli.terminal.lists import ListChoice
from wordswarm_cli.terminal.output import (
    counted,
    marked_words,
    notice,
    print_bytes,
    print_json,
    say,
)
from wordswarm_workers.kernels import announcing_compiles


@command(
    "puzzles --letters 4 --steps 5 --count 365 --unique --seed 1",
    "puzzles --letters 5 --steps 3..7 --familiar common.txt --polite --csv",
)
def puzzles(
    *,
    steps: Annotated[
        str, Option(metavar="K|A..B", help="The steps of each shortest ladder; 3..7 takes turns.")
    ],
    letters: options.Letters = None,
    count: Annotated[int, Option(metavar="N", help="How many puzzles to make.")] = 365,
    unique: Annotated[
        bool, Option("--unique", help="Only puzzles with one shortest ladder.")
    ] = False,
    moves: MovesOption = None,
    familiar: Annotated[
        str | None, Option(metavar="FILE", help="Show only words that are in this list too.")
    ] = None,
    polite: options.Polite = False,
    seed: options.Seed = None,
    as_csv: Annotated[bool, Option("--csv", help="Print a sheet, with a row a puzzle.")] = False,
    as_json: options.AsJson = False,
    words: ListChoice,
) -> None:
    """Steps and --unique are judged on the whole list, since players may use any word.

    --familiar, --polite, --common and --exclude limit only the ends and the solution shown.
    """
    if as_json and as_csv:
        raise InputError("choose this or --json, not both", "as_csv")
    graph = WordGraph(words.source().wordlist, **words.fields(), **given(moves=moves))
    known = read_familiar(familiar, words.encoding)
    wanted = given(letters=letters, count=count, unique=unique, seed=seed, polite=polite)
    with announcing_compiles():
        made = graph.puzzles(steps=steps, familiar=known, **wanted)
    if as_json:
        print_json(made.model_dump(mode="json"))
    elif as_csv:
        print_bytes(write_sheet(made))
    else:
        _show_puzzles(made)
    if made.notice:
        notice(made.notice, style="yellow")
    if made.rude:
        shown = counted(made.rude, "puzzle shows", "puzzles show")
        notice(f"{shown} a rude word; --polite leaves such words out.", style="yellow")
    if seed is None and made.puzzles:
        notice(f"--seed {made.seed} makes this set again.")


def _show_puzzles(made: PuzzleSet) -> None:
    width = len(str(len(made.puzzles)))
    for number, puzzle in enumerate(made.puzzles, start=1):
        solution = Text(" → ").join(marked_words(puzzle.words))
        others = f"  (one of {puzzle.count:,})" if puzzle.count > 1 else ""
        ends = f"{number:>{width}}  {puzzle.start} to {puzzle.end}:  "
        say(Text.assemble(ends, solution, (others, "dim")))
