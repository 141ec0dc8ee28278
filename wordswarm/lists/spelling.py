"""What a word is, and how its case and accents fold."""

import re
import unicodedata
from functools import lru_cache

from wordswarm.limits import MAX_LETTERS

# Normalising a long run of marks takes quadratic time, so longer text is refused before it.
_MAX_TYPED = 4 * MAX_LETTERS
_ACCENT = re.compile("[\u0300-\u036f]")
_STROKED = dict(zip("øØłŁđĐħĦ", "oOlLdDhH", strict=True))
_PLAIN = _STROKED | {"ı": "i", "œ": "oe", "Œ": "OE", "æ": "ae", "Æ": "AE", "ĳ": "ij", "Ĳ": "IJ"}
# They steer a word's shape, direction or breaks, or mark a file's ends, and are not letters.
_INVISIBLE = "\u200c\u200d\u200b\u200e\u200f\u2060\u00ad\ufeff\x1a"


@lru_cache(maxsize=2**16)
def _is_letter(character: str) -> bool:
    category = unicodedata.category(character)
    return category[0] in "LM" or category == "Nd"


def visible(text: str) -> str:
    """The text without zero-width joiners, soft hyphens and their like."""
    for character in _INVISIBLE:
        text = text.replace(character, "")
    return text


def composed(entry: str) -> str:
    """The entry in NFC and with nothing invisible, unless it is too long to be a word."""
    if len(entry) > _MAX_TYPED:
        return entry
    return unicodedata.normalize("NFC", entry if entry.isprintable() else visible(entry))


def fault(entry: str) -> str | None:
    """Why a composed entry is not a word, such as "holds '-'"; None if it is one."""
    if len(entry) > MAX_LETTERS:
        return f"is longer than {MAX_LETTERS} letters"
    if entry.isalpha() or (entry.isascii() and entry.isalnum()):
        return None
    for character in entry:
        if not _is_letter(character):
            return "holds a space" if character == " " else f"holds {character!r}"
    return None if entry else "is empty"


def excerpt(text: str) -> str:
    """The start of some text, with whatever cannot be printed or stored as an escape."""
    shown = "".join(c if c.isprintable() else repr(c)[1:-1] for c in text[:60])
    return shown + "…" * (len(text) > 60)


def fold(text: str, *, case: bool, accents: bool) -> str:
    """Composed text in lower case, without accents, or both.

    Case folds a letter at a time: ß stays ß, İ becomes i, and the two Greek sigmas are one letter.
    """
    if text.isascii():
        return text.lower() if case else text
    if case:
        text = text.replace("İ", "i").lower().replace("ς", "σ")
    if accents:
        text = _ACCENT.sub("", unicodedata.normalize("NFD", text))
        for stroked, plain in _STROKED.items():
            text = text.replace(stroked, plain)
    return unicodedata.normalize("NFC", text)
