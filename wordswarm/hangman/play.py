"""A game against the host, in which a person guesses. The command and the dashboard share it."""

from collections.abc import Sequence
from typing import Any

from pydantic import BaseModel, Field

from wordswarm.contract import InputError, Json, Making, WordList, finished
from wordswarm.hangman.core.position import BLANK, candidates, prepared, replies
from wordswarm.hangman.models import HangmanResult
from wordswarm.hangman.proof.artefact import read_proof
from wordswarm.hangman.proof.hints import hint_of
from wordswarm.hangman.proof.host import Host
from wordswarm.hangman.search import HangmanSearch
from wordswarm.lists.lexicon import folding_of
from wordswarm.lists.spelling import composed, excerpt, fault, fold, spelt, unspelt

_MOST_SEARCHED = 15_000  # words, for a hint: a first answer on more could overrun its time


class Hint(BaseModel):
    letter: str
    enough: int = Field(description="So many more guesses, or misses, suffice if it is the next.")


class Turn(BaseModel):
    """Where a game stands. Its counts are from the position at which it began."""

    board: str
    missed: str
    candidates: int = Field(description="How many words fit.")
    guesses: int
    misses: int
    lives: int | None = Field(description="How many are left, in a game with lives.")
    won: bool | None = Field(description="Null until the game is over.")
    word: str | None = Field(description="Once it is over, a word that fits every reply.")
    objective: str = Field(description="Which count the host tries to raise.")
    lower_bound: int = Field(description="The host holds every player to this many.")
    upper_bound: int = Field(description="The hints need no more than this many.")
    alphabet: str = Field(description="The letters of the words that the game began with.")
    hint: Hint | None = None


class Play:
    """All the games that begin at a result's position. It keeps nothing of any one of them."""

    def __init__(self, result: HangmanResult, wordlist: WordList) -> None:
        """The result holds its tree and its proof."""
        request = self._request = unspelt(result.request, result.request.case)
        self._bounds: Any = {"lower_bound": result.lower_bound, "upper_bound": result.upper_bound}
        self._tree: Any = unspelt(result.tree, request.case)
        self._wordlist = wordlist
        self._words = candidates(request, wordlist)
        self._board = request.board or BLANK * len(self._words[0])
        self._alphabet = "".join(sorted(set("".join(self._words))))
        self._host = Host(read_proof(result.proof))
        self.nbytes = 400 * len(self._words) + self._host.nbytes  # roughly, with the tree

    def at(self, board: str | None = None, missed: str = "", lives: int | None = None) -> Turn:
        """The game at a position, or at its start. `lives` are those that it began with."""
        fields = {"board": board or self._board, "missed": missed + self._request.missed}
        request = prepared(self._request.model_copy(update=fields), self._wordlist)
        board = request.board or self._board
        if _board_of(board, self._board) != self._board:
            raise InputError(f"the game began at {self._board}, which cannot lead to it", "board")
        return self._turn(board, request.missed, self._fitting(board, request.missed), lives)

    def after(self, turn: Turn, typed: str) -> Turn:
        """The game once the host has replied to a guess."""
        guess = fold(composed(typed), folding_of(self._request, self._wordlist))
        if turn.won is not None:
            raise InputError("the game is over; start another", "guess")
        if len(guess) != 1 or fault(guess):
            raise InputError(f"'{excerpt(typed)}' is not one letter", "guess")
        if guess.isdigit() and not any(map(str.isdigit, set("".join(self._wordlist.words)))):
            raise InputError(f"{guess!r} is not a letter, and the list has no digits", "guess")
        if guess in turn.board + turn.missed:
            raise InputError(f"{guess!r} has been guessed already; try another letter", "guess")
        words = self._fitting(turn.board, turn.missed)
        words = self._host.reply(turn.board, turn.missed, words, guess)
        missed = turn.missed if guess in words[0] else "".join(sorted(turn.missed + guess))
        lives = None if turn.lives is None else turn.lives + turn.misses
        return self._turn(_board_of(words[0], turn.board + guess), missed, words, lives)

    def hint(self, turn: Turn) -> Hint:
        """The strategy's next useful guess, unless a short search from here finds a better one."""
        hint, search = self.hint_and_search(turn)
        return Hint(**better) if (better := finished(search)) else hint

    def hint_and_search(self, turn: Turn) -> tuple[Hint, Making[Json | None] | None]:
        """The strategy's hint, and that search if it is worth making."""
        if turn.won is not None:
            raise InputError("the game is over; start another", "hint")
        words, tree = self._fitting(turn.board, turn.missed), self._tree
        while len(groups := replies(words, tree["guess"])) == 1:
            tree = tree["then"][next(iter(groups))]
        hint = Hint(letter=tree["guess"], enough=self._cost(tree))
        if len(words) > _MOST_SEARCHED or hint.enough <= self._host.forces(turn.board, turn.missed):
            return hint, None
        terms = {"board": turn.board, "missed": turn.missed, "enough": hint.enough}
        return hint, hint_of(HangmanSearch, self._request, self._wordlist, **terms)

    def _cost(self, tree: Any) -> int:
        if isinstance(tree, str):
            return 0
        every = self._request.objective == "guesses"
        return max(
            (every or tree["guess"] not in reply) + self._cost(then)
            for reply, then in tree["then"].items()
        )

    def _fitting(self, board: str, missed: str) -> Sequence[str]:
        request = self._request.model_copy(update={"board": board, "missed": missed})
        return candidates(request, self._wordlist)

    def _turn(self, board: str, missed: str, words: Sequence[str], lives: int | None) -> Turn:
        misses = len(missed) - len(self._request.missed)
        left = None if lives is None else max(0, lives - misses)
        over = left == 0 or len(words) == 1
        return Turn(
            board=board,
            missed=missed,
            candidates=len(words),
            guesses=misses + len(set(board) - {BLANK, *self._board}),
            misses=misses,
            lives=left,
            won=left != 0 if over else None,
            word=spelt(words[0], self._request.case) if over else None,
            objective=self._request.objective,
            alphabet=self._alphabet,
            **self._bounds,
        )


def _board_of(word: str, shown: str) -> str:
    return "".join(letter if letter in shown else BLANK for letter in word)
