"""The arrays of a search for the fewest losses."""

import hashlib
from typing import NamedTuple

import numpy as np

from wordswarm.hangman.core.tables import (
    BITS,
    MAX_COSTLY_BOUNDS,
    PROGRESS,
    SET,
    Array,
    Encoded,
    record_of,
)
from wordswarm.hangman.memo import ENTRY_WORDS

# A search's width is how far down the order of letters it may go, in all.
COMMONEST = 0  # takes the commonest letter, whatever the memo knows
GREEDY = 1
EXACT = 31  # tries every letter

LIKELY_SHARE = 7 / 8  # of a greedy strategy's loss, what the least usually is
# Of a set, what must hold a letter for its free reply to speed a proof: the miss is then small.
FREE_HOLDERS = 3 / 5
NEAR_SHARE = 2 / 5  # of a set's weight: a letter that more holds leaves no near words
NO_LETTER = -1
LIFE = 0x1F123BB5159A5  # an odd number, to give each number of lives a key of its own
# A set is skewed if its effective size, (Σw)² / Σw², is under this share of it. Its miss then
# mostly settles a letter, and is searched first. In any other set the hits lose too much for that.
SKEWED_SHARE = 1 / 4

KEY0, KEY1, WEIGHT, MASK = range(4)  # the columns of `Letters.traits`

TALLY = record_of(count=np.int64, key0=np.int64, key1=np.int64, weight=np.int64)
PART = record_of(**SET, weight=np.int64, lower=np.int64, upper=np.int64)  # bounds on its loss
FRAME = record_of(
    **SET,
    weight=np.int64,
    lightest=np.int64,  # no candidate weighs less
    skewed=np.int64,  # whether a few candidates have most of the weight
    squares=np.float64,  # the sum of their weights' squares
    single=np.int64,  # the one letter still in the ranks that one word alone holds, or NO_LETTER
    lives=np.int64,
    limit=np.int64,  # a lower bound this high is answer enough
    width=np.int64,
    phase=np.int64,  # what the frame does next
    idle=np.int64,  # the mask of some letters that every candidate holds in the same places
    lower=np.int64,
    upper=np.int64,
    best=np.int64,  # the letter that achieves `upper`
    began=np.int64,  # `Status.steps` when the frame was opened
    option=np.int64,  # how many letters were tried before this one
    letter=np.int64,
    holders=np.int64,  # how many candidates hold it; they come first in the stretch
    held=np.int64,  # their weight
    miss_key0=np.int64,
    miss_key1=np.int64,
    first_part=np.int64,  # its hits, as a stretch of `Stack.parts`
    part=np.int64,
    end_part=np.int64,
    first_near=np.int64,  # its near words, as a stretch of `Stack.near`
    end_near=np.int64,
    hits=np.int64,  # their loss so far
    miss=np.int64,  # the loss of the miss so far
    miss_upper=np.int64,
    mixed=np.int64,  # whether the holders no longer come first
    floor=np.int64,  # the least loss of the letters tried
    poorer=np.int64,  # a lower bound on the loss with a life fewer
    poorer_known=np.int64,  # whether that is the loss
)
STATUS = record_of(**PROGRESS, lost=np.int64)  # words in `Stack.lost`


class Letters(NamedTuple):
    """Where each word has each letter, and what it weighs."""

    places: Array  # uint8[word, letter]: 1 + the letter's first place, or 0; rows padded to eights
    eights: Array  # int64[word, letter // 8]: the same bytes, to be counted eight at a time
    hits: Array  # as in `Encoded`
    distinct: Array  # uint16[word, place]: its letter, or one past the last column for a repeat
    traits: Array  # int64[word, 4]: its key, its weight and the mask of its letters
    lightest: int  # of all the words
    even: bool  # whether each weighs 1


class Stack(NamedTuple):
    """A search, which can pause between any two steps of a frame."""

    status: Array  # STATUS[1]
    frames: Array  # FRAME[depth]
    words: Array  # uint32[word], which each frame reorders within its own stretch
    ranks: Array  # int64[depth, letter]: held * 256 + 255 - letter, or 0 once it is tried
    held: Array  # int64[depth, letter + 1]: the weight that holds each, if weights are uneven
    parts: Array  # PART[part]
    near: Array  # int64[entry]: a near word * 256 + its letter that missed, letter by letter
    strategy: Array  # int32[guess]
    lost: Array  # uint32[word]
    memo: Array
    costly_bounds: Array  # the memo's entries that took longest to prove
    tallies: Array  # TALLY[hit], all zero between splits; this and the rest are room for a split
    touched: Array  # int32[hit]: those with a tally
    order: Array  # float64[hit]: what to sort them by
    spare: Array  # int32[2, word]


def letters_of(encoded: Encoded) -> Letters:
    """With even weights."""
    words, length = encoded.rows.shape
    places = np.zeros((words, -(-len(encoded.alphabet) // 8) * 8), np.uint8)
    for place in reversed(range(length)):
        places[np.arange(words), encoded.rows[:, place]] = place + 1
    masks = np.bitwise_or.reduce(np.int64(1) << encoded.rows % BITS, axis=1)
    traits = np.column_stack([encoded.keys, np.ones(words, np.int64), masks])
    distinct = np.where(encoded.hits, encoded.rows, np.uint16(places.shape[1]))
    return Letters(places, places.view("<i8"), encoded.hits, distinct, traits, 1, True)


def weighed(letters: Letters, units: Array) -> Letters:
    """With these weights, and keys that cover them, so that no other host reads their bounds."""
    if units.max() == 1:
        return letters
    traits = letters.traits.copy()
    traits[:, WEIGHT] = units
    keys = hashlib.shake_128(traits.astype("<i8").tobytes()).digest(16 * len(units))
    traits[:, :WEIGHT] = np.frombuffer(keys, "<i8").reshape(-1, 2)
    return letters._replace(traits=traits, lightest=int(units.min()), even=False)


def new_stack(letters: Letters, hits: int, memo: Array) -> Stack:
    words, columns = letters.places.shape
    # A frame has a letter or a life fewer than the one below it, or asks on behalf of a writer.
    # Only a set that loses words is asked about with a life fewer: it has fewer lives than letters.
    depth = 2 * columns + 4
    return Stack(
        status=np.zeros(1, STATUS),
        frames=np.zeros(depth, FRAME),
        words=np.zeros(words, np.uint32),
        ranks=np.zeros((depth, columns), np.int64),
        held=np.zeros((depth, columns + 1), np.int64),
        # Apart from the one being searched at each depth, no two parts have a word in common.
        parts=np.zeros(words + depth, PART),
        near=np.empty(8 * words, np.int64),
        strategy=np.zeros(words, np.int32),
        lost=np.zeros(words, np.uint32),
        memo=memo,
        costly_bounds=np.empty((MAX_COSTLY_BOUNDS, ENTRY_WORDS), np.int64),
        tallies=np.zeros(hits, TALLY),
        touched=np.zeros(hits + 1, np.int32),
        order=np.zeros(hits),
        spare=np.zeros((2, words), np.int32),
    )
