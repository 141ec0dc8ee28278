"""Settles what a ladder's words and options mean on a given list."""

from collections.abc import Sequence
from functools import cache, partial
from itertools import pairwise
from typing import TypeVar

from wordswarm.errors import InputError, check_all
from wordswarm.ladder.models import MAX_PLAYED, LadderRequest
from wordswarm.ladder.moves import USUAL, Moves, why_no_step
from wordswarm.lists.lexicon import folded, normalise, of_length, require_counts, why_absent
from wordswarm.lists.options import ListOptions
from wordswarm.lists.wordlist import WordList

Options = TypeVar("Options", bound=ListOptions)
_KEPT = ListOptions(case="keep")


def with_case(options: Options, wordlist: WordList) -> Options:
    """The options with a ladder's default for case: kept, unless the file was all capitals."""
    default = "fold" if wordlist.capitals else "keep"
    return options.model_copy(update={"case": options.case or default})


def in_list_case(word: str, listed: WordList) -> str:
    """The word as the list has it, if it has it only in lower case, capitalised or in capitals."""
    cases = (word, word.lower(), word.capitalize(), word.upper())
    return next((case for case in cases if case in of_length(listed, _KEPT, len(case))), word)


def prepared(request: LadderRequest, wordlist: WordList) -> LadderRequest:
    """The request with its words as the list holds them, or `InputError`."""
    respell = request.look_up is not None and request.case is None
    request = with_case(request, wordlist)
    listed = folded(wordlist, request) if respell else None

    def spelt(typed: str, field: str) -> str:
        word = normalise(typed, request, field, wordlist)
        return in_list_case(word, listed) if listed else word

    def words_of(field: str) -> list[str]:
        typed = getattr(request, field)
        return [spelt(word, field) for word in ([typed] if isinstance(typed, str) else typed)]

    (start,), (end,), exclude, played, *_ = check_all(
        *(partial(words_of, field) for field in ("start", "end", "exclude", "played")),
        *(partial(_counted, wordlist, f) for f in ("common", "prefer") if getattr(request, f)),
    )
    request = request.model_copy(update={"exclude": sorted(set(exclude))})
    check_all(
        *(
            partial(_require_usable, word, field, request, wordlist)
            for field, word in (("start", start), ("end", end))
            if request.look_up in ("both", field)
        )
    )
    check_lengths(start, end, request.moves)
    played = played and checked_play(played, start, end, request.moves, request, wordlist)
    # `look_up` has done its work, and the client of 0.1.0 would refuse a job that showed it.
    settled = {"start": start, "end": end, "played": played, "look_up": None}
    return request.model_copy(update=settled)


def _counted(wordlist: WordList, field: str) -> list[str]:
    """Checks a field that needs counts, and holds no words."""
    require_counts(wordlist, field)
    return []


def _require_usable(word: str, field: str, options: ListOptions, wordlist: WordList) -> None:
    if word not in of_length(wordlist, options, len(word)):
        raise InputError(why_absent(word, wordlist, options), field)


def check_lengths(start: str, end: str, moves: Moves) -> None:
    """Refuses a slip in the usual game. With other moves, "no ladder" is the answer."""
    if len(start) != len(end) and moves == USUAL:
        raise InputError(
            f"{start!r} has {len(start)} letters and {end!r} has {len(end)}; "
            "choose words of equal length, or allow moves that add and remove letters",
            "end",
        )


def checked_play(
    played: Sequence[str],
    start: str,
    end: str,
    moves: Moves,
    options: ListOptions,
    wordlist: WordList,
) -> list[str]:
    """A player's normalised words from the start on, or `InputError` for the first illegal step."""
    words = [*played] if start in played[:1] else [start, *played]
    if len(words) > MAX_PLAYED:
        raise InputError(f"with the start, it is over the limit of {MAX_PLAYED:,} words", "played")
    usable = cache(partial(of_length, wordlist, options))
    for step, (before, after) in enumerate(pairwise(words), start=1):
        reason = why_no_step(before, after, moves)
        if before == end:
            reason = f"the ladder has already reached {end!r}; leave out the words after it"
        elif not reason and after not in usable(len(after)):
            reason = why_absent(after, wordlist, options)
        if reason:
            raise InputError(f"step {step:,}: {reason}", "played")
    return words
