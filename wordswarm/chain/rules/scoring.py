"""What letters and words are worth, in whole units, so that scores compare exactly."""

import math
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction

from wordswarm.chain.models import ChainRequest, Scores
from wordswarm.contract import MB, InputError, cached, heeded
from wordswarm.lists.lexicon import Lexicon, normalise
from wordswarm.lists.options import ListOptions

_TILES = {1: "aeilnorstu", 2: "dg", 3: "bcmp", 4: "fhvwy", 5: "k", 8: "jx", 10: "qz"}
SCRABBLE = {letter: points for points, letters in _TILES.items() for letter in letters}
_NAMED = 5  # words in a notice
_DIGITS = 10  # of the largest letter value; the longest chain's units then fit 63 bits


@dataclass(frozen=True)
class Values:
    """A word is worth the units of its letters, and a unit is worth `unit` points."""

    letters: Mapping[str, int]
    unit: Fraction

    def units(self, words: Iterable[str]) -> int:
        return sum(map(self.letters.__getitem__, "".join(words)))

    def points(self, units: int) -> float:
        return units * self.unit.numerator / self.unit.denominator


def letter_values(
    lexicon: Lexicon, scoring: str | Mapping[str, float], unlisted: Iterable[str] = ()
) -> Values:
    """The value of every letter in the lexicon, or `InputError` if the scoring names none.

    The letters of `unlisted` words get values too, but those words do not count toward rarity.
    """
    counts = _letter_counts(lexicon).copy()
    counts.update(dict.fromkeys("".join(unlisted), 0))
    if scoring == "count":
        return Values(dict.fromkeys(counts, 1), Fraction(1, lexicon.letters))
    if scoring == "rarity":
        total = counts.total()
        return Values({letter: total - n for letter, n in counts.items()}, Fraction(1, total))
    points = _of_letters(SCRABBLE if isinstance(scoring, str) else scoring, counts)
    if not points:
        raise InputError(
            f"the scoring has a value for none of the list's letters, such as {min(counts)!r}; "
            "use rarity, count or a file of values for them",
            "scoring",
        )
    unit = Fraction(10) ** (math.floor(math.log10(max(points.values()) or 1)) + 1 - _DIGITS)
    return Values({c: round(Fraction(points.get(c, 0)) / unit) for c in counts}, unit)


@cached(64 * MB)
def _letter_counts(lexicon: Lexicon) -> Counter[str]:
    return Counter(heeded("".join(lexicon.words + lexicon.barred)))


def unlisted_words(request: ChainRequest, lexicon: Lexicon) -> tuple[str, ...]:
    """The played words that the list lacks. The game has accepted them, so they count."""
    return tuple(word for word in heeded(request.played[1:]) if word not in lexicon)


def notice_of(unlisted: Sequence[str]) -> str | None:
    if not unlisted:
        return None
    named = ", ".join(map(repr, unlisted[:_NAMED]))
    more = f" and {len(unlisted) - _NAMED:,} more" if len(unlisted) > _NAMED else ""
    return f"not among the list's usable words, but taken as played and scored: {named}{more}"


def scores_of(words: Sequence[str], request: ChainRequest, values: Values) -> Scores:
    """How a chain's score is made up."""
    size, played = request.rule_set.level_length, request.played
    levels = (values.units(words[first : first + size]) for first in range(0, len(words), size))
    return Scores(
        played_score=values.points(values.units(played)) if played else None,
        level_scores=list(map(values.points, levels)),
    )


def _of_letters(table: Mapping[str, float], letters: Iterable[str]) -> dict[str, float]:
    """The values of those letters that the table has, as they are or else in another case."""
    fold = ListOptions(case="fold")
    folded = {normalise(letter, fold, "scoring"): value for letter, value in table.items()}
    if long := [letter for letter in folded if len(letter) > 1]:
        raise InputError(f"{long[0]!r} is not one letter; give a value to each", "scoring")
    found = {letter: table.get(letter, folded.get(letter.lower()[0])) for letter in letters}
    return {letter: value for letter, value in found.items() if value is not None}
