"""A game in progress: the board and missed letters as people type them, and the words that fit."""

import re
import unicodedata
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from itertools import zip_longest
from weakref import ref

from wordswarm.base.caching import MB, cached
from wordswarm.base.limits import MAX_LETTERS
from wordswarm.errors import InputError, TooLargeError, check_all
from wordswarm.hangman.core.weights import weights_of
from wordswarm.hangman.models import HangmanRequest
from wordswarm.lists.lexicon import Lexicon, folding_of, require_counts, select, unbarred
from wordswarm.lists.spelling import Folding, excerpt, fault, fold, visible
from wordswarm.lists.wordlist import WordList

BLANK = "_"
MAX_ALPHABET = 256  # a strategy is nested as deep as the alphabet is large

_SEPARATOR = re.compile(r"[\s,;]+")
_BETWEEN_PLACES = re.compile("[,;]")  # as in `_, a, _`
_NARROW_GAP, _WIDE_GAP = re.compile(r"\S\s\S"), re.compile(r"\s{3,}")
_TYPED_BLANK = re.compile(r"[?.*-]")


def prepared(request: HangmanRequest, wordlist: WordList) -> HangmanRequest:
    """The request with its case, length, position and host settled, or `InputError`."""
    checks = partial(_settled, request, wordlist), partial(_with_host, request, wordlist)
    settled, hosted = check_all(*checks)
    return settled.model_copy(update={"host": hosted.host})


def _settled(request: HangmanRequest, wordlist: WordList) -> HangmanRequest:
    folding = folding_of(request, wordlist)
    board, missed = with_missed(partial(_board, request, folding), request.missed, folding)
    letters = select(wordlist, request, len(board) if board else request.letters).letters
    settled = {"case": request.case or "fold", "letters": letters, "board": board, "missed": missed}
    request = request.model_copy(update=settled)
    if not _surely_playable(request, wordlist):
        candidates(request, wordlist)  # says why not
    return request


def with_missed(
    read_board: Callable[[], str | None], typed: str, folding: Folding
) -> tuple[str | None, str]:
    """A board and its missed letters, sorted; or an `InputError` with the faults of both."""
    board, missed = check_all(read_board, lambda: _typed_letters(typed, folding, "missed"))
    if both := set(board or "") & set(missed or ""):
        raise InputError(f"{min(both)!r} is both on the board and missed; remove one", "missed")
    return board, "".join(sorted(set(missed or "")))


def _surely_playable(request: HangmanRequest, wordlist: WordList) -> bool:
    """Whether a word fits, by work that a batch's rows share. It gathers no candidates."""
    lexicon = select(wordlist, request, request.letters)
    whole, board = unbarred(wordlist, request, lexicon.letters), request.board or ""
    if len(alphabet := _alphabet(whole)) > MAX_ALPHABET or not alphabet >= {*board} - {BLANK}:
        return False
    fits = (1 << len(whole.words)) - 1
    for letter in alphabet.intersection(board + request.missed):
        for shown, holders in zip_longest(board, _holders(whole, letter)):
            fits &= holders if shown == letter else ~holders
    ones = re.finditer("1", f"{fits:0{len(whole.words)}b}")
    return any(whole.words[one.start()] in lexicon for one in ones)


@cached(64 * MB)
def _alphabet(lexicon: Lexicon) -> frozenset[str]:
    return frozenset("".join(lexicon.words))


@cached(64 * MB, key=lambda lexicon, letter: (ref(lexicon), letter))
def _holders(lexicon: Lexicon, letter: str) -> list[int]:
    """For each place, a bit for each word that has the letter there. The first is the highest."""
    bits = "".join(lexicon.words).translate(defaultdict(lambda: "0", {ord(letter): "1"}))
    return [int(bits[place :: lexicon.letters], 2) for place in range(lexicon.letters)]


def candidates(request: HangmanRequest, wordlist: WordList) -> tuple[str, ...]:
    """The sorted words that fit a prepared request's position: at least one, or `InputError`."""
    lexicon = select(wordlist, request, request.letters)
    return _fitting(lexicon, request.board or BLANK * lexicon.letters, request.missed)


def weights(request: HangmanRequest, wordlist: WordList) -> tuple[float, ...]:
    """How often a prepared request's host picks each candidate, in proportion."""
    lexicon, words = select(wordlist, request, request.letters), candidates(request, wordlist)
    if request.host != "counts" or not lexicon.counts:
        return (1.0,) * len(words)
    return weights_of((lexicon.counts[bisect_left(lexicon.words, it)] for it in words), wordlist)


def next_letter(word: str, request: HangmanRequest) -> str | None:
    """The first of a word's letters that the board does not show."""
    return next((letter for letter in word if letter not in (request.board or "")), None)


