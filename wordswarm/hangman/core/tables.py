"""A job's candidates as arrays, and the working arrays of one search."""

import hashlib
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from wordswarm.hangman.models import Objective

Array = NDArray[Any]
Record = Any  # one element of a record array, which is written in place

# A set of letters is a mask of this many bits. Larger alphabets share bits, as if one guess played
# several letters. That only helps the guesser, so lower bounds stay true.
BITS = 63
MISS = 0  # the reply that shows no place
MAX_MASKS = 256  # of a line
COVERS = 32  # remembered for each line
MAX_COSTLY_BOUNDS = 2**15  # from one slice


class Game(NamedTuple):
    """The candidates, numbered in sorted order, over letters numbered from the commonest.

    Where there are lives, letters are numbered in sorted order, and there are no families.

    A *hit* is a letter with its places in a word: a reply other than `MISS`. Hits are numbered
    from 1 by letter and then by `strategy.reply_order`. A *family* is two or more words that differ
    in one place alone, where each has its *pivot* letter.
    """

    misses: bool  # whether only misses cost
    letters: Array  # uint8[place, word]
    hits: Array  # int32[word, place]: the hit that starts at that place, or MISS
    hit_letter: Array  # int32[hit]
    first_hit: Array  # int32[letter + 1]
    keys: Array  # int64[word, 2]: a set's key is the exclusive or of its words' keys
    first_tie: Array  # int32[word + 1]: where a word's ties to families begin
    tie_family: Array  # int32[tie]
    tie_mask: Array  # int64[tie]: the pivot; where only misses cost, the word's other letters too


class Lines(NamedTuple):
    """Boards that the host may hold to, hardest first. `lines.py` explains them."""

    value: Array  # int64[line]: the lower bound that it proves for the whole game
    reply: Array  # int32[line, letter]
    free: Array  # int64[line]: the letters that cost nothing on it
    size: Array  # int64[line]: how many masks it has
    masks: Array  # int64[line, MAX_MASKS]: for each of some words, the guesses that rule it out
    covers: Array  # int64[line, COVERS]: sets of letters known to end it, or -1


def record_of(**fields: type) -> np.dtype[Any]:
    return np.dtype((np.record, list(fields.items())), align=True)


_SET = {"start": np.int64, "end": np.int64, "key0": np.int64, "key1": np.int64}
REPLY = record_of(**_SET, hit=np.int64)
TALLY = record_of(count=np.int64, key0=np.int64, key1=np.int64, weight=np.float64)
FAMILY = record_of(count=np.int64, mask=np.int64)
FRAME = record_of(
    **_SET,  # the candidates, as a stretch of `Stack.words`
    within=np.int64,  # the cost to stay within
    width=np.int64,  # how far down the order of letters this subtree may go, in all
    guessed=np.int64,  # the mask of the letters guessed so far
    lines=np.int64,  # how many lines agree with every reply so far
    options=np.int64,  # how many letters are worth trying
    option=np.int64,  # the one being tried, or -1 before the frame is expanded
    letter=np.int64,
    first_reply=np.int64,  # the letter's replies, as a stretch of `Stack.replies`
    reply=np.int64,
    end_reply=np.int64,
    heard=np.int64,  # the verdict on the current reply
    unsure=np.int64,  # whether a letter has failed without proof
    began=np.int64,  # `Status.steps` when the frame was opened
)
LEVEL = record_of(
    count=np.int64, left=np.int64, spare=np.int64, chosen=np.int64,
    barred=np.int64, branch=np.int64, untried=np.int64,
)  # fmt: skip
STATUS = record_of(
    steps=np.int64,  # work done; a step takes a few nanoseconds
    nodes=np.int64,
    anchor=np.int64,  # the frame whose guess is being chosen; those below it have theirs
    depth=np.int64,  # the frame being searched
    written=np.int64,  # guesses in `Stack.strategy`
    least_left=np.int64,  # the least that is left of `within` at any word identified so far
    costly_bounds=np.int64,
)


class Scratch(NamedTuple):
    """Room for the work at one node. Tallies and families are all zero between uses."""

    weights: Array  # float64[word]
    hit_tallies: Array  # TALLY[hit]
    letter_tallies: Array  # TALLY[letter]
    families: Array  # FAMILY[family]
    touched: Array  # int32[hit]: those with a tally
    order: Array  # float64[hit or letter]: what to sort by
    spare: Array  # int32[2, word]
    levels: Array  # LEVEL[level]: the search for a cover
    masks: Array  # int64[level, MAX_MASKS]


class Stack(NamedTuple):
    """A search, which can pause between any two nodes."""

    status: Array  # STATUS[1]
    frames: Array  # FRAME[depth]
    words: Array  # int32[word], which each frame reorders within its own stretch
    options: Array  # int32[depth, option]
    lines: Array  # int32[depth, line]
    replies: Array  # REPLY[reply]
    strategy: Array  # int32[guess]
    memo: Array  # int64[entry, 3]
    costly_bounds: Array  # int64[bound, 3]: the memo entries that were costly to prove


