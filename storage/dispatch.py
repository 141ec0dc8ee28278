"""Decides which slices are sent: one window for the fleet, shared fairly between its jobs."""

import math
from contextlib import suppress

from sqlalchemy import ColumnElement, Select, and_, exists, func, select, update
from sqlalchemy.orm import InstrumentedAttribute, Session

from storage import clock
from storage.database import Database
from storage.engines import Now
from storage.fleet import live_workers
from storage.locked import LockedJob, locked_job
from storage.tables import JobRow, SliceRow, WorkerRow
from wordswarm.errors import NotFoundError, UnavailableError
from wordswarm.models import ACTIVE
from wordswarm.search import Room

RESEND_SECONDS = 5.0
PATIENCE_SECONDS = 0.5  # a new job that waits longer takes a worker from a long slice


def window(workers: int) -> int:
    """How many slices may be open.

    A worker that finishes a slice dispatches the next, so a small fleet needs none in hand, and
    each slice is planned from the newest state.
    """
    return workers + workers // 8


def plan(database: Database, fleet: str) -> list[int]:
    """Fills the window from the jobs that have had the least time lately. Gives the new slices."""
    with database.reading() as session:
        workers, free = _vacancies(session, fleet)
        hungry = _by_need(session, fleet, window(workers)) if free > 0 else []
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
    due = _slices_of(fleet, SliceRow.id).where(overdue)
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
    return job.session.scalar(leaving) or not _room_for_long(job, SliceRow.id < long_slice.id)


def _room_for_long(job: LockedJob, *ahead: ColumnElement[bool]) -> bool:
    """Whether other jobs still get their turns if this one holds one more worker for long."""
    fleet = job.row.fleet
    others = and_(JobRow.fleet == fleet, JobRow.id != job.row.id)
    unserved = and_(
        JobRow.state == "queued",
        JobRow.queued_at < job.now - PATIENCE_SECONDS,
        ~exists().where(SliceRow.job_id == JobRow.id).correlate(JobRow),
    )
    rivals, starving, held, workers = job.session.execute(
        select(
            exists().where(others, JobRow.state.in_(ACTIVE)),
            exists().where(others, unserved),
            _slices_of(fleet, func.count()).where(SliceRow.long, *ahead).scalar_subquery(),
            live_workers(fleet),
        )
    ).one()
    return not rivals or (not starving and held + 1 < workers)


def _slices_of(fleet: str, column: ColumnElement[int] | InstrumentedAttribute[int]) -> Select[int]:
    in_fleet = and_(JobRow.id == SliceRow.job_id, JobRow.fleet == fleet)
    return select(column).select_from(SliceRow).join(JobRow, in_fleet)


def _vacancies(session: Session, fleet: str) -> tuple[int, int]:
    """The live workers, and the free places in their window."""
    counts = select(live_workers(fleet), _slices_of(fleet, func.count()).scalar_subquery())
    workers, open_slices = session.execute(counts).one()
    return workers, window(workers) - open_slices


def _by_need(session: Session, fleet: str, places: int) -> list[str]:
    """Active jobs, the least served first. An open slice counts as a second about to be used."""
    open_slices = select(func.count()).where(SliceRow.job_id == JobRow.id).scalar_subquery()
    rows = session.execute(
        select(JobRow.id, JobRow.usage_mark, open_slices, Now())
        .where(JobRow.fleet == fleet, JobRow.state.in_(ACTIVE))
        .order_by(JobRow.usage_mark, JobRow.number)
        .limit(2 * places + 8)  # up to `places` of them may only be waiting for their own slices
    )
    need = {job_id: clock.recent_usage(mark, now) + count for job_id, mark, count, now in rows}
    return sorted(need, key=need.__getitem__)


def _plan_or_fail(database: Database, job_id: str, most: int) -> list[int]:
    """A search that cannot plan would raise again each time, so it fails its own job alone."""
    with suppress(NotFoundError):
        try:
            with locked_job(database, job_id, durable=False) as job:
                return _plan(job, most)
        except (NotFoundError, UnavailableError):
            raise
        except Exception as error:
            with locked_job(database, job_id) as job:
                if job.row.state in ACTIVE:
                    job.fail(f"the search could not be planned: {error!r}")
    return []


def _plan(job: LockedJob, most: int) -> list[int]:
    row = job.row
    workers, free = _vacancies(job.session, row.fleet)  # again, now that rivals wait for the lock
    if row.state not in ACTIVE or free <= 0:
        return []
    open_keys = frozenset(job.open_slices())
    seconds = clock.seconds_used(row, job.now)
    room = Room(min(most, free), workers, open_keys, _room_for_long(job), seconds)
    slices = job.search.plan(room) if job.seconds_left > 0 else []
    job.save_search()
    if not slices and not open_keys:
        job.settle()  # such as a job that was cancelled at its very end, then extended
    new = [
        SliceRow(
            job_id=row.id, key=s.key, work=s.work, long=s.long, since=job.now, touched_at=job.now
        )
        for s in slices
    ]
    job.session.add_all(new)
    job.session.flush()
    return [slice_row.id for slice_row in new]
