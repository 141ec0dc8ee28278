"""`wordswarm puzzles`: sets of ladder puzzles."""

from typing import Annotated

from rich.text import Text
from typer import Option, Typer

from wordswarm.ladder.models import PuzzleOrder, PuzzleSet
from wordswarm.ladder.puzzles import make_puzzles
from wordswarm.ladder.question import with_case
from wordswarm.models import ListOptions
from wordswarm_cli.commands import command
from wordswarm_cli.terminal import options
from wordswarm_cli.terminal.lists import ListChoice
from wordswarm_cli.terminal.output import marked_words, notice, print_json, say
from wordswarm_workers.kernels import announcing_compiles

app = Typer(add_completion=False)


@command(app, "puzzles --letters 4 --steps 5 --count 365 --unique --seed 1")
def puzzles(
    *,
    steps: Annotated[int, Option(metavar="K", help="The steps of each shortest ladder.")],
    letters: options.Letters = None,
    count: Annotated[int, Option(metavar="N", help="How many puzzles to make.")] = 365,
    unique: Annotated[
        bool, Option("--unique", help="Only puzzles with one shortest ladder.")
    ] = False,
    seed: options.Seed = None,
    as_json: options.AsJson = False,
    words: ListChoice,
) -> None:
    """Steps and --unique are judged on the whole list, since players may use any word.

    The options --common and --exclude limit only the ends and the solution shown.
    """
    wanted = {"letters": letters, "steps": steps, "count": count, "unique": unique, "seed": seed}
    order = PuzzleOrder.parse(wanted)
    chosen = ListOptions.parse(words.fields())
    source = words.source().wordlist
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


def _show_puzzles(made: PuzzleSet) -> None:
    width = len(str(len(made.puzzles)))
    for number, puzzle in enumerate(made.puzzles, start=1):
        solution = Text(" → ").join(marked_words(puzzle.words))
        others = f"  (one of {puzzle.count:,})" if puzzle.count > 1 else ""
        ends = f"{number:>{width}}  {puzzle.start} to {puzzle.end}:  "
        say(Text.assemble(ends, solution, (others, "dim")))
