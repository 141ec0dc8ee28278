"""Who runs next: the whole policy, as plain functions of plain values.

A fleet has one window of open slices. Its claimants are batches, and jobs that are in none. A free
place goes by priority; within one, to a newcomer, and then to whoever has had the least lately.
Every few seconds, one goes instead to the claimant that this order has passed over longest.
"""

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from wordswarm_storage.demand import Backlog, Claimant, Load, Window

MEMORY_SECONDS = 10.0  # use of the fleet fades by a factor of e in this time
# A claimant is a newcomer for so long, or until it has used so much: a small job ends within both.
NEW_SECONDS, HEAD_START_SECONDS = 5.0, 1.0
PASSED_OVER_SECONDS = 5.0  # after which the order is set aside
RELIEF_SECONDS = 0.5  # for one slice, or for as many as begin in this time
RELIEF_SHARE = 1 / 6  # of the places that are free then
PATIENCE_SECONDS = 0.5  # a newcomer that waits longer takes a worker from a long slice
AWAITED_SECONDS = 1.0  # so does a slice that not every worker can run
# Each slice costs the database about 2 ms. So past this many workers, slices lengthen as the fleet
# grows, up to a limit.
UNCROWDED_WORKERS, MOST_STRETCH = 40, 12.0
MOST_SPARE = 30  # enough for the workers that finish while one plan is made
MOST_AT_ONCE = 200  # slices that are planned before any is sent
MOST_ALIKE = 20  # of one length, while a fleet fills
BATCH_SECONDS = 60.0  # workers are wanted for a batch until it would end this soon

Plan = Callable[[str, int], list[int]]  # opens at most so many slices of a claimant or a job


