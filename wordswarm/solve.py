"""The puzzles as functions, solved in the calling process.

`words` is any iterable of strings, and the bundled English list if it is left out. `options` are
the other fields of the puzzle's request, such as `time`, `exclude` or `case`.
"""

from collections.abc import Iterable, Mapping
from contextlib import suppress
from typing import Any, cast

from wordswarm.base.caching import MB, cached
from wordswarm.base.fields import Json
from wordswarm.chain.models import ChainResult
from wordswarm.contract.local import LocalRun
from wordswarm.contract.making import finished
from wordswarm.contract.models import Result
from wordswarm.hangman.guess.models import GuessResult
from wordswarm.hangman.models import HangmanResult, WordRow
from wordswarm.ladder.models import LadderResult
from wordswarm.ladder.question import exact_for_programs
from wordswarm.lists.default import wordlist_of
from wordswarm.lists.wordlist import WordList
from wordswarm.runtime.registry import search_of

Words = Iterable[str] | WordList | None


def solve_puzzle(kind: str, words: Words = None, **options: Any) -> Result:
    """The result of any installed puzzle, such as a plug-in's."""
    return _run(kind, words, options).solve()


def solve_ladder(start: str, end: str, words: Words = None, **options: Any) -> LadderResult:
    """A shortest ladder. Its `length` is 0 if there is none."""
    fields = exact_for_programs(words, options | {"start": start, "end": end})
    return cast(LadderResult, _run("ladder", words, fields).solve())


def solve_chain(start: str | None = None, words: Words = None, **options: Any) -> ChainResult:
    """The best chain found within the budget, and a bound that no chain passes."""
    return cast(ChainResult, _run("chain", words, options | {"start": start}).solve())


def solve_hangman(
    words: Words = None,
    *,
    tree: bool = False,
    proof: bool = False,
    per_word: bool = False,
    **options: Any,
) -> HangmanResult:
    """The value of hangman against a host who cheats, or bounds on it.

    With `tree` comes a strategy that achieves the upper bound, and with `proof` the lower's proof.
    With `lives` the value is the most words won, or the best chance against a `host` with counts.
    The strategy then achieves the lower bound, and `per_word` says how it fares on each word.
    """
    run = _run("hangman", words, options)
    if proof and run.search.request.lives:
        run.search.artefact("proof", run.wordlist)  # refuses now, and not after the search
    if per_word and not run.search.request.lives:
        run.search.artefact("words", run.wordlist)
    result = cast(HangmanResult, run.solve())
    if per_word:
        rows = finished(run.search.artefact("words", run.wordlist))
        result.per_word = [WordRow(**row) for row in rows]
    if tree:
        result.tree = run.search.artefact("tree", run.wordlist)
    if proof:
        result.proof = finished(run.search.artefact("proof", run.wordlist))
    return result


def guess_letter(
    board: str, missed: str = "", lives: int = 6, words: Words = None, **fields: Any
) -> GuessResult:
    """The next letter in a game of hangman. `lives` are those left, and `board` may be a phrase."""
    if isinstance(words, list | tuple | set | frozenset | Mapping):
        with suppress(TypeError):  # an entry that is no string, which is refused below
            counts = tuple(words.values()) if isinstance(words, Mapping) else None
            words = _remembered(tuple(words), counts)
    fields |= {"board": board, "missed": missed, "lives": lives}
    return cast(GuessResult, _run("guess", words, fields).solve())


@cached(128 * MB, key=lambda words, counts: (hash(words), counts))
def _remembered(words: tuple[str, ...], counts: tuple[object, ...] | None) -> WordList:
    """A bot gives the same words at every turn."""
    return WordList.of(words if counts is None else dict(zip(words, counts, strict=True)))


def _run(kind: str, words: Words, fields: Json) -> LocalRun:
    search, wordlist = search_of(kind), wordlist_of(words)
    return LocalRun(search, search.parse(fields, lambda _: wordlist), wordlist)
