"""The rows that tell of jobs and of the fleet. Nothing here writes."""

from collections.abc import Sequence
from typing import NamedTuple

from sqlalchemy import bindparam, false, func, select, true
from sqlalchemy.orm import Session, undefer

from wordswarm.contract.models import ACTIVE
from wordswarm_storage import clock
from wordswarm_storage.database import Database
from wordswarm_storage.engines import Now
from wordswarm_storage.fleet import IS_LIVE, has_no_worker, runs
from wordswarm_storage.locked import no_such_job
from wordswarm_storage.tables import (
    HIDDEN,
    IS_OPEN,
    JobRow,
    SampleRow,
    ShareRow,
    SliceRow,
    WithdrawalRow,
    WorkerRow,
)


class JobView(NamedTuple):
    row: JobRow
    seconds: float  # by its clock, up to now
    no_worker: bool  # whether it waits, in a fleet with no worker that can take work


class SliceView(NamedTuple):
    id: int
    job: str
    kind: str
    key: str
    attempt: int
    withdrawn: bool


VIEW = select(
    JobRow, Now(), has_no_worker(func.coalesce(JobRow.batch_id, JobRow.id), runs(JobRow.kind))
)
_SEEN = ~JobRow.id.contains(HIDDEN)
_ONE = VIEW.where(JobRow.id == bindparam("job"))
_ENDED_AT = select(JobRow.ended_at).filter_by(id=bindparam("job"))
_ONE_WITH_ANSWER = _ONE.options(undefer(JobRow.answer))


def job(database: Database, job_id: str, *, with_answer: bool = False) -> JobView:
    with database.reading() as session:
        return find(session, job_id, with_answer=with_answer)


def has_ended(database: Database, job_id: str) -> bool:
    if (found := database.ask(_ENDED_AT, job=job_id)) is None:
        raise no_such_job(job_id)
    return found.ended_at is not None


def page(
    database: Database, limit: int, before: int | None = None, **columns: str | None
) -> list[JobView]:
    """Jobs, newest first, that have these values in those of the `columns` that are not None."""
    wanted = {name: value for name, value in columns.items() if value is not None}
    query = VIEW.where(_SEEN).filter_by(**wanted).order_by(JobRow.number.desc()).limit(limit)
    if before is not None:
        query = query.where(JobRow.number < before)
    with database.reading() as session:
        return [view_of(*found) for found in session.execute(query)]


def history(database: Database, job_id: str) -> tuple[Sequence[SampleRow], Sequence[ShareRow]]:
    samples = select(SampleRow).filter_by(job_id=job_id).order_by(SampleRow.id)
    shares = select(ShareRow).filter_by(job_id=job_id).order_by(ShareRow.worker)
    with database.reading() as session:
        find(session, job_id)
        return session.scalars(samples).all(), session.scalars(shares).all()


def workers(database: Database) -> list[tuple[WorkerRow, SliceView | None]]:
    """The live workers, each with the slice that it runs. A hidden job's shows as its asker's."""
    withdrawn = select(
        *(WithdrawalRow.worker, WithdrawalRow.slice_id, WithdrawalRow.job_id),
        *(WithdrawalRow.kind, WithdrawalRow.key, WithdrawalRow.attempt, true()),
    )
    held = select(
        *(SliceRow.worker, SliceRow.id, SliceRow.job_id),
        *(JobRow.kind, SliceRow.key, SliceRow.attempt, false()),
    ).join(JobRow)
    with database.snapshot() as session:
        rows = *session.execute(withdrawn), *session.execute(held.where(IS_OPEN))
        running = {
            worker: SliceView(slice_id, job_id.partition(HIDDEN)[0], *rest)
            for worker, slice_id, job_id, *rest in rows
        }
        live = session.scalars(select(WorkerRow).where(IS_LIVE).order_by(WorkerRow.id))
        return [(worker, running.get(worker.id)) for worker in live]


def find(session: Session, job_id: str, *, with_answer: bool = False) -> JobView:
    found = session.execute(_ONE_WITH_ANSWER if with_answer else _ONE, {"job": job_id}).first()
    if found is None:
        raise no_such_job(job_id)
    return view_of(*found)


def view_of(row: JobRow, now: float, no_worker: bool) -> JobView:
    runs = row.clock_at is not None and now - row.clock_at < clock.SILENCE_SECONDS
    return JobView(
        row, clock.seconds_used(row, now), no_worker and row.state in ACTIVE and not runs
    )
