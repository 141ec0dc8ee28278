"""Lower bounds from lines: can the guesser end a line within the cost?

A *cover* is a set of letters that ends a line. Where every guess costs, it meets all masks but one.
Where only misses cost it meets them all, and may be one letter larger: the last word is never ruled
out, but the host can miss for as long as any word is left.
"""

from wordswarm.contract.jit import helper, inline, kernel
from wordswarm.hangman.core.kernels import count_bits
from wordswarm.hangman.core.tables import Array, Record
from wordswarm.hangman.minimax.tables import COVERS, Lines, Scratch

NO_COVER, GAVE_UP = -1, -2
PATIENCE = 4_000_000  # steps for the lines of one node; a line that is left out proves nothing


@inline
def _lowest(mask: int) -> int:
    return mask & -mask


@inline
def _branch(level: Record, masks: Array) -> None:
    """Picks the smallest mask to branch on, unless disjoint masks already rule out a cover."""
    singles, smallest, least = 0, 0, 64
    for index in range(level.count):
        mask = masks[index]
        bits = count_bits(mask)
        singles |= mask if bits == 1 else 0
        if bits < least:
            smallest, least = mask, bits
    disjoint, used = count_bits(singles), singles
    for index in range(level.count):
        if masks[index] & used == 0:
            used |= masks[index]
            disjoint += 1
    level.branch, level.barred = smallest, 0
    level.untried = smallest if level.left else 0
    if disjoint > level.left + level.spare:
        level.untried = level.spare = 0


@inline
def _descend(level: Record, below: Record, masks: Array, kept: Array) -> None:
    """Chooses the branch's next letter or, after the last, lets its word be the one left over."""
    letter = _lowest(level.untried)
    size = 0
    if letter:
        for index in range(level.count):
            kept[size] = masks[index] & ~level.barred
            size += masks[index] & letter == 0
        below.left, below.spare = level.left - 1, level.spare
        level.untried ^= letter
        level.barred |= letter
    else:
        for index in range(level.count):
            if level.spare and masks[index] == level.branch:
                level.spare = 0
            else:
                kept[size] = masks[index] & ~level.branch
                size += 1
        below.left, below.spare = level.left, 0
    below.count, below.chosen = size, level.chosen | letter


@helper
def _search(scratch: Scratch, status: Record, deadline: int) -> int:
    """A cover for the problem in the first level, NO_COVER or GAVE_UP."""
    depth, fresh = 0, True
    while depth >= 0:
        level = scratch.levels[depth]
        if fresh:
            if level.count <= level.spare:
                return int(level.chosen)
            if status.steps > deadline:
                return GAVE_UP
            _branch(level, scratch.masks[depth])
        fresh = level.untried != 0 or level.spare != 0
        if fresh:
            status.steps += level.count + 8
            _descend(
                level, scratch.levels[depth + 1], scratch.masks[depth], scratch.masks[depth + 1]
            )
        depth += 1 if fresh else -1
    return NO_COVER


@inline
def _pose(masks: Array, played: int, left: int, misses: bool, scratch: Scratch) -> None:
    """Asks for a cover that adds at most `left` letters to those played."""
    size = 0
    for index in range(len(masks)):
        scratch.masks[0, size] = masks[index]
        size += masks[index] & played == 0
    level = scratch.levels[0]
    level.count, level.chosen, level.left, level.spare = size, played, left, not misses


@helper
def narrow(
    lines: Lines, line: int, frame: Record, allowed: int, misses: bool,
    scratch: Scratch, status: Record, deadline: int,
) -> int:  # fmt: skip
    """Those of the allowed letters after which the line can still be ended within the cost."""
    played, left = frame.guessed | lines.free[line], frame.within + misses
    safe = played
    status.steps += COVERS // 4
    for index in range(COVERS):
        rest = lines.covers[line, index] & ~played
        if rest >= 0 and count_bits(rest) <= left:
            if count_bits(rest) < left:
                return allowed
            safe |= rest
    masks = lines.masks[line, : lines.size[line]]
    while allowed & ~safe:
        # Until one cover is known, look for any; then for one with each doubtful letter in turn.
        letter = _lowest(allowed & ~safe) * (safe != played)
        _pose(masks, played | letter, left - (letter != 0), misses, scratch)
        status.steps += len(masks) // 2
        cover = _search(scratch, status, deadline)
        if cover == NO_COVER and not letter:
            return 0
        if cover == NO_COVER:
            allowed ^= letter
        elif cover == GAVE_UP:
            break
        else:
            lines.covers[line, status.steps % COVERS] = cover
            if count_bits(cover & ~played) < left or cover == played:
                break
            safe |= cover
    return allowed


@kernel
def rate(lines: Lines, line: int, misses: bool, scratch: Scratch, statuses: Array) -> None:
    """Sets a line's value: the lower bound that it proves before any guess."""
    status = statuses[0]
    deadline = status.steps + PATIENCE // 4
    masks = lines.masks[line, : lines.size[line]]
    while True:
        _pose(masks, lines.free[line], lines.value[line] + misses, misses, scratch)
        if _search(scratch, status, deadline) != NO_COVER:
            return
        lines.value[line] += 1
