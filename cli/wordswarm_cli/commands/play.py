"""`wordswarm play`: hangman against a host who cheats."""

import re
import sys
import unicodedata
from collections.abc import Callable, Iterator
from typing import Annotated, Literal

from typer import Option

from wordswarm.base.fields import Json
from wordswarm.errors import InputError
from wordswarm.hangman.play import Play, Turn
from wordswarm.hangman.search import HangmanSearch
from wordswarm.solve import solve_hangman
from wordswarm_cli.kinds.hangman_check import UNITS, Position
from wordswarm_cli.terminal import options
from wordswarm_cli.terminal.command import command
from wordswarm_cli.terminal.inputs import given
from wordswarm_cli.terminal.lists import ListChoice
from wordswarm_cli.terminal.output import counted, err, notice, print_json, say
from wordswarm_cli.terminal.progress import waiting
from wordswarm_workers.kernels import announcing_compiles, warm

HINT = "?"
_LONGEST_LINE = 4096


@command("play --letters 5", "play --letters 9 --lives 7", "play --letters 4 < guesses.txt")
def play(
    *,
    position: Position,
    objective: Annotated[
        Literal["guesses", "misses", "wins"] | None,
        Option(help="What counts against you.", show_default="guesses, but misses with --lives"),
    ] = None,
    lives: Annotated[
        int | None, Option(metavar="N", min=1, max=1000, help="The Nth miss loses.")
    ] = None,
    time: options.Time = None,
    as_json: options.AsJson = False,
    words: ListChoice,
) -> None:
    """Guesses come from standard input, and ? asks for a hint."""
    if objective == "wins" and lives is None:
        raise InputError("a game is won or lost by its lives; give --lives too", "objective")
    if "-" in (words.wordlist, words.exclude):
        raise InputError("standard input is for the guesses; give the words in a file")
    counts = "guesses" if objective == "guesses" or not (objective or lives) else "misses"
    games = _games(given(**vars(position), objective=counts, time=time), words)
    tell: Callable[[str], None] = notice if as_json else say
    turn, guesses = games.at(lives=lives), _typed()
    tell(f"I am thinking of a word. Guess a letter, or type {HINT} for a hint.\n{_standing(turn)}")
    while turn.won is None and (guess := next(guesses, None)):
        if guess == HINT:
            hint = games.hint(turn)
            enough = counted(hint.enough, *(f"more {unit}" for unit in UNITS[counts]))
            tell(f"Hint: guess {hint.letter}. The best play from there takes at most {enough}.")
            continue
        try:
            before, turn = turn, games.after(turn, guess)
        except InputError as error:
            notice(f"Not counted: {error.faults[0].detail}.")
        else:
            tell(f"{_reply(before, turn)}  {_standing(turn)}")
    tell(_ending(turn, lives))
    if as_json:
        print_json(turn.model_dump(exclude={"hint", "alphabet"}))


def _games(fields: Json, words: ListChoice) -> Play:
    wordlist = words.source().wordlist
    fields |= words.fields()
    request = HangmanSearch.parse(fields, lambda _: wordlist)
    warm(["hangman"], HangmanSearch.prepare(request, wordlist))
    with waiting("The host is working out its game"), announcing_compiles():
        return Play(solve_hangman(wordlist, tree=True, proof=True, **fields), wordlist)


def _typed() -> Iterator[str]:
    """Each guess. A script may run letters together; from a person, that is more likely a word."""
    person = sys.stdin.isatty()
    while True:
        if person:
            err.print("> ", end="")
        if not (line := sys.stdin.buffer.readline(_LONGEST_LINE)):
            return
        text = unicodedata.normalize("NFC", line.decode("utf-8-sig", "replace"))
        yield from re.findall(r"[^\s,;]+" if person else r"[^\s,;]", text)


def _reply(before: Turn, turn: Turn) -> str:
    if missed := set(turn.missed) - set(before.missed):
        return f"No {missed.pop()}. "
    return f"Yes, {(set(turn.board) - set(before.board)).pop()}."


def _standing(turn: Turn) -> str:
    parts = [turn.board, f"{counted(turn.candidates, 'word')} left"]
    if turn.missed:
        parts.append(f"missed {turn.missed}")
    if turn.lives is not None:
        parts.append(counted(turn.lives, "life", "lives"))
    return "  ".join(parts)


def _ending(turn: Turn, lives: int | None) -> str:
    count = f"{counted(turn.guesses, *UNITS['guesses'])}, {counted(turn.misses, *UNITS['misses'])}"
    best = counted(turn.upper_bound, *UNITS[turn.objective])
    if turn.lower_bound < turn.upper_bound:
        best = f"between {turn.lower_bound} and {best}"
    if lives and turn.objective == "misses" and turn.lower_bound >= lives:
        best += f", so nobody beats this host with {counted(lives, 'life', 'lives')}"
    opening = {
        None: "The guesses ended before the game did.",
        False: f"You are out of lives. The word was {turn.word}.",
        True: f"The word is {turn.word}.",
    }
    return f"{opening[turn.won]}\nYour count: {count}. The best possible is {best}."
