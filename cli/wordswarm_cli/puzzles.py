"""The commands that solve a puzzle: ladder, chain and hangman."""

import os
from collections.abc import Callable, Collection
from typing import Annotated, Literal, get_args

from typer import Argument, Option

from wordswarm.errors import InputError
from wordswarm_cli import options

AllWords = Annotated[bool, Option("--all-words", help="Print the whole chain.")]


def ladder(
    start: Annotated[str, Argument(metavar="START")],
    end: Annotated[str, Argument(metavar="END")],
    every: Annotated[bool, Option("--all", help="List every shortest ladder.")] = False,
    prefer: Annotated[
        Literal["common"] | None, Option(help="Of the shortest, the one with familiar words.")
    ] = None,
    as_json: options.AsJson = False,
    wordlist: options.Wordlist = None,
    encoding: options.Encoding = None,
    exclude: options.Exclude = None,
    case: options.Case = None,
    fold_accents: options.FoldAccents = False,
    common: options.Common = None,
    url: options.Url = None,
    local: options.Local = False,
    detach: options.Detach = False,
    label: options.Label = None,
) -> None:
    """Find the shortest way between two words, a letter at a time."""
    from wordswarm_cli.inputs import given, list_options, read_source
    from wordswarm_cli.solving import Display, Place, solve

    fields = given(start=start, end=end, all=every, prefer=prefer, label=label)
    fields |= list_options(exclude, case, fold_accents, common)
    place = Place(url, local, detach, quick=True)
    solve("ladder", fields, read_source(wordlist, encoding), place, Display(as_json))


def chain(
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
    all_words: AllWords = False,
    as_json: options.AsJson = False,
    wordlist: options.Wordlist = None,
    encoding: options.Encoding = None,
    exclude: options.Exclude = None,
    case: options.Case = None,
    fold_accents: options.FoldAccents = False,
    common: options.Common = None,
    url: options.Url = None,
    local: options.Local = False,
    detach: options.Detach = False,
    label: options.Label = None,
    workers: options.Workers = None,
) -> None:
    """Find the best-scoring run of one-letter changes. With no budget it searches for 10 s."""
    from wordswarm.chain.files import read_rules, read_scoring
    from wordswarm.chain.models import Preset, Scoring
    from wordswarm_cli.inputs import given, list_options, read_source, read_words
    from wordswarm_cli.solving import Display, Place, solve

    fields = given(
        start=start,
        played=read_words(played),
        letters=letters,
        rules=_name_or_file("--rules", rules, get_args(Preset), read_rules),
        scoring=_name_or_file("--scoring", scoring, get_args(Scoring), read_scoring),
        max_words=max_words,
        strategy=strategy,
        time=time,
        restarts=restarts,
        seed=seed,
        label=label,
    )
    fields |= list_options(exclude, case, fold_accents, common)
    place = Place(url, local, detach, workers)
    solve("chain", fields, read_source(wordlist, encoding), place, Display(as_json, all_words))


def hangman(
    letters: options.Letters = None,
    objective: Annotated[
        Literal["guesses", "misses"], Option(help="What to have fewest of.")
    ] = "guesses",
    board: options.Board = None,
    missed: options.Missed = None,
    time: options.Time = None,
    tree: options.Tree = None,
    as_json: options.AsJson = False,
    wordlist: options.Wordlist = None,
    encoding: options.Encoding = None,
    exclude: options.Exclude = None,
    case: options.Case = None,
    fold_accents: options.FoldAccents = False,
    common: options.Common = None,
    url: options.Url = None,
    local: options.Local = False,
    detach: options.Detach = False,
    label: options.Label = None,
    workers: options.Workers = None,
) -> None:
    """Find the fewest guesses that identify a word when the host cheats. It stops after 60 s."""
    from wordswarm_cli.inputs import given, list_options, read_source
    from wordswarm_cli.solving import Display, Place, solve

    fields = given(
        letters=letters, objective=objective, board=board, missed=missed, time=time, label=label
    )
    fields |= list_options(exclude, case, fold_accents, common)
    place = Place(url, local, detach, workers)
    solve("hangman", fields, read_source(wordlist, encoding), place, Display(as_json, tree=tree))


def _name_or_file(
    option: str, value: str, names: Collection[str], read: Callable[[bytes], object]
) -> object:
    from wordswarm_cli.inputs import read_file

    if value in names:
        return value
    if not os.path.exists(value):
        raise InputError(f"{option} {value!r} is no file, and not one of {', '.join(names)}")
    return read(read_file(value))
