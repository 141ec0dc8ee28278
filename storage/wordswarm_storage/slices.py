"""A slice's transitions. Each states its precondition, so a slice is recorded once."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from itertools import starmap
from typing import Any

from pydantic import BaseModel
from sqlalchemy import ColumnElement, Update, and_, bindparam, delete, select, update
from sqlalchemy.exc import IntegrityError
from sqlalchemy.orm import Session

from wordswarm.errors import NotFoundError
from wordswarm.models import Json
from wordswarm_storage import clock
from wordswarm_storage.database import Database
from wordswarm_storage.dispatch import must_give_way, refill
from wordswarm_storage.engines import Now
from wordswarm_storage.locked import LockedJob, locked_job
from wordswarm_storage.tables import JobRow, ShareRow, SliceRow

LEASE_SECONDS = 10.0
MAX_FAILURES = 5

_THE_SLICE = SliceRow.id == bindparam("slice")
_HELD = and_(
    _THE_SLICE, SliceRow.attempt == bindparam("try"), SliceRow.worker == bindparam("holder")
)
_OVERDUE = and_(SliceRow.worker.is_not(None), SliceRow.touched_at < Now() - LEASE_SECONDS)
_LEASE = (
    update(SliceRow)
    .where(_THE_SLICE, SliceRow.worker.is_(None))
    .values(worker=bindparam("holder"), attempt=SliceRow.attempt + 1, since=Now(), touched_at=Now())
    .returning(SliceRow.job_id, SliceRow.attempt, SliceRow.since, SliceRow.work)
)
_TERMS = select(
    *(JobRow.request, JobRow.wordlist_id, JobRow.answer_version),
    *(JobRow.budget_seconds, JobRow.seconds, JobRow.clock_at),
).where(JobRow.id == bindparam("job"))
_IS_HELD = select(SliceRow.id).where(_HELD)
_CLOSE = delete(SliceRow).where(_HELD).returning(SliceRow.key, SliceRow.since, SliceRow.touched_at)
# Never touched, and so due to be sent at once.
_PUT_BACK = update(SliceRow).where(_HELD).values(worker=None, since=Now(), touched_at=0.0)


@dataclass(frozen=True)
class Lease:
    """One worker's right to record one attempt at a slice."""

    slice_id: int
    attempt: int
    job_id: str
    worker: str

    @property
    def parameters(self) -> Json:
        return {"slice": self.slice_id, "try": self.attempt, "holder": self.worker}

    def __str__(self) -> str:
        return f"job={self.job_id} slice={self.slice_id} attempt={self.attempt}"


@dataclass(frozen=True)
class Assignment:
    """A lease, with all that is needed to run the slice."""

    lease: Lease
    request: Json
    wordlist_id: str
    work: Json
    seconds_left: float


def lease(database: Database, slice_id: int, worker: str) -> Assignment | None:
    """Leases a waiting slice. None if the message was late or doubled.

    It takes the job's lock only to start the clock, so a busy job's workers do not queue for it.
    """
    with database.writing(durable=False) as session:
        connection = session.connection()
        taken = connection.execute(_LEASE, {"slice": slice_id, "holder": worker}).first()
        if taken is None:
            return None
        job: Any = connection.execute(_TERMS, {"job": taken.job_id}).one()
    held = Lease(slice_id, taken.attempt, taken.job_id, worker)
    if job.clock_at is not None and taken.since - job.clock_at < clock.TICKING_SECONDS:
        seconds_left = clock.seconds_left(job, taken.since)
    else:
        seconds_left = renew(database, held)
    return Assignment(held, job.request, job.wordlist_id, taken.work, seconds_left)


def is_held(database: Database, held: Lease) -> bool:
    """Whether the slice is still wanted from this worker. It takes no lock."""
    return database.ask(_IS_HELD, **held.parameters) is not None


