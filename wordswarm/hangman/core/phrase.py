"""Tells a phrase from a word, in a board as people type it."""

import re
import unicodedata

from wordswarm.lists.spelling import visible

_BETWEEN_PLACES = re.compile("[,;]")  # as in `_, a, _`


def words_in(board: str) -> list[str]:
    """The typed board of each word, with nothing between its places.

    A slash parts words. So do spaces, unless every place stands alone, as in `_ a _`.
    """
    text = unicodedata.normalize("NFC", visible(_BETWEEN_PLACES.sub("", board)))
    pieces = text.replace("/", " ").split()
    if any(len(piece) > 1 for piece in pieces):
        return pieces
    return "".join(text.split()).replace("/", " ").split()
