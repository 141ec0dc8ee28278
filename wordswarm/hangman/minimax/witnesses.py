"""The search's lines and families, as boards and words."""

from collections.abc import Sequence

import numpy as np

from wordswarm.hangman.core.position import BLANK
from wordswarm.hangman.core.tables import BITS, MISS
from wordswarm.hangman.minimax.tables import Game, Lines


def line_of(game: Game, words: Sequence[str], lines: Lines, line: int) -> tuple[str, list[str]]:
    """A line's board, and a word for each of its masks in their order."""
    board, masks = [BLANK] * len(game.letters), np.zeros(len(words), np.int64)
    shown = np.full(len(board), -1)
    for letter in np.flatnonzero(lines.reply[line] != MISS):
        word = int(np.argmax(game.hits.ravel() == lines.reply[line, letter])) // len(board)
        for place in np.flatnonzero(game.letters[:, word] == letter):
            board[place], shown[place] = words[word][place], letter
    for column, letter in zip(game.letters, shown.tolist(), strict=True):
        bits = np.int64(1) << column % BITS
        masks |= bits if letter < 0 else (bits | 1 << letter % BITS) * (column != letter)
    wanted = lines.masks[line, : lines.size[line]]
    found: dict[int, list[str]] = {}
    for word in np.flatnonzero(np.isin(masks, wanted))[::-1].tolist():
        found.setdefault(int(masks[word]), []).append(words[word])
    return "".join(board), [found[mask].pop() for mask in wanted.tolist()]


def family_of(game: Game, words: Sequence[str], family: int) -> tuple[str, list[str]]:
    """A family's board, which has one blank, and its words."""
    ties = np.flatnonzero(game.tie_family == family)
    members = [words[word] for word in np.searchsorted(game.first_tie, ties, "right") - 1]
    return "".join(a if a == b else BLANK for a, b in zip(*members[:2], strict=True)), members
