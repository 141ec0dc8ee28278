"""A honeycomb has seven letters. A word counts if it uses only those, and has the centre."""

from collections import Counter
from itertools import combinations
from typing import Literal

from pydantic import Field

from wordswarm.contract import (
    IllegalAnswerError,
    InputError,
    PieceRequest,
    PieceResult,
    PieceSearch,
    heeded,
    usable,
)


class HoneycombRequest(PieceRequest):
    """A word of four letters scores 1, a longer one its length, and one with all seven 7 more."""

    kind: Literal["honeycomb"] = "honeycomb"
    without: str = Field("s", max_length=20, description="Letters that it may not have.")


class HoneycombResult(PieceResult):
    kind: Literal["honeycomb"] = "honeycomb"
    request: HoneycombRequest
    letters: str
    centre: str


def points(word):
    return 0 if len(word) < 4 else (1 if len(word) == 4 else len(word)) + 7 * (len(set(word)) == 7)


class HoneycombSearch(PieceSearch):
    request_type, result_type = HoneycombRequest, HoneycombResult

    @classmethod
    def pieces(cls, request, wordlist):
        """Each set of seven letters that a word uses in full, with the points of every set."""
        worth = Counter()
        for word in heeded(usable(wordlist, request)):
            if len(set(word)) <= 7 and set(word).isdisjoint(request.without):
                worth["".join(sorted(set(word)))] += points(word)
        if found := [(letters, worth) for letters in sorted(worth) if len(letters) == 7]:
            return found
        raise InputError("no word has seven different letters that may be used", "wordlist")

    @classmethod
    def attempt(cls, request, wordlist, piece):
        letters, worth = piece
        parts = ["".join(part) for size in range(1, 8) for part in combinations(letters, size)]
        scores = {c: sum(worth[part] for part in parts if c in part) for c in letters}
        centre = max(scores, key=scores.get)
        return scores[centre], {"letters": letters, "centre": centre}

    @classmethod
    def show(cls, result):
        return f"{result.letters} around {result.centre} gives {result.score:,} points."

    @classmethod
    def check(cls, result, wordlist):
        letters, request = set(result.letters), result.request
        words = [w for w in usable(wordlist, request) if result.centre in w and set(w) <= letters]
        if len(letters - set(request.without)) != 7 or letters not in map(set, words):
            raise IllegalAnswerError(f"no word uses {result.letters} in full, or it is not allowed")
        if (score := sum(map(points, words))) != result.score:
            raise IllegalAnswerError(f"its words give {score:,} points, not {result.score:,}")
        return [f"Its words give {score:,} points. Not checked: that no other gives more."]
