"""Checks ladders by a plain search of its own, on strings and not on the graph."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import cache, partial
from itertools import pairwise

from wordswarm.contract import IllegalAnswerError, WordList
from wordswarm.ladder.models import LadderResult
from wordswarm.ladder.moves import USUAL, Move, Moves, described, shortened, why_no_step
from wordswarm.ladder.question import with_case
from wordswarm.lists.lexicon import normalise, of_length
from wordswarm.lists.options import ListOptions

# What some words have in common, as long as the words that a step through it reaches: `c_ld` for a
# change, `cod+` for an addition, `cod` for a removal, and sorted letters for an anagram.
Pattern = Sequence[str]
_UNDONE_BY: dict[Move, Move] = {"add": "remove", "remove": "add"}


class Referee:
    """Judges ladders on a list's usable words."""

    def __init__(self, wordlist: WordList, options: ListOptions, moves: Moves) -> None:
        self.moves = moves
        self._lexicon = cache(partial(of_length, wordlist, options))
        self._buckets = cache(self._new_buckets)

    def usable(self, word: str) -> bool:
        return word in self._lexicon(len(word))

    def check_steps(self, ladder: Sequence[str], start: str, end: str) -> None:
        if not ladder or (ladder[0], ladder[-1]) != (start, end):
            raise IllegalAnswerError(f"a ladder does not run from {start!r} to {end!r}")
        for before, after in pairwise(ladder):
            if not self.usable(after):
                raise IllegalAnswerError(f"{after!r} is not among the list's usable words")
            if reason := why_no_step(before, after, self.moves):
                raise IllegalAnswerError(reason)

    def shortest(self, start: str, end: str) -> tuple[int, int]:
        """The length of the shortest ladders, and how many there are, by a search from each end."""
        levels = [Counter([start]), Counter([end] * self.usable(end))]
        seen: list[set[str]] = [{start}, {end}]
        length = 1
        while all(levels):
            ahead, behind = levels
            if count := sum(ahead[word] * behind[word] for word in ahead.keys() & behind.keys()):
                return length, count
            # A tie goes to the start, which the other side cannot reach if it is not in the list.
            side = len(behind) < len(ahead)
            levels[side] = self.spread(levels[side], seen[side], backward=side)
            length += 1
        return 0, 0

    def spread(self, level: Counter[str], seen: set[str], *, backward: bool) -> Counter[str]:
        """The new words one step on, each with the number of ways to it. They join `seen`."""
        moves = _undoing(self.moves) if backward else self.moves
        into: Counter[Pattern] = Counter()
        for word, ways in level.items():
            for pattern in _leaving(word, moves):
                into[pattern] += ways
        following: Counter[str] = Counter()
        for pattern, ways in into.items():
            bucket = self._buckets(len(pattern)).get(pattern, ())
            following.update({word: ways for word in bucket if word not in seen})
        seen.update(following)
        return following

    def _new_buckets(self, letters: int) -> dict[Pattern, list[str]]:
        buckets, both_ways = defaultdict(list), {*self.moves, *_undoing(self.moves)}
        for word in self._lexicon(letters).words:
            for pattern in _entering(word, both_ways):
                buckets[pattern].append(word)
        return buckets


def _undoing(moves: Moves) -> Moves:
    """The moves that lead back."""
    return [_UNDONE_BY.get(move, move) for move in moves]


def _leaving(word: str, moves: Moves) -> list[Pattern]:
    """A word steps to another exactly when one of these, and never two, enters the other."""
    patterns = _in_place(word, moves)
    if "add" in moves:
        patterns.append(f"{word}+")
    if "remove" in moves:
        patterns += shortened(word)
    return patterns


def _entering(word: str, moves: Moves) -> list[Pattern]:
    patterns = _in_place(word, moves)
    if "add" in moves:
        patterns += [f"{shorter}+" for shorter in shortened(word)]
    if "remove" in moves:
        patterns.append(word)
    return patterns


def _in_place(word: str, moves: Moves) -> list[Pattern]:
    patterns: list[Pattern] = [tuple(sorted(word))] if "anagram" in moves else []
    if "change" in moves:
        patterns += [f"{word[:i]}_{word[i + 1 :]}" for i in range(len(word))]
    return patterns


def verify_ladder(result: LadderResult, wordlist: WordList) -> list[str]:
    """Sentences on what was checked, or `IllegalAnswerError`."""
    request = with_case(result.request, wordlist)
    typed = [request.start, request.end, *request.played]
    start, end, *played = (normalise(word, request, None, wordlist) for word in typed)
    played = played if start in played[:1] else [start, *played]
    referee, listed = Referee(wordlist, request, request.moves), result.ladders or []
    referee.check_steps(played, start, played[-1])
    for ladder in [result.words, *listed] if result.words else listed:
        referee.check_steps(ladder, start, end)
        if ladder[: len(played)] != played:
            raise IllegalAnswerError("a ladder does not begin with the played words")
    rest, count = referee.shortest(played[-1], end)
    length = rest and rest + len(played) - 1
    if wrong := {len(result.words), *map(len, listed)} - {length}:
        given = f"a ladder of {min(wrong)} words" if min(wrong) else "no ladder"
        raise IllegalAnswerError(f"the result gives {given}, but the shortest has {length} words")
    truth: dict[str, object] = {"length": length, "steps": length - 1 if length else None}
    truth["count"] = count
    if request.played:
        least, last = referee.shortest(start, end)[0], played[-1]
        around = referee.spread(Counter([last]), {last}, backward=False) if rest > 1 else Counter()
        truth["par"] = least - 1 if least else None
        truth["over_par"] = length - least if length else None
        truth["next"] = sorted(around.keys() & _words_before(referee, end, rest - 2))
    for field, value in truth.items():
        if (claimed := getattr(result, field)) != value:
            raise IllegalAnswerError(f"{field} is given as {claimed}, but it is {value}")
    if len(set(map(tuple, listed))) != len(listed):
        raise IllegalAnswerError("a ladder is listed twice")
    if not length:
        return [f"A new search confirms that there is no ladder from {played[-1]} to {end}."]
    step = "changes one letter" if request.moves == USUAL else f"is {described(request.moves)},"
    sentences = [
        f"The ladder runs from {start} to {end}, and each step {step} to a list word.",
        f"A new search confirms the length ({length}) and count ({count:,}) of shortest ladders.",
    ]
    if request.played:
        sentences.append("They begin with the played words; par and the best next moves are right.")
    if listed:
        sentences.append(f"The ladders listed, {len(listed):,}, are legal, shortest and distinct.")
    if request.prefer:
        sentences.append("Not checked: that no shortest ladder has commoner words.")
    return sentences


def _words_before(referee: Referee, end: str, steps: int) -> Counter[str]:
    """The words whose shortest ladders to the end take so many steps."""
    level, seen = Counter([end]), {end}
    for _ in range(steps):
        level = referee.spread(level, seen, backward=True)
    return level
