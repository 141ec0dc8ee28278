"""A job's candidates as arrays, and what every kernel's arrays have in common."""

import hashlib
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
Record = Any  # one element of a record array, which is written in place

# A set of letters is a mask of this many bits. Larger alphabets share bits, as if one guess played
# several letters. That only helps the guesser, so lower bounds stay true.
BITS = 63
MISS = 0  # the reply that shows no place
MAX_COSTLY_BOUNDS = 2**18  # from one slice, however long


def record_of(**fields: type) -> np.dtype[Any]:
    return np.dtype((np.record, list(fields.items())), align=True)


# Some candidates, as a stretch of a stack's words, and their key.
SET = {"start": np.int64, "end": np.int64, "key0": np.int64, "key1": np.int64}
PROGRESS = {
    "steps": np.int64,  # work done; a step takes a few nanoseconds
    "nodes": np.int64,
    "depth": np.int64,  # the frame being searched
    "written": np.int64,  # guesses in the stack's strategy
    "costly_bounds": np.int64,
    "costly_steps": np.int64,  # what a bound must have taken to be among them; with 0 none is
}


class Encoded(NamedTuple):
    """Words by their numbers.

    A *hit* is a letter with its places in a word: a reply other than `MISS`. Hits are numbered
    from 1 by letter and then by `strategy.reply_order`.
    """

    alphabet: str  # the letters, by their numbers
    rows: Array  # uint8[word, place]
    hits: Array  # int32[word, place]: the hit that starts at that place, or MISS
    hit_letter: Array  # int32[hit]
    keys: Array  # int64[word, 2]: a set's key is the exclusive or of its words' keys


def encode(words: Sequence[str], game: str, *, commonest_first: bool) -> Encoded:
    """Distinct words of one length. Their keys are drawn from them and from the game's name."""
    text = "".join(words)
    points = np.frombuffer(text.encode("utf-32-le"), np.uint32)
    counts = np.bincount(points)
    alphabet = np.flatnonzero(counts)
    if commonest_first:
        alphabet = alphabet[np.argsort(-counts[alphabet], kind="stable")]
    numbers = np.zeros(len(counts), np.uint8)
    numbers[alphabet] = np.arange(len(alphabet))
    rows = numbers[points].reshape(len(words), -1)
    seed = f"hangman 1 {game} {rows.shape[1]} {text}".encode()
    keys = np.frombuffer(hashlib.shake_128(seed).digest(16 * len(words)), "<i8").reshape(-1, 2)
    return Encoded("".join(map(chr, alphabet)), rows, *_hits(rows), keys.copy())


def _hits(rows: Array) -> tuple[Array, Array]:
    places = np.zeros(rows.shape, np.uint64)
    for place in range(rows.shape[1]):
        places |= (rows == rows[:, place, None]).astype(np.uint64) << np.uint64(place)
    earlier = (np.uint64(1) << np.arange(rows.shape[1], dtype=np.uint64)) - np.uint64(1)
    starts = places & earlier == 0
    patterns, pattern = np.unique(places[starts], return_inverse=True)
    kinds, kind = np.unique(rows[starts] * np.int64(len(patterns)) + pattern, return_inverse=True)
    hits = np.zeros(rows.shape, np.int32)
    hits[starts] = kind + 1
    return hits, np.append(-1, kinds // len(patterns)).astype(np.int32)
