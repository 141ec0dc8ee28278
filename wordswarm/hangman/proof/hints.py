"""The short search for a hint that is better than a strategy's."""

from typing import Any

from wordswarm.base.fields import Json
from wordswarm.contract.local import LocalRun
from wordswarm.contract.making import Making
from wordswarm.contract.search import AnySearch
from wordswarm.hangman.core.position import candidates
from wordswarm.hangman.models import HangmanRequest
from wordswarm.lists.wordlist import WordList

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
