"""A slice's transitions. Each states its precondition, so a slice is recorded once."""

from collections.abc import Sequence
from contextlib import suppress
from itertools import starmap
from typing import Any, NamedTuple

from sqlalchemy import (
    ColumnElement,
    Update,
    and_,
    bindparam,
    case,
    delete,
    exists,
    func,
    insert,
    select,
    update,
)

from wordswarm.base.fields import Json
from wordswarm.errors import NotFoundError
from wordswarm_storage import clock, shares, withdrawals
from wordswarm_storage.database import Database
from wordswarm_storage.engines import Now
from wordswarm_storage.locked import LockedJob, locked_job
from wordswarm_storage.tables import IS_OPEN, ClaimantRow, JobRow, SliceRow, WorkerRow

RESEND_SHARE = 0.5  # of a lease: a slice that nobody has taken by then is sent again
MAX_FAILURES = 5

_THE_SLICE = SliceRow.id == bindparam("slice")
_THE_ATTEMPT = and_(
    _THE_SLICE, SliceRow.attempt == bindparam("try"), SliceRow.worker == bindparam("holder")
)
_HELD = and_(_THE_ATTEMPT, IS_OPEN)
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
_KINDS = select(SliceRow.id, JobRow.kind).join(JobRow).where(SliceRow.id.in_(bindparam("slices")))
_IS_HELD = select(SliceRow.id).where(_HELD)
_LEAVING = exists().where(WorkerRow.id == bindparam("holder"), WorkerRow.leaving)
_RUN = (
    *(SliceRow.id, SliceRow.attempt, SliceRow.worker, SliceRow.key),
    *(SliceRow.long, SliceRow.workers, SliceRow.counted, SliceRow.outcome),
)
_EXTEND_LEASE = update(SliceRow).where(_HELD).values(due_at=_DUE)
_RENEW = _EXTEND_LEASE.returning(*_RUN, Now() - SliceRow.credited_at)
_TOUCH = _EXTEND_LEASE.returning(
    *(select(column).where(_THE_JOB).label(column.key) for column in _CLOCK), Now().label("now")
)
_FINISH = (
    update(SliceRow)
    .where(_THE_ATTEMPT, SliceRow.outcome.is_(None))
    .values(outcome=bindparam("json"), since=Now())
    .values(phase=case((IS_OPEN, "finished"), else_=SliceRow.phase))
    .returning(SliceRow.phase)
)
_REMOVE = delete(SliceRow).where(_HELD).returning(SliceRow.id)
_FINISHED = SliceRow.phase == "finished"
_TAKE = (
    delete(SliceRow)
    .where(SliceRow.job_id == bindparam("job"), _FINISHED)
    .returning(*_RUN, SliceRow.since - SliceRow.credited_at)
)
_TO_END = select(func.count()).where(SliceRow.job_id == bindparam("job"), IS_OPEN)
_TO_BEGIN = _TO_END.where(SliceRow.worker.is_(None))
_UNMERGED = select(SliceRow.job_id).where(_FINISHED).distinct()
_UNMERGED_AMONG = _UNMERGED.where(SliceRow.job_id.in_(bindparam("jobs")))
_OURS = and_(ClaimantRow.id == SliceRow.claimant, ClaimantRow.fleet == bindparam("in_fleet"))
_CREDITED = (
    update(SliceRow).where(_HELD).values(credited_at=bindparam("now"), counted=SliceRow.long)
)
_PUT_BACK = (
    update(SliceRow)
    .where(_THE_ATTEMPT)
    .values(worker=None, phase="open", outcome=None, since=Now(), due_at=0.0)
)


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


class Time(NamedTuple):
    """A job's clock, as one of its slices sees it."""

    seconds_left: float
    ticking: bool  # if not, a renewal under the lock must set it


class Assignment(NamedTuple):
    """A lease, with all that is needed to run the slice."""

    lease: Lease
    request: Json
    wordlist_id: str
    work: Json
    long: bool
    workers: int  # in the fleet, when it was planned
    time: Time


class Run(NamedTuple):
    """An attempt at a slice, which goes on or has finished."""

    slice_id: int
    attempt: int
    worker: str
    key: str
    long: bool
    workers: int
    counted: bool
    outcome: str | None  # as JSON
    seconds: float  # that have not been credited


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
    terms = row.request, row.wordlist_id, rows[0]["work"], rows[0]["long"], workers
    return ids, Assignment(Lease(ids[0], 1, row.id, taker), *terms, Time(job.seconds_left, True))


def claim_unsent(database: Database, fleet: str) -> list[int]:
    """The waiting slices whose messages are overdue, which the caller must now send."""
    overdue = and_(SliceRow.worker.is_(None), SliceRow.due_at < Now())
    due = select(SliceRow.id).join(ClaimantRow, _OURS).where(overdue)
    if database.ask(due.limit(1), in_fleet=fleet) is None:
        return []
    # Without the jobs' locks, so it must never wait for a row.
    unlocked = due.with_for_update(of=SliceRow, skip_locked=True).correlate(None)
    resend_at = Now() + RESEND_SHARE * database.lease_seconds
    claim = update(SliceRow).where(SliceRow.id.in_(unlocked)).values(due_at=resend_at)
    with database.writing(durable=False) as session:
        return sorted(session.scalars(claim.returning(SliceRow.id), {"in_fleet": fleet}))


