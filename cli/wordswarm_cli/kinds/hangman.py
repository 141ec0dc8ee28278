"""`wordswarm hangman`."""

from dataclasses import dataclass
from typing import Annotated

from rich.text import Text
from typer import Option

from wordswarm.errors import InputError
from wordswarm.hangman.models import HangmanResult, Objective
from wordswarm_cli.kinds.hangman_check import (
    NO_PROOF_OF_WINS,
    UNITS,
    HangmanCheck,
    Host,
    Lives,
    Position,
    percent,
)
from wordswarm_cli.running.places import Pool, solve
from wordswarm_cli.running.surface import Display, Surface, show_ending
from wordswarm_cli.terminal import options
from wordswarm_cli.terminal.command import command
from wordswarm_cli.terminal.inputs import given
from wordswarm_cli.terminal.lists import ListChoice
from wordswarm_cli.terminal.output import counted, say

SHOWN_WORDS, SHOWN_CHANCES = 40, 12


@dataclass(frozen=True)
class HangmanDisplay(Display):
    tree: Annotated[str | None, Option(metavar="FILE", help="Save hangman's strategy.")] = None
    proof: Annotated[str | None, Option(metavar="FILE", help="Save its lower bound's proof.")] = (
        None
    )
    per_word: Annotated[
        str | None, Option(metavar="FILE", help="Save a row for each word, as CSV or .json.")
    ] = None

    @property
    def files(self) -> dict[str, str]:
        return given(tree=self.tree, proof=self.proof, words=self.per_word)

    def show(self, result: HangmanResult) -> None:
        (_show_mix if result.picks else _show_wins if result.host else _show_cost)(result)
        if result.candidates <= SHOWN_WORDS:
            say("Candidates: " + " ".join(result.words))
        if result.reason:
            say(result.reason)
        if result.guess is not None:
            say(Text.assemble("Guess ", (result.guess, "bold cyan"), " next."))
        show_ending(result)


def _show_cost(result: HangmanResult) -> None:
    value = counted(int(result.upper_bound), *UNITS[result.request.objective])
    if not result.optimal:
        value = f"between {result.lower_bound} and {value}"
    among = counted(result.candidates, "candidate")
    say(Text.assemble("Identifying the word takes ", (value, "bold"), f" at worst, among {among}."))


def _show_wins(result: HangmanResult) -> None:
    lives, words = counted(result.request.lives or 0, "life", "lives"), result.candidates
    who = "the best strategy" if result.optimal else "the best strategy found"
    won, share = result.words_won or 0, percent(result.share)
    commonest, its_share = result.commonest_wins or 0, percent(result.commonest_share)
    wins = f"{won:,} of {counted(words, 'word')}"
    if result.host == "even":
        most = "" if result.optimal else f" None wins more than {result.upper_bound:,}."
        say(Text.assemble(f"With {lives} {who} wins ", (f"{wins} ({share})", "bold"), f".{most}"))
        say(f"Always guessing the commonest letter wins {commonest:,} ({its_share}).")
    else:
        most = f" None wins more than {percent(result.share_bound, up=True)}." * (
            not result.optimal
        )
        say("The host picks words by their counts; with --host even, all are as likely.")
        say(
            Text.assemble(f"With {lives} {who} wins ", (share, "bold"), f" of games: {wins}.{most}")
        )
        say(f"Always guessing the likeliest letter wins {its_share}.")
    if lost := (result.lost or [])[:SHOWN_WORDS]:
        more = words - won - len(lost)
        say(f"Lost: {' '.join(lost)}" + (f" and {more:,} more" if more else ""))


def _show_mix(result: HangmanResult) -> None:
    lives, share = counted(result.request.lives or 0, "life", "lives"), percent(result.share)
    if not result.optimal:
        least, most = percent(result.share, down=True), percent(result.share_bound, up=True)
        share = f"between {least} and {most}"
    who = f"Against the cleverest host, a perfect guesser with {lives} wins "
    say(Text.assemble(who, (share, "bold"), " of games."))
    for title, chances in [
        ("The host picks", [(pick.word, pick.chance) for pick in result.picks or []]),
        ("The guesser opens with", [(it.letter, it.chance) for it in result.first_letters or []]),
    ]:
        listed = [f"{name} {chance:.1%}" for name, chance in chances[:SHOWN_CHANCES]]
        if listed:
            say(f"{title} {', '.join(listed)}{', …' if len(chances) > len(listed) else '.'}")


SURFACE = Surface(HangmanDisplay, HangmanCheck)


@command(
    "hangman --letters 7 --objective misses --tree tree.json --proof proof.json",
    "hangman --board _a__ --missed eo",
    "hangman --letters 4 --lives 6 --per-word words.csv",
    "hangman --letters 3 --lives 6 --host clever",
)
def hangman(
    *,
    position: Position,
    objective: Annotated[
        Objective | None,
        Option(help="Fewest guesses or misses, or most wins.", show_default="guesses"),
    ] = None,
    lives: Lives = None,
    host: Host = None,
    time: options.Time = None,
    display: HangmanDisplay,
    as_json: options.AsJson = False,
    words: ListChoice,
    place: Pool,
) -> None:
    """With no budget it stops after 60 s."""
    if lives is not None and display.proof:
        raise InputError(NO_PROOF_OF_WINS, "proof")
    if lives is None and display.per_word:
        raise InputError("a host who cheats picks no word; give --lives too", "per_word")
    fields = given(**vars(position), objective=objective, lives=lives, host=host, time=time)
    solve("hangman", fields, words, place, display, as_json)
