"""`wordswarm ladder`."""

from dataclasses import dataclass
from functools import partial
from typing import Annotated, Literal

from pydantic import ValidationError
from rich.text import Text
from typer import Argument, Option

from wordswarm.base.faults import input_error
from wordswarm.base.fields import Json
from wordswarm.errors import InputError
from wordswarm.ladder.models import GraphOptions, LadderResult, PuzzleSet
from wordswarm.lists.wordlist import WordList
from wordswarm_cli.running.places import Place, solve
from wordswarm_cli.running.surface import Check, Display, Surface
from wordswarm_cli.terminal import options
from wordswarm_cli.terminal.command import command
from wordswarm_cli.terminal.inputs import given, read_file, read_words, source_in
from wordswarm_cli.terminal.lists import ListChoice
from wordswarm_cli.terminal.output import counted, marked_words, notice, say

MovesOption = Annotated[
    str | None,
    Option(
        metavar="A,B",
        help="What a step may do: any of change,add,remove,anagram.",
        show_default="change",
    ),
]
_of_sets = partial(Option, rich_help_panel="A set of puzzles")


class LadderDisplay(Display):
    def show(self, result: LadderResult) -> None:
        if result.notice:
            notice(f"Note: {result.notice}.")
        if result.steps is None:
            say(f"No ladder: {result.reason}")
            if result.par is not None:
                say(f"From the start, par is {counted(result.par, 'step')}.")
            return
        for ladder in result.ladders or [result.words]:
            say(Text(" → ").join(marked_words(ladder)))
        if result.ladders and result.request.prefer and result.count > 1:
            say(Text("The most familiar: ") + Text(" → ").join(marked_words(result.words)))
        size = f"{counted(result.length, 'word')}, {counted(result.steps, 'step')}"
        played = result.request.played
        if played and not result.next:
            say(f"Finished in {size}: {_against_par(result)}.")
            return
        one, many = ("finish", "finishes") if played[1:] else ("ladder", "ladders")
        count = f"{result.count:,} shortest {many}"
        if result.count == 1:
            which = f"the only shortest {one}"
        elif not result.ladders:
            which = f"one of {count} (--all lists them)"
        elif len(result.ladders) < result.count:
            which = f"the first {len(result.ladders):,} of {count}"
        else:
            which = f"all {count}"
        say(f"{size}: {which}.")
        if result.next:
            say(f"At best, this game ends {_against_par(result)}.")
            say(f"Best after {played[-1]}: {', '.join(result.next)}")


def _against_par(result: LadderResult) -> str:
    over = f"{result.over_par:,} over" if result.over_par else "on"
    return f"{over} par, which is {counted(result.par or 0, 'step')}"


def read_familiar(name: str | None, encoding: str | None = None) -> WordList | None:
    return None if name is None else source_in(read_file(name), name, encoding).wordlist


@dataclass(frozen=True)
class LadderCheck(Check):
    moves: Annotated[
        str | None, _of_sets(metavar="A,B", help="The moves, for a sheet that does not say.")
    ] = None
    familiar: Annotated[
        str | None, _of_sets(metavar="FILE", help="Every word shown must be in this list too.")
    ] = None
    polite: Annotated[bool, _of_sets("--polite", help="No word shown may be rude.")] = False
    unique: Annotated[bool, _of_sets("--unique", help="Each must have one shortest ladder.")] = (
        False
    )

    def other(self, saved: object, list_options: Json, wordlist: WordList) -> list[str] | None:
        # Only `verify` needs these, and `ladder` starts sooner without them.
        from wordswarm.ladder.sheet import read_sheet
        from wordswarm.ladder.verify_set import Demands, verify_rows, verify_set

        rows = read_sheet(saved, notice) if isinstance(saved, bytes) else None
        if rows is None and not (isinstance(saved, dict) and "puzzles" in saved):
            return None
        chosen = GraphOptions.parse(list_options | given(moves=self.moves))
        demands = Demands(self.unique, self.polite, read_familiar(self.familiar))
        if rows is not None:
            return verify_rows(rows, wordlist, chosen, demands)
        try:
            made = PuzzleSet.model_validate(saved)
        except ValidationError as error:
            raise InputError(f"this is not a whole set: {input_error(error.errors())}") from error
        return verify_set(made, wordlist, chosen, demands)


SURFACE = Surface(LadderDisplay, LadderCheck)


@command(
    "ladder cold warm",
    "ladder cold warm --played cold,bold,bald",
    "ladder cat horse --moves change,add,remove",
    "ladder cat dog --all --wordlist words.txt",
)
def ladder(
    *,
    start: Annotated[str, Argument(metavar="START")],
    end: Annotated[str, Argument(metavar="END")],
    all: Annotated[bool, Option("--all", help="List every shortest ladder.")] = False,
    prefer: Annotated[
        Literal["common"] | None, Option(help="Of the shortest, the one with familiar words.")
    ] = None,
    moves: MovesOption = None,
    played: Annotated[
        str | None, Option(metavar="WORDS", help="Check a player's words, and finish from them.")
    ] = None,
    polite: options.Polite = False,
    as_json: options.AsJson = False,
    words: ListChoice,
    place: Place,
) -> None:
    fields = given(start=start, end=end, all=all, prefer=prefer, moves=moves)
    fields |= given(played=read_words(played), polite=polite)
    solve("ladder", fields, words, place, LadderDisplay(), as_json)
