"""Entries of the memo's table: bounds on the cost of a set, and the letter for the upper one.

An entry is four words: half of the set's key, a *tag*, and the two bounds. The first is xored with
a hash of the others, so an entry that two threads write at once matches no key, and the table needs
no lock. A set has a few places, and a new entry takes that of the one that took the least work.
"""

from typing import Any

from wordswarm.contract.jit import helper, inline, kernel
from wordswarm.hangman.core.state import NO_LIMIT
from wordswarm.hangman.core.tables import Array, Record
from wordswarm.hangman.memo import EFFORT, EFFORT_MASK, PLACES

# Where a tag's fields begin. A search of WIDTH found no better strategy, or none that costs less
# than TRIED if that is given. EFFORT follows them, and above it is more of the key.
LETTER, WIDTH, TRIED = 0, 8, 17
_LETTER_BITS, _FIELD_BITS, _KEY_BITS = 255, 511, -(2**32)
_SEARCH_BITS = _FIELD_BITS << WIDTH | _FIELD_BITS << TRIED
# One new entry in so many halves the work that its neighbours count for, so old jobs give way.
_AGEING = 64


@inline
def field(tag: int, start: int) -> int:
    return tag >> start & (_LETTER_BITS if start == LETTER else _FIELD_BITS)


@inline
def _effort(tag: int) -> int:
    return tag >> EFFORT & EFFORT_MASK


@inline
def _hashed(tag: int, lower: int, upper: int) -> int:
    return tag ^ (int(lower) * 0x2545F4914F6CDD1D + int(upper) * 0x5851F42D4C957F2D) & 2**63 - 1


@inline
def _place_of(memo: Array, key0: int) -> int:
    return ((key0 >> 32 & 0x7FFFFFFF) * (len(memo) // PLACES) >> 31) * PLACES


@inline
def recall(memo: Array, key0: int, key1: int) -> tuple[int, int, int]:
    """A set's lower bound, upper bound and tag. The upper is NO_LIMIT where there is none."""
    first = _place_of(memo, key0)
    for place in range(first, first + PLACES):
        tag = memo[place, 1]
        if (tag ^ key1) & _KEY_BITS == 0:
            lower, upper = memo[place, 2], memo[place, 3]
            if memo[place, 0] ^ _hashed(tag, lower, upper) == key0:
                return lower, upper, tag
    return 0, NO_LIMIT, 0


@inline
def _write(row: Array, key0: int, tag: int, lower: int, upper: int) -> None:
    row[0], row[1], row[2], row[3] = key0 ^ _hashed(tag, lower, upper), tag, lower, upper


@inline
def _room(memo: Array, key0: int, key1: int) -> int:
    """The place that a set has already, or else the one to give it."""
    first = cheapest = _place_of(memo, key0)
    for place in range(first, first + PLACES):
        tag, lower, upper = memo[place, 1], memo[place, 2], memo[place, 3]
        if (tag ^ key1) & _KEY_BITS == 0 and memo[place, 0] ^ _hashed(tag, lower, upper) == key0:
            return place
        if _effort(tag) < _effort(memo[cheapest, 1]):
            cheapest = place
    if _effort(memo[cheapest, 1]) and key0 % _AGEING == 0:
        for row in memo[first : first + PLACES]:
            tag = row[1]
            aged = tag - (min(1, _effort(tag)) << EFFORT)
            row[0], row[1] = row[0] ^ tag ^ aged, aged
    return cheapest


@helper
def _remember(memo: Array, key0: int, tag: int, lower: int, upper: int) -> None:
    """Adds to what is known of a set."""
    old_lower, old_upper, old = recall(memo, key0, tag)
    wider = field(tag, WIDTH) > field(old, WIDTH) or field(tag, TRIED) > field(old, TRIED)
    effort = max(_effort(tag), _effort(old))
    tag = (
        tag & _KEY_BITS
        | effort << EFFORT
        | (tag if wider else old) & _SEARCH_BITS
        | (old if old_upper < upper else tag) & _LETTER_BITS
    )
    _write(memo[_room(memo, key0, tag)], key0, tag, max(lower, old_lower), min(upper, old_upper))


@inline
def settle(stack: Any, frame: Record, key0: int, found: tuple[int, int, int], proven: bool) -> None:
    """Memoises a frame's bounds and tag, and keeps proven ones for the log if they were costly."""
    status, effort = stack.status[0], 0
    while status.steps - frame.began >> effort:
        effort += 1
    lower, upper, tag = found
    tag |= frame.key1 & _KEY_BITS | effort << EFFORT
    _remember(stack.memo, key0, tag, lower, upper)
    costly = proven and 0 < status.costly_steps <= status.steps - frame.began
    if costly and status.costly_bounds < len(stack.costly_bounds):
        _write(stack.costly_bounds[status.costly_bounds], key0, tag, lower, upper)
        status.costly_bounds += 1


@kernel
def learn(memo: Array, costly_bounds: Array) -> None:
    """Adds entries that were proven elsewhere."""
    for row in range(len(costly_bounds)):
        tag, lower, upper = costly_bounds[row, 1], costly_bounds[row, 2], costly_bounds[row, 3]
        _remember(memo, costly_bounds[row, 0] ^ _hashed(tag, lower, upper), tag, lower, upper)
