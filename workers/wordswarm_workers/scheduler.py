"""Who runs next: the whole policy, as plain functions of plain values.

A fleet has one window of open slices. It is refilled from the jobs that have had the least lately.
"""

import math
from collections.abc import Callable, Iterable

from wordswarm_storage.demand import Claimant, Load

MEMORY_SECONDS = 10.0  # use of the fleet fades by a factor of e in this time
PATIENCE_SECONDS = 0.5  # a new job that waits longer takes a worker from a long slice


def spare(workers: int) -> int:
    """How many more slices than workers may be open.

    A worker that finishes a slice dispatches the next, so a small fleet needs none in hand, and
    each slice is planned from the newest state. A large one plans many when half are gone.
    """
    return workers // 5


def room(load: Load) -> int:
    return load.workers + spare(load.workers) - load.open_slices


def due(load: Load) -> int:
    """How many slices to plan now."""
    return room(load) if room(load) > spare(load.workers) // 2 else 0


def room_for_long(load: Load) -> bool:
    """Whether other jobs still get turns if one more worker is held, besides the older slices'."""
    starving = (load.unserved_seconds or 0) > PATIENCE_SECONDS
    return not load.rivals or (not starving and load.long_slices + 1 < load.workers)


def recent_usage(mark: float, now: float) -> float:
    """Worker seconds, faded by age. A mark is their logarithm as of 1970, which SQL can sort."""
    return math.exp(min(mark - now / MEMORY_SECONDS, 50.0))


def charged(mark: float, seconds: float, now: float) -> float:
    return math.log(recent_usage(mark, now) + max(seconds, 1e-3)) + now / MEMORY_SECONDS


def share_out(
    free: int, claimants: Iterable[Claimant], plan: Callable[[str, int], list[int]]
) -> list[int]:
    """Offers equal portions, to the least served first, until the window is full or none wants
    more. An open slice counts as a second about to be used."""
    hungry = sorted(claimants, key=lambda c: recent_usage(c.usage_mark, c.now) + c.open_slices)
    planned: list[int] = []
    while hungry and len(planned) < free:
        turn, hungry = hungry, []
        for place, claimant in enumerate(turn):
            if (portion := math.ceil((free - len(planned)) / (len(turn) - place))) > 0:
                planned += (new := plan(claimant.id, portion))
                hungry += [claimant] if len(new) == portion else []
    return planned
