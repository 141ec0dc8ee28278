"""A slice's transitions. Each states its precondition, so a slice is recorded once."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from itertools import starmap
from typing import Any, NamedTuple

from sqlalchemy import (
    JSON,
    ColumnElement,
    Update,
    and_,
    bindparam,
    delete,
    exists,
    insert,
    select,
    text,
    update,
)
from sqlalchemy.orm import Session

from wordswarm.base.fields import Json
from wordswarm.errors import NotFoundError
from wordswarm_storage import clock, withdrawals
from wordswarm_storage.database import Database
from wordswarm_storage.engines import Now
from wordswarm_storage.locked import LockedJob, locked_job
from wordswarm_storage.tables import ClaimantRow, JobRow, ShareRow, SliceRow, WorkerRow

RESEND_SHARE = 0.5  # of a lease: a slice that nobody has taken by then is sent again
MAX_FAILURES = 5

_THE_SLICE = SliceRow.id == bindparam("slice")
_HELD = and_(
    _THE_SLICE, SliceRow.attempt == bindparam("try"), SliceRow.worker == bindparam("holder")
)
_OVERDUE = and_(SliceRow.worker.is_not(None), SliceRow.due_at < Now())
_ADD = insert(SliceRow).returning(SliceRow.id, sort_by_parameter_order=True)
_DUE = Now() + bindparam("seconds")
_BEGUN = {"since": Now(), "due_at": _DUE, "credited_at": Now()}
_LEASE = (
    update(SliceRow)
    .where(_THE_SLICE, SliceRow.worker.is_(None))
    .values(worker=bindparam("holder"), attempt=SliceRow.attempt + 1, **_BEGUN)
    .returning(SliceRow.job_id, SliceRow.attempt, SliceRow.work, SliceRow.long, SliceRow.workers)
)
_CLOCK = JobRow.answer_version, JobRow.budget_seconds, JobRow.seconds, JobRow.clock_at
_THE_JOB = JobRow.id == bindparam("job")
_TERMS = select(*_CLOCK, Now().label("now"), JobRow.request, JobRow.wordlist_id).where(_THE_JOB)
_IS_HELD = select(SliceRow.id).where(_HELD)
_LEAVING = exists().where(WorkerRow.id == bindparam("holder"), WorkerRow.leaving)
_RUN = SliceRow.key, SliceRow.long, SliceRow.workers, SliceRow.credited_at, SliceRow.counted
_TOUCH = update(SliceRow).where(_HELD).values(due_at=_DUE).returning(*_RUN)
_TOUCH_AHEAD = (
    update(SliceRow)
    .where(_HELD)
    .values(due_at=_DUE)
    .returning(*(select(column).where(_THE_JOB).label(column.key) for column in _CLOCK))
    .returning(Now().label("now"))
)
_CLOSE = delete(SliceRow).where(_HELD).returning(*_RUN)
_CREDITED = (
    update(SliceRow).where(_HELD).values(credited_at=bindparam("now"), counted=SliceRow.long)
)
_SHARES_COUNTERS = select(ShareRow.counters).filter_by(
    job_id=bindparam("job"), worker=bindparam("holder")
)
# As text, since SQLAlchemy would compile its own ON CONFLICT anew each time.
_ADD_TO_SHARE = text(
    "INSERT INTO shares (job_id, worker, slices, retries, seconds, counters) "
    "VALUES (:job, :holder, :slices, :retries, :seconds, :counters) "
    "ON CONFLICT (job_id, worker) DO UPDATE SET slices = shares.slices + excluded.slices, "
    "retries = shares.retries + excluded.retries, seconds = shares.seconds + excluded.seconds, "
    "counters = excluded.counters"
).bindparams(bindparam("counters", type_=JSON))
_PUT_BACK = update(SliceRow).where(_HELD).values(worker=None, since=Now(), due_at=0.0)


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
    long: bool
    workers: int  # in the fleet, when it was planned
    seconds_left: float | None  # None if the job's clock must first be set, by a renewal


class Run(NamedTuple):
    """A slice that its worker still held."""

    key: str
    long: bool
    workers: int
    credited_at: float
    counted: bool


def add(
    job: LockedJob, planned: Sequence[Json], workers: int, taker: str | None = None
) -> tuple[list[int], Assignment | None]:
    """Opens a slice for each `key`, `work` and `long`, and gives their ids.

    The first is leased at once to the `taker`, if there is one. The caller must send the others.
    """
    if not planned:
        return [], None
    row, resend_at = job.row, job.now + RESEND_SHARE * job.lease_seconds
    times = {"since": job.now, "credited_at": job.now, "due_at": resend_at}
    same = {"job_id": row.id, "claimant": row.claimant, "workers": workers, **times}
    rows: list[Json] = [one | same | {"worker": None, "attempt": 0} for one in planned]
    if taker:
        rows[0] |= {"worker": taker, "attempt": 1, "due_at": job.now + job.lease_seconds}
        _run_clock(job)
    ids = list(job.session.connection().scalars(_ADD, rows))
    if not taker:
        return ids, None
    held, work, long = Lease(ids[0], 1, row.id, taker), rows[0]["work"], rows[0]["long"]
    return ids, Assignment(
        held, row.request, row.wordlist_id, work, long, workers, job.seconds_left
    )


def claim_unsent(database: Database, fleet: str) -> list[int]:
    """The waiting slices whose messages are overdue, which the caller must now send."""
    overdue = and_(SliceRow.worker.is_(None), SliceRow.due_at < Now())
    ours = and_(ClaimantRow.id == SliceRow.claimant, ClaimantRow.fleet == fleet)
    due = select(SliceRow.id).join(ClaimantRow, ours).where(overdue)
    if database.ask(due.limit(1)) is None:
        return []
    # Without the jobs' locks, so it must never wait for a row.
    unlocked = due.with_for_update(of=SliceRow, skip_locked=True).correlate(None)
    resend_at = Now() + RESEND_SHARE * database.lease_seconds
    claim = update(SliceRow).where(SliceRow.id.in_(unlocked)).values(due_at=resend_at)
    with database.writing(durable=False) as session:
        return sorted(session.scalars(claim.returning(SliceRow.id)))


def lease(database: Database, slice_id: int, worker: str) -> Assignment | None:
    """Leases a waiting slice. None if the message was late or doubled.

    It does not take the job's lock, so a busy job's workers do not queue for it.
    """
    with database.writing(durable=False) as session:
        connection = session.connection()
        wanted = {"slice": slice_id, "holder": worker, "seconds": database.lease_seconds}
        taken = connection.execute(_LEASE, wanted).first()
        if taken is None:
            return None
        job: Any = connection.execute(_TERMS, {"job": taken.job_id}).one()
    held = Lease(slice_id, taken.attempt, taken.job_id, worker)
    terms = job.request, job.wordlist_id, taken.work, taken.long, taken.workers
    return Assignment(held, *terms, _seconds_left(job))


def touch(database: Database, held: Lease, ahead: float = 0.0) -> float | None:
    """Renews a lease as of so many seconds ahead, in one statement and without the job's lock.

    Gives the seconds left, as in an `Assignment`.
    """
    seconds = ahead + database.lease_seconds
    job = database.ask(_TOUCH_AHEAD, **held.parameters, job=held.job_id, seconds=seconds)
    return 0.0 if job is None else _seconds_left(job)


def _seconds_left(job: Any) -> float | None:
    ticking = job.clock_at is not None and job.now - job.clock_at < clock.TICKING_SECONDS
    return clock.seconds_left(job, job.now) if ticking else None


def is_held(database: Database, held: Lease) -> bool:
    """Whether the slice is still wanted from this worker. It takes no lock."""
    return database.ask(_IS_HELD, **held.parameters) is not None


def renew(job: LockedJob, held: Lease) -> Run | None:
    """Renews a lease, and keeps the job's clock running. None if the lease is gone."""
    if found := job.execute(_TOUCH, **held.parameters, seconds=job.lease_seconds).first():
        _run_clock(job)
    return Run(*found) if found else None