def replies(words: Iterable[str], guess: str) -> dict[str, list[str]]:
    """The host's possible replies to a guess, such as '_a_', each with the words that it leaves."""
    hide, groups = defaultdict(lambda: BLANK, {ord(guess): guess}), defaultdict(list)
    for word in words:
        groups[word.translate(hide) if guess in word else BLANK * len(word)].append(word)
    return groups


def _with_host(request: HangmanRequest, wordlist: WordList) -> HangmanRequest:
    if request.lives and request.objective != "wins":
        message = f"lives go with the objective 'wins', not {request.objective!r}"
        raise InputError(f"{message}; leave out the lives or the objective", "lives")
    if request.objective == "wins" and not request.lives:
        raise InputError("the objective 'wins' needs the lives that are left, such as 6", "lives")
    if not request.lives:
        if request.host:
            raise InputError(f"the host {request.host!r} needs the lives too, such as 6", "host")
        return request
    if request.host == "counts" and len(wordlist.words) > 1:  # a lone pick's 1 is read as no count
        require_counts(wordlist, "host")
    usual = "even" if wordlist.counts is None else "counts"
    return request.model_copy(update={"host": request.host or usual})


def _board(request: HangmanRequest, folding: Folding) -> str | None:
    if request.board is None:
        return None
    if len(words_in(request.board)) > 1:
        message = f"'{excerpt(request.board)}' is a phrase, and this game has one word"
        raise InputError(f"{message}; `guess` takes a phrase, or type one word as in _a__", "board")
    board = typed_board(request.board, folding)
    if not 1 <= len(board) <= MAX_LETTERS:
        message = f"the board has {len(board)} places; give 1 to {MAX_LETTERS}, as in _a__"
        raise InputError(message, "board")
    if request.letters not in (None, len(board)):
        message = f"the board {board} has {len(board)} places, not {request.letters}"
        raise InputError(f"{message}; correct it, or leave out the length", "board")
    return board


def words_in(board: str) -> list[str]:
    """The typed board of each word, with nothing between its places.

    A slash parts words. So do spaces, unless every place stands alone, as in `_ a _`. Then
    only a wide gap does, which is what spacing out a phrase makes of its spaces.
    """
    text = unicodedata.normalize("NFC", visible(_BETWEEN_PLACES.sub("", board)))
    pieces = text.replace("/", " ").split()
    if any(len(piece) > 1 for piece in pieces):
        return pieces
    if _NARROW_GAP.search(text):
        text = _WIDE_GAP.sub("/", text)
    return "".join(text.split()).replace("/", " ").split()


def typed_board(text: str, folding: Folding) -> str:
    """One word's board as the list would hold it."""
    runs = _TYPED_BLANK.sub(BLANK, text).split(BLANK)
    return BLANK.join(_typed_letters(run, folding, "board") for run in runs)


def _typed_letters(text: str, folding: Folding, field: str) -> str:
    """Typed letters as the list would hold them, without what separates them."""
    runs = _SEPARATOR.split(visible(text))
    letters = "".join(fold(unicodedata.normalize("NFC", run), folding) for run in runs)
    if stray := next(filter(fault, letters), None):
        example = "letters and blanks, as in _a__" if field == "board" else "letters, as in xyz"
        raise InputError(f"'{excerpt(stray)}' is no letter; give {example}", field)
    return letters


@cached(64 * MB)
def _fitting(lexicon: Lexicon, board: str, missed: str) -> tuple[str, ...]:
    shown = "".join(sorted(set(board) - {BLANK}))
    words = _matching(lexicon.words, board, shown + missed)
    if not words:
        raise _nothing_fits(lexicon, board, shown, missed)
    if (size := len(set("".join(words)))) > MAX_ALPHABET:
        message = f"the words use {size:,} different letters, and hangman takes {MAX_ALPHABET}"
        raise TooLargeError(f"{message}; use a list with fewer", "wordlist")
    return words


def _matching(words: Sequence[str], board: str, guessed: str) -> tuple[str, ...]:
    """The words with the board's letters in place and no guessed letter under a blank."""
    blank = f"[^{re.escape(guessed)}]" if guessed else "."
    pattern = "".join(blank if place == BLANK else re.escape(place) for place in board)
    return tuple(filter(re.compile(pattern).fullmatch, words))


def _nothing_fits(lexicon: Lexicon, board: str, shown: str, missed: str) -> InputError:
    if words := _matching(lexicon.words, board, shown):
        reason = f"every word that fits {board}, such as {words[0]!r}, holds a missed letter"
        return InputError(
            f"no word fits: {reason}; check the missed letters, {excerpt(missed)}", "missed"
        )
    if words := _matching(lexicon.words, board, ""):
        reason = (
            f"every word like {board}, such as {words[0]!r}, has a shown letter under a blank, "
            "but a reply shows all of a letter's places"
        )
    else:
        reason = f"none of the {len(lexicon.words):,} words of that length is like {board}"
    return InputError(f"no word fits: {reason}; check the board", "board")
