"""What a word is, and how its case and accents fold."""

import json
import re
import unicodedata
from collections.abc import Callable
from functools import partial
from itertools import filterfalse
from typing import NamedTuple, TypeVar, cast

from pydantic import BaseModel

from wordswarm.base.limits import MAX_LETTERS

# Normalising a long run of marks takes quadratic time, so longer text is refused before it.
_MAX_TYPED = 4 * MAX_LETTERS
_ALSO_IN_WORDS = {"Mn", "Mc", "Me", "Nd"}  # marks and digits
_MET_IN_WORDS: set[str] = set()  # those of them met so far; Unicode has a few thousand
_ACCENT = re.compile("[\u0300-\u036f]")
_PLAIN = dict(zip("øØłŁđĐħĦı", "oOlLdDhHi", strict=True))
_PLAIN |= {"œ": "oe", "Œ": "OE", "æ": "ae", "Æ": "AE", "ĳ": "ij", "Ĳ": "IJ"}
# They steer a word's shape, direction or breaks, or mark a file's ends, and are not letters.
_INVISIBLE = "\u200c\u200d\u200b\u200e\u200f\u2060\u00ad\ufeff\x1a"
_LAST_SIGMA = re.compile(r'(?<=[\w\u0300-\u036f])σ(?![\w\u0300-\u036f]|":)')

T = TypeVar("T")


def visible(text: str) -> str:
    """The text without zero-width joiners, soft hyphens and their like."""
    for character in _INVISIBLE:
        text = text.replace(character, "")
    return text


def composed(entry: str) -> str:
    """The entry in NFC and with nothing invisible, unless it is too long to be a word."""
    if len(entry) > _MAX_TYPED or entry.isascii():
        return entry
    return unicodedata.normalize("NFC", entry if entry.isprintable() else visible(entry))


def fault(entry: str) -> str | None:
    """Why a composed entry is not a word, such as "holds '-'"; None if it is one."""
    if len(entry) > MAX_LETTERS:
        return f"is longer than {MAX_LETTERS} letters"
    if entry.isalpha() or (entry.isascii() and entry.isalnum()):
        return None
    for character in filterfalse(_MET_IN_WORDS.__contains__, filterfalse(str.isalpha, entry)):
        if unicodedata.category(character) not in _ALSO_IN_WORDS:
            return "holds a space" if character == " " else f"holds {character!r}"
        _MET_IN_WORDS.add(character)
    return None if entry else "is empty"


def excerpt(text: str) -> str:
    """The start of some text, with whatever cannot be printed or stored as an escape."""
    shown = "".join(c if c.isprintable() else repr(c)[1:-1] for c in text[:60])
    return shown + "…" * (len(text) > 60)


class Folding(NamedTuple):
    """Which differences between letters are ignored."""

    case: bool
    accents: bool
    turkish: bool = False  # I is the capital of the dotless i


def fold(text: str, folding: Folding) -> str:
    """Composed text in lower case, without accents, or both.

    Case folds a letter at a time: ß stays ß, İ becomes i, and the two Greek sigmas are one letter.
    """
    if folding.case and folding.turkish:
        text = text.replace("I", "ı")
    if text.isascii():
        return text.lower() if folding.case else text
    if folding.case:
        text = text.replace("İ", "i").lower().replace("ς", "σ")
    if folding.accents:
        text = _ACCENT.sub("", unicodedata.normalize("NFD", text))
        for special, plain in _PLAIN.items():
            text = text.replace(special, plain)
    return unicodedata.normalize("NFC", text)


def spelt(value: T, case: str | None) -> T:
    """JSON or a model as it is shown: if case was folded, Greek has its final sigma again.

    A search holds one sigma, since a guess, a score or a ban is for both. Keys stay as they are.
    """
    return value if case == "keep" else _rewritten(value, "σ", partial(_LAST_SIGMA.sub, "ς"))


def unspelt(value: T, case: str | None) -> T:
    """What was shown, as a search holds it."""
    return value if case == "keep" else _rewritten(value, "ς", lambda text: text.replace("ς", "σ"))


def _rewritten(value: T, letter: str, change: Callable[[str], str]) -> T:
    plain = value.model_dump(mode="json") if isinstance(value, BaseModel) else value
    if letter not in (text := json.dumps(plain, ensure_ascii=False)):
        return value
    changed = json.loads(change(text))
    return cast(T, value.model_validate(changed) if isinstance(value, BaseModel) else changed)
