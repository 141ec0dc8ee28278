"""Settles what a ladder's words and options mean on a given list."""

from collections.abc import Mapping, Sequence
from functools import cache, partial
from itertools import islice, pairwise
from typing import TypeVar

from wordswarm.contract import MB, Json, WordList, cached, heeded
from wordswarm.errors import InputError, check_all
from wordswarm.ladder.models import MAX_PLAYED, LadderRequest
from wordswarm.ladder.moves import USUAL, Moves, why_no_step
from wordswarm.lists.lexicon import (
    Lexicon,
    folded,
    folding_of,
    normalise,
    of_length,
    require_counts,
    unbarred,
    why_absent,
)
from wordswarm.lists.options import ListOptions
from wordswarm.lists.spelling import Folding, fold

Options = TypeVar("Options", bound=ListOptions)
_KEPT, _FOLDED = ListOptions(case="keep"), ListOptions(case="fold")
_NAMED = 5  # words in a notice


def with_case(options: Options, wordlist: WordList) -> Options:
    """The options with a ladder's default for case: kept, unless the file was all capitals.

    By default, too, an excluded word is read as the list spells it.
    """
    if options.case:
        return options
    options = options.model_copy(update={"case": _usual_case(wordlist)})
    typed = (normalise(word, options, "exclude", wordlist) for word in options.exclude)
    listed = folded(wordlist, options)
    return options.model_copy(update={"exclude": [in_list_case(word, listed) for word in typed]})


def _usual_case(wordlist: WordList) -> str:
    return "fold" if wordlist.capitals else "keep"


def exact_for_programs(words: object, options: Json) -> Json:
    """The options, with case kept if the words are a program's own and not a file's."""
    own = words is not None and not isinstance(words, WordList)
    settled = options.get("case") is not None or options.get("look_up")
    return options | {"case": "keep"} if own and not settled else options


def in_list_case(word: str, listed: WordList) -> str:
    """The word as the list has it, if it has it only in another case."""
    if word in listed:
        return word
    folding = folding_of(_FOLDED, listed)
    return _spellings(unbarred(listed, _KEPT, len(word)), folding).get(fold(word, folding), word)


@cached(64 * MB)
def _spellings(lexicon: Lexicon, folding: Folding) -> dict[str, str]:
    """By each folded word, its last spelling in order: bold, or else Bold, or else BOLD."""
    return {fold(word, folding): word for word in heeded(lexicon.words)}


def prepared(request: LadderRequest, wordlist: WordList) -> LadderRequest:
    """The request with its words as the list holds them, or `InputError`."""
    request = request.model_copy(update=exact_for_programs(request.words, dict(request)))
    respell, respelt = request.case is None, {} if request.case is None else request.respelt
    request = request.model_copy(update={"case": request.case or _usual_case(wordlist)})
    listed = folded(wordlist, request) if respell else None

    def spelt(typed: str, field: str) -> str:
        word = normalise(typed, request, field, wordlist)
        if listed and (own := in_list_case(word, listed)) != word:
            return respelt.setdefault(word, own)
        return word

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
    settled = {"start": start, "end": end, "played": played, "look_up": None}
    return request.model_copy(update=settled | {"respelt": dict(islice(respelt.items(), _NAMED))})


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


def familiar_counts(
    counts: Mapping[str, float], familiar: WordList, options: ListOptions
) -> dict[str, float]:
    """Those of the words that are familiar too, with the familiar list's counts if it has any.

    A list typed all in capitals, or with a capital to each word, says nothing by its case.
    """
    any_case = not any(map(str.islower, familiar.words))
    familiar = folded(familiar, options)
    words = map(str.lower, familiar.words) if any_case else familiar.words
    known = dict(zip(words, familiar.counts or [None] * len(familiar.words), strict=True))
    return {
        word: count if (own := known[spelt]) is None else own
        for word, count in counts.items()
        if (spelt := word.lower() if any_case else word) in known
    }
