"""The arrays of a search for the fewest losses."""

from typing import NamedTuple

import numpy as np

from wordswarm.hangman.core.tables import MAX_COSTLY_BOUNDS, Array, Game, record_of

# A search's width is how far down the order of letters it may go, in all. EXACT is the widest.
COMMONEST = 0  # takes the commonest letter, whatever the memo knows
GREEDY = 1

FREE_SHARE = 7 / 8  # of a greedy strategy's loss, what a proof can usually show
NO_LIMIT = 2**40
NO_LETTER = -1

PART = record_of(
    start=np.int64, end=np.int64, key0=np.int64, key1=np.int64,
    lower=np.int64, upper=np.int64,  # on its loss
)  # fmt: skip
FRAME = record_of(
    start=np.int64,  # the candidates, as a stretch of `Stack.words`
    end=np.int64,
    key0=np.int64,
    key1=np.int64,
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
    miss_key0=np.int64,
    miss_key1=np.int64,
    first_part=np.int64,  # its hits, as a stretch of `Stack.parts`
    part=np.int64,
    end_part=np.int64,
    hits=np.int64,  # their loss so far
    miss=np.int64,  # the loss of the miss so far
    miss_upper=np.int64,
    mixed=np.int64,  # whether the holders no longer come first
    floor=np.int64,  # the least loss of the letters tried
    poorer=np.int64,  # a lower bound on the loss with a life fewer
    poorer_upper=np.int64,
)
STATUS = record_of(
    steps=np.int64,  # work done; a step takes a few nanoseconds
    nodes=np.int64,
    depth=np.int64,  # the frame being searched
    written=np.int64,  # guesses in `Stack.strategy`
    lost=np.int64,  # words in `Stack.lost`
    costly_bounds=np.int64,
)


class Letters(NamedTuple):
    """Where each word has each letter."""

    places: Array  # uint8[word, letter]: 1 + the letter's first place, or 0; rows padded to eights
    eights: Array  # int64[word, letter // 8]: the same bytes, to be counted eight at a time
    hits: Array  # as in `Game`
    keys: Array


class Stack(NamedTuple):
    """A search, which can pause between any two steps of a frame."""

    status: Array  # STATUS[1]
    frames: Array  # FRAME[depth]
    words: Array  # uint32[word], which each frame reorders within its own stretch
    ranks: Array  # int32[depth, letter]: holders * 256 + 255 - letter, or 0 once it is tried
    parts: Array  # PART[part]
    strategy: Array  # int32[guess]
    lost: Array  # uint32[word]
    memo: Array  # int64[entry, 3]
    costly_bounds: Array  # int64[bound, 3]: the memo entries that took longest to prove


def letters_of(game: Game) -> Letters:
    words, letters = len(game.hits), len(game.first_hit) - 1
    places = np.zeros((words, -(-letters // 8) * 8), np.uint8)
    for place in reversed(range(len(game.letters))):
        places[np.arange(words), game.letters[place]] = place + 1
    return Letters(places, places.view("<i8"), game.hits, game.keys)


def new_stack(letters: Letters, memo: Array) -> Stack:
    words, columns = letters.places.shape
    # A frame has a letter or a life fewer than the one below it, or asks on behalf of a writer.
    # Only a set that loses words is asked about with a life fewer: it has fewer lives than letters.
    depth = 2 * columns + 4
    return Stack(
        status=np.zeros(1, STATUS),
        frames=np.zeros(depth, FRAME),
        words=np.zeros(words, np.uint32),
        ranks=np.zeros((depth, columns), np.int32),
        # Apart from the one being searched at each depth, no two parts have a word in common.
        parts=np.zeros(words + depth, PART),
        strategy=np.zeros(words, np.int32),
        lost=np.zeros(words, np.uint32),
        memo=memo,
        costly_bounds=np.zeros((MAX_COSTLY_BOUNDS, 3), np.int64),
    )
