"""Chooses a game's lines, which give its lower bounds.

A *line* is a board, such as `_o__er`, that the host holds to: a shown letter is a hit in those
places, and every other letter is a miss. Against it the order of guesses does not matter. Each word
is ruled out by a fixed set of letters, its mask, and the guesser needs a set of letters that meets
the masks. The size of the smallest such set is a lower bound, and seldom more than one too low.
"""

from collections.abc import Iterator

import numpy as np

from wordswarm.hangman.core.tables import BITS, Array
from wordswarm.hangman.minimax.boards import BoardWalk, draw, find_boards
from wordswarm.hangman.minimax.covers import rate
from wordswarm.hangman.minimax.tables import STATUS, Game, Lines, new_scratch, no_lines

MAX_LINES = 512
_DRAWING_STEPS = 300_000_000  # each line takes one for every letter of every word
_WALKING_STEPS = 100_000_000
_MAX_BOARDS = 2**17


def choose_lines(game: Game) -> Iterator[Lines | None]:
    """Yields None after each short stretch of work, and last the lines."""
    count = max(16, min(MAX_LINES, _DRAWING_STEPS // game.hits.size, len(game.hits) // 2))
    boards = _hardest_boards(game, count)
    lines, scratch, status = no_lines(game, len(boards)), new_scratch(game), np.zeros(1, STATUS)
    bits, room = game.letters % BITS, np.zeros((3, len(game.hits) + BITS + 2), np.int64)
    for line, board in enumerate(boards):
        yield None
        draw(game, bits, board, lines, line, room)
        rate(lines, line, game.misses, scratch, status)
    order = np.argsort(-lines.value, kind="stable")
    yield Lines(*(array[order] for array in lines))


def _hardest_boards(game: Game, count: int) -> Array:
    """The boards whose own words look hardest, of those that fit enough words to list them all."""
    words = len(game.hits)
    walk = BoardWalk(
        words=np.arange(words, dtype=np.int64),
        holds=np.bitwise_or.reduce(np.int64(1) << game.letters % BITS),
        spare=np.zeros(words, np.int64),
        counts=np.zeros(len(game.hit_letter) + BITS, np.int64),
        tasks=np.zeros((words + BITS, 4), np.int64),
        found=np.zeros((_MAX_BOARDS, 3), np.int64),
    )
    least, whole, boards = max(4, words // 5000), False, []
    while not whole:
        found, whole = find_boards(game, walk, least, _WALKING_STEPS)
        boards.append(walk.found[np.argsort(-walk.found[:found, 0], kind="stable")[:count]])
        least *= 4
    return np.unique(np.concatenate(boards), axis=0)[::-1][:count].copy()
