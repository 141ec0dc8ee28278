"""A host who follows a proof, and so holds every player to its bound.

It keeps no record: the board and the missed letters say which claims still hold, and it gives the
reply that the strongest one asks for. Each claim has a reply to every guess after which it, or one
of its parts, needs no less than what is still owed. So the order of the guesses does not matter,
and nor does whether the proof foresaw them.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from wordswarm.hangman.core.position import BLANK, replies
from wordswarm.hangman.proof.checker import Proof


class _Claim(NamedTuple):
    """As much of a claim as a reply depends on."""

    needs: int
    some: int
    every: int
    board: int | None  # of its line


class Host:
    def __init__(self, proof: Proof) -> None:
        self._spelling, self._length = proof.spelling, len(proof.board)
        self._counts_hits = proof.objective == "guesses"
        self._boards = {line.board for line in proof.lines}
        self._claims = [
            _Claim(claim.needs, *claim.words, claim.line.board if claim.line else None)
            for claim in proof.claims
        ]
        # Roughly. A claim has two numbers, each with a bit for every place and letter.
        self.nbytes = (150 + self._length * len(proof.spelling.numbers) // 3) * len(self._claims)

    def reply(self, board: str, missed: str, words: Sequence[str], guess: str) -> list[str]:
        """The words that are left after its reply, of those that fit the position."""
        column, best = self._column(guess), dict[int, int]()
        for claim, needs in self._holding(board, missed):
            some, every = claim.some & column, claim.every & column
            if some == every:
                best[some] = max(best.get(some, 0), needs + self._cost(bool(some)))
            elif claim.board is not None:
                shown = claim.board & column
                best[shown] = max(best.get(shown, 0), needs)

        def merit(reply: str) -> tuple[int, int, bool]:
            hit = guess in reply
            proven = 0 if hit and not column else best.get(self._spelling.bits(reply), 0)
            return max(proven, self._cost(hit)), len(groups[reply]), not hit

        groups = replies(words, guess)
        return groups[max(sorted(groups), key=merit)]

    def forces(self, board: str, missed: str) -> int:
        """How much more the proof shows that a player needs."""
        return max((needs for _, needs in self._holding(board, missed)), default=0)

    def _holding(self, board: str, missed: str) -> Iterator[tuple[_Claim, int]]:
        """The claims that bear on a position, each with what it still needs."""
        if not set(board) <= {BLANK, *self._spelling.numbers}:
            return
        shown, columns = self._spelling.bits(board), list(map(self._column, {*board, *missed}))
        guessed = sum(columns)
        strayed = {  # for each line, the guesses whose replies were not its own
            line: sum(column for column in columns if (line ^ shown) & column)
            for line in self._boards
        }
        for claim in self._claims:
            differing = ((claim.some ^ shown) | (claim.every ^ shown)) & guessed
            if not differing:
                yield claim, claim.needs
            elif claim.board is not None and not differing & strayed[claim.board]:
                yield claim, claim.needs - self._spelling.letters(differing).bit_count()

    def _column(self, letter: str) -> int:
        """The bits of a letter in every place; none if no word of the proof has it."""
        known = letter in self._spelling.numbers
        return self._spelling.bits(letter * self._length) if known else 0

    def _cost(self, hit: bool) -> int:
        return int(self._counts_hits or not hit)
