"""A batch's transitions, each for all of its jobs or none, and the rows that tell of it."""

import secrets
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from sqlalchemy import Select, case, delete, func, select, update
from sqlalchemy.orm import Session

from wordswarm.base.fields import Json
from wordswarm.batches.pace import Pace
from wordswarm.batches.table import BATCH_PREFIX, PreparedBatch, Standing, Varied
from wordswarm.contract.models import ACTIVE, State
from wordswarm.errors import ConflictError, NotFoundError
from wordswarm_storage import (
    claimants,
    clock,
    deliveries,
    hidden,
    jobs,
    tallies,
    withdrawals,
    wordlists,
)
from wordswarm_storage.database import Database
from wordswarm_storage.engines import Now
from wordswarm_storage.fleet import has_no_worker
from wordswarm_storage.tables import BatchRow, ClaimantRow, JobRow, SliceRow

_PACE_JOBS = 500  # the latest to end, by which a batch's pace is judged


class BatchView(NamedTuple):
    row: BatchRow
    counts: dict[State, int]  # of its jobs
    no_worker: bool  # whether it is unfinished, in a fleet with no worker that can take work
    pace: Pace | None = None  # while it is unfinished, once one of its jobs has run to its end


def submit(
    database: Database,
    batch: PreparedBatch,
    label: str | None,
    fleet: str,
    max_waiting: int,
    key: jobs.IdempotencyKey | None = None,
    webhook: str | None = None,
) -> str:
    """Stores the requests as queued jobs, and returns the batch's id. The first job has the key."""
    batch_id = BATCH_PREFIX + secrets.token_hex(6)
    new = jobs.NewJobs(batch.jobs, batch.given, batch.priority, batch_id)
    row = BatchRow(
        id=batch_id, label=label, priority=batch.priority, created_at=Now(), varied=batch.varied
    )
    row.webhook = webhook
    with database.writing() as session:
        return _batch_of(session, new.store(session, fleet, max_waiting, key, row))


def submitted_with(database: Database, key: jobs.IdempotencyKey | None) -> str | None:
    """The batch that has this key already."""
    with database.reading() as session:
        return (job_id := jobs.job_with(session, key)) and _batch_of(session, job_id)


def cancel(database: Database, batch_id: str) -> None:
    """Stops the unfinished jobs, which keep their best answers."""
    unfinished = (JobRow.batch_id == batch_id) & JobRow.state.in_(ACTIVE)
    gap = Now() - JobRow.clock_at
    seconds = JobRow.seconds + case((gap.between(0, clock.SILENCE_SECONDS), gap), else_=0.0)
    ending = update(JobRow).values(
        state="cancelled", stopped_by="cancel", ended_at=Now(), seconds=seconds, clock_at=None
    )
    with database.writing() as session:
        lock(session, batch_id)
        cancelling = ending.where(unfinished).returning(JobRow.number)
        if ended := session.connection().scalars(cancelling).all():
            deliveries.record_stored(session, JobRow.number.in_(ended))
            withdrawals.stop(session, SliceRow.claimant == batch_id)
            claimants.leave(session, batch_id, "cancelled", len(ended))


def remove(database: Database, batch_id: str) -> None:
    """Deletes a batch that has ended, with its jobs and all that they stored."""
    with database.writing() as session:
        if lock(session, batch_id).ended_at is None:
            raise ConflictError(f"batch {batch_id} has unfinished jobs; cancel it first")
        tallies.release(session, JobRow.batch_id == batch_id, deleting=True)
        removal = delete(JobRow).filter_by(batch_id=batch_id).returning(JobRow.wordlist_id)
        list_ids = set(session.connection().scalars(removal))
        session.execute(delete(BatchRow).filter_by(id=batch_id))
    hidden.prune(database)
    for list_id in list_ids:
        wordlists.release(database, list_id)


def has_ended(database: Database, batch_id: str) -> bool:
    with database.reading() as session:
        return _row(session, batch_id).ended_at is not None


