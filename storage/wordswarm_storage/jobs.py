"""The transitions that a user asks for: submit, cancel, extend and delete."""

import secrets
from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

from sqlalchemy import ColumnElement, bindparam, delete, func, insert, select, update
from sqlalchemy.orm import Session

from wordswarm.base.fields import Json
from wordswarm.contract.models import ACTIVE, Priority, Request
from wordswarm.errors import BusyError, ConflictError, InputError, NotFoundError, TooLargeError
from wordswarm.lists.wordlist import WordList
from wordswarm_storage import claimants, hidden, reuse, tallies, withdrawals, wordlists
from wordswarm_storage.database import Database
from wordswarm_storage.engines import Now, upsert, wait_for_turn
from wordswarm_storage.locked import LockedJob, locked_job
from wordswarm_storage.tables import HIDDEN, BatchRow, ClaimantRow, JobRow, KeyRow

_INSERT = insert(JobRow).values(state="queued", created_at=Now(), queued_at=Now())
_EXPIRE = update(JobRow).filter_by(id=bindparam("job"))
_EXPIRE = _EXPIRE.values(expires_at=Now() + bindparam("lasts"))
_EXPIRED = select(JobRow.id).where(JobRow.expires_at < select(Now()).scalar_subquery())
_UNFINISHED = select(func.sum(ClaimantRow.jobs)).where(~ClaimantRow.id.contains(HIDDEN))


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
    lasting_seconds: float | None = None,
    given: Request | None = None,
) -> str:
    """Stores a prepared request as a job, and returns its id. `given` is the same as it was asked.

    With `lasting_seconds` it is not to be kept: a sweep discards it then, if nobody has before.
    """
    new = NewJobs([(request, wordlist)], [given or request], request.priority)
    with database.writing(durable=lasting_seconds is None) as session:
        job_id = new.store(session, fleet, max_waiting, key)
        if lasting_seconds is not None:
            session.connection().execute(_EXPIRE, {"job": job_id, "lasts": lasting_seconds})
        return job_id


class NewJobs:
    """The rows of one job, or of a batch's. They take long to make, so no transaction is open."""

    def __init__(
        self,
        jobs: Sequence[tuple[Request, WordList]],
        given: Sequence[Request],
        priority: Priority,
        batch_id: str | None = None,
    ) -> None:
        lists = {wordlist.digest: wordlist for _, wordlist in jobs}
        self._lists = [wordlists.columns(lists[digest]) for digest in sorted(lists)]
        self._given, self._priority = given, priority
        self._rows: list[Json] = [
            {"id": _new_id(), "kind": request.kind, "wordlist_id": wordlist.digest}
            | {"label": request.label, "priority": priority, "batch_id": batch_id}
            | {"webhook": request.webhook}
            | request_columns(request, wordlist.digest)
            for request, wordlist in jobs
        ]

    def store(
        self,
        session: Session,
        fleet: str,
        max_waiting: int,
        key: IdempotencyKey | None,
        batch: BatchRow | None = None,
    ) -> str:
        """Gives the first job's id, which is an earlier job's if that has the key."""
        if key is not None:
            wait_for_turn(session, f"key {key.text}")
        if earlier := job_with(session, key):
            return earlier
        self._check_room(session, max_waiting)
        for columns in self._lists:
            wordlists.hold(session, columns)
        if batch:
            session.add(batch)
            session.flush()
        first: str = self._rows[0]["id"]
        session.connection().execute(_INSERT, self._rows)
        claimant = batch.id if batch else first
        claimants.join(session, claimant, self._priority, fleet, len(self._rows))
        if reused := reuse.end_proven(session, self._rows, self._given):
            claimants.leave(session, claimant, "succeeded", reused)
        claim(session, key, first)
        return first

    def _check_room(self, session: Session, most: int) -> None:
        if (new := len(self._rows)) > most:
            problem = f"this service holds {most:,} unfinished jobs at most; split the batch"
            raise TooLargeError(problem, "requests")
        if (session.scalar(_UNFINISHED) or 0) + new > most:
            raise BusyError(
                f"more than {most:,} jobs would be unfinished, which is the limit; try later"
            )


