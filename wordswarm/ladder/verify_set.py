"""Checks a saved set of puzzles."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache, partial

from wordswarm.contract import IllegalAnswerError, InputError, WordList
from wordswarm.ladder.models import GraphOptions, PuzzleSet
from wordswarm.ladder.question import familiar_counts, in_list_case, with_case
from wordswarm.ladder.sheet import Row
from wordswarm.ladder.verify import Referee
from wordswarm.lists.lexicon import folded, normalise, of_length, why_absent
from wordswarm.lists.rude import is_rude


@dataclass(frozen=True)
class Demands:
    """What every puzzle must meet, beside the rules."""

    unique: bool = False
    polite: bool = False
    familiar: WordList | None = None


def verify_set(
    made: PuzzleSet, wordlist: WordList, options: GraphOptions, demands: Demands
) -> list[str]:
    """As `verify_rows`. The set's own moves, folding and promises hold too."""
    own = {"moves": made.moves, "case": made.case or options.case}
    options = options.model_copy(update=own | {"fold_accents": True} if made.fold_accents else own)
    grades = {made.steps} if isinstance(made.steps, int) else set(made.steps)
    for number, puzzle in enumerate(made.puzzles, start=1):
        if puzzle.steps not in grades:
            fault = f"has {puzzle.steps} steps, and the set is of {made.steps}"
            raise IllegalAnswerError(f"puzzle {number:,} {fault}")
        if made.letters and {len(puzzle.start), len(puzzle.end)} != {made.letters}:
            raise IllegalAnswerError(f"puzzle {number:,} has an end not of {made.letters} letters")
    rows = [Row.model_construct(solution=puzzle.words, **dict(puzzle)) for puzzle in made.puzzles]
    demands = Demands(
        demands.unique or made.unique, demands.polite or made.polite, demands.familiar
    )
    try:
        return verify_rows(rows, wordlist, options, demands)
    except IllegalAnswerError as error:
        if made.wordlist not in (None, wordlist.digest):
            message = f"the set was made from another word list; give that one. On this, {error}"
            raise InputError(message, "wordlist") from error
        raise


def verify_rows(
    rows: Sequence[Row], wordlist: WordList, options: GraphOptions, demands: Demands
) -> list[str]:
    """Sentences on what was checked, or `IllegalAnswerError` for the first false puzzle."""
    respell, options = options.case is None, with_case(options, wordlist)
    whole = options.model_copy(update={"exclude": [], "common": None})
    listed, referee_of = folded(wordlist, options), cache(partial(Referee, wordlist, whole))

    def spelt(typed: str) -> str:
        word = normalise(typed, options, None, wordlist)
        return in_list_case(word, listed) if respell else word

    solutions = [list(map(spelt, row.solution)) for row in rows]
    why_not_shown = _judge({w for words in solutions for w in words}, wordlist, options, demands)
    first_use: dict[str, int] = {}
    for number, (row, words) in enumerate(zip(rows, solutions, strict=True), start=1):
        start, end = spelt(row.start), spelt(row.end)
        try:
            if reason := next(filter(None, map(why_not_shown, words)), None):
                raise IllegalAnswerError(reason)
            referee = referee_of(tuple(row.moves or options.moves))
            referee.check_steps(words, start, end)
            _check_figures(row, len(words), *referee.shortest(start, end), unique=demands.unique)
            for word in (start, end):
                if earlier := first_use.get(word):
                    raise IllegalAnswerError(f"{word!r} is an end of puzzle {earlier:,} too")
                first_use[word] = number
        except IllegalAnswerError as error:
            raise IllegalAnswerError(f"puzzle {number:,} ({start} to {end}): {error}") from None
    return list(_findings(rows, solutions, demands))


def _judge(
    words: set[str], wordlist: WordList, options: GraphOptions, demands: Demands
) -> Callable[[str], str | None]:
    """A function that says why one of the words may not be shown, if it may not."""
    usable, familiar = cache(partial(of_length, wordlist, options)), dict.fromkeys(words, 0.0)
    if demands.familiar:
        familiar = familiar_counts(familiar, demands.familiar, options)

    def why_not_shown(word: str) -> str | None:
        if word not in usable(len(word)):
            return why_absent(word, wordlist, options)
        if demands.polite and is_rude(word):
            return f"{word!r} is a rude word"
        return None if word in familiar else f"{word!r} is not among the familiar words"

    return why_not_shown


def _check_figures(row: Row, length: int, least: int, count: int, *, unique: bool) -> None:
    if length != least:
        raise IllegalAnswerError(f"the solution has {length - 1} steps, but {least - 1} will do")
    for name, claimed, truth in (("steps", row.steps, least - 1), ("count", row.count, count)):
        if claimed not in (None, truth):
            raise IllegalAnswerError(f"{name} is given as {claimed}, but it is {truth}")
    if unique and count > 1:
        raise IllegalAnswerError(f"it is not unique: it has {count:,} shortest ladders")


def _findings(rows: Sequence[Row], solutions: list[list[str]], demands: Demands) -> Iterator[str]:
    yield f"The puzzles, {len(solutions):,}, have legal solutions, and no word is an end twice."
    given = [name for name in ("steps", "count") if any(getattr(row, name) for row in rows)]
    figures = f", and each figure given for {' and '.join(given)}" if given else ""
    yield f"A new search confirms that each solution is a shortest ladder{figures}."
    if demands.unique:
        yield "Each has one shortest ladder alone."
    if demands.familiar:
        yield "Every word shown is familiar."
    if rude := sum(any(map(is_rude, words)) for words in solutions):
        yield f"Puzzles that show a rude word: {rude:,}."
    else:
        yield "No word shown is on the list of rude words, which may miss some."
