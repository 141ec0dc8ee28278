"""A job under its lock: the one place where its answer is stored and its end is set.

Every transaction that changes a job takes this lock first, so what it reads stays true until it
commits. Only sending, leasing, `touch` and `finish` change a slice without it, and then commit.
"""

from collections.abc import Collection, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

from sqlalchemy import (
    ColumnElement,
    Executable,
    Result,
    bindparam,
    delete,
    exists,
    insert,
    select,
    update,
)
from sqlalchemy.orm import Session

from wordswarm.base.fields import Json
from wordswarm.contract.models import State, StoppedBy
from wordswarm.errors import NotFoundError
from wordswarm.version import VERSION
from wordswarm_storage import claimants, clock, deliveries, withdrawals
from wordswarm_storage.database import Database
from wordswarm_storage.engines import Now, is_first, wait_for_turn
from wordswarm_storage.tables import JobRow, LogRow, SampleRow, SliceRow

# Statements that run for every slice are built once; building one costs more than running it.
_COLUMNS = JobRow.__table__.columns
_WHOLE = select(*_COLUMNS, Now())
_SAVE = update(JobRow).where(JobRow.id == bindparam("job"))
_LOCK = _WHOLE.where(JobRow.id == bindparam("job")).with_for_update(key_share=True)
_LOCK_NEXT = (
    _WHOLE.where(JobRow.batch_id == bindparam("batch"), JobRow.ended_at.is_(None))
    .where(JobRow.kind.in_(bindparam("kinds")), ~exists().where(SliceRow.job_id == JobRow.id))
    .order_by(JobRow.ended_at, JobRow.number)  # the order of an index
    .limit(1)
    .with_for_update(key_share=True, skip_locked=True)
)
_DROP_LOG = delete(LogRow).where(LogRow.job_id == bindparam("job"))
_ADD_SAMPLE = insert(SampleRow)
_OPEN_SLICES = select(SliceRow.key, SliceRow.worker.is_not(None)).filter_by(job_id=bindparam("job"))


class LockedError(Exception):
    """Another holds the job's lock. It will look again for outcomes and free places."""


def no_such_job(job_id: str) -> NotFoundError:
    return NotFoundError(f"there is no job {job_id!r}")


@dataclass
class LockedJob:
    session: Session
    row: JobRow
    now: float
    lease_seconds: float
    _left: dict[str, bool] | None = None  # the slices that a merge left, which saves asking again

    @property
    def seconds_used(self) -> float:
        return clock.seconds_used(self.row, self.now)

    @property
    def seconds_left(self) -> float:
        return clock.seconds_left(self.row, self.now)

    @property
    def may_go_on(self) -> bool:
        """Whether it is unfinished, or could be extended."""
        return self.row.state != "failed" and self.row.stopped_by != "proof"

    def execute(self, statement: Executable, **parameters: object) -> Result[*tuple[Any, ...]]:
        """Runs a statement in the job's transaction."""
        return self.session.connection().execute(statement, parameters)

    def open_slices(self) -> dict[str, bool]:
        """The key of each slice that is not yet merged, and whether a worker has taken it."""
        if self._left is not None:
            return self._left
        return dict(self.execute(_OPEN_SLICES, job=self.row.id).all())

    def withdraw(self, keys: Collection[str], open_slices: dict[str, bool]) -> None:
        """Removes some of the open slices, and stops the clock unless one of the rest runs."""
        if keys:
            self._remove_slices(SliceRow.key.in_(keys))
        self._left = {key: runs for key, runs in open_slices.items() if key not in keys}
        clock.tick(self.row, self.now, running=any(self._left.values()))

    def store(self, answer: Json | None, progress: Json) -> None:
        """Keeps the best answer, and a sample if the progress has a new `best` or `bound`."""
        row, moved = self.row, {name: progress[name] for name in ("best", "bound")}
        if answer is not None and answer != row.answer:
            row.answer, row.answer_version = answer, VERSION
        if any(row.progress.get(name) != value for name, value in moved.items()):
            self.execute(_ADD_SAMPLE, job_id=row.id, seconds=row.seconds, **moved)
        row.progress = progress

    def fail(self, error: str) -> None:
        self.row.error = error[:2000].encode(errors="replace").decode().replace("\0", "")
        self.end("failed", None)

    def end(self, state: State, stopped_by: StoppedBy | None) -> None:
        """Ends the job. Its running slices find their leases gone, and stop."""
        clock.tick(self.row, self.now, running=False)
        self.row.state, self.row.stopped_by, self.row.ended_at = state, stopped_by, self.now
        if self.may_go_on:
            withdrawals.stop(self.session, SliceRow.job_id == self.row.id)
        else:
            self.execute(_DROP_LOG, job=self.row.id)
            if self.open_slices():
                self._remove_slices()
        deliveries.record_jobs(self.session, [self.row])
        claimants.leave(self.session, self.row.claimant, state)

    def _remove_slices(self, *conditions: ColumnElement[bool]) -> None:
        withdrawals.note(self.session, SliceRow.job_id == self.row.id, *conditions)
        self.execute(delete(SliceRow).where(SliceRow.job_id == self.row.id, *conditions))


@contextmanager
def locked_job(database: Database, job_id: str, *, durable: bool = True) -> Iterator[LockedJob]:
    """A transaction that holds the job's lock, or `NotFoundError`."""
    with database.writing(durable=durable) as session:
        wait_for_turn(session, job_id)
        yield from _lock(database, session, job_id)


@contextmanager
def job_if_free(database: Database, job_id: str, *, durable: bool = False) -> Iterator[LockedJob]:
    """The same, or `LockedError` in place of a wait. SQLite's one writer never meets that."""
    with database.writing(durable=durable) as session:
        if not is_first(session, job_id):
            raise LockedError
        yield from _lock(database, session, job_id)


@contextmanager
def next_in_batch(database: Database, batch_id: str, kinds: Collection[str]) -> Iterator[LockedJob]:
    """The same for a batch's first unfinished job of those kinds with no slice and no holder."""
    with database.writing(durable=False) as session:
        wanted = {"batch": batch_id, "kinds": sorted(kinds)}
        found = session.connection().execute(_LOCK_NEXT, wanted).first()
        if found is None:
            raise NotFoundError(f"no job of {batch_id} waits for a slice")
        yield from _saving(database, session, *found)


def _lock(database: Database, session: Session, job_id: str) -> Iterator[LockedJob]:
    found = session.connection().execute(_LOCK, {"job": job_id}).first()
    if found is None:
        raise no_such_job(job_id)
    yield from _saving(database, session, *found)


def _saving(database: Database, session: Session, *found: Any) -> Iterator[LockedJob]:
    """Yields the job, then writes the columns that changed. The ORM's way to do that would hold
    the lock, which in SQLite is the whole database's, half as long again."""
    before = dict(zip(_COLUMNS.keys(), found, strict=False))
    yield (job := LockedJob(session, JobRow(**before), found[-1], database.lease_seconds))
    if changed := {name: now for name in before if (now := getattr(job.row, name)) != before[name]}:
        job.execute(_SAVE, job=job.row.id, **changed)