def spare(workers: int) -> int:
    """How many more slices than workers may be open.

    A worker that finishes a slice dispatches the next, so a small fleet needs none in hand, and
    each slice is planned from the newest state. A large one plans many when half are gone.
    """
    return min(workers // 5, MOST_SPARE)


def room(window: Window | Load) -> int:
    return window.workers + spare(window.workers) - window.open_slices


def due(window: Window) -> int:
    """How many slices to plan now."""
    return min(room(window), MOST_AT_ONCE) if room(window) > spare(window.workers) // 2 else 0


def leaves_merge(workers: int, to_come: Callable[[], int]) -> bool:
    """Whether a worker may leave its outcome to a later one, given how many more are due soon.

    A turn at a job's lock costs as much as twenty outcomes, so a large fleet saves them up.
    """
    return workers > UNCROWDED_WORKERS and to_come() > spare(workers) // 2


def unrivalled(load: Load) -> int:
    """How many slices a job may plan as it merges: all that fit, if it has the fleet to itself."""
    return 0 if load.rivals or load.jobs > 1 else min(room(load), MOST_AT_ONCE)


def stretch(at_work: int) -> float:
    """How many times as long as usual a slice should be, with so many workers at work."""
    return min(max(1.0, at_work / UNCROWDED_WORKERS), MOST_STRETCH)


def groups(load: Load, slices: int) -> Iterator[tuple[int, float]]:
    """So many new slices as a few at a time, each with its stretch.

    An idle fleet's first slices grow group by group, so that they do not all end at one moment.
    """
    for planned in range(0, slices, MOST_ALIKE):
        count = min(MOST_ALIKE, slices - planned)
        yield count, stretch(min(load.workers, load.open_slices + planned + count))


def workers_for(load: Load) -> int:
    """How many workers a job may count on: a batch's jobs have one each, until its last few."""
    return max(1, load.workers // load.jobs)


def room_for_long(load: Load) -> bool:
    """Whether rivals still get turns if one more worker is held, besides the older slices'."""
    starving = (load.unserved_seconds or 0) > PATIENCE_SECONDS
    pressed = (starving or load.outranked) and not load.making  # which could not go on elsewhere
    return not load.rivals or not (pressed or _holds_all(load))


def gives_way(load: Load, planned_for: int, *, leaving: bool) -> bool:
    """Whether a long slice, planned for a fleet of so many workers, must stop now."""
    crowds_its_own = _holds_all(load) and (load.waiting or load.workers < planned_for)
    return leaving or crowds_its_own or not room_for_long(load)


def _holds_all(load: Load) -> bool:
    return load.long_slices + 1 >= load.workers


def recent_usage(mark: float, now: float) -> float:
    """Worker seconds, faded by age. A mark is their logarithm as of 1970, which SQL can sort."""
    return math.exp(min(mark - now / MEMORY_SECONDS, 50.0))


def charged(mark: float, seconds: float, now: float) -> float:
    return math.log(recent_usage(mark, now) + max(seconds, 1e-3)) + now / MEMORY_SECONDS


def _need(claimant: Claimant) -> float:
    """Its recent use, with each open slice as a second about to be used."""
    return recent_usage(claimant.usage_mark, claimant.now) + claimant.open_slices


def _is_new(claimant: Claimant) -> bool:
    young = claimant.now - claimant.queued_at < NEW_SECONDS
    return young and _need(claimant) < HEAD_START_SECONDS


def _standing(claimant: Claimant) -> tuple[int, bool]:
    return claimant.rank, not _is_new(claimant)


def in_order(claimants: Iterable[Claimant]) -> list[list[str]]:
    """The claimants in groups. A group gets only the places that those before it cannot use.

    The newest newcomer is first, so that a small job need not wait for a crowd that came before it.
    """

    def place(one: Claimant) -> tuple[object, ...]:
        return _standing(one), -one.queued_at if _is_new(one) else _need(one), one.queued_at

    groups = groupby(sorted(claimants, key=place), _standing)
    return [[claimant.id for claimant in group] for _, group in groups]


class Passing(NamedTuple):
    """What one dispatcher remembers while it passes claimants over."""

    since: float
    begun: bool  # whether a claimant that has begun is next to be relieved


def relief(
    claimants: Sequence[Claimant], passing: Passing | None
) -> tuple[str | None, Passing | None]:
    """The claimant that is owed a turn out of order, if one is, and what to remember.

    Those that have begun and those that have not take turns, so that no crowd holds up the other.
    """
    foremost = min(map(_standing, claimants), default=(0, False))
    if not (behind := [claimant for claimant in claimants if _standing(claimant) > foremost]):
        return None, None
    since, begun = passing or Passing(behind[0].now, begun=True)
    waiter = min(behind, key=lambda one: (bool(one.usage_mark) != begun, one.served_at))
    since = max(since, waiter.queued_at)
    newcomers = not foremost[1]  # who are held up only when they keep coming
    late = waiter.now - since - PASSED_OVER_SECONDS - newcomers * NEW_SECONDS
    following = Passing(since, begun) if late < RELIEF_SECONDS else Passing(waiter.now, not begun)
    return waiter.id if late >= 0 else None, following


def fill(free: int, owed: str | None, groups: Iterable[Sequence[str]], plan: Plan) -> list[int]:
    """Fills the free places, and gives the new slices, the most deserved first."""
    planned = plan(owed, math.ceil(free * RELIEF_SHARE)) if owed else []
    for group in groups:
        planned += share_out(free - len(planned), group, plan)
    return planned


def share_out(free: int, hungry: Sequence[str], plan: Plan) -> list[int]:
    """Offers equal portions, in order, until the places are filled or none wants more."""
    planned: list[int] = []
    wanting = dict.fromkeys(hungry, 0)  # with what each has been given
    while wanting and len(planned) < free:
        turn = sorted(wanting, key=wanting.__getitem__)
        for place, name in enumerate(turn):
            if (portion := math.ceil((free - len(planned)) / (len(turn) - place))) > 0:
                planned += (new := plan(name, portion))
                wanting[name] += portion
                if len(new) < portion:
                    del wanting[name]
    return planned


def fill_from_batch(
    free: int, plan_next: Callable[[], list[int]], first_jobs: Callable[[], list[str]], plan: Plan
) -> list[int]:
    """Gives each place to the batch's first job that has none. The last jobs share what is left."""
    planned: list[int] = []
    while len(planned) < free and (new := plan_next()):
        planned += new
    left = free - len(planned)
    return planned + share_out(left, first_jobs(), plan) if left else planned


def workers_wanted(backlog: Backlog) -> int:
    """The busy workers and one for each job that waits, but fewer for a batch of short jobs."""
    wanted = backlog.busy_workers + backlog.jobs_waiting + backlog.makings_waiting
    for waiting, mean_seconds in backlog.batches:
        if mean_seconds is not None and mean_seconds < BATCH_SECONDS:
            wanted -= waiting - max(1, math.ceil(waiting * mean_seconds / BATCH_SECONDS))
    return wanted
