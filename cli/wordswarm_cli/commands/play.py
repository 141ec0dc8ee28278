"""`wordswarm play`: hangman against a host who cheats, or one who picks a word."""

import re
import sys
import unicodedata
from collections.abc import Callable, Iterator
from typing import Annotated, Literal

from typer import Option

from wordswarm.base.fields import Json
from wordswarm.errors import InputError
from wordswarm.hangman.models import HostKind
from wordswarm.hangman.play import Games, Hint, HonestPlay, Play, Turn
from wordswarm.hangman.search import HangmanSearch
from wordswarm.solve import solve_hangman
from wordswarm_cli.kinds.hangman_check import UNITS, Position, percent
from wordswarm_cli.terminal import options
from wordswarm_cli.terminal.command import command
from wordswarm_cli.terminal.inputs import given
from wordswarm_cli.terminal.lists import ListChoice
from wordswarm_cli.terminal.output import counted, err, notice, print_json, say
from wordswarm_cli.terminal.progress import waiting
from wordswarm_workers.kernels import announcing_compiles, warm

HINT = "?"
USUAL_LIVES, PICKING_SECONDS = 6, 10.0  # for a host who picks a word
_LONGEST_LINE = 4096


@command(
    "play --letters 5",
    "play --letters 9 --lives 7",
    "play --letters 4 < guesses.txt",
    "play --letters 3 --host clever",
)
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
    host: Annotated[
        HostKind | None, Option(help="Picks one word and keeps to it.", show_default="it cheats")
    ] = None,
    time: options.Time = None,
    as_json: options.AsJson = False,
    words: ListChoice,
) -> None:
    """Guesses come from standard input, and ? asks for a hint."""
    if host and lives is None:
        lives = USUAL_LIVES
    if objective == "wins" and lives is None:
        raise InputError("a game is won or lost by its lives; give --lives too", "objective")
    if "-" in (words.wordlist, words.exclude):
        raise InputError("standard input is for the guesses; give the words in a file")
    counts = "guesses" if objective == "guesses" or not (objective or lives) else "misses"
    fields = given(**vars(position), objective=counts, time=time)
    if host:
        fields = {"time": PICKING_SECONDS} | fields | {"objective": objective or "wins"}
        fields |= {"lives": lives, "host": host}
    games = _games(fields, words)
    tell: Callable[[str], None] = notice if as_json else say
    turn, guesses = games.at(lives=lives), _typed()
    tell(f"I am thinking of a word. Guess a letter, or type {HINT} for a hint.\n{_standing(turn)}")
    while turn.won is None and (guess := next(guesses, None)):
        if guess == HINT:
            tell(_hint(games.hint(turn), counts))
            continue
        try:
            before, turn = turn, games.after(turn, guess)
        except InputError as error:
            notice(f"Not counted: {error.faults[0].detail}.")
        else:
            tell(f"{_reply(before, turn)}  {_standing(turn)}")
    tell(_ending(turn, lives))
    if as_json:
        print_json(turn.model_dump(exclude={"hint", "alphabet", "seed"}))


def _games(fields: Json, words: ListChoice) -> Games:
    wordlist = words.source().wordlist
    fields |= words.fields()
    request = HangmanSearch.parse(fields, lambda _: wordlist)
    warm(["hangman"], HangmanSearch.prepare(request, wordlist))
    with waiting("The host is working out its game"), announcing_compiles():
        if "host" in fields:
            return HonestPlay(solve_hangman(wordlist, per_word=True, **fields), wordlist)
        return Play(solve_hangman(wordlist, tree=True, proof=True, **fields), wordlist)


def _hint(hint: Hint, counts: str) -> str:
    if hint.enough is None:
        return f"Hint: guess {hint.letter}, the likeliest letter."
    enough = counted(hint.enough, *(f"more {unit}" for unit in UNITS[counts]))
    return f"Hint: guess {hint.letter}. The best play from there takes at most {enough}."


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
    opening = {
        None: "The guesses ended before the game did.",
        False: f"You are out of lives. The word was {turn.word}.",
        True: f"The word is {turn.word}.",
    }
    return f"{opening[turn.won]}\nYour count: {count}. {_best(turn, lives)}."


def _best(turn: Turn, lives: int | None) -> str:
    lower, upper = turn.lower_bound, turn.upper_bound
    if turn.objective == "wins":
        shares = dict.fromkeys([percent(lower), percent(upper)])
        return f"A perfect guesser wins {' to '.join(shares)} of games against this host"
    best = counted(int(upper), *UNITS[turn.objective])
    if lower < upper:
        best = f"between {lower} and {best}"
    if lives and turn.objective == "misses" and lower >= lives:
        best += f", so nobody beats this host with {counted(lives, 'life', 'lives')}"
    return f"The best possible is {best}"
