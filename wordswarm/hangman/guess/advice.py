"""Chooses the letter: by a search among the listed words if it can, else the likeliest."""

import math
import time
from collections.abc import Callable, Sequence

from wordswarm.base.limits import MAX_LETTERS
from wordswarm.contract import Json, WordList
from wordswarm.hangman.core.position import BLANK, MAX_ALPHABET
from wordswarm.hangman.core.state import SHOWN_WORDS
from wordswarm.hangman.guess.belief import Belief, belief, chances_in, likeliest
from wordswarm.hangman.guess.board import boards_in, filled
from wordswarm.hangman.guess.models import GuessRequest

_MOST_DOUBT = 0.3  # with more chance of an unlisted word, the best play for listed ones is no guide
_MOST_SEARCHED = 200_000  # candidates
_MOST_PHRASES = 2000
_SHOWN_OF_PART = 10


class Advice:
    """`answer` is the best so far. A search could better it if `to_search` counts any words."""

    def __init__(self, request: GuessRequest, wordlist: WordList) -> None:
        self._lives, board = request.lives, request.board or ""
        tried = "".join(sorted({*board, *request.missed} - {BLANK, "'", "/"}))
        beliefs = [belief(request, wordlist, each, tried) for each in boards_in(board)]
        self._unfinished = unfinished = [each for each in beliefs if BLANK in each.board] or beliefs
        letters, candidates = chances_in(beliefs), math.prod(len(it.words) for it in unfinished)
        self.to_search = 0
        self.answer: Json = {
            "guess": next(iter(letters), None),
            "optimal": False,
            "host": request.host,
            "letters": letters,
            "unlisted": 1 - math.prod(1 - each.unlisted for each in unfinished),
            "candidates": candidates,
            "words": [filled(board, phrase) for phrase in likeliest(beliefs, SHOWN_WORDS)],
            "parts": list(map(_part, beliefs)),
        }
        has_ending = any("'" in each.board for each in unfinished)  # which no host picks
        if not letters or has_ending or self.answer["unlisted"] > _MOST_DOUBT:
            return
        if safe := _safe_letter(unfinished, list(letters), candidates <= request.lives):
            self.answer |= {"guess": safe, "optimal": True}
            self.answer |= {"share": 1.0, "share_bound": 1.0} if candidates <= request.lives else {}
        elif (
            candidates <= (_MOST_SEARCHED if len(unfinished) == 1 else _MOST_PHRASES)
            and sum(len(each.board) for each in unfinished) <= MAX_LETTERS
            and len(set("".join("".join(each.words) for each in unfinished))) <= MAX_ALPHABET
        ):
            self.to_search = candidates

    def search(self, seconds: float, stopped: Callable[[], bool]) -> None:
        """Betters the answer. The seconds begin once the kernels are ready."""
        from wordswarm.hangman.lives import quick, slices

        slices.warm()
        deadline = time.monotonic() + seconds
        words, weights = zip(
            *sorted(likeliest(self._unfinished, self.to_search).items()), strict=True
        )
        found = quick.best_guess(
            words, weights, self._lives, lambda: time.monotonic() >= deadline or stopped()
        )
        self.answer |= {"guess": found.letter, "optimal": found.proven}
        self.answer |= {"share": found.share, "share_bound": found.share_bound}


def _part(each: Belief) -> Json:
    fields = {"board": each.board, "candidates": len(each.words), "unlisted": each.unlisted}
    return fields | {"words": list(likeliest([each], _SHOWN_OF_PART))}


def _safe_letter(beliefs: Sequence[Belief], letters: list[str], few: bool) -> str | None:
    """The first of the letters that is plainly best for listed words.

    One that cannot miss costs nothing. With no more candidates than lives, any that one holds wins.
    """
    hold = any if few else all
    for letter in letters:
        if any(hold(letter in word for word in each.words) for each in beliefs):
            return letter
    return None
