"""`wordswarm chain`."""

import math
import os
from collections.abc import Callable, Collection
from dataclasses import dataclass
from typing import Annotated, get_args

from rich.text import Text
from typer import Argument, Option

from wordswarm.chain.models import ChainResult, Preset, Scoring
from wordswarm.chain.rules.files import read_rules, read_scoring
from wordswarm.errors import InputError
from wordswarm_cli.running.places import Pool, solve
from wordswarm_cli.running.surface import Display, Surface, show_ending
from wordswarm_cli.terminal import options
from wordswarm_cli.terminal.command import command
from wordswarm_cli.terminal.inputs import given, read_file, read_words
from wordswarm_cli.terminal.lists import ListChoice
from wordswarm_cli.terminal.output import counted, marked_words, notice, say
from wordswarm_cli.terminal.progress import number

SHOWN_WORDS = 40
SHOWN_LEVELS = 5
ROW_WORDS = 10
NEXT_WORDS = 5
WORTH = {
    "rarity": "A letter is worth 1 less its share of the letters in the list's words of this "
    "length, and a word the sum of its letters.",
    "count": "Each word is worth 1.",
    "scrabble": "A word is worth the sum of its Scrabble tiles.",
}
OWN_WORTH = "A word is worth the sum of the values that you gave its letters."


@dataclass(frozen=True)
class ChainDisplay(Display):
    all_words: Annotated[bool, Option("--all-words", help="Print the whole chain.")] = False

    def show(self, result: ChainResult) -> None:
        if result.notice:
            notice(f"Note: {result.notice}.")
        if result.request.played:
            _show_next(result)
        words, size, whole = result.words, result.level_length, self.all_words
        first = 0 if whole else len(result.request.played) // size * size
        first = min(first, (len(words) - 1) // size * size)
        ahead = len(result.request.played) - first + SHOWN_WORDS
        last = len(words) if whole else min(len(words), first + min(SHOWN_LEVELS * size, ahead))
        for level_start in range(first, last, size):
            level = level_start // size
            points = f": {number(result.level_scores[level])} points" if result.level_scores else ""
            say(Text.assemble((f"Level {level + 1}, {result.levels[level]}", "bold"), points))
            level_end = min(level_start + size, last)
            for start in range(level_start, level_end, ROW_WORDS):
                row = _marked(words, start, min(start + ROW_WORDS, level_end))
                say(Text.assemble((f"{start + 1:>5}  ", "dim"), Text(" ").join(row)))
        if last < len(words):
            say(f"  ... and {len(words) - last:,} more; --all-words or --json gives them all.")
        say()
        say(
            Text.assemble(
                (f"Score {number(result.score)}", "bold"),
                f" in {counted(len(words), 'word')}, found by {result.strategy}. {_gap(result)}",
            )
        )
        scoring = result.request.scoring
        say(Text(WORTH[scoring] if isinstance(scoring, str) else OWN_WORTH, "dim"))
        if result.bound_note:
            note = result.bound_note.replace("solver_mb", "WORDSWARM_SOLVER_MB")
            say(Text(f"The bound has stopped improving: {note}.", "dim"))
        show_ending(result)


def _marked(words: list[str], first: int, stop: int) -> list[Text]:
    return marked_words(words[max(first - 1, 0) : stop])[1 if first else 0 :]


def _show_next(result: ChainResult) -> None:
    """What a player in mid-game wants first."""
    played = len(result.request.played)
    if ahead := _marked(result.words, played, played + NEXT_WORDS):
        say(Text.assemble(("Play next: ", "bold"), Text(" ").join(ahead)))
    else:
        say(Text("No word can follow." if result.optimal else "No next word was found.", "bold"))
    if result.played_score is not None:
        say(f"Played so far: {counted(played, 'word')}, {number(result.played_score)} points.")
    say()


def _gap(result: ChainResult) -> str:
    if result.optimal:
        return "No chain scores more."
    gap = 100 * (1 - result.score / result.upper_bound) if result.upper_bound else 0.0
    bound = number(math.ceil(result.upper_bound * 100) / 100)
    return f"No chain can pass {bound}, so it is within {math.ceil(gap * 100) / 100:.2f}%."


def _rules(value: str) -> object:
    return _name_or_file("rules", value, get_args(Preset), read_rules)


def _scoring(value: str) -> object:
    return _name_or_file("scoring", value, get_args(Scoring), read_scoring)


SURFACE = Surface(ChainDisplay, readers={"rules": _rules, "scoring": _scoring})


@command(
    "chain moon --time 1m",
    "chain moon --max-words 130 --scoring scrabble",
    "chain --played moon,moan,mean --exclude meat --local --time 1",
)
def chain(
    *,
    start: Annotated[
        str | None, Argument(metavar="START", help="With none, the search chooses.")
    ] = None,
    played: Annotated[
        str | None, Option(metavar="WORDS", help="The game so far, from its first word.")
    ] = None,
    letters: options.Letters = None,
    rules: Annotated[
        str, Option(metavar="PRESET|FILE", help="classic, cycle, free, new-position, or TOML.")
    ] = "classic",
    scoring: Annotated[
        str, Option(metavar="NAME|FILE", help="rarity, count, scrabble, or TOML letter values.")
    ] = "rarity",
    max_words: Annotated[int | None, Option(metavar="N", help="The longest chain allowed.")] = None,
    strategy: Annotated[
        str,
        Option(
            metavar="NAME",
            help="auto, trail, layered, bridge, most-neighbours, most-points or random.",
        ),
    ] = "auto",
    time: options.Time = None,
    restarts: Annotated[int | None, Option(metavar="N", help="Stop after N restarts.")] = None,
    seed: options.Seed = None,
    polite: options.Polite = False,
    display: ChainDisplay,
    as_json: options.AsJson = False,
    words: ListChoice,
    place: Pool,
) -> None:
    """With no budget it searches for 10 s."""
    fields = given(
        start=start,
        played=read_words(played),
        letters=letters,
        rules=_rules(rules),
        scoring=_scoring(scoring),
        max_words=max_words,
        strategy=strategy,
        time=time,
        restarts=restarts,
        seed=seed,
        polite=polite,
    )
    solve("chain", fields, words, place, display, as_json)


def _name_or_file(
    field: str, value: str, names: Collection[str], read: Callable[[bytes], object]
) -> object:
    if value in names:
        return value
    if not os.path.exists(value):
        raise InputError(f"{value!r} is no file, and not one of {', '.join(names)}", field)
    return read(read_file(value))
