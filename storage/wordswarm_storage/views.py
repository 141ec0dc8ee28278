"""The rows that tell of jobs and of the fleet. Nothing here writes."""

from collections.abc import Sequence
from typing import NamedTuple

from sqlalchemy import func, select
from sqlalchemy.orm import Session, undefer

from wordswarm_storage import clock
from wordswarm_storage.database import Database
from wordswarm_storage.engines import Now
from wordswarm_storage.fleet import IS_LIVE
from wordswarm_storage.locked import no_such_job
from wordswarm_storage.tables import JobRow, SampleRow, ShareRow, SliceRow, WorkerRow


class JobView(NamedTuple):
    row: JobRow
    seconds: float  # by its clock, up to now


class FleetView(NamedTuple):
    workers: Sequence[WorkerRow]
    running: dict[str | None, tuple[SliceRow, str]]  # by worker, with its job's kind
    slices_waiting: int
    jobs_queued: int
    longest_wait_seconds: float


def job(database: Database, job_id: str, *, with_answer: bool = False) -> JobView:
    with database.reading() as session:
        return find(session, job_id, with_answer=with_answer)


def page(
    database: Database, limit: int, before: int | None = None, **columns: str | None
) -> list[JobView]:
    """Jobs, newest first, that have these values in those of the `columns` that are not None."""
    wanted = {name: value for name, value in columns.items() if value is not None}
    query = select(JobRow, Now()).filter_by(**wanted).order_by(JobRow.number.desc()).limit(limit)
    if before is not None:
        query = query.where(JobRow.number < before)
    with database.reading() as session:
        return [JobView(row, clock.seconds_used(row, now)) for row, now in session.execute(query)]


def history(database: Database, job_id: str) -> tuple[Sequence[SampleRow], Sequence[ShareRow]]:
    samples = select(SampleRow).filter_by(job_id=job_id).order_by(SampleRow.id)
    shares = select(ShareRow).filter_by(job_id=job_id).order_by(ShareRow.worker)
    with database.reading() as session:
        find(session, job_id)
        return session.scalars(samples).all(), session.scalars(shares).all()


def fleet(database: Database) -> FleetView:
    """The live workers with their slices, and what waits for them."""
    held = select(SliceRow, JobRow.kind).join(JobRow).where(SliceRow.worker.is_not(None))
    waiting = select(func.count(), Now() - func.min(SliceRow.since)).filter_by(worker=None)
    queued = select(func.count(), Now() - func.min(JobRow.queued_at)).filter_by(state="queued")
    with database.reading() as session:
        running = {row.worker: (row, kind) for row, kind in session.execute(held)}
        workers = session.scalars(select(WorkerRow).where(IS_LIVE).order_by(WorkerRow.id)).all()
        slices_waiting, slice_wait = session.execute(waiting).one()
        jobs_queued, job_wait = session.execute(queued).one()
    longest = round(max(0.0, slice_wait or 0.0, job_wait or 0.0), 3)
    return FleetView(workers, running, slices_waiting, jobs_queued, longest)


def totals(database: Database) -> tuple[dict[str, int], int, int]:
    """Stored jobs by state, and the slices recorded and retried for them."""
    with database.reading() as session:
        states = session.execute(select(JobRow.state, func.count()).group_by(JobRow.state)).all()
        sums = select(func.sum(ShareRow.slices), func.sum(ShareRow.retries))
        slices, retries = session.execute(sums).one()
    return dict(states), int(slices or 0), int(retries or 0)


def find(session: Session, job_id: str, *, with_answer: bool = False) -> JobView:
    query = select(JobRow, Now()).where(JobRow.id == job_id)
    found = session.execute(query.options(undefer(JobRow.answer)) if with_answer else query).first()
    if found is None:
        raise no_such_job(job_id)
    return JobView(found[0], clock.seconds_used(*found))
