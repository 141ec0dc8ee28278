"""What a fleet has and what is asked of it: the figures that the scheduler decides by."""

from collections.abc import Collection
from typing import Any, NamedTuple

from sqlalchemy import BigInteger, Text, bindparam, case, exists, func, select, union
from sqlalchemy.orm import aliased

from wordswarm.batches.table import BATCH_PREFIX
from wordswarm.contract.models import ACTIVE
from wordswarm_storage.database import Database
from wordswarm_storage.engines import Now
from wordswarm_storage.fleet import IS_LIVE, live_workers, runs
from wordswarm_storage.locked import LockedJob
from wordswarm_storage.tables import (
    HIDDEN,
    IS_OPEN,
    ClaimantRow,
    JobRow,
    SliceRow,
    WithdrawalRow,
    WorkerRow,
)


class Window(NamedTuple):
    workers: int
    open_slices: int
    alone: str | None = None  # the fleet's claimant, if it has just one


class Load(NamedTuple):
    """A fleet, as one of its jobs sees it. Its rivals are the other claimants.

    It sees only the workers that have its kind, and only the slices that those are left to run.
    """

    workers: int
    open_slices: int
    rivals: bool = False
    outranked: bool = False  # by a rival of higher priority
    unserved_seconds: float | None = None  # the longest that an equal has waited for a first slice
    long_slices: int = 0  # open, and older than the one in question
    waiting: bool = False  # whether any slice waits for a worker
    jobs: int = 1  # that are unfinished in its batch, itself included
    making: bool = False  # whether it is a hidden job


class Claimant(NamedTuple):
    """An unfinished batch, or an unfinished job that is in none."""

    id: str
    rank: int  # 0 for the highest priority
    usage_mark: float
    queued_at: float
    served_at: float  # when it last had a worker, or was queued
    open_slices: int
    now: float


class BatchBacklog(NamedTuple):
    waiting: int  # jobs that have no worker
    mean_seconds: float | None  # of those that have succeeded


class Backlog(NamedTuple):
    """What waits for a worker, in all fleets."""

    busy_workers: int
    jobs_waiting: int
    batches: list[BatchBacklog]  # their part of `jobs_waiting`
    jobs_queued: int
    slices_waiting: int
    longest_wait_seconds: float  # of a job or a slice
    longest_turn_seconds: float  # the same, but a batch waits only while none of its jobs runs
    makings_waiting: int = 0  # hidden jobs that have no worker, and are in no count of jobs


_FLEET = bindparam("in_fleet", type_=Text)
_OF_CLAIMANT = (SliceRow.claimant == ClaimantRow.id) & IS_OPEN
# A batch's slice keeps its place until it is merged. Its worker then takes the next job itself,
# which another would otherwise have planned meanwhile, and sent to it as a message.
_KEEPS_PLACE = (SliceRow.phase == "finished") & (SliceRow.claimant != SliceRow.job_id)
_IN_WINDOW = (SliceRow.claimant == ClaimantRow.id) & (IS_OPEN | _KEEPS_PLACE)
_OPEN = select(func.count()).select_from(SliceRow).join(ClaimantRow, _IN_WINDOW)
_ITS_OPEN = select(func.count()).where(_OF_CLAIMANT).scalar_subquery()
_TWO = select(ClaimantRow.id).where(ClaimantRow.fleet == _FLEET).limit(2).subquery()
_WINDOW = select(
    live_workers(_FLEET),
    _OPEN.where(ClaimantRow.fleet == _FLEET).scalar_subquery(),
    select(case((func.count() == 1, func.min(_TWO.c.id)))).scalar_subquery(),
)

_OWN = aliased(ClaimantRow)
_BESIDE = ClaimantRow.fleet == _OWN.fleet
_RIVALS = select(ClaimantRow.queued_at).where(_BESIDE, ClaimantRow.id != _OWN.id)
_UNSERVED = _RIVALS.where(
    ClaimantRow.rank == _OWN.rank, ClaimantRow.usage_mark == 0, _ITS_OPEN == 0
)
_OLDER = SliceRow.id < bindparam("before", type_=BigInteger)
_KIND = bindparam("of_kind", type_=Text)
_UNABLE = live_workers(_OWN.fleet, ~runs(_KIND))
_OF_KIND = _OPEN.join(JobRow, JobRow.id == SliceRow.job_id).where(_BESIDE, JobRow.kind == _KIND)
_OPEN_OF_KIND = _OF_KIND.where(_OWN.id == bindparam("claimant"))
_LOAD = select(
    _UNABLE,
    live_workers(_OWN.fleet),
    _OPEN.where(_BESIDE).scalar_subquery(),
    _RIVALS.exists(),
    _RIVALS.where(ClaimantRow.rank < _OWN.rank).exists(),
    Now() - _UNSERVED.order_by(ClaimantRow.queued_at).limit(1).scalar_subquery(),
    _OPEN.where(_BESIDE, SliceRow.long, _OLDER).scalar_subquery(),
    _OPEN.where(_BESIDE, SliceRow.worker.is_(None)).scalar_subquery() > 0,
    _OWN.jobs,
    _OWN.id.contains(HIDDEN),
).where(_OWN.id == bindparam("claimant"))


