"""`wordswarm hangman`."""

from dataclasses import dataclass
from typing import Annotated

from rich.text import Text
from typer import Option, Typer

from wordswarm.hangman.models import HangmanResult, Objective
from wordswarm_cli.commands import command
from wordswarm_cli.puzzles.hangman_check import UNITS, HangmanCheck, Position
from wordswarm_cli.solving.places import Pool, solve
from wordswarm_cli.solving.surface import Display, Surface, show_ending
from wordswarm_cli.terminal import options
from wordswarm_cli.terminal.inputs import given
from wordswarm_cli.terminal.lists import ListChoice
from wordswarm_cli.terminal.output import counted, say

SHOWN_WORDS = 40

app = Typer(add_completion=False)


@dataclass(frozen=True)
class HangmanDisplay(Display):
    tree: Annotated[str | None, Option(metavar="FILE", help="Save hangman's strategy.")] = None
    proof: Annotated[str | None, Option(metavar="FILE", help="Save its lower bound's proof.")] = (
        None
    )

    @property
    def files(self) -> dict[str, str]:
        return given(tree=self.tree, proof=self.proof)

    def show(self, result: HangmanResult) -> None:
        value = counted(result.upper_bound, *UNITS[result.request.objective])
        if not result.optimal:
            value = f"between {result.lower_bound} and {value}"
        among = counted(result.candidates, "candidate")
        say(
            Text.assemble(
                "Identifying the word takes ", (value, "bold"), f" at worst, among {among}."
            )
        )
        if result.candidates <= SHOWN_WORDS:
            say("Candidates: " + " ".join(result.words))
        if result.reason:
            say(result.reason)
        if result.guess is not None:
            say(Text.assemble("Guess ", (result.guess, "bold cyan"), " next."))
        show_ending(result)


SURFACE = Surface(HangmanDisplay, HangmanCheck)


@command(
    app,
    "hangman --letters 7 --objective misses --tree tree.json --proof proof.json",
    "hangman --board _a__ --missed eo",
)
def hangman(
    *,
    position: Position,
    objective: Annotated[Objective, Option(help="What to have fewest of.")] = "guesses",
    time: options.Time = None,
    display: HangmanDisplay,
    as_json: options.AsJson = False,
    words: ListChoice,
    place: Pool,
) -> None:
    """With no budget it stops after 60 s."""
    fields = given(**vars(position), objective=objective, time=time)
    solve("hangman", fields, words, place, display, as_json)
