"""A game against the host, in which a person guesses. The command and the dashboard share it."""

import random
from abc import ABC, abstractmethod
from collections import Counter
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
    enough: int | None = Field(
        description="So many more guesses, or misses, suffice if it is the next. Null for wins."
    )


class Turn(BaseModel):
    """Where a game stands. Its counts are from the position at which it began.

    Against a host who picks a word, the objective is `wins` and the bounds are on the best chance.
    """

    board: str
    missed: str
    candidates: int = Field(description="How many words fit.")
    guesses: int
    misses: int
    lives: int | None = Field(description="How many are left, in a game with lives.")
    won: bool | None = Field(description="Null until the game is over.")
    word: str | None = Field(description="Once it is over, a word that fits every reply.")
    objective: str = Field(description="Which count the host tries to raise.")
    lower_bound: int | float = Field(description="The host holds every player to this many.")
    upper_bound: int | float = Field(description="The hints need no more than this many.")
    alphabet: str = Field(description="The letters of the words that the game began with.")
    seed: int | None = Field(None, description="Which word was drawn, if the host picks one.")
    hint: Hint | None = None


class Games(ABC):
    """All the games that begin at a result's position. It keeps nothing of any one of them."""

    def __init__(self, result: HangmanResult, wordlist: WordList) -> None:
        request = self._request = unspelt(result.request, result.request.case)
        self._bounds: Any = {"lower_bound": result.lower_bound, "upper_bound": result.upper_bound}
        self._wordlist = wordlist
        self._words = candidates(request, wordlist)
        self._board = request.board or BLANK * len(self._words[0])
        self._alphabet = "".join(sorted(set("".join(self._words))))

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
        words = self._reply(turn, words, guess)
        missed = turn.missed if guess in words[0] else "".join(sorted(turn.missed + guess))
        lives = None if turn.lives is None else turn.lives + turn.misses
        return self._turn(_board_of(words[0], turn.board + guess), missed, words, lives)

    def hint(self, turn: Turn) -> Hint:
        """The best letter that a moment finds."""
        if turn.won is not None:
            raise InputError("the game is over; start another", "hint")
        hint, search = self.hint_and_search(turn)
        return Hint(**better) if (better := finished(search)) else hint

    @abstractmethod
    def hint_and_search(self, turn: Turn) -> tuple[Hint, Making[Json | None] | None]:
        """A hint that takes no search, and a search for a better one if that is worth making."""

    @abstractmethod
    def _reply(self, turn: Turn, words: Sequence[str], guess: str) -> Sequence[str]:
        """Those of the words that the host's reply leaves."""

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


class Play(Games):
    """Against the host who cheats."""

    def __init__(self, result: HangmanResult, wordlist: WordList) -> None:
        """The result holds its tree and its proof."""
        super().__init__(result, wordlist)
        self._tree: Any = unspelt(result.tree, self._request.case)
        self._host = Host(read_proof(result.proof))
        self.nbytes = 400 * len(self._words) + self._host.nbytes  # roughly, with the tree

    def hint_and_search(self, turn: Turn) -> tuple[Hint, Making[Json | None] | None]:
        """The strategy's next useful guess, and a short search from here."""
        words, tree = self._fitting(turn.board, turn.missed), self._tree
        while len(groups := replies(words, tree["guess"])) == 1:
            tree = tree["then"][next(iter(groups))]
        hint = Hint(letter=tree["guess"], enough=(enough := self._cost(tree)))
        if len(words) > _MOST_SEARCHED or enough <= self._host.forces(turn.board, turn.missed):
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

    def _reply(self, turn: Turn, words: Sequence[str], guess: str) -> Sequence[str]:
        return self._host.reply(turn.board, turn.missed, words, guess)


class HonestPlay(Games):
    """Against a host who draws one word and keeps to it."""

    def __init__(self, result: HangmanResult, wordlist: WordList, seed: int | None = None) -> None:
        """The result has lives, and holds its `per_word`. One seed always draws the same word."""
        super().__init__(result, wordlist)
        rows = [row.model_dump() for row in result.per_word or []]
        self._picks = {row["word"]: row["chance"] for row in unspelt(rows, self._request.case)}
        self._seed = random.randrange(2**32) if seed is None else seed
        (self._word,) = random.Random(self._seed).choices([*self._picks], [*self._picks.values()])
        self._bounds = {"lower_bound": result.share, "upper_bound": result.share_bound}

    def hint_and_search(self, turn: Turn) -> tuple[Hint, None]:
        """The letter that is likeliest to be there, by the host's picks."""
        held = Counter[str]()
        for word in self._fitting(turn.board, turn.missed):
            held.update(
                dict.fromkeys(sorted(set(word) - set(turn.board)), self._picks.get(word, 0))
            )
        return Hint(letter=held.most_common(1)[0][0], enough=None), None

    def _reply(self, turn: Turn, words: Sequence[str], guess: str) -> Sequence[str]:
        return replies(words, guess)[_board_of(self._word, guess)]

    def _turn(self, board: str, missed: str, words: Sequence[str], lives: int | None) -> Turn:
        if self._word not in words:
            raise InputError("the word of this seed does not fit; start another game", "board")
        turn = super()._turn(board, missed, words, lives or self._request.lives)
        word = turn.word and spelt(self._word, self._request.case)
        return turn.model_copy(update={"word": word, "seed": self._seed})


def _board_of(word: str, shown: str) -> str:
    return "".join(letter if letter in shown else BLANK for letter in word)