def batch(database: Database, batch_id: str) -> tuple[BatchView, Sequence[str]]:
    """The batch, and its jobs' ids in order."""
    ids = select(JobRow.id).filter_by(batch_id=batch_id).order_by(JobRow.number)
    with database.snapshot() as session:
        _row(session, batch_id)
        return _views(session, _VIEW.where(BatchRow.id == batch_id))[0], session.scalars(ids).all()


def page(
    database: Database, limit: int, before: int | None = None, label: str | None = None
) -> list[BatchView]:
    """Batches, newest first."""
    query = _VIEW.order_by(BatchRow.number.desc()).limit(limit)
    if before is not None:
        query = query.where(BatchRow.number < before)
    if label is not None:
        query = query.where(BatchRow.label == label)
    with database.snapshot() as session:
        return _views(session, query)


def kinds(database: Database, batch_id: str) -> Sequence[str]:
    with database.reading() as session:
        _row(session, batch_id)
        return session.scalars(select(JobRow.kind).filter_by(batch_id=batch_id).distinct()).all()


def standings(
    database: Database, batch_id: str, picked: Callable[[JobRow], Json] | None = None
) -> tuple[Varied, list[Standing]]:
    """What differs between the batch's requests, and where each stands, with what is `picked`."""
    columns = JobRow.id, JobRow.state, JobRow.progress, JobRow.answer_version, JobRow.stopped_by
    query = select(*(_WITH_ANSWER if picked else [*columns, JobRow.error]))
    query = query.where(JobRow.batch_id == batch_id)
    with database.snapshot() as session:
        varied, found = _row(session, batch_id).varied, []
        for job in session.connection().execute(query.order_by(JobRow.number)):
            best, bound = job.progress.get("best"), job.progress.get("bound")
            proven = job.stopped_by == "proof" or (best is not None and best == bound)
            optimal = proven if job.answer_version else None
            note, result = job.progress.get("note"), picked and picked(JobRow(**job._asdict()))
            found.append(
                Standing(job.id, job.state, best, bound, optimal, note, job.error, result or None)
            )
    return varied, found


_WITH_ANSWER = [column for column in JobRow.__table__.columns if column.key != "search_state"]
_VIEW = select(BatchRow, has_no_worker(BatchRow.id))


def _views(session: Session, query: Select[BatchRow, bool]) -> list[BatchView]:
    views = {
        row.id: BatchView(row, {}, no_worker, _pace(session, row))
        for row, no_worker in session.execute(query)
    }
    counts = select(JobRow.batch_id, JobRow.state, func.count()).where(JobRow.batch_id.in_(views))
    for batch_id, state, count in session.execute(counts.group_by(JobRow.batch_id, JobRow.state)):
        views[str(batch_id)].counts[state] = count
    return list(views.values())


def _pace(session: Session, batch: BatchRow) -> Pace | None:
    """Since it was last queued, and of jobs that ran."""
    if batch.ended_at:
        return None
    latest = (
        select(JobRow.ended_at, JobRow.seconds, ClaimantRow.queued_at, Now())
        .join(ClaimantRow, ClaimantRow.id == JobRow.batch_id)
        .where(JobRow.batch_id == batch.id, JobRow.ended_at > ClaimantRow.queued_at)
        .order_by(JobRow.ended_at.desc())
    )
    ran: list[Any] = [job for job in session.execute(latest.limit(_PACE_JOBS)) if job.seconds]
    if not ran:
        return None
    (last, *_, queued_at, now), began = ran[0], min(job.ended_at - job.seconds for job in ran)
    return Pace(len(ran), last - max(began, queued_at), now - last)


def lock(session: Session, batch_id: str) -> BatchRow:
    """Takes the lock of each of its jobs, in order, so that two who want them all cannot cross."""
    ids = select(JobRow.number).filter_by(batch_id=batch_id).order_by(JobRow.number)
    session.connection().execute(ids.with_for_update(key_share=True)).all()
    return _row(session, batch_id)


def _row(session: Session, batch_id: str) -> BatchRow:
    row = session.scalar(select(BatchRow).filter_by(id=batch_id))
    if row is None:
        raise NotFoundError(f"there is no batch {batch_id!r}")
    return row


def _batch_of(session: Session, job_id: str) -> str:
    return str(session.scalar(select(JobRow.batch_id).filter_by(id=job_id)))
