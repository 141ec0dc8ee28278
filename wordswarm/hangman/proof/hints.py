"""The short search for a hint that is better than a strategy's."""

from typing import Any

from wordswarm.contract import AnySearch, Json, LocalRun, Making, WordList
from wordswarm.hangman.core.position import candidates
from wordswarm.hangman.models import HangmanRequest

_SECONDS = 0.25


def hint_of(
    search: type[AnySearch], game: HangmanRequest, wordlist: WordList, /, **terms: Any
) -> Making[Json | None]:
    """A hint at the terms' `board` and `missed`, if one is found that needs less than `enough`."""

    def make() -> Json | None:
        position = game.model_copy(update={"board": terms["board"], "missed": terms["missed"]})
        request = HangmanRequest(objective=game.objective, case="keep", time=_SECONDS)
        found: Any = LocalRun(search, request, WordList.of(candidates(position, wordlist))).solve()
        better = found.upper_bound < terms["enough"]
        return {"letter": found.guess, "enough": found.upper_bound} if better else None

    return Making("hint", terms, make)
