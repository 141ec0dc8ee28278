"""Checks a ladder's result in plain Python, sharing no search with the solver."""

from collections import Counter
from collections.abc import Collection, Sequence
from itertools import pairwise

from wordswarm.errors import IllegalAnswerError
from wordswarm.ladder.models import LadderResult
from wordswarm.ladder.question import ends, with_case
from wordswarm.lists.lexicon import of_length
from wordswarm.lists.wordlist import WordList


def verify_ladder(result: LadderResult, wordlist: WordList) -> list[str]:
    """Sentences on what was checked, or `IllegalAnswerError`."""
    request = with_case(result.request, wordlist)
    start, end = ends(request.start, request.end, request)
    words = frozenset(of_length(wordlist, request, len(start)).words)
    listed = result.ladders or []
    for ladder in [result.words, *listed] if result.words else listed:
        _check_steps(ladder, start, end, words)
    length, count = _shortest(start, end, words)
    if wrong := {len(result.words), *map(len, listed)} - {length}:
        given = f"a ladder of {min(wrong)} words" if min(wrong) else "no ladder"
        raise IllegalAnswerError(f"the result gives {given}, but the shortest has {length} words")
    truth = {"length": length, "steps": length - 1 if length else None, "count": count}
    for field, value in truth.items():
        if (claimed := getattr(result, field)) != value:
            raise IllegalAnswerError(f"{field} is given as {claimed}, but it is {value}")
    if len(set(map(tuple, listed))) != len(listed):
        raise IllegalAnswerError("a ladder is listed twice")
    if not length:
        return [f"A new search confirms that there is no ladder from {start} to {end}."]
    sentences = [
        f"The ladder runs from {start} to {end}, and each step changes one letter to a list word.",
        f"A new search confirms the length ({length}) and count ({count:,}) of shortest ladders.",
    ]
    if listed:
        sentences.append(f"The ladders listed, {len(listed):,}, are legal, shortest and distinct.")
    if request.prefer:
        sentences.append("Not checked: that no shortest ladder has commoner words.")
    return sentences


def _check_steps(ladder: Sequence[str], start: str, end: str, words: Collection[str]) -> None:
    if not ladder or (ladder[0], ladder[-1]) != (start, end):
        raise IllegalAnswerError(f"a ladder does not run from {start!r} to {end!r}")
    for before, after in pairwise(ladder):
        if after not in words:
            raise IllegalAnswerError(f"{after!r} is not among the list's usable words")
        if sum(a != b for a, b in zip(before, after, strict=True)) != 1:
            raise IllegalAnswerError(f"{before!r} to {after!r} is not a change of one letter")


def _shortest(start: str, end: str, words: Collection[str]) -> tuple[int, int]:
    """The length of the shortest ladders, and how many there are."""
    buckets: dict[tuple[str, str], list[str]] = {}
    for word in words:
        for i in range(len(word)):
            buckets.setdefault((word[:i], word[i + 1 :]), []).append(word)
    length, level, seen = 1, Counter([start]), {start}
    while level and end not in level:
        into: Counter[tuple[str, str]] = Counter()
        for word, ways in level.items():
            for i in range(len(word)):
                into[word[:i], word[i + 1 :]] += ways
        length, level = length + 1, Counter()
        for pattern, ways in into.items():
            level.update({word: ways for word in buckets.pop(pattern, []) if word not in seen})
        seen.update(level)
    return (length, level[end]) if level and end in words else (0, 0)
