"""`wordswarm chain`."""

import math
import os
from collections.abc import Callable, Collection
from dataclasses import dataclass
from typing import Annotated, get_args

from rich.text import Text
from typer import Argument, Option, Typer

from wordswarm.chain.models import ChainResult, Preset, Scoring
from wordswarm.chain.rules.files import read_rules, read_scoring
from wordswarm.chain.rules.verify import verify_chain
from wordswarm.errors import InputError
from wordswarm.lists.wordlist import WordList
from wordswarm_cli.commands import command
from wordswarm_cli.solving.places import Pool, solve
from wordswarm_cli.solving.surface import Budgets, Check, Display, Surface, show_ending
from wordswarm_cli.terminal import options
from wordswarm_cli.terminal.inputs import given, read_file, read_words
from wordswarm_cli.terminal.lists import ListChoice
from wordswarm_cli.terminal.output import counted, marked_words, say
from wordswarm_cli.terminal.progress import number

SHOWN_WORDS = 40
SHOWN_LEVELS = 5
ROW_WORDS = 10

app = Typer(add_completion=False)


@dataclass(frozen=True)
class ChainDisplay(Display):
    all_words: Annotated[bool, Option("--all-words", help="Print the whole chain.")] = False

    def show(self, result: ChainResult) -> None:
        words, size, whole = marked_words(result.words), result.level_length, self.all_words
        # A player in mid-game wants the words that come next.
        first = 0 if whole else len(result.request.played) // size * size
        first = min(first, (len(words) - 1) // size * size)
        ahead = len(result.request.played) - first + SHOWN_WORDS
        last = len(words) if whole else min(len(words), first + min(SHOWN_LEVELS * size, ahead))
        for level_start in range(first, last, size):
            level = level_start // size
            say(Text(f"Level {level + 1}, {result.levels[level]}", "bold"))
            level_end = min(level_start + size, last)
            for start in range(level_start, level_end, ROW_WORDS):
                row = words[start : min(start + ROW_WORDS, level_end)]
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
        show_ending(result)


def _gap(result: ChainResult) -> str:
    if result.optimal:
        return "No chain scores more."
    gap = 100 * (1 - result.score / result.upper_bound) if result.upper_bound else 0.0
    bound = number(math.ceil(result.upper_bound * 100) / 100)
    return f"No chain can pass {bound}, so it is within {math.ceil(gap * 100) / 100:.2f}%."


class ChainCheck(Check):
    def result(self, result: ChainResult, wordlist: WordList) -> list[str]:
        return verify_chain(result, wordlist)


@dataclass(frozen=True)
class ChainBudgets(Budgets):
    restarts: Annotated[int | None, Option(metavar="N", help="A chain's restarts to add.")] = None


SURFACE = Surface(ChainDisplay, ChainCheck, ChainBudgets)


@command(
    app,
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
        rules=_name_or_file("rules", rules, get_args(Preset), read_rules),
        scoring=_name_or_file("scoring", scoring, get_args(Scoring), read_scoring),
        max_words=max_words,
        strategy=strategy,
        time=time,
        restarts=restarts,
        seed=seed,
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
