"""Lets jobs go on where they stand: a batch's with more budget, and failed ones as they were."""

from collections.abc import Callable

from sqlalchemy import bindparam, select, update
from sqlalchemy.orm import Session, undefer

from wordswarm.contract.models import Request
from wordswarm.errors import ConflictError, InputError
from wordswarm_storage import batches, clock, jobs
from wordswarm_storage.database import Database
from wordswarm_storage.engines import Now
from wordswarm_storage.locked import locked_job
from wordswarm_storage.tables import JobRow

Extended = Callable[[Session, JobRow, float], Request]  # given the seconds used; or `InputError`

_AT_A_TIME = 200  # jobs, whose states may be large
_SAVE = update(JobRow).where(JobRow.id == bindparam("job"))
_MAY_GO_ON = (JobRow.state != "failed") & JobRow.stopped_by.is_distinct_from("proof")


def extend_batch(
    database: Database,
    batch_id: str,
    extended: Extended,
    fleet: str,
    key: jobs.IdempotencyKey | None,
) -> None:
    """Extends every job that can be, or raises `ConflictError` if none can."""
    its_open = select(JobRow.id).where(JobRow.batch_id == batch_id, _MAY_GO_ON)
    whole = select(JobRow, Now()).options(undefer(JobRow.search_state))
    cause, changed = "each has proven its answer, or has failed", []
    with database.writing() as session:
        batch = batches.lock(session, batch_id)
        if jobs.claim(session, key, _first_job(session, batch_id)):
            return
        ids = session.scalars(its_open).all()
        for start in range(0, len(ids), _AT_A_TIME):
            some = whole.where(JobRow.id.in_(ids[start : start + _AT_A_TIME]))
            for row, now in session.execute(some):
                try:
                    request = extended(session, row, clock.seconds_used(row, now))
                except InputError as error:
                    cause = error.faults[0].detail
                else:
                    changed.append({"job": row.id} | jobs.request_columns(request, row.wordlist_id))
        if not changed:
            raise ConflictError(f"no job of {batch_id} can be extended: {cause}")
        session.connection().execute(_SAVE, changed)
        these = JobRow.id.in_([each["job"] for each in changed])
        jobs.reopen(session, these & JobRow.ended_at.is_not(None), batch_id, batch.priority, fleet)


def retry_batch(
    database: Database, batch_id: str, fleet: str, key: jobs.IdempotencyKey | None
) -> None:
    """Queues its failed jobs again, or raises `ConflictError` if it has none."""
    failed = (JobRow.batch_id == batch_id) & (JobRow.state == "failed")
    with database.writing() as session:
        priority = batches.lock(session, batch_id).priority
        again = jobs.claim(session, key, _first_job(session, batch_id))
        if not (again or jobs.reopen(session, failed, batch_id, priority, fleet)):
            raise ConflictError(f"no job of {batch_id} has failed, so there is none to retry")


def retry_job(database: Database, job_id: str, fleet: str, key: jobs.IdempotencyKey | None) -> None:
    failed = (JobRow.id == job_id) & (JobRow.state == "failed")
    with locked_job(database, job_id) as job:
        row, again = job.row, jobs.claim(job.session, key, job_id)
        if not (again or jobs.reopen(job.session, failed, row.claimant, row.priority, fleet)):
            raise ConflictError(f"job {job_id} has not failed, so there is nothing to retry")


def _first_job(session: Session, batch_id: str) -> str:
    """It keeps the batch's idempotency keys."""
    query = select(JobRow.id).filter_by(batch_id=batch_id).order_by(JobRow.number).limit(1)
    return session.scalars(query).one()
