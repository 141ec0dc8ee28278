"""What a game of hangman does for the search, which hands each of its steps on to one."""

from abc import ABC, abstractmethod
from collections.abc import Collection
from typing import Any, ClassVar, Generic

from pydantic import TypeAdapter

from wordswarm.contract import WordList, search
from wordswarm.contract.search import Capacity, OutcomeT, Report, Slice, StateT, Watch, WorkT
from wordswarm.errors import InputError
from wordswarm.hangman.models import HangmanRequest


class HangmanGame(ABC, Generic[StateT, WorkT, OutcomeT]):
    """The steps mean what they do in `Search`, and only `warm` and `run` may import Numba."""

    state_type: type[StateT]
    work_type: ClassVar[Any]  # models that a field `kind` tells from those of other games
    outcome_type: ClassVar[TypeAdapter[Any]]

    def __init__(self, request: HangmanRequest, state: StateT, facts: search.Facts) -> None:
        self.request, self.state, self.facts = request, state, facts

    @classmethod
    @abstractmethod
    def warm(cls) -> None: ...

    @abstractmethod
    def plan(self, capacity: Capacity, slice_steps: int) -> list[Slice[WorkT]]: ...

    @classmethod
    @abstractmethod
    def run(
        cls, request: HangmanRequest, wordlist: WordList, work: WorkT, watch: Watch[OutcomeT]
    ) -> OutcomeT: ...

    @abstractmethod
    def merge(self, key: str, outcome: OutcomeT, open_keys: frozenset[str]) -> Collection[str]: ...

    @abstractmethod
    def report(self) -> Report: ...

    @abstractmethod
    def tree(self, wordlist: WordList) -> object:
        """The strategy that achieves the answer. Like the rows below, it is spelt for show."""

    def words(self, wordlist: WordList) -> object:
        """A row for each word that the host may pick."""
        raise InputError("a host who cheats picks no word, so only a game with lives has these")
