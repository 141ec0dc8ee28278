"""`wordswarm ladder`."""

from typing import Annotated, Literal

from rich.text import Text
from typer import Argument, Option, Typer

from wordswarm.ladder.models import LadderResult
from wordswarm.ladder.verify import verify_ladder
from wordswarm.lists.wordlist import WordList
from wordswarm_cli.commands import command
from wordswarm_cli.solving.places import Place, solve
from wordswarm_cli.solving.surface import Check, Display, Surface
from wordswarm_cli.terminal import options
from wordswarm_cli.terminal.inputs import given
from wordswarm_cli.terminal.lists import ListChoice
from wordswarm_cli.terminal.output import counted, marked_words, notice, say

app = Typer(add_completion=False)


class LadderDisplay(Display):
    def show(self, result: LadderResult) -> None:
        if result.steps is None:
            say(f"No ladder: {result.reason}")
            return
        if result.notice:
            notice(result.notice)
        for ladder in result.ladders or [result.words]:
            say(Text(" → ").join(marked_words(ladder)))
        if result.ladders and result.request.prefer and result.count > 1:
            say(Text("The most familiar: ") + Text(" → ").join(marked_words(result.words)))
        count = f"{result.count:,} shortest ladders"
        if result.count == 1:
            which = "the only shortest ladder"
        elif not result.ladders:
            which = f"one of {count} (--all lists them)"
        elif len(result.ladders) < result.count:
            which = f"the first {len(result.ladders):,} of {count}"
        else:
            which = f"all {count}"
        say(f"{counted(result.length, 'word')}, {counted(result.steps, 'step')}: {which}.")


class LadderCheck(Check):
    def result(self, result: LadderResult, wordlist: WordList) -> list[str]:
        return verify_ladder(result, wordlist)


SURFACE = Surface(LadderDisplay, LadderCheck)


@command(app, "ladder cold warm", "ladder cat dog --all --wordlist words.txt")
def ladder(
    *,
    start: Annotated[str, Argument(metavar="START")],
    end: Annotated[str, Argument(metavar="END")],
    all: Annotated[bool, Option("--all", help="List every shortest ladder.")] = False,
    prefer: Annotated[
        Literal["common"] | None, Option(help="Of the shortest, the one with familiar words.")
    ] = None,
    as_json: options.AsJson = False,
    words: ListChoice,
    place: Place,
) -> None:
    fields = given(start=start, end=end, all=all, prefer=prefer)
    solve("ladder", fields, words, place, LadderDisplay(), as_json)