_ABLE = exists().where(WorkerRow.id == bindparam("holder"), runs(JobRow.kind))
_LACKED = exists().where(WorkerRow.fleet == ClaimantRow.fleet, IS_LIVE, ~runs(JobRow.kind))
_AWAITED = (
    _OPEN.join(JobRow, JobRow.id == SliceRow.job_id)
    .where(SliceRow.worker.is_(None), SliceRow.since < Now() - bindparam("seconds"))
    .where(_ABLE, _LACKED)
)


def _foremost(*order: Any) -> Any:
    ids = select(ClaimantRow.id).where(ClaimantRow.fleet == _FLEET).order_by(*order)
    return select(ids.limit(bindparam("most")).subquery())


_FOREMOST = union(
    _foremost(ClaimantRow.rank, ClaimantRow.usage_mark, ClaimantRow.queued_at),
    _foremost(ClaimantRow.queued_at.desc()),
    _foremost(ClaimantRow.served_at),
)
_CLAIMANTS = select(
    *(ClaimantRow.id, ClaimantRow.rank, ClaimantRow.usage_mark),
    *(ClaimantRow.queued_at, ClaimantRow.served_at, _ITS_OPEN, Now()),
).where(ClaimantRow.id.in_(_FOREMOST))


def window(database: Database, fleet: str) -> Window:
    return Window(*database.ask(_WINDOW, in_fleet=fleet) or ())


def load_around(job: LockedJob, before: int = 2**63 - 1) -> Load:
    """For an unfinished job, and if `before` is given, for that long slice of its."""
    own = {"claimant": job.row.claimant, "of_kind": job.row.kind}
    unable, workers, open_slices, *rest = job.execute(_LOAD, before=before, **own).one()
    of_kind = job.execute(_OPEN_OF_KIND, **own).scalar_one() if unable else 0
    return Load(workers - unable, max(of_kind, open_slices - unable), *rest)


def is_awaited(job: LockedJob, worker: str, seconds: float) -> bool:
    """Whether a slice has waited so long that this worker could run, and some other could not."""
    return bool(job.execute(_AWAITED, holder=worker, seconds=seconds).scalar())


def claimants(database: Database, fleet: str, most: int) -> list[Claimant]:
    """So many each of the least served by rank, the newest, and those that have waited longest."""
    with database.reading() as session:
        rows = session.connection().execute(_CLAIMANTS, {"in_fleet": fleet, "most": most})
        return list(map(Claimant._make, rows))


def first_jobs(database: Database, batch_id: str, most: int, kinds: Collection[str]) -> list[str]:
    """Of a batch's first unfinished jobs, those with the fewest open slices first."""
    count = select(func.count()).where(SliceRow.job_id == JobRow.id).scalar_subquery()
    query = select(JobRow.id, count).filter_by(batch_id=batch_id, ended_at=None)
    query = query.where(JobRow.kind.in_(kinds))
    with database.reading() as session:
        counts = dict(session.execute(query.order_by(JobRow.number).limit(most)).all())
    return sorted(counts, key=counts.__getitem__)


def backlog(database: Database) -> Backlog:
    """A lease counts only while its worker lives: when all have died, nobody takes it back."""
    live = select(WorkerRow.id).where(IS_LIVE)
    running = select(SliceRow.job_id).where(IS_OPEN, SliceRow.worker.in_(live))
    holders: Any = union(select(SliceRow.worker).where(IS_OPEN), select(WithdrawalRow.worker))
    busy = select(func.count()).where(IS_LIVE, WorkerRow.id.in_(holders))
    since = func.min(func.coalesce(JobRow.clock_at, JobRow.queued_at))
    unserved = JobRow.state.in_(ACTIVE) & JobRow.id.not_in(running)
    makings = select(func.count()).where(unserved, JobRow.making.is_not(None))
    waiting = (
        select(JobRow.batch_id, JobRow.state, func.count(), Now() - since)
        .where(unserved, JobRow.making.is_(None))
        .group_by(JobRow.batch_id, JobRow.state)
    )
    succeeded = (JobRow.batch_id == ClaimantRow.id) & (JobRow.state == "succeeded")
    mean = select(func.avg(JobRow.seconds)).where(succeeded).scalar_subquery()
    paces = select(ClaimantRow.id, mean).where(ClaimantRow.id.startswith(BATCH_PREFIX))
    slices = select(func.count(), Now() - func.min(SliceRow.since)).filter_by(worker=None)
    idle = ~exists().where(_OF_CLAIMANT, SliceRow.worker.in_(live))
    turn = select(Now() - func.min(ClaimantRow.served_at)).where(idle)
    with database.snapshot() as session:
        groups, pace = session.execute(waiting).all(), dict(session.execute(paces).all())
        slices_waiting, slice_wait = session.execute(slices).one()
        busy_workers, turn_wait = session.execute(busy).scalar_one(), session.scalar(turn)
        makings_waiting = session.execute(makings).scalar_one()
    by_batch: dict[str | None, int] = {}
    for batch_id, _, count, _ in groups:
        by_batch[batch_id] = by_batch.get(batch_id, 0) + count
    return Backlog(
        busy_workers,
        sum(by_batch.values()),
        [BatchBacklog(count, pace.get(batch)) for batch, count in by_batch.items() if batch],
        sum(count for _, state, count, _ in groups if state == "queued"),
        slices_waiting,
        max(0.0, slice_wait or 0.0, *(seconds for *_, seconds in groups)),
        max(0.0, slice_wait or 0.0, turn_wait or 0.0),
        makings_waiting,
    )
