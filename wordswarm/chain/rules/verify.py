"""Checks a chain against the rules, on plain strings and with none of the search's code."""

import math
from collections.abc import Iterator, Sequence
from itertools import zip_longest

from wordswarm.chain.models import ChainRequest, ChainResult, Rule, Rules, Scores
from wordswarm.chain.rules.scoring import letter_values, notice_of, scores_of, unlisted_words
from wordswarm.contract import IllegalAnswerError, WordList
from wordswarm.lists.lexicon import select


def verify_chain(result: ChainResult, wordlist: WordList) -> list[str]:
    """Sentences on what was checked and what could not be, or `IllegalAnswerError`."""
    request, words = result.request, result.words
    lexicon = select(wordlist, request, request.letters or len("".join(words[:1])) or None)
    unlisted = unlisted_words(request, lexicon)
    usable = set(lexicon.words + unlisted).difference(set(unlisted).intersection(request.exclude))
    for number, word in enumerate(words, 1):
        if word not in usable or len(word) != lexicon.letters:
            message = f"word {number}, {word!r}, is not among the usable words of the list"
            raise IllegalAnswerError(message)
    check_chain(words, request)
    values = letter_values(lexicon, request.scoring, unlisted)
    score = values.points(values.units(words))
    if not _same(score, result.score):
        raise IllegalAnswerError(f"the chain scores {score:,.6f}, not {result.score:,.6f}")
    if not (result.upper_bound > score or _same(score, result.upper_bound)):
        raise IllegalAnswerError(f"the upper bound, {result.upper_bound:,.6f}, is below the score")
    if result.optimal and not _same(score, result.upper_bound):
        raise IllegalAnswerError("the chain is called optimal, but its upper bound is higher")
    rules = request.rule_set
    if (result.level_length, result.levels) != (rules.level_length, levels_of(len(words), rules)):
        raise IllegalAnswerError("the result's levels are not those of its rules")
    _check_parts(result, scores_of(words, request, values))
    listed = "is in the list or was played" if unlisted else "is in the list"
    return [
        f"The chain is legal: each of its {len(words):,} words {listed}, is used once, and "
        "obeys the rule of its level.",
        *([f"These are {notice_of(unlisted)}."] if unlisted else []),
        f"Its score is {score:,.2f}, as claimed.",
        f"Not checked: that no chain scores above {result.upper_bound:,.2f}. "
        "Only another search can confirm a bound.",
    ]


def _check_parts(result: ChainResult, true: Scores) -> None:
    played, levels = result.played_score, result.level_scores
    if played is not None and (true.played_score is None or not _same(played, true.played_score)):
        message = f"the played words score {true.played_score or 0:,.6f}, not {played:,.6f}"
        raise IllegalAnswerError(message)
    for level, (claim, points) in enumerate(zip_longest(levels or [], true.level_scores or []), 1):
        if levels is not None and (claim is None or points is None or not _same(claim, points)):
            raise IllegalAnswerError(f"level {level:,} scores {points or 0:,.6f}, not {claim}")


def levels_of(length: int, rules: Rules) -> list[Rule]:
    """The rule of each level that a chain of this many words reaches."""
    return [rules.of_level(level) for level in range(math.ceil(length / rules.level_length))]


def check_chain(words: Sequence[str], request: ChainRequest) -> None:
    """Raises `IllegalAnswerError`, at the first fault, unless the chain obeys the request."""
    if fault := next(faults_of(words, request), None):
        raise IllegalAnswerError(fault)


def _same(a: float, b: float) -> bool:
    return math.isclose(a, b, rel_tol=1e-9)


def faults_of(words: Sequence[str], request: ChainRequest) -> Iterator[str]:
    if not words:
        yield "the chain has no words"
    if list(words[: len(request.given)]) != request.given:
        yield f"the chain does not begin with {', '.join(request.given)}"
    if request.max_words and len(words) > request.max_words:
        yield f"there are {len(words):,} words, and the most allowed is {request.max_words:,}"
    if len(words) > request.rule_set.most_words:
        yield f"there are {len(words):,} words, and the rules stop at {request.rule_set.most_words}"
    seen: set[str] = set()
    for number, word in enumerate(words if len(set(words)) < len(words) else (), 1):
        if word in seen:
            yield f"word {number}, {word!r}, is used twice"
        seen.add(word)
    yield from _broken_rules(words, request.rule_set)


def _broken_rules(words: Sequence[str], rules: Rules) -> Iterator[str]:
    position, placed = -1, ""  # of the step before; the first word has none
    size, contained = rules.level_length, rules.ban == "contained"
    for level, rule in enumerate(levels_of(len(words), rules)):
        banned: set[str] = set()
        source = level * size + (rules.ban_from == "first")  # the first index that a ban binds
        for index in range(max(level * size, 1), min((level + 1) * size, len(words))):
            word, before, changed = words[index], words[index - 1], 0
            while changed < len(word) - 1 and word[changed] == before[changed]:
                changed += 1
            if word == before or word[changed + 1 :] != before[changed + 1 :]:
                yield f"word {index + 1}, {word!r}, is not one letter away from {before!r}"
                return
            if rule == "ban-letter" and index == source:
                banned.add(placed)
            if rule == "ban-every-letter" and index >= source:
                banned.add(placed)
            if rule == "new-position" and changed == position:
                yield f"word {index + 1}, {word!r}, changes letter {position + 1} again ({rule})"
            position, placed = changed, word[changed]
            if banned and (used := banned.intersection(word if contained else placed)):
                yield f"word {index + 1}, {word!r}, uses the banned letter {min(used)!r} ({rule})"
