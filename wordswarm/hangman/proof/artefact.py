"""The proof as a job offers it, and as `verify` takes it."""

from typing import Any

from wordswarm.contract import Json, Making, WordList
from wordswarm.errors import InputError, TooLargeError, UnprovenError
from wordswarm.hangman.core.position import BLANK, candidates
from wordswarm.hangman.models import HangmanRequest
from wordswarm.hangman.proof import checker
from wordswarm.lists.lexicon import of_length

MAX_CHECKING_SECONDS = 600


def proof_of(request: HangmanRequest, wordlist: WordList, bound: int) -> Making[Json]:
    """The proof of a lower bound that a search has reached for a prepared request."""

    def make() -> Json:
        from wordswarm.hangman.proof import maker

        words = candidates(request, wordlist)
        return {
            "format": checker.FORMAT,
            "version": checker.VERSION,
            "objective": request.objective,
            "board": request.board or BLANK * len(words[0]),
            "missed": request.missed,
            "case": request.case,
            "bound": bound,
            **maker.make(words, request.objective, bound),
        }

    if request.objective not in checker.OBJECTIVES:
        raise InputError(f"a bound on {request.objective} has no proof; guesses and misses have")
    return Making("proof", {"bound": bound}, make)


def is_proof(saved: object) -> bool:
    return isinstance(saved, dict) and saved.get("format") == checker.FORMAT


def read_proof(saved: Any) -> checker.Proof:
    try:
        return checker.Proof(saved)
    except checker.Unreadable as error:
        raise InputError(str(error), "proof") from error
    except checker.Invalid as error:
        raise UnprovenError(str(error)) from error


def check_proof(proof: checker.Proof, request: HangmanRequest, wordlist: WordList) -> None:
    """Raises `UnprovenError` unless the proof's bound holds for the request, on this list."""
    board = request.board or BLANK * (request.letters or len(proof.board))
    theirs = proof.objective, proof.board, "".join(sorted(set(proof.missed)))
    if theirs != (ours := (request.objective, board, "".join(sorted(set(request.missed))))):
        raise InputError(f"it is about {_game(*theirs)}, and not {_game(*ours)}", "proof")
    try:
        proof.check(of_length(wordlist, request, len(board)).words, MAX_CHECKING_SECONDS)
    except checker.Invalid as error:
        raise UnprovenError(str(error)) from error
    except TimeoutError:
        message = f"its check was given up after {MAX_CHECKING_SECONDS // 60} minutes"
        raise TooLargeError(f"{message}; the checker by itself has no limit", "proof") from None


def _game(objective: str, board: str, missed: str) -> str:
    return f"{objective} from {board}" + (f" with {missed} missed" if missed else "")