def _run_clock(job: LockedJob) -> None:
    job.row.state = "running"
    clock.tick(job.row, job.now, running=True)


def is_leaving(job: LockedJob, held: Lease) -> bool:
    return bool(job.execute(select(_LEAVING), holder=held.worker).scalar())


def credit_running(job: LockedJob, held: Lease, run: Run, added: Mapping[str, int]) -> None:
    """Credits a slice's run so far. A long one is counted now, since a cancel may be its end."""
    job.execute(_CREDITED, **held.parameters, now=job.now)
    begun = int(run.long and not run.counted)
    job.row.slices_recorded += begun
    _credit(job.session, held, added, slices=begun, seconds=max(0.0, job.now - run.credited_at))


def close(job: LockedJob, held: Lease) -> Run | None:
    """Removes a slice whose last outcome has come. None if the lease is gone."""
    if found := job.execute(_CLOSE, **held.parameters).first():
        job.row.slices_recorded += not found.counted
    return Run(*found) if found else None


def credit_closed(job: LockedJob, held: Lease, run: Run, added: Mapping[str, int]) -> None:
    seconds = max(0.0, job.now - run.credited_at)
    _credit(job.session, held, added, slices=int(not run.counted), seconds=seconds)


def fail(database: Database, held: Lease, cause: str, *, still_running: bool = False) -> None:
    """Puts back a slice that raised, killed its worker or would not stop. Too many such faults
    fail the job."""
    with suppress(NotFoundError), locked_job(database, held.job_id) as job:
        if still_running:
            withdrawals.note(job.session, _is(held))
        failures = _put_back(job, held, _PUT_BACK.values(failures=SliceRow.failures + 1))
        if failures is not None and failures >= MAX_FAILURES:
            job.fail(f"a slice failed {failures} times; the last cause was {cause}")


