"""Hangman as a search that any runner can drive. It chooses a game, which does the rest."""

from collections.abc import Collection
from functools import partial, reduce
from operator import or_
from types import MappingProxyType
from typing import Any, cast

from pydantic import Field, TypeAdapter

from wordswarm.base.fields import Json
from wordswarm.contract.making import Making
from wordswarm.contract.search import Capacity, Facts, PuzzleSettings, Report, Search, Slice, Watch
from wordswarm.errors import InputError
from wordswarm.hangman.clever.game import CleverGame, mix_of
from wordswarm.hangman.core.position import prepared
from wordswarm.hangman.core.strategy import Mix, Strategy
from wordswarm.hangman.game import HangmanGame
from wordswarm.hangman.lives.game import LivesGame
from wordswarm.hangman.minimax.game import MinimaxGame
from wordswarm.hangman.models import HangmanRequest, HangmanResult, WordRow
from wordswarm.hangman.proof.artefact import proof_of
from wordswarm.hangman.proof.hints import hint_of
from wordswarm.lists.wordlist import WordList

# By the request's `game`.
GAMES: dict[str, type[HangmanGame[Any, Any, Any]]] = {
    "minimax": MinimaxGame,
    "lives": LivesGame,
    "clever": CleverGame,
}


class HangmanSettings(PuzzleSettings):
    memo_mb: int | None = Field(None, ge=1, le=2**20)

    def apply(self) -> None:
        from wordswarm.hangman import memo

        memo.configure(self.memo_mb or memo.DEFAULT_MEGABYTES)

    def share(self, workers: int) -> None:
        from wordswarm.hangman import memo

        self.apply()
        memo.share(workers)


class HangmanSearch(Search[HangmanRequest, Any, Any, Any]):
    request_type = HangmanRequest
    work_type = TypeAdapter(reduce(or_, (game.work_type for game in GAMES.values())))
    result_type = HangmanResult
    settings_type = HangmanSettings
    artefacts = MappingProxyType(
        {
            "tree": "A hangman job's strategy, which achieves its answer.",
            "proof": "The proof of a hangman job's lower bound, made when it is asked for.",
            "words": "For a hangman job with lives, how its strategy fares on each word.",
        }
    )
    artefact_types = MappingProxyType({"tree": Strategy | str | Mix, "words": list[WordRow]})

    slice_steps = 100_000_000  # about half a second

    def __init__(self, request: HangmanRequest, facts: Facts, state: Json | None = None) -> None:
        game = GAMES[request.game]
        self.state_type, self.outcome_type = game.state_type, game.outcome_type
        super().__init__(request, facts, state)
        self._game = game(request, self.state, facts)

    @classmethod
    def prepare(cls, request: HangmanRequest, wordlist: WordList) -> HangmanRequest:
        return prepared(request, wordlist)

    @classmethod
    def compile(cls, request: HangmanRequest | None = None) -> None:
        if request:
            return GAMES[request.game].warm()
        from wordswarm.hangman.proof import maker

        for game in GAMES.values():
            game.warm()
        maker.warm()

    def plan(self, capacity: Capacity) -> list[Slice[Any]]:
        return self._game.plan(capacity, self.slice_steps)

    @classmethod
    def run(cls, request: HangmanRequest, wordlist: WordList, work: Any, watch: Watch[Any]) -> Any:
        return GAMES[request.game].run(request, wordlist, work, watch)

    def merge(self, key: str, outcome: Any, open_keys: frozenset[str]) -> Collection[str]:
        return self._game.merge(key, outcome, open_keys)

    def report(self) -> Report:
        return self._game.report()

    def artefact(self, name: str, wordlist: WordList) -> object:
        if name not in self.artefacts:
            return super().artefact(name, wordlist)
        if name == "proof" and self.request.lives:
            raise InputError("a game with lives has a strategy, but no proof")
        if name == "proof":
            return proof_of(self.request, wordlist, self.state.lower)
        return (self._game.words if name == "words" else self._game.tree)(wordlist)

    @classmethod
    def making(
        cls, name: str, terms: Json, request: HangmanRequest, wordlist: WordList
    ) -> Making[Any]:
        makers: Json = {"proof": proof_of, "tree": mix_of, "hint": partial(hint_of, cls)}
        return cast(Making[Any], makers[name](request, wordlist, **terms))