def renew(database: Database, held: Lease, outcome: BaseModel | None = None) -> float:
    """Renews a lease, and merges an early outcome. Gives the seconds that the slice may yet run."""
    durable = outcome is not None
    with suppress(NotFoundError), locked_job(database, held.job_id, durable=durable) as job:
        row = job.session.scalar(select(SliceRow).where(_HELD), held.parameters)
        if row is None:
            return 0.0
        job.row.state = "running"
        clock.charge(job.row, job.now - row.touched_at, job.now)
        clock.tick(job.row, job.now, running=True)
        job.execute(update(SliceRow).where(_HELD).values(touched_at=job.now), **held.parameters)
        gives_way = row.long and must_give_way(job, row)
        if outcome is not None:
            _credit(job.session, held, job.merge(row.key, outcome))
        return 0.0 if gives_way else job.seconds_left
    return 0.0


def record(database: Database, held: Lease, outcome: BaseModel) -> list[int] | None:
    """Merges the last outcome, and gives new slices to send. None if the lease is gone."""
    closed = None
    with (
        suppress(NotFoundError),
        locked_job(database, held.job_id, durable=False, finishes=True) as job,
    ):
        if closed := job.execute(_CLOSE, **held.parameters).first():
            clock.charge(job.row, job.now - closed.touched_at, job.now)
            job.row.slices_recorded += 1
            added = job.merge(closed.key, outcome)
            planned = refill(job)
    if closed is None:
        return None
    # Outside the lock, so that no other worker waits for the disk. This durable write also makes
    # the one above durable. It fails only if the job has just been deleted.
    with suppress(IntegrityError), database.writing(finishes=True) as session:
        _credit(session, held, added, slices=1, seconds=job.now - closed.since)
    return planned


def fail(database: Database, held: Lease, cause: str) -> None:
    """Puts back a slice that raised or killed its worker. Too many such faults fail the job."""
    with suppress(NotFoundError), locked_job(database, held.job_id) as job:
        failures = _put_back(job, held, _PUT_BACK.values(failures=SliceRow.failures + 1))
        if failures is not None and failures >= MAX_FAILURES:
            job.fail(f"a slice failed {failures} times; the last cause was {cause}")


def expire(database: Database) -> list[Lease]:
    """Puts back the slices whose leases ran out, which is no fault of theirs."""
    expired = []
    for held in _leases(database, _OVERDUE):
        with suppress(NotFoundError), locked_job(database, held.job_id) as job:
            if _put_back(job, held, _PUT_BACK.where(_OVERDUE)) is not None:
                expired.append(held)
    return expired


def held_under(database: Database, parent: str) -> list[Lease]:
    """The leases of one parent process's workers."""
    return _leases(database, SliceRow.worker.startswith(f"{parent}.", autoescape=True))


def _leases(database: Database, condition: ColumnElement[bool]) -> list[Lease]:
    query = select(SliceRow.id, SliceRow.attempt, SliceRow.job_id, SliceRow.worker)
    with database.reading() as session:
        return list(starmap(Lease, session.execute(query.where(condition))))


def _put_back(job: LockedJob, held: Lease, statement: Update) -> int | None:
    """Gives the slice's failures, or None if the statement's precondition was false."""
    failures = job.execute(statement.returning(SliceRow.failures), **held.parameters).scalar()
    if failures is not None:
        _credit(job.session, held, {}, retries=1)
        clock.tick(job.row, job.now, running=any(job.open_slices().values()))
    return failures


def _credit(
    session: Session,
    held: Lease,
    counters: Mapping[str, int],
    *,
    slices: int = 0,
    retries: int = 0,
    seconds: float = 0.0,
) -> None:
    """Adds to the worker's share of the job."""
    key = {"job_id": held.job_id, "worker": held.worker}
    share = session.get(ShareRow, key) or ShareRow(
        **key, slices=0, retries=0, seconds=0, counters={}
    )
    session.add(share)
    share.slices += slices
    share.retries += retries
    share.seconds += seconds
    share.counters = share.counters | {k: share.counters.get(k, 0) + n for k, n in counters.items()}
