"""`wordswarm guess`."""

from dataclasses import dataclass
from typing import Annotated

from rich.text import Text
from typer import Argument, Option

from wordswarm.errors import InputError
from wordswarm.hangman.core.position import BLANK
from wordswarm.hangman.guess.models import GuessResult, Part
from wordswarm.hangman.models import HostKind
from wordswarm_cli.kinds.hangman_check import Lives, Position
from wordswarm_cli.running.places import Place, solve
from wordswarm_cli.running.surface import Display, Surface
from wordswarm_cli.terminal import options
from wordswarm_cli.terminal.command import command
from wordswarm_cli.terminal.inputs import given
from wordswarm_cli.terminal.lists import ListChoice
from wordswarm_cli.terminal.output import counted, say
from wordswarm_workers.kernels import announcing_compiles

_SHOWN_LETTERS = 8
_HOSTS = {"even": "all alike", "counts": "by their counts"}


@dataclass(frozen=True)
class GuessDisplay(Display):
    def show(self, result: GuessResult) -> None:
        if result.guess is None:
            return say("No blank is left.")
        host = f"against a host who picks listed words {_HOSTS[result.host]}"
        claim = f"proven best {host}" if result.optimal else "not proven best"
        say(Text.assemble("Guess ", (result.guess, "bold cyan"), f" next. It is {claim}."))
        if result.share is not None:
            say(f"Chance to win {'then' if result.optimal else host}: {_percent(result.share)}")
        likeliest = list(result.letters.items())[:_SHOWN_LETTERS]
        say("Chance of being there: " + ", ".join(f"{it} {_percent(p)}" for it, p in likeliest))
        say("\n".join(_about(part) for part in result.parts if BLANK in part.board))


def _about(part: Part) -> str:
    if not part.candidates:
        return f"{part.board}  no listed word fits"
    words = " ".join(part.words) + " …" * (part.candidates > len(part.words))
    doubt = f"chance of an unlisted word: {_percent(part.unlisted)}"
    return f"{part.board}  {counted(part.candidates, 'candidate')}: {words} ({doubt})"


def _percent(chance: float) -> str:
    """Never rounded to a certainty."""
    return "over 99%" if 0.99 < chance < 1 else "under 1%" if 0 < chance < 0.01 else f"{chance:.0%}"


SURFACE = Surface(GuessDisplay)


@command("guess _a__ --missed eo --lives 4", "guess _a_/_a_", "guess __z_ --unlisted 1")
def guess(
    *,
    words_of_board: Annotated[
        list[str] | None, Argument(metavar="BOARD", help="As --board.")
    ] = None,
    position: Position,
    lives: Lives = None,
    unlisted: Annotated[
        float | None,
        Option(metavar="P", help="The chance that a word is not listed.", show_default="0.05"),
    ] = None,
    host: Annotated[
        HostKind | None,
        Option(help="How listed words are picked.", show_default="counts, if the list has them"),
    ] = None,
    time: options.Time = None,
    as_json: options.AsJson = False,
    words: ListChoice,
    place: Place,
) -> None:
    """A slash parts the words of a phrase. By default it has 6 lives, and searches for 0.15 s."""
    if words_of_board and position.board is not None:
        raise InputError("the board is given twice; leave this out", "board")
    fields = given(**vars(position), lives=lives, unlisted=unlisted, host=host, time=time)
    fields |= given(board=" ".join(words_of_board or ()) or None)
    with announcing_compiles():
        solve("guess", fields, words, place, GuessDisplay(), as_json)
