"""A slice's transitions. Each states its precondition, so a slice is recorded once."""

from collections.abc import Iterable, Mapping
from contextlib import suppress
from itertools import starmap
from typing import Any, NamedTuple

from sqlalchemy import ColumnElement, Update, and_, bindparam, delete, exists, select, update
from sqlalchemy.exc import IntegrityError
from sqlalchemy.orm import Session

from wordswarm.errors import NotFoundError
from wordswarm.models import Json
from wordswarm_storage import clock
from wordswarm_storage.database import Database
from wordswarm_storage.engines import Now
from wordswarm_storage.locked import LockedJob, locked_job
from wordswarm_storage.tables import JobRow, ShareRow, SliceRow, WorkerRow

LEASE_SECONDS = 10.0
RESEND_SECONDS = 5.0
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
_LEAVING = exists().where(WorkerRow.id == bindparam("holder"), WorkerRow.leaving)
_RUN = SliceRow.key, SliceRow.long, SliceRow.since, SliceRow.touched_at, _LEAVING
_CLOSE = delete(SliceRow).where(_HELD).returning(*_RUN)
# Never touched, and so due to be sent at once.
_PUT_BACK = update(SliceRow).where(_HELD).values(worker=None, since=Now(), touched_at=0.0)


class Lease(NamedTuple):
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


class Assignment(NamedTuple):
    """A lease, with all that is needed to run the slice."""

    lease: Lease
    request: Json
    wordlist_id: str
    work: Json
    seconds_left: float | None  # None if the job's clock must first be started, by a renewal


class Run(NamedTuple):
    """A slice that its worker still held."""

    key: str
    long: bool
    since: float
    touched_at: float  # before now
    leaving: bool  # its worker


def add(job: LockedJob, planned: Iterable[tuple[str, Json, bool]]) -> list[int]:
    """Opens a slice for each key, work and whether it is long. The caller must send them."""
    same = {"job_id": job.row.id, "since": job.now, "touched_at": job.now}
    rows = [SliceRow(key=key, work=work, long=long, **same) for key, work, long in planned]
    job.session.add_all(rows)
    job.session.flush()
    return [row.id for row in rows]


def claim_unsent(database: Database, fleet: str) -> list[int]:
    """The waiting slices whose messages are overdue, which the caller must now send."""
    overdue = and_(SliceRow.worker.is_(None), SliceRow.touched_at < Now() - RESEND_SECONDS)
    due = select(SliceRow.id).join(JobRow).where(overdue, JobRow.fleet == fleet)
    if database.ask(due.limit(1)) is None:
        return []
    # Without the jobs' locks, so it must never wait for a row.
    unlocked = due.with_for_update(of=SliceRow, skip_locked=True).correlate(None)
    claim = update(SliceRow).where(SliceRow.id.in_(unlocked)).values(touched_at=Now())
    with database.writing(durable=False) as session:
        return sorted(session.scalars(claim.returning(SliceRow.id)))


def lease(database: Database, slice_id: int, worker: str) -> Assignment | None:
    """Leases a waiting slice. None if the message was late or doubled.

    It does not take the job's lock, so a busy job's workers do not queue for it.
    """
    with database.writing(durable=False) as session:
        connection = session.connection()
        taken = connection.execute(_LEASE, {"slice": slice_id, "holder": worker}).first()
        if taken is None:
            return None
        job: Any = connection.execute(_TERMS, {"job": taken.job_id}).one()
    held = Lease(slice_id, taken.attempt, taken.job_id, worker)
    ticking = job.clock_at is not None and taken.since - job.clock_at < clock.TICKING_SECONDS
    seconds_left = clock.seconds_left(job, taken.since) if ticking else None
    return Assignment(held, job.request, job.wordlist_id, taken.work, seconds_left)


def is_held(database: Database, held: Lease) -> bool:
    """Whether the slice is still wanted from this worker. It takes no lock."""
    return database.ask(_IS_HELD, **held.parameters) is not None


def renew(job: LockedJob, held: Lease) -> Run | None:
    """Renews a lease, and keeps the job's clock running. None if the lease is gone."""
    if found := job.execute(select(*_RUN).where(_HELD), **held.parameters).first():
        job.row.state = "running"
        clock.tick(job.row, job.now, running=True)
        job.execute(update(SliceRow).where(_HELD).values(touched_at=job.now), **held.parameters)
    return Run(*found) if found else None


def close(job: LockedJob, held: Lease) -> Run | None:
    """Removes a slice whose last outcome has come. None if the lease is gone."""
    if found := job.execute(_CLOSE, **held.parameters).first():
        job.row.slices_recorded += 1
    return Run(*found) if found else None


def credit_recorded(database: Database, held: Lease, added: dict[str, int], seconds: float) -> None:
    """Comes after the lock, so that no other worker waits for the disk. This durable write also
    makes the outcome durable. It fails only if the job has just been deleted."""
    with suppress(IntegrityError), database.writing(finishes=True) as session:
        credit(session, held, added, slices=1, seconds=seconds)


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
        credit(job.session, held, {}, retries=1)
        clock.tick(job.row, job.now, running=any(job.open_slices().values()))
    return failures


def credit(session: Session, held: Lease, counters: Mapping[str, int], **sums: float) -> None:
    """Adds to the worker's share of the job: its counters, `slices`, `retries` and `seconds`."""
    key = {"job_id": held.job_id, "worker": held.worker}
    zeros = {"slices": 0, "retries": 0, "seconds": 0, "counters": {}}
    share = session.get(ShareRow, key) or ShareRow(**key, **zeros)
    session.add(share)
    for name, amount in sums.items():
        setattr(share, name, getattr(share, name) + amount)
    share.counters = share.counters | {k: share.counters.get(k, 0) + n for k, n in counters.items()}