def kinds_of(database: Database, slice_ids: Sequence[int]) -> dict[int, str]:
    """Of those slices that are still there."""
    with database.reading() as session:
        return dict(session.connection().execute(_KINDS, {"slices": slice_ids}).all())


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
    return Assignment(held, *terms, _time_of(job))


def touch(database: Database, held: Lease) -> Time | None:
    """Renews a lease in one statement, without the job's lock. None if the lease is gone."""
    job = database.ask(_TOUCH, **held.parameters, job=held.job_id, seconds=database.lease_seconds)
    return None if job is None else _time_of(job)


def _time_of(job: Any) -> Time:
    ticking = job.clock_at is not None and job.now - job.clock_at < clock.TICKING_SECONDS
    return Time(clock.seconds_left(job, job.now), ticking)


def is_held(database: Database, held: Lease) -> bool:
    """Whether the slice is still wanted from this worker. It takes no lock."""
    return database.ask(_IS_HELD, **held.parameters) is not None


def renew(job: LockedJob, held: Lease) -> Run | None:
    """Renews a lease, and keeps the job's clock running. None if the lease is gone."""
    if found := job.execute(_RENEW, **held.parameters, seconds=job.lease_seconds).first():
        _run_clock(job)
    return Run(*found) if found else None


def _run_clock(job: LockedJob) -> None:
    job.row.state = "running"
    clock.tick(job.row, job.now, running=True)


def is_leaving(job: LockedJob, held: Lease) -> bool:
    return bool(job.execute(select(_LEAVING), holder=held.worker).scalar())


def note_credited(job: LockedJob, held: Lease) -> None:
    job.execute(_CREDITED, **held.parameters, now=job.now)


def finish(database: Database, held: Lease, outcome: str) -> str | None:
    """Stores a slice's last outcome on its row, without the job's lock or a wait for the disk.

    Gives the slice's phase, or None if the lease is gone and the outcome is dropped.
    """
    with database.writing(durable=False, finishes=True) as session:
        return session.connection().scalar(_FINISH, held.parameters | {"json": outcome})


def take_finished(job: LockedJob, only: int | None = None) -> list[Run]:
    """Removes the job's finished slices, or `only` that one, for their outcomes to be merged."""
    taking = _TAKE if only is None else _TAKE.where(SliceRow.id == only)
    if runs := sorted(starmap(Run, job.execute(taking, job=job.row.id))):
        job.row.state = "running"
    return runs


def to_come(database: Database, job_id: str, *, running_too: bool) -> int:
    """How many of a job's slices wait for a worker or, with `running_too`, are unfinished."""
    (count,) = database.ask(_TO_END if running_too else _TO_BEGIN, job=job_id) or (0,)
    return int(count)


def unmerged(database: Database, job_ids: Sequence[str]) -> Sequence[str]:
    """Those of the jobs that have outcomes waiting."""
    with database.reading() as session:
        return session.connection().scalars(_UNMERGED_AMONG, {"jobs": job_ids}).all()


def unmerged_in(database: Database, fleet: str, crowd: int, seconds: float) -> Sequence[str]:
    """The same for a fleet. Of one larger than `crowd`, outcomes must have waited so long."""
    left = (SliceRow.workers <= crowd) | (SliceRow.since < Now() - seconds)
    with database.reading() as session:
        query = _UNMERGED.join(ClaimantRow, _OURS).where(left)
        return session.scalars(query, {"in_fleet": fleet}).all()


def fail(
    database: Database, held: Lease, cause: str, phase: str = "open", *, still_running: bool = False
) -> None:
    """Puts back a slice that raised, killed its worker, would not stop or could not be merged. Too
    many such faults fail the job."""
    with suppress(NotFoundError), locked_job(database, held.job_id) as job:
        if still_running:
            withdrawals.note(job.session, _is(held))
        failing = _PUT_BACK.where(SliceRow.phase == phase).values(failures=SliceRow.failures + 1)
        if (failures := _put_back(job, held, failing)) and failures >= MAX_FAILURES:
            job.fail(f"a slice failed {failures} times; the last cause was {cause}")


def refuse(database: Database, held: Lease, problem: str) -> None:
    """Fails the job of a slice that cannot use its input, as every other attempt would find."""
    with suppress(NotFoundError), locked_job(database, held.job_id) as job:
        if job.execute(_REMOVE, **held.parameters).first():
            job.fail(problem)


def expire(database: Database) -> list[Lease]:
    """Puts back the slices whose leases ran out, which is no fault of theirs."""
    expired = []
    for held in _leases(database, _OVERDUE):
        with suppress(NotFoundError), locked_job(database, held.job_id) as job:
            withdrawals.note(job.session, _is(held), _OVERDUE)
            if _put_back(job, held, _PUT_BACK.where(IS_OPEN, _OVERDUE)) is not None:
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
        return list(starmap(Lease, session.execute(query.where(IS_OPEN, condition))))


def _put_back(job: LockedJob, held: Lease, statement: Update) -> int | None:
    """Gives the slice's failures, or None if the statement's precondition was false."""
    failures = job.execute(statement.returning(SliceRow.failures), **held.parameters).scalar()
    if failures is not None:
        shares.add(job, [shares.Credit(held.worker, retries=1)])
        clock.tick(job.row, job.now, running=any(job.open_slices().values()))
    return failures