def refuse(database: Database, held: Lease, problem: str) -> None:
    """Fails the job of a slice that cannot use its input, as every other attempt would find."""
    with suppress(NotFoundError), locked_job(database, held.job_id) as job:
        if job.execute(_CLOSE, **held.parameters).first():
            job.fail(problem)


def expire(database: Database) -> list[Lease]:
    """Puts back the slices whose leases ran out, which is no fault of theirs."""
    expired = []
    for held in _leases(database, _OVERDUE):
        with suppress(NotFoundError), locked_job(database, held.job_id) as job:
            withdrawals.note(job.session, _is(held), _OVERDUE)
            if _put_back(job, held, _PUT_BACK.where(_OVERDUE)) is not None:
                expired.append(held)
    return expired


def held_under(database: Database, parent: str) -> list[Lease]:
    """The leases of one parent process's workers."""
    return _leases(database, SliceRow.worker.startswith(f"{parent}.", autoescape=True))


def _is(held: Lease) -> ColumnElement[bool]:
    return and_(SliceRow.id == held.slice_id, SliceRow.attempt == held.attempt)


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


def _credit(session: Session, held: Lease, counters: Mapping[str, int], **sums: float) -> None:
    """Adds to the worker's share of the job: its counters, `slices`, `retries` and `seconds`."""
    connection, key = session.connection(), {"job": held.job_id, "holder": held.worker}
    before = connection.scalar(_SHARES_COUNTERS, key) or {}
    after = before | {name: before.get(name, 0) + count for name, count in counters.items()}
    zeros = {"slices": 0, "retries": 0, "seconds": 0.0}
    connection.execute(_ADD_TO_SHARE, key | zeros | sums | {"counters": after})