def cancel(database: Database, job_id: str) -> None:
    """Stops the job and keeps its best answer. A job that has ended stays as it is."""
    with locked_job(database, job_id) as job:
        if job.row.state in ACTIVE:
            job.end("cancelled", "cancel")


def may_extend(job: LockedJob, key: IdempotencyKey | None) -> bool:
    """False if this extension has been made already, and `ConflictError` if none can be."""
    if claim(job.session, key, job.row.id):
        return False
    if job.row.state == "failed":
        raise ConflictError(f"job {job.row.id} has failed; retry it first")
    if job.row.stopped_by == "proof":
        raise ConflictError(f"job {job.row.id} has proven its answer, so there is nothing to add")
    return True


def extend(job: LockedJob, request: Request, fleet: str) -> None:
    """Stores the request with its larger budget, and queues the job again if it had stopped."""
    row = job.row
    row.request, row.budget_seconds, row.question = request_columns(
        request, row.wordlist_id
    ).values()
    if row.state not in ACTIVE:
        reopen(job.session, JobRow.id == row.id, row.claimant, row.priority, fleet)


def reopen(
    session: Session, ended: ColumnElement[bool], claimant: str, priority: Priority, fleet: str
) -> int:
    """Queues those locked jobs of one claimant again, and counts them."""
    tallies.release(session, ended, deleting=False)
    withdrawals.resume(session, ended)
    again = update(JobRow).where(ended).values(state="queued", queued_at=Now(), tallied=False)
    again = again.values(ended_at=None, stopped_by=None, error=None, waited=None)
    if count := session.connection().execute(again).rowcount:
        claimants.join(session, claimant, priority, fleet, count)
    return count


def discard(database: Database, job_id: str) -> None:
    """Deletes a job that is not to be kept, in whatever state, if it is still there."""
    with suppress(NotFoundError):
        try:
            remove(database, job_id, durable=False)
        except ConflictError:
            cancel(database, job_id)
            remove(database, job_id, durable=False)


def discard_expired(database: Database) -> None:
    """Deletes those whose API died while their caller waited."""
    while expired := database.ask(_EXPIRED.order_by(JobRow.expires_at).limit(1)):
        discard(database, expired.id)


def remove(database: Database, job_id: str, *, durable: bool = True) -> None:
    """Deletes a job that has ended, with all that it stored."""
    with locked_job(database, job_id, durable=durable) as job:
        if job.row.state in ACTIVE:
            raise ConflictError(f"job {job_id} is {job.row.state}; cancel it first")
        if job.row.batch_id:
            raise ConflictError(f"job {job_id} is a row of {job.row.batch_id}; delete the batch")
        list_id = job.row.wordlist_id
        tallies.release(job.session, JobRow.id == job_id, deleting=True)
        job.execute(delete(JobRow).filter_by(id=job_id))
    hidden.prune(database)
    wordlists.release(database, list_id)


def _new_id() -> str:
    """It begins with a letter, so that no spreadsheet takes it for a number."""
    return secrets.choice("abcdef") + secrets.token_hex(8)[1:]


def request_columns(request: Request, list_id: str) -> Json:
    stored = {"request": request.model_dump(mode="json"), "budget_seconds": request.budget_seconds}
    return stored | {"question": request.question_key(list_id)}


def claim(session: Session, key: IdempotencyKey | None, job_id: str) -> str | None:
    """Takes the key for this job; or gives the job that has it, even from a race just lost."""
    if key is None:
        return None
    new = upsert(session, KeyRow).values(key=key.text, digest=key.digest, job_id=job_id)
    claimed = session.scalar(new.on_conflict_do_nothing().returning(KeyRow.key))
    return None if claimed else job_with(session, key)


def job_with(session: Session, key: IdempotencyKey | None) -> str | None:
    """The job that has the key, or `InputError` if it was given for another request."""
    if key is None or (row := session.get(KeyRow, key.text)) is None:
        return None
    if row.digest != key.digest:
        raise InputError(f"the Idempotency-Key {key.text!r} was used for another request")
    return row.job_id
