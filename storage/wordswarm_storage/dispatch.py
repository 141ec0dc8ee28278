"""Decides which slices are sent: one window for the fleet, shared fairly between its jobs."""

import math
from contextlib import suppress

from sqlalchemy import (
    BigInteger,
    Text,
    and_,
    bindparam,
    exists,
    func,
    literal_column,
    select,
    update,
)

from wordswarm.errors import NotFoundError, UnavailableError
from wordswarm.models import ACTIVE
from wordswarm.search import Capacity
from wordswarm_storage import clock
from wordswarm_storage.database import Database
from wordswarm_storage.engines import Now
from wordswarm_storage.fleet import live_workers
from wordswarm_storage.locked import LockedJob, locked_job
from wordswarm_storage.tables import JobRow, SliceRow, WorkerRow

RESEND_SECONDS = 5.0
PATIENCE_SECONDS = 0.5  # a new job that waits longer takes a worker from a long slice


_FLEET = bindparam("in_fleet", type_=Text)
_IN_FLEET = and_(JobRow.id == SliceRow.job_id, JobRow.fleet == _FLEET)
_OPEN = select(func.count()).select_from(SliceRow).join(JobRow, _IN_FLEET)
_OTHERS = and_(JobRow.fleet == _FLEET, JobRow.id != bindparam("job"))
_RIVALS = exists().where(_OTHERS, JobRow.state.in_([literal_column(f"'{s}'") for s in ACTIVE]))
_COUNTS = select(live_workers(_FLEET), _OPEN.scalar_subquery(), _RIVALS)
_UNSERVED = and_(
    JobRow.state == "queued",
    JobRow.queued_at < Now() - PATIENCE_SECONDS,
    ~exists().where(SliceRow.job_id == JobRow.id).correlate(JobRow),
)
_RIVALRY = select(
    _RIVALS,
    exists().where(_OTHERS, _UNSERVED),
    _OPEN.where(
        SliceRow.long, SliceRow.id < bindparam("before", type_=BigInteger)
    ).scalar_subquery(),
    live_workers(_FLEET),
)
_LEAST_SERVED = (
    select(
        JobRow.id,
        JobRow.usage_mark,
        select(func.count()).where(SliceRow.job_id == JobRow.id).scalar_subquery(),
        Now(),
    )
    .where(JobRow.fleet == _FLEET, JobRow.state.in_(ACTIVE))
    .order_by(JobRow.usage_mark, JobRow.number)
    .limit(bindparam("most"))
)


def spare(workers: int) -> int:
    """How many more slices than workers may be open.

    A worker that finishes a slice dispatches the next, so a small fleet needs none in hand, and
    each slice is planned from the newest state. A large one plans a batch when half are gone.
    """
    return workers // 5


def _due(workers: int, open_slices: int) -> int:
    free = workers + spare(workers) - open_slices
    return free if free > spare(workers) // 2 else 0


def refill(job: LockedJob) -> list[int]:
    """Plans for a job that has the fleet to itself, without queueing for its lock a second time."""
    workers, open_slices, rivals = job.execute(_COUNTS, **_names(job)).one()
    return [] if rivals else _plan(job, workers, _due(workers, open_slices))


def plan(database: Database, fleet: str) -> list[int]:
    """Fills the window from the jobs that have had the least time lately. Gives the new slices."""
    workers, open_slices, any_job = database.ask(_COUNTS, in_fleet=fleet, job="") or (0, 0, False)
    if not (any_job and (free := _due(workers, open_slices))):
        return []
    hungry = _by_need(database, fleet, open_slices + free)
    planned: list[int] = []
    while hungry and len(planned) < free:
        turn, hungry = hungry, []
        for place, job_id in enumerate(turn):
            portion = math.ceil((free - len(planned)) / (len(turn) - place))
            if portion > 0:
                new = _plan_or_fail(database, job_id, portion)
                planned += new
                hungry += [job_id] if len(new) == portion else []
    return planned


def claim_unsent(database: Database, fleet: str) -> list[int]:
    """The waiting slices whose messages are overdue, which the caller must now send."""
    overdue = and_(SliceRow.worker.is_(None), SliceRow.touched_at < Now() - RESEND_SECONDS)
    due = select(SliceRow.id).join(JobRow).where(overdue, JobRow.fleet == fleet)
    with database.reading() as session:
        if session.scalar(due.limit(1)) is None:
            return []
    # Without the jobs' locks, so it must never wait for a row.
    unlocked = due.with_for_update(of=SliceRow, skip_locked=True).correlate(None)
    claim = update(SliceRow).where(SliceRow.id.in_(unlocked)).values(touched_at=Now())
    with database.writing(durable=False) as session:
        return sorted(session.scalars(claim.returning(SliceRow.id)))


def must_give_way(job: LockedJob, long_slice: SliceRow) -> bool:
    """Whether a long slice must stop: its worker is leaving, or another job has no worker."""
    leaving = select(WorkerRow.leaving).where(WorkerRow.id == long_slice.worker)
    return job.session.scalar(leaving) or not _room_for_long(job, long_slice.id)


def _room_for_long(job: LockedJob, before: int = 2**63 - 1) -> bool:
    """Whether other jobs still get turns if one more worker is held, besides the older slices'."""
    rivalry = job.execute(_RIVALRY, **_names(job), before=before)
    rivals, starving, held, workers = rivalry.one()
    return not rivals or (not starving and held + 1 < workers)


def _names(job: LockedJob) -> dict[str, str]:
    return {"in_fleet": job.row.fleet, "job": job.row.id}


def _by_need(database: Database, fleet: str, window: int) -> list[str]:
    """Active jobs, the least served first. An open slice counts as a second about to be used."""
    most = 2 * window + 8  # a window's worth of them may only be waiting for their own slices
    with database.reading() as session:
        rows = session.execute(_LEAST_SERVED, {"in_fleet": fleet, "most": most})
        need = {job_id: clock.recent_usage(mark, now) + count for job_id, mark, count, now in rows}
    return sorted(need, key=need.__getitem__)


def _plan_or_fail(database: Database, job_id: str, most: int) -> list[int]:
    """A search that cannot plan would raise again each time, so it fails its own job alone."""
    with suppress(NotFoundError):
        try:
            with locked_job(database, job_id, durable=False) as job:
                # Counted again, now that rivals wait for the lock.
                workers, open_slices, _ = job.execute(_COUNTS, **_names(job)).one()
                return _plan(job, workers, min(most, workers + spare(workers) - open_slices))
        except (NotFoundError, UnavailableError):
            raise
        except Exception as error:
            with locked_job(database, job_id) as job:
                if job.row.state in ACTIVE:
                    job.fail(f"the search could not be planned: {error!r}")
    return []


def _plan(job: LockedJob, workers: int, most: int) -> list[int]:
    row = job.row
    if row.state not in ACTIVE or most <= 0:
        return []
    open_keys = frozenset(job.open_slices())
    seconds = clock.seconds_used(row, job.now)
    capacity = Capacity(most, workers, open_keys, _room_for_long(job), seconds)
    slices = job.search.plan(capacity) if job.seconds_left > 0 else []
    job.save_search()
    if not slices and not open_keys:
        job.settle()  # such as a job that was cancelled at its very end, then extended
    new = [
        SliceRow(
            job_id=row.id,
            key=s.key,
            work=s.work.model_dump(mode="json"),
            long=s.long,
            since=job.now,
            touched_at=job.now,
        )
        for s in slices
    ]
    job.session.add_all(new)
    job.session.flush()
    return [slice_row.id for slice_row in new]
