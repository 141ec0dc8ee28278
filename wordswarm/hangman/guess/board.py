"""The board of a word or a phrase. Once prepared, it has a slash between words."""

import re

from wordswarm.base.limits import MAX_LETTERS
from wordswarm.contract import InputError, WordList
from wordswarm.hangman.core.position import BLANK, typed_board, with_missed, words_in
from wordswarm.hangman.guess.models import GuessRequest
from wordswarm.lists.lexicon import folding_of, of_length, require_counts
from wordswarm.lists.spelling import Folding

_MAX_PLACES = 4 * MAX_LETTERS  # in a phrase, with what parts its words
# No list has apostrophes, so one parts words, as in l'eau. The 's of dog's is an ending instead.
_PART = re.compile("'[^/']{1,2}(?![^/'])|[^/']+")
# Shown in a phrase. Some are blanks too, but not on a board that has underscores for those.
_PUNCTUATION = re.compile('[-\u2010-\u2015.?!¿¡:&()"“”«»]')


def prepared(request: GuessRequest, wordlist: WordList) -> GuessRequest:
    """The request with its case, host, board and missed letters settled, or `InputError`."""
    folding = folding_of(request, wordlist)
    board, missed = with_missed(lambda: _board(request, folding), request.missed, folding)
    if request.host == "counts":
        require_counts(wordlist, "host")
    of_length(wordlist, request, 1)  # refuses list options that cannot hold
    host = request.host or ("counts" if wordlist.counts else "even")
    settled = {"case": request.case or "fold", "host": host, "board": board, "missed": missed}
    return request.model_copy(update=settled | {"letters": None})


def boards_in(board: str) -> list[str]:
    """The board of each word of a prepared one. That of an ending begins with its apostrophe."""
    return _PART.findall(board)


def filled(board: str, letters: str) -> str:
    """The phrase that has these letters in a prepared board's places."""
    rest = iter(letters)
    return re.sub("[^/']", lambda _: next(rest), board).replace("/", " ")


def _board(request: GuessRequest, folding: Folding) -> str:
    typed = request.board or BLANK * (request.letters or 0)
    board = "/".join(
        "'".join(typed_board(run, folding) for run in re.split("['’‘]", word))
        for word in words_in(_PUNCTUATION.sub("/", typed) if BLANK in typed else typed)
    )
    if not (lengths := list(map(len, re.findall("[^/']+", board)))):
        raise InputError("give the board, with a blank for each hidden letter: _a__", "board")
    if max(lengths) > MAX_LETTERS or len(board) > _MAX_PLACES:
        message = f"a word may have {MAX_LETTERS} places, and a phrase {_MAX_PLACES}; shorten it"
        raise InputError(message, "board")
    if request.letters not in (None, sum(lengths)):
        message = f"the board {board} has {sum(lengths)} places, not {request.letters}"
        raise InputError(f"{message}; correct it, or leave out the length", "board")
    return board
