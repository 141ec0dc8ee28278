"""`wordswarm hangman`."""

from dataclasses import dataclass
from typing import Annotated

from rich.text import Text
from typer import Option, Typer

from wordswarm.errors import IllegalAnswerError, InputError
from wordswarm.hangman.models import HangmanRequest, HangmanResult, Objective
from wordswarm.hangman.verify import verify_tree
from wordswarm.lists.wordlist import WordList
from wordswarm.models import Json
from wordswarm_cli.commands import command
from wordswarm_cli.solving.places import Pool, solve
from wordswarm_cli.solving.surface import Check, Display, Surface, show_ending
from wordswarm_cli.terminal import options
from wordswarm_cli.terminal.inputs import given, read_json
from wordswarm_cli.terminal.lists import ListChoice
from wordswarm_cli.terminal.output import counted, say

SHOWN_WORDS = 40
NO_LOWER_BOUND = "Not checked: the lower bound. A tree proves the upper bound alone."

app = Typer(add_completion=False)


@dataclass(frozen=True)
class Position:
    letters: options.Letters = None
    board: Annotated[str | None, Option(metavar="_a__", help="The letters shown so far.")] = None
    missed: Annotated[str | None, Option(metavar="xyz", help="The letters guessed in vain.")] = None


@dataclass(frozen=True)
class HangmanDisplay(Display):
    tree: Annotated[str | None, Option(metavar="FILE", help="Save hangman's strategy.")] = None

    @property
    def files(self) -> dict[str, str]:
        return given(tree=self.tree)

    def show(self, result: HangmanResult) -> None:
        one, many = (
            ("guess", "guesses") if result.request.objective == "guesses" else ("miss", "misses")
        )
        value = counted(result.upper_bound, one, many)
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
        if result.guess is not None:
            say(Text.assemble("Guess ", (result.guess, "bold cyan"), " next."))
        show_ending(result)


@dataclass(frozen=True)
class HangmanCheck(Check):
    position: Position  # of a bare tree; a result holds its own
    tree: Annotated[str | None, Option(metavar="FILE", help="A hangman result's strategy.")] = None

    def result(self, result: HangmanResult, wordlist: WordList) -> list[str]:
        tree = read_json(self.tree) if self.tree else result.tree
        if tree is None:
            raise InputError("a hangman result is checked by its strategy; name that file", "tree")
        guesses, misses = verify_tree(tree, result.request, wordlist)
        objective = result.request.objective
        cost = guesses if objective == "guesses" else misses
        if not result.lower_bound <= cost <= result.upper_bound:
            bounds = f"{result.lower_bound} to {result.upper_bound}"
            raise IllegalAnswerError(
                f"the strategy takes {cost} {objective}, but the result {bounds}"
            )
        return [_worst_case(guesses, misses), "It achieves the upper bound.", NO_LOWER_BOUND]

    def other(self, saved: object, list_options: Json, wordlist: WordList) -> list[str] | None:
        if not (isinstance(saved, str) or (isinstance(saved, dict) and "then" in saved)):
            return None
        request = HangmanRequest.parse(given(**vars(self.position)) | list_options)
        return [_worst_case(*verify_tree(saved, request, wordlist)), NO_LOWER_BOUND]


def _worst_case(guesses: int, misses: int) -> str:
    return f"The strategy identifies every word, in at worst {guesses} guesses and {misses} misses."


SURFACE = Surface(HangmanDisplay, HangmanCheck)


@command(
    app,
    "hangman --letters 7 --objective misses --tree strategy.json",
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
