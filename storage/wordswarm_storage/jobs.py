"""The transitions that a user asks for: submit, cancel, extend and delete."""

import secrets
from typing import NamedTuple

from sqlalchemy import func, select
from sqlalchemy.orm import Session

from wordswarm.errors import BusyError, ConflictError, InputError
from wordswarm.lists.wordlist import WordList
from wordswarm.models import ACTIVE, Request
from wordswarm_storage import wordlists
from wordswarm_storage.database import Database
from wordswarm_storage.engines import Now, upsert
from wordswarm_storage.locked import LockedJob, locked_job
from wordswarm_storage.tables import JobRow, KeyRow


class IdempotencyKey(NamedTuple):
    """A client's name for a request, and a digest of the request that carries it."""

    text: str
    digest: str


def submit(
    database: Database,
    request: Request,
    wordlist: WordList,
    fleet: str,
    max_waiting: int,
    key: IdempotencyKey | None = None,
) -> str:
    """Stores a prepared request as a queued job, and returns its id."""
    job_id = secrets.token_hex(8)
    list_columns = wordlists.columns(wordlist)
    with database.writing() as session:
        if earlier := _earlier_job(session, key):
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
        if rival := _claim(session, key, job_id):
            session.delete(row)
            return rival
    return job_id


def cancel(database: Database, job_id: str) -> None:
    """Stops the job and keeps its best answer. A job that has ended stays as it is."""
    with locked_job(database, job_id) as job:
        if job.row.state in ACTIVE:
            job.end("cancelled", "cancel")


def may_extend(job: LockedJob, key: IdempotencyKey | None) -> bool:
    """False if this extension has been made already, and `ConflictError` if none can be."""
    if _claim(job.session, key, job.row.id):
        return False
    if job.row.state == "failed":
        raise ConflictError(f"job {job.row.id} has failed and cannot go on; submit it again")
    if job.row.stopped_by == "proof":
        raise ConflictError(f"job {job.row.id} has proven its answer, so there is nothing to add")
    return True


def extend(job: LockedJob, request: Request, fleet: str) -> None:
    """Stores the request with its larger budget, and queues the job again if it had stopped."""
    _set_request(job.row, request)
    if job.row.state not in ACTIVE:
        _queue(job.row, fleet)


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


def _claim(session: Session, key: IdempotencyKey | None, job_id: str) -> str | None:
    """Takes the key for this job; or gives the job that has it, even from a race just lost."""
    if key is None:
        return None
    insert = upsert(session, KeyRow).values(key=key.text, digest=key.digest, job_id=job_id)
    claimed = session.scalar(insert.on_conflict_do_nothing().returning(KeyRow.key))
    return None if claimed else _earlier_job(session, key)


def _earlier_job(session: Session, key: IdempotencyKey | None) -> str | None:
    if key is None or (row := session.get(KeyRow, key.text)) is None:
        return None
    if row.digest != key.digest:
        raise InputError(f"the Idempotency-Key {key.text!r} was used for another request")
    return row.job_id
