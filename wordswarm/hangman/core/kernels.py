"""Small steps that the kernels of every game take."""

from wordswarm.contract.jit import helper, inline
from wordswarm.hangman.core.tables import Array


@inline
def count_bits(mask: int) -> int:
    count = 0
    while mask:  # LLVM makes one instruction of this
        mask &= mask - 1
        count += 1
    return count


@helper
def sort_by(items: Array, count: int, order: Array) -> None:
    """Sorts the first items by `order[item]`, with a Shell sort."""
    gap = count
    while gap > 1:
        gap = gap // 3 + 1 if gap > 12 else 1
        for end in range(gap, count):
            item, place = items[end], end
            while place >= gap and order[items[place - gap]] > order[item]:
                items[place] = items[place - gap]
                place -= gap
            items[place] = item
