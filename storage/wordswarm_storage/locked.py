"""A job under its lock: the one place where its answer is stored and its end is set.

Every transaction that changes a job takes this lock first, so what it reads stays true until it
commits. Only sending and leasing touch a slice without it, and they never go on to wait for it.
"""

from collections.abc import Collection, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

from sqlalchemy import Executable, Result, bindparam, delete, select
from sqlalchemy.orm import Session, undefer

from wordswarm.errors import NotFoundError
from wordswarm.models import Json, State, StoppedBy
from wordswarm.version import VERSION
from wordswarm_storage import clock
from wordswarm_storage.database import Database
from wordswarm_storage.engines import Now, wait_for_turn
from wordswarm_storage.tables import JobRow, SampleRow, SliceRow

# Statements that run for every slice are built once; building one costs more than running it.
_LOCK = (
    select(JobRow, Now())
    .where(JobRow.id == bindparam("job"))
    .options(undefer(JobRow.search_state), undefer(JobRow.answer))
    .with_for_update(key_share=True)
)
_OPEN_SLICES = select(SliceRow.key, SliceRow.worker.is_not(None)).filter_by(job_id=bindparam("job"))


def no_such_job(job_id: str) -> NotFoundError:
    return NotFoundError(f"there is no job {job_id!r}")


@dataclass
class LockedJob:
    session: Session
    row: JobRow
    now: float

    @property
    def seconds_used(self) -> float:
        return clock.seconds_used(self.row, self.now)

    @property
    def seconds_left(self) -> float:
        return clock.seconds_left(self.row, self.now)

    def execute(self, statement: Executable, **parameters: object) -> Result[*tuple[Any, ...]]:
        """Runs a statement that loads no row as an object, and so needs nothing of the ORM."""
        return self.session.connection().execute(statement, parameters)

    def open_slices(self) -> dict[str, bool]:
        """Each open slice's key, and whether the slice is running."""
        return dict(self.execute(_OPEN_SLICES, job=self.row.id).all())

    def withdraw(self, keys: Collection[str], open_slices: dict[str, bool]) -> None:
        """Removes some of the open slices, and stops the clock unless one of the rest runs."""
        if keys:
            self.execute(
                delete(SliceRow).filter_by(job_id=self.row.id).where(SliceRow.key.in_(keys))
            )
        running = any(runs for key, runs in open_slices.items() if key not in keys)
        clock.tick(self.row, self.now, running=running)

    def store(self, answer: Json | None, progress: Json) -> None:
        """Keeps the best answer, and a sample if the progress has a new `best` or `bound`."""
        row, moved = self.row, {name: progress[name] for name in ("best", "bound")}
        if answer is not None and answer != row.answer:
            row.answer, row.answer_version = answer, VERSION
        if any(row.progress.get(name) != value for name, value in moved.items()):
            self.session.add(SampleRow(job_id=row.id, seconds=row.seconds, **moved))
        row.progress = progress

    def fail(self, error: str) -> None:
        self.row.error = error[:2000].encode(errors="replace").decode().replace("\0", "")
        self.end("failed", None)

    def end(self, state: State, stopped_by: StoppedBy | None) -> None:
        """Ends the job. Its running slices find their leases gone, and stop."""
        clock.tick(self.row, self.now, running=False)
        self.row.state, self.row.stopped_by, self.row.ended_at = state, stopped_by, self.now
        self.session.execute(delete(SliceRow).where(SliceRow.job_id == self.row.id))


@contextmanager
def locked_job(database: Database, job_id: str, **how: bool) -> Iterator[LockedJob]:
    """A transaction that holds the job's lock, or `NotFoundError`. `how` is as for `writing`."""
    with database.writing(**how) as session:
        wait_for_turn(session, job_id)
        found = session.execute(_LOCK, {"job": job_id}).one_or_none()
        if found is None:
            raise no_such_job(job_id)
        yield LockedJob(session, *found)
