"""What the memo holds of a set with some lives. `kernels.entries` has the table's own rules."""

from wordswarm.contract.jit import inline, kernel
from wordswarm.hangman.core.tables import Array
from wordswarm.hangman.memo import EFFORT
from wordswarm.hangman.minimax.entries import NOTHING, field, place_of, recall, write

# Where each field begins, around EFFORT. The set loses at least LOWER and, by guessing LETTER, at
# most UPPER. A search of WIDTH found nothing better.
LOWER, UPPER, WIDTH, LETTER = 0, 20, 40, 54
MAX_LOSS = 2**20 - 1  # a set with more words than this is not memoised
_LIFE = 0x1F123BB5159A5  # an odd number, to give each number of lives a key of its own


@inline
def with_lives(key0: int, lives: int) -> int:
    return key0 ^ lives * _LIFE


@inline
def pack(lower: int, upper: int, width: int, letter: int, effort: int) -> int:
    return lower << LOWER | upper << UPPER | width << WIDTH | letter << LETTER | effort << EFFORT


@inline
def unpack(known: int) -> tuple[int, int, int, int]:
    """The lower and upper bounds, the width and the letter."""
    lower, upper = known >> LOWER & MAX_LOSS, known >> UPPER & MAX_LOSS
    return lower, upper, known >> WIDTH & 31, known >> LETTER & 255


@inline
def remember(memo: Array, key0: int, key1: int, found: int) -> None:
    """Adds to what is known of a set."""
    old = recall(memo, key0, key1)
    lower, upper, width, letter = unpack(found)
    effort = field(found, EFFORT)
    if old != NOTHING:
        old_lower, old_upper, old_width, old_letter = unpack(old)
        if old_upper < upper:
            upper, letter = old_upper, old_letter
        lower, width = max(lower, old_lower), max(width, old_width)
        effort = max(effort, field(old, EFFORT))
    place = place_of(memo, key0)
    if effort < field(memo[place, 2], EFFORT):
        place += 1
    write(memo[place], key0, key1, pack(lower, upper, width, letter, effort))


@kernel
def learn(memo: Array, costly_bounds: Array) -> None:
    """Adds entries that were proven elsewhere."""
    for row in range(len(costly_bounds)):
        known = costly_bounds[row, 2]
        remember(memo, costly_bounds[row, 0] ^ known, costly_bounds[row, 1] ^ known, known)
