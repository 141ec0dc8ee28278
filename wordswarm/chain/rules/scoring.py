"""What letters and words are worth, in whole units, so that scores compare exactly."""

import math
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from fractions import Fraction

from wordswarm.errors import InputError
from wordswarm.lists.lexicon import Lexicon, normalise
from wordswarm.models import ListOptions

_TILES = {1: "aeilnorstu", 2: "dg", 3: "bcmp", 4: "fhvwy", 5: "k", 8: "jx", 10: "qz"}
SCRABBLE = {letter: points for points, letters in _TILES.items() for letter in letters}
_DIGITS = 10  # of the largest letter value; the longest chain's units then fit 63 bits


@dataclass(frozen=True)
class Values:
    """A word is worth the units of its letters, and a unit is worth `unit` points."""

    letters: Mapping[str, int]
    unit: Fraction

    def units(self, words: Iterable[str]) -> int:
        return sum(map(self.letters.__getitem__, "".join(words)))

    def points(self, units: int) -> float:
        return float(units * self.unit)


def letter_values(lexicon: Lexicon, scoring: str | Mapping[str, float]) -> Values:
    """The value of every letter in the lexicon, or `InputError` if the scoring names none."""
    counts = Counter("".join(lexicon.words + lexicon.barred))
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


def _of_letters(table: Mapping[str, float], letters: Iterable[str]) -> dict[str, float]:
    """The values of those letters that the table has, as they are or else in another case."""
    fold = ListOptions(case="fold")
    folded = {normalise(letter, fold, "scoring"): value for letter, value in table.items()}
    if long := [letter for letter in folded if len(letter) > 1]:
        raise InputError(f"{long[0]!r} is not one letter; give a value to each", "scoring")
    found = {letter: table.get(letter, folded.get(letter.lower()[0])) for letter in letters}
    return {letter: value for letter, value in found.items() if value is not None}
