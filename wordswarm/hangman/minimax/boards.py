"""Finds the boards that make hard lines, and the masks of a line."""

from typing import NamedTuple

from wordswarm.contract.jit import helper, inline, kernel
from wordswarm.hangman.core.kernels import count_bits
from wordswarm.hangman.core.tables import BITS, MISS, Array
from wordswarm.hangman.minimax.tables import MAX_MASKS, Game, Lines

_CONSIDERED = 8192  # of a line's masks, the smallest


class BoardWalk(NamedTuple):
    """A walk over the sets of words that share some hits. All arrays are int64."""

    words: Array  # [word], reordered within each task's stretch
    holds: Array  # [word]: the mask of its letters
    spare: Array  # [word]
    counts: Array  # [hit or BITS], zero between uses
    tasks: Array  # [task, 4]: start, end, the next place to split by, the places of the shared hits
    found: Array  # [board, 3]: a guess at its hardness, one of its words, the places of its hits


@inline
def _shared_places(game: Game, words: Array) -> int:
    """The places at which all the words have the same hit. The 64th is never counted."""
    places = 0
    for place in range(min(len(game.letters), BITS)):
        hit, same = game.hits[words[0], place], 1
        while hit != MISS and same < len(words) and game.hits[words[same], place] == hit:
            same += 1
        places |= int(same == len(words)) << place
    return places


@inline
def _greedy_cover(words: Array, walk: BoardWalk) -> int:
    """How many misses leave one of the words, if each is the letter that most of them hold."""
    masks, counts, size, shared = walk.spare, walk.counts, len(words), -1
    for word in words:
        shared &= walk.holds[word]
    for index in range(size):
        mask = masks[index] = walk.holds[words[index]] & ~shared
        while mask:
            counts[count_bits((mask & -mask) - 1)] += 1
            mask &= mask - 1
    letters = 0
    while True:
        best = 0
        for bit in range(BITS):
            best = bit if counts[bit] > counts[best] else best
        if counts[best] == 0:
            return letters
        letters += size > 1
        kept = 0
        for index in range(size):
            mask = masks[kept] = masks[index]
            if mask >> best & 1 == 0:
                kept += 1
                continue
            while mask:
                counts[count_bits((mask & -mask) - 1)] -= 1
                mask &= mask - 1
        size = kept


@inline
def _sort_by_hit(game: Game, words: Array, place: int, walk: BoardWalk) -> None:
    """Brings together the words that have the same hit at a place."""
    counts, start = walk.counts, 0
    for index, word in enumerate(words):
        walk.spare[index] = word
        counts[game.hits[word, place]] -= 1
    for word in walk.spare[: len(words)]:
        hit = game.hits[word, place]
        if counts[hit] < 0:
            counts[hit], start = start, start - counts[hit]
        words[counts[hit]] = word
        counts[hit] += 1
    for word in words:
        counts[game.hits[word, place]] = 0


@helper
def _note(words: Array, places: int, walk: BoardWalk, found: Array) -> None:
    found[0] = _greedy_cover(words, walk) * 64 + count_bits(places)
    found[1], found[2] = words[0], places
    for word in words:
        found[1] = min(found[1], word)


@inline
def _set_task(task: Array, start: int, end: int, place: int, places: int) -> None:
    task[0], task[1], task[2], task[3] = start, end, place, places


@kernel
def find_boards(game: Game, walk: BoardWalk, least: int, steps: int) -> tuple[int, bool]:
    """Notes each board that fits `least` words or more and shows every hit that they share.

    Gives how many it found, and whether that is all: it stops when out of steps or of room.
    """
    places = _shared_places(game, walk.words)
    _note(walk.words, places, walk, walk.found[0])
    _set_task(walk.tasks[0], 0, len(walk.words), 0, places)
    found = tasks = 1
    while tasks:
        task = walk.tasks[tasks - 1]
        start, end, place, places = task[0], task[1], task[2], task[3]
        task[2] += 1
        if place == min(len(game.letters), BITS):
            tasks -= 1
        elif places >> place & 1 == 0:
            steps -= end - start
            _sort_by_hit(game, walk.words[start:end], place, walk)
            while start < end:
                hit, stop = game.hits[walk.words[start], place], start + 1
                while stop < end and game.hits[walk.words[stop], place] == hit:
                    stop += 1
                if hit != MISS and stop - start >= least:
                    shared = _shared_places(game, walk.words[start:stop])
                    # A set that shares a new hit at an earlier place is reached from there.
                    if shared & ~places & (1 << place) - 1 == 0:
                        steps -= (stop - start) * len(game.letters)
                        if steps < 0 or found == len(walk.found) or tasks == len(walk.tasks):
                            return found, False
                        _note(walk.words[start:stop], shared, walk, walk.found[found])
                        _set_task(walk.tasks[tasks], start, stop, place + 1, shared)
                        found, tasks = found + 1, tasks + 1
                start = stop
    return found, True


@inline
def _rule_out(game: Game, bits: Array, word: int, reply: Array, masks: Array) -> None:
    """Sets each word's mask to the letters on which it does not give the line's reply."""
    for other in range(len(masks)):
        masks[other] = 0
    for place in range(len(game.letters)):
        column, column_bits, letter = game.letters[place], bits[place], game.letters[place, word]
        if reply[letter] == MISS:
            for other in range(len(masks)):
                masks[other] |= 1 << int(column_bits[other])
        else:
            shown = 1 << int(column_bits[word])
            for other in range(len(masks)):
                masks[other] |= (1 << int(column_bits[other]) | shown) * int(
                    column[other] != letter
                )


@inline
def _is_implied(mask: int, masks: Array, count: int) -> bool:
    """Whether that many of the masks lie within this one, so that a cover of them meets it."""
    for other in masks:
        count -= other & ~mask == 0
        if count == 0:
            return True
    return False


@kernel
def draw(game: Game, bits: Array, board: Array, lines: Lines, line: int, room: Array) -> None:
    """Fills in the line of a board that `find_boards` found. `bits` is `game.letters % BITS`.

    Leaving out a word only weakens the bound, so the line keeps the smallest masks that matter.
    `room` is int64[3, at least the words and BITS + 2].
    """
    word, free = board[1], 0
    for place in range(min(len(game.letters), BITS)):
        if board[2] >> place & 1:
            lines.reply[line, game.letters[place, word]] = game.hits[word, place]
            free |= int(game.misses) << int(bits[place, word])
    masks, ordered, starts = room[0, : len(game.hits)], room[1], room[2]
    _rule_out(game, bits, word, lines.reply[line], masks)
    for size in range(BITS + 2):
        starts[size] = 0
    for mask in masks:
        starts[count_bits(mask) + 1] += mask & free == 0
    for size in range(BITS + 1):
        starts[size + 1] += starts[size]
    for mask in masks:
        if mask & free == 0:
            ordered[starts[count_bits(mask)]] = mask
            starts[count_bits(mask)] += 1
    kept = 0
    for mask in ordered[: min(starts[BITS], _CONSIDERED)]:
        if kept < MAX_MASKS and not _is_implied(mask, lines.masks[line, :kept], 2 - game.misses):
            lines.masks[line, kept] = mask
            kept += 1
    lines.free[line], lines.size[line] = free, kept
