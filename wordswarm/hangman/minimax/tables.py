"""A job's candidates as arrays, and the working arrays of one search."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from wordswarm.hangman.core import tables
from wordswarm.hangman.core.tables import (
    BITS,
    MAX_COSTLY_BOUNDS,
    PROGRESS,
    SET,
    Array,
    record_of,
)
from wordswarm.hangman.memo import ENTRY_WORDS
from wordswarm.hangman.models import Objective

FAILS, WINS, UNSURE, OPEN = range(4)  # verdicts; UNSURE is a failure that is not proven
ANY = 511  # as a cost or a width: no limit
MAX_MASKS = 256  # of a line
COVERS = 32  # remembered for each line


class Game(NamedTuple):
    """The candidates, numbered in sorted order, over letters numbered from the commonest.

    A *family* is two or more words that differ in one place alone, where each has its *pivot*.
    """

    misses: bool  # whether only misses cost
    letters: Array  # uint8[place, word]
    hits: Array  # as in `Encoded`, like the next two
    hit_letter: Array
    keys: Array
    first_hit: Array  # int32[letter + 1]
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


REPLY = record_of(**SET, hit=np.int64)
TALLY = record_of(count=np.int64, key0=np.int64, key1=np.int64, weight=np.float64)
FAMILY = record_of(count=np.int64, mask=np.int64)
FRAME = record_of(
    **SET,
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
    **PROGRESS,
    anchor=np.int64,  # the frame whose guess is being chosen; those below it have theirs
    least_left=np.int64,  # the least that is left of `within` at any word identified so far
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
    memo: Array  # int64[entry, ENTRY_WORDS]
    costly_bounds: Array  # the memo's entries that were costly to prove


def encode(words: Sequence[str], objective: Objective) -> tuple[Game, str]:
    """The game on sorted, distinct words of one length, and its letters in order."""
    alphabet, rows, hits, hit_letter, keys = tables.encode(words, objective, commonest_first=True)
    first_hit = np.searchsorted(hit_letter, np.arange(len(alphabet) + 1)).astype(np.int32)
    misses = objective == "misses"
    game = Game(misses, rows.T.copy(), hits, hit_letter, keys, first_hit, *_ties(rows, misses))
    return game, alphabet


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
        costly_bounds=np.empty((MAX_COSTLY_BOUNDS, ENTRY_WORDS), np.int64),
    )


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
