"""A slice's transitions. Each states its precondition, so a slice is recorded once."""

from contextlib import suppress
from dataclasses import dataclass
from itertools import starmap

from sqlalchemy import ColumnElement, and_, delete, select, update

from storage import clock
from storage.database import Database
from storage.dispatch import must_give_way
from storage.engines import Now
from storage.locked import LockedJob, locked_job
from storage.tables import ShareRow, SliceRow
from wordswarm.errors import NotFoundError
from wordswarm.models import Json

LEASE_SECONDS = 10.0
MAX_FAILURES = 5


@dataclass(frozen=True)
class Lease:
    """One worker's right to record one attempt at a slice."""

    slice_id: int
    attempt: int
    job_id: str
    worker: str

    @property
    def holds(self) -> ColumnElement[bool]:
        return and_(
            SliceRow.id == self.slice_id,
            SliceRow.attempt == self.attempt,
            SliceRow.worker == self.worker,
        )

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
    """Leases a waiting slice. None if the message was late or doubled."""
    waits = and_(SliceRow.id == slice_id, SliceRow.worker.is_(None))
    with database.reading() as session:
        job_id = session.scalar(select(SliceRow.job_id).where(waits))
    if job_id is None:
        return None
    with suppress(NotFoundError), locked_job(database, job_id, durable=False) as job:
        if job.seconds_left == 0:
            if job.session.scalar(delete(SliceRow).where(waits).returning(SliceRow.id)):
                _pause_if_idle(job)
                job.settle()
            return None
        taken = job.session.execute(
            update(SliceRow)
            .where(waits)
            .values(worker=worker, attempt=SliceRow.attempt + 1, since=job.now, touched_at=job.now)
            .returning(SliceRow.attempt, SliceRow.work)
        ).one_or_none()
        if taken:
            row = job.row
            row.state = "running"
            clock.tick(row, job.now, running=True)
            held = Lease(slice_id, taken.attempt, job_id, worker)
            return Assignment(held, row.request, row.wordlist_id, taken.work, job.seconds_left)
    return None


def is_held(database: Database, held: Lease) -> bool:
    """Whether the slice is still wanted from this worker. It takes no lock."""
    with database.reading() as session:
        return session.scalar(select(SliceRow.id).where(held.holds)) is not None


def renew(database: Database, held: Lease, outcome: Json | None = None) -> float:
    """Renews a lease, and merges an early outcome. Gives the seconds that the slice may yet run."""
    durable = outcome is not None
    with suppress(NotFoundError), locked_job(database, held.job_id, durable=durable) as job:
        row = job.session.scalar(select(SliceRow).where(held.holds))
        if row is None:
            return 0.0
        clock.charge(job.row, job.now - row.touched_at, job.now)
        clock.tick(job.row, job.now, running=True)
        job.session.execute(update(SliceRow).where(held.holds).values(touched_at=job.now))
        gives_way = row.long and must_give_way(job, row)
        if outcome is not None:
            _merge(job, row.key, outcome, held.worker)
        return 0.0 if gives_way else job.seconds_left
    return 0.0


def record(database: Database, held: Lease, outcome: Json) -> bool:
    """Closes the slice and merges its outcome. False if the lease is gone."""
    with suppress(NotFoundError), locked_job(database, held.job_id) as job:
        closed = job.session.execute(
            delete(SliceRow)
            .where(held.holds)
            .returning(SliceRow.key, SliceRow.since, SliceRow.touched_at)
        ).one_or_none()
        if closed:
            clock.charge(job.row, job.now - closed.touched_at, job.now)
            job.row.slices_recorded += 1
            share = _merge(job, closed.key, outcome, held.worker)
            share.slices += 1
            share.seconds += job.now - closed.since
            return True
    return False


def fail(database: Database, held: Lease, cause: str) -> None:
    """Puts back a slice that raised or killed its worker. Too many such faults fail the job."""
    with suppress(NotFoundError), locked_job(database, held.job_id) as job:
        failures = _put_back(job, held, held.holds, SliceRow.failures + 1)
        if failures is not None and failures >= MAX_FAILURES:
            job.fail(f"a slice failed {failures} times; the last cause was {cause}")


def expire(database: Database) -> list[Lease]:
    """Puts back the slices whose leases ran out, which is no fault of theirs."""
    overdue = and_(SliceRow.worker.is_not(None), SliceRow.touched_at < Now() - LEASE_SECONDS)
    expired = []
    for held in _leases(database, overdue):
        with suppress(NotFoundError), locked_job(database, held.job_id) as job:
            if _put_back(job, held, and_(held.holds, overdue), SliceRow.failures + 0) is not None:
                expired.append(held)
    return expired


def held_under(database: Database, parent: str) -> list[Lease]:
    """The leases of one parent process's workers."""
    return _leases(database, SliceRow.worker.startswith(f"{parent}.", autoescape=True))


def _leases(database: Database, condition: ColumnElement[bool]) -> list[Lease]:
    query = select(SliceRow.id, SliceRow.attempt, SliceRow.job_id, SliceRow.worker)
    with database.reading() as session:
        return list(starmap(Lease, session.execute(query.where(condition))))


def _put_back(
    job: LockedJob, held: Lease, condition: ColumnElement[bool], failures: ColumnElement[int]
) -> int | None:
    """Makes a slice wait, due to be sent at once. Its failures; None if the condition is false."""
    count = job.session.scalar(
        update(SliceRow)
        .where(condition)
        .values(worker=None, failures=failures, since=job.now, touched_at=0.0)
        .returning(SliceRow.failures)
    )
    if count is not None:
        _share(job, held.worker).retries += 1
        _pause_if_idle(job)
    return count


def _pause_if_idle(job: LockedJob) -> None:
    clock.tick(job.row, job.now, running=any(job.open_slices().values()))


def _merge(job: LockedJob, key: str, outcome: Json, worker: str) -> ShareRow:
    """Merges an outcome, and credits the worker with what it added to the counters."""
    before = job.row.progress.get("counters", {})
    job.merge(key, outcome)
    share = _share(job, worker)
    share.counters = {
        name: share.counters.get(name, 0) + total - before.get(name, 0)
        for name, total in job.row.progress["counters"].items()
    }
    return share


def _share(job: LockedJob, worker: str) -> ShareRow:
    share = job.session.get(ShareRow, (job.row.id, worker))
    if share is None:
        share = ShareRow(
            job_id=job.row.id, worker=worker, slices=0, retries=0, seconds=0.0, counters={}
        )
        job.session.add(share)
    return share
