"""`wordswarm puzzles`: sets of ladder puzzles."""

import sys
from typing import Annotated

from rich.text import Text
from typer import Option, Typer

from wordswarm.errors import InputError
from wordswarm.ladder.models import PuzzleOrder, PuzzleSet
from wordswarm.ladder.puzzles import make_puzzles
from wordswarm.ladder.question import with_case
from wordswarm.ladder.sheet import write_sheet
from wordswarm.lists.options import ListOptions
from wordswarm_cli.kinds.ladder import MovesOption, read_familiar
from wordswarm_cli.terminal import options
from wordswarm_cli.terminal.command import command
from wordswarm_cli.terminal.inputs import given
from wordswarm_cli.terminal.lists import ListChoice
from wordswarm_cli.terminal.output import counted, marked_words, notice, print_json, say
from wordswarm_workers.kernels import announcing_compiles

app = Typer(add_completion=False)


@command(
    app,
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
    wanted = given(letters=letters, steps=steps, count=count, unique=unique, seed=seed)
    order = PuzzleOrder.parse(wanted | given(moves=moves, polite=polite))
    chosen = ListOptions.parse(words.fields())
    source, known = words.source().wordlist, read_familiar(familiar, words.encoding)
    chosen = with_case(chosen, source)
    with announcing_compiles():
        made = make_puzzles(source, chosen, order, known)
    if as_json:
        print_json(made.model_dump(mode="json"))
    elif as_csv:
        sys.stdout.buffer.write(write_sheet(made))
        sys.stdout.buffer.flush()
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
