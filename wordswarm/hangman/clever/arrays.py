"""Arrays over the candidates, as text for facts and slices."""

import base64
import zlib

import numpy as np

from wordswarm.hangman.clever.state import WHOLE
from wordswarm.hangman.core.tables import Array

BITS, CHANCES, PARTS = "u1", "<f4", "<i4"


def packed(array: Array, form: str) -> str:
    return base64.b64encode(zlib.compress(array.astype(form).tobytes(), 1)).decode()


def unpacked(text: str, form: str) -> Array:
    return np.frombuffer(zlib.decompress(base64.b64decode(text)), form)


def parts_of(chances: Array, most: int, tail: float) -> Array:
    """Whole parts that add up to WHOLE, for the likeliest alone.

    Those are `most` at most, and leave out as many as have no more than `tail` between them.
    """
    order = np.argsort(-chances, kind="stable")
    kept = order[: min(most, int(np.searchsorted(np.cumsum(chances[order]), 1 - tail)) + 1)]
    parts = np.zeros(len(chances), np.int64)
    parts[kept] = chances[kept] / chances[kept].sum() * WHOLE
    parts[kept[0]] += WHOLE - parts.sum()
    return parts


def likeliest(words: tuple[str, ...], parts: Array) -> list[dict[str, object]]:
    """Each word that may be picked, with its chance."""
    order = np.argsort(-parts, kind="stable")[: np.count_nonzero(parts)].tolist()
    return [{"word": words[word], "chance": int(parts[word]) / WHOLE} for word in order]
