"""The transitions that a user asks for: submit, cancel, extend and delete."""

import secrets
from typing import NamedTuple

from sqlalchemy import func, select
from sqlalchemy.orm import Session

from wordswarm.errors import BusyError, ConflictError, InputError
from wordswarm.lists.wordlist import WordList
from wordswarm.models import ACTIVE, Extension, Request
from wordswarm_storage import clock, wordlists
from wordswarm_storage.database import Database
from wordswarm_storage.engines import Now, upsert
from wordswarm_storage.locked import locked_job
from wordswarm_storage.tables import JobRow, KeyRow


class Once(NamedTuple):
    """An idempotency key, and a digest of the request that carries it."""

    key: str
    digest: str


def submit(
    database: Database,
    request: Request,
    wordlist: WordList,
    *,
    fleet: str,
    max_waiting: int,
    once: Once | None = None,
) -> str:
    """Stores a prepared request as a queued job, and returns its id."""
    job_id = secrets.token_hex(8)
    list_columns = wordlists.columns(wordlist)
    with database.writing() as session:
        if earlier := _earlier_job(session, once):
            return earlier
        waiting = select(func.count()).select_from(JobRow).where(JobRow.state.in_(ACTIVE))
        if session.execute(waiting).scalar_one() >= max_waiting:
            raise BusyError(f"{max_waiting} jobs are unfinished, which is the limit; try later")
        wordlists.hold(session, list_columns)
        row = JobRow(id=job_id, kind=request.kind, wordlist_id=wordlist.digest, created_at=Now())
        _set_request(row, request)
        _queue(row, fleet)
        session.add(row)
        session.flush()
        if rival := _claim(session, once, job_id):
            session.delete(row)
            return rival
    return job_id


def cancel(database: Database, job_id: str) -> None:
    """Stops the job and keeps its best answer. A job that has ended stays as it is."""
    with locked_job(database, job_id) as job:
        if job.row.state in ACTIVE:
            job.end("cancelled", "cancel")


def extend(
    database: Database,
    job_id: str,
    extension: Extension,
    *,
    fleet: str,
    once: Once | None = None,
) -> None:
    """Adds to the budget, and queues the job again if it had stopped."""
    with locked_job(database, job_id) as job:
        row = job.row
        if _claim(job.session, once, job_id):
            return
        if row.state == "failed":
            raise ConflictError(f"job {job_id} has failed and cannot go on; submit it again")
        if row.stopped_by == "proof":
            raise ConflictError(f"job {job_id} has proven its answer, so there is nothing to add")
        seconds, ended = clock.seconds_used(row, job.now), row.state not in ACTIVE
        _set_request(row, job.search.extended(extension, seconds, ended=ended))
        if ended:
            _queue(row, fleet)


def remove(database: Database, job_id: str) -> None:
    """Deletes a job that has ended, with all that it stored."""
    with locked_job(database, job_id) as job:
        if job.row.state in ACTIVE:
            raise ConflictError(f"job {job_id} is {job.row.state}; cancel it first")
        list_id = job.row.wordlist_id
        job.session.delete(job.row)
    wordlists.release(database, list_id)


def _set_request(row: JobRow, request: Request) -> None:
    row.request, row.budget_seconds = request.model_dump(mode="json"), request.budget_seconds


def _queue(row: JobRow, fleet: str) -> None:
    row.state, row.fleet, row.queued_at = "queued", fleet, Now()
    row.stopped_by = row.ended_at = None


def _claim(session: Session, once: Once | None, job_id: str) -> str | None:
    """Takes the key for this job; or gives the job that has it, even from a race just lost."""
    if once is None:
        return None
    insert = upsert(session, KeyRow).values(key=once.key, digest=once.digest, job_id=job_id)
    claimed = session.scalar(insert.on_conflict_do_nothing().returning(KeyRow.key))
    return None if claimed else _earlier_job(session, once)


def _earlier_job(session: Session, once: Once | None) -> str | None:
    if once is None or (row := session.get(KeyRow, once.key)) is None:
        return None
    if row.digest != once.digest:
        raise InputError(f"the Idempotency-Key {once.key!r} was used for another request")
    return row.job_id
