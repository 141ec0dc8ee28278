"""Entries of the memo table.

An entry is three words: the two halves of a set's key, each xored with the third, which packs what
is known. An entry that two threads write at once then matches no key, so the table needs no lock.
A set has two places: the first keeps the entry that took more work, the second the newest.
"""

from wordswarm.contract.jit import helper, inline, kernel
from wordswarm.hangman.core.tables import Array
from wordswarm.hangman.memo import EFFORT

FAILS, WINS, UNSURE, OPEN = range(4)  # verdicts; UNSURE is a failure that is not proven
ANY = 511  # as a cost or a width: no limit

# Where each field of nine bits begins. The set needs at least LOWER and, by guessing LETTER, at
# most UPPER. A search of TRIED_WIDTH found nothing within TRIED - 1. EFFORT is log2 of the steps.
LOWER, UPPER, LETTER, TRIED, TRIED_WIDTH = range(0, EFFORT, 9)
NOTHING = ANY << UPPER


@inline
def field(known: int, start: int) -> int:
    return known >> start & ANY


@inline
def count_bits(mask: int) -> int:
    count = 0
    while mask:  # LLVM makes one instruction of this
        mask &= mask - 1
        count += 1
    return count


@inline
def place_of(memo: Array, key0: int) -> int:
    return (key0 >> 32 & 0x7FFFFFFF) * (len(memo) // 2) >> 31 << 1


@inline
def recall(memo: Array, key0: int, key1: int) -> int:
    """What is known of a set."""
    first = place_of(memo, key0)
    for place in range(first, first + 2):
        known: int = memo[place, 2]
        if memo[place, 0] ^ known == key0 and memo[place, 1] ^ known == key1:
            return known
    return NOTHING


@inline
def verdict_of(known: int, within: int, width: int) -> int:
    if field(known, LOWER) > within:
        return FAILS
    if field(known, UPPER) <= within and field(known, UPPER) < ANY:
        return WINS
    return UNSURE if field(known, TRIED) > within and field(known, TRIED_WIDTH) >= width else OPEN


@inline
def write(row: Array, key0: int, key1: int, known: int) -> None:
    row[0], row[1], row[2] = key0 ^ known, key1 ^ known, known


@helper
def remember(memo: Array, key0: int, key1: int, found: int) -> None:
    """Adds to what is known of a set."""
    old = recall(memo, key0, key1)
    better = found if field(found, UPPER) < field(old, UPPER) else old
    tried = found if field(found, TRIED) else old
    effort = max(field(old, EFFORT), field(found, EFFORT))
    known = (
        max(field(old, LOWER), field(found, LOWER)) << LOWER
        | better & (ANY << UPPER | ANY << LETTER)
        | tried & (ANY << TRIED | ANY << TRIED_WIDTH)
        | effort << EFFORT
    )
    place = place_of(memo, key0)
    write(memo[place + (effort < field(memo[place, 2], EFFORT))], key0, key1, known)


@kernel
def learn(memo: Array, costly_bounds: Array) -> None:
    """Adds entries that were proven elsewhere."""
    for row in range(len(costly_bounds)):
        known = costly_bounds[row, 2]
        remember(memo, costly_bounds[row, 0] ^ known, costly_bounds[row, 1] ^ known, known)
