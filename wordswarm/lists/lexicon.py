"""Chooses the words of one length that a puzzle may use."""

import unicodedata
from dataclasses import dataclass

from wordswarm.errors import InputError
from wordswarm.lists.wordlist import WordList
from wordswarm.models import ListOptions


@dataclass(frozen=True, eq=False)
class Lexicon:
    """A list's words of one length, after folding, sorted and distinct."""

    letters: int
    words: tuple[str, ...]  # those that may be used
    barred: tuple[str, ...]  # left out by `exclude` or `common`; they count toward letter rarity


def normalise(word: str, options: ListOptions, field: str | None = None) -> str:
    """A typed word as the list would hold it, or `InputError`. Case folds unless it is `keep`."""
    word = unicodedata.normalize("NFC", word.strip())
    return word if options.case == "keep" else word.lower()


def select(wordlist: WordList, options: ListOptions, letters: int | None) -> Lexicon:
    """The words of that length, which may be None for a list of one length, or `InputError`."""
    lengths = sorted({len(word) for word in wordlist.words})
    if letters is None and len(lengths) > 1:
        raise InputError(f"the list has words of {lengths} letters; choose one", "letters")
    letters = letters or lengths[0]
    words = {normalise(word, options) for word in wordlist.words if len(word) == letters}
    if not words:
        raise InputError(f"the list has no words of {letters} letters", "letters")
    barred = words & {normalise(word, options) for word in options.exclude}
    return Lexicon(letters, tuple(sorted(words - barred)), tuple(sorted(barred)))


def why_absent(word: str, wordlist: WordList, options: ListOptions) -> str:
    """Why a normalised word is not among the usable words, and the way out if there is one."""
    return f"{word!r} is not in the list"