def encode(words: Sequence[str], objective: Objective) -> tuple[Game, str]:
    """The game on sorted, distinct words of one length, and its letters in order."""
    text = "".join(words)
    points = np.frombuffer(text.encode("utf-32-le"), np.uint32)
    counts = np.bincount(points)
    commonest = np.argsort(-counts, kind="stable")[: np.count_nonzero(counts)]
    if objective == "wins":  # the commonest-letter player breaks ties by the alphabet
        commonest.sort()
    numbers = np.zeros(len(counts), np.uint8)
    numbers[commonest] = np.arange(len(commonest))
    rows = numbers[points].reshape(len(words), -1)
    seed = f"hangman 1 {objective} {rows.shape[1]} {text}".encode()
    keys = np.frombuffer(hashlib.shake_128(seed).digest(16 * len(words)), "<i8").reshape(-1, 2)
    misses = objective == "misses"
    hits, hit_letter = _hits(rows)
    first_hit = np.searchsorted(hit_letter, np.arange(len(commonest) + 1)).astype(np.int32)
    ties = _ties(rows[:0] if objective == "wins" else rows, misses)
    game = Game(misses, rows.T.copy(), hits, hit_letter, first_hit, keys.copy(), *ties)
    return game, "".join(map(chr, commonest))


def no_lines(game: Game, count: int = 0) -> Lines:
    """Lines that are yet to be filled in."""
    value, free, size = np.zeros((3, count), np.int64)
    reply = np.zeros((count, len(game.first_hit) - 1), np.int32)
    masks = np.zeros((count, MAX_MASKS), np.int64)
    return Lines(value, reply, free, size, masks, np.full((count, COVERS), -1, np.int64))


def new_scratch(game: Game) -> Scratch:
    words, hits, letters = len(game.hits), len(game.hit_letter), len(game.first_hit) - 1
    return Scratch(
        weights=np.zeros(words),
        hit_tallies=np.zeros(hits, TALLY),
        letter_tallies=np.zeros(letters, TALLY),
        families=np.zeros(game.tie_family.max(initial=0) + 1, FAMILY),
        touched=np.zeros(hits + 1, np.int32),
        order=np.zeros(hits),
        spare=np.zeros((2, words), np.int32),
        levels=np.zeros(BITS + 3, LEVEL),
        masks=np.zeros((BITS + 4, MAX_MASKS), np.int64),
    )


def new_stack(game: Game, lines: Lines, memo: Array) -> Stack:
    words, letters = len(game.hits), len(game.first_hit) - 1
    depth = letters + 1  # no letter is guessed twice
    return Stack(
        status=np.zeros(1, STATUS),
        frames=np.zeros(depth, FRAME),
        words=np.zeros(words, np.int32),
        options=np.zeros((depth, letters), np.int32),
        lines=np.zeros((depth, len(lines.value)), np.int32),
        # Apart from the one being searched at each depth, no two replies have a word in common.
        replies=np.zeros(words + depth, REPLY),
        strategy=np.zeros(words, np.int32),
        memo=memo,
        costly_bounds=np.zeros((MAX_COSTLY_BOUNDS, 3), np.int64),
    )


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


def _ties(rows: Array, misses: bool) -> tuple[Array, Array, Array]:
    factors = np.random.default_rng(0).integers(2**64, size=(rows.shape[1],), dtype=np.uint64)
    hashes = rows @ factors
    words, families, masks, count = [], [], [], 0
    for place, factor in enumerate(factors):
        members, family = _families(rows, place, hashes - rows[:, place] * factor, misses)
        letters = rows[members] if misses else rows[members, place, None]
        words.append(members)
        families.append(family + count)
        masks.append(np.bitwise_or.reduce(np.int64(1) << letters % BITS, axis=1))
        count += family.max(initial=-1) + 1
    word = np.concatenate(words)
    order = np.argsort(word, kind="stable")
    first_tie = np.searchsorted(word[order], np.arange(len(rows) + 1)).astype(np.int32)
    return first_tie, np.concatenate(families)[order].astype(np.int32), np.concatenate(masks)[order]


def _families(rows: Array, place: int, hashes: Array, misses: bool) -> tuple[Array, Array]:
    """The words that are in a family at this place, and the number of each one's family."""
    order = np.argsort(hashes)
    if misses:  # a pivot that is also elsewhere in the word costs nothing to guess
        order = order[((rows == rows[:, place, None]).sum(axis=1) == 1)[order]]
    pairs = np.flatnonzero(np.diff(hashes[order]) == 0)
    differs = rows[order[pairs]] != rows[order[pairs + 1]]
    differs[:, place] = False
    follows = np.zeros(len(order) + 1, bool)  # whether a word is of the family before it
    follows[pairs[~differs.any(axis=1)] + 1] = True
    tied = follows[:-1] | follows[1:]
    return order[tied], np.cumsum(~follows[:-1][tied]) - 1
