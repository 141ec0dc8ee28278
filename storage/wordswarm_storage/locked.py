"""A job under its lock: the one place where its search is opened and its end is decided.

Every transaction that changes a job takes this lock first, so what it reads stays true until it
commits. Only sending and leasing touch a slice without it, and they never go on to wait for it.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from pydantic import BaseModel
from sqlalchemy import Executable, Result, bindparam, delete, select
from sqlalchemy.orm import Session, undefer

from wordswarm.errors import NotFoundError
from wordswarm.models import State, StoppedBy
from wordswarm.puzzles import search_of
from wordswarm.search import AnySearch
from wordswarm.version import VERSION
from wordswarm_storage import clock
from wordswarm_storage.database import Database
from wordswarm_storage.engines import Now, wait_for_turn
from wordswarm_storage.facts import StoredFacts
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


def open_search(session: Session, row: JobRow) -> AnySearch:
    search_type = search_of(row.kind)
    request = search_type.request_type.model_validate(row.request)
    return search_type(request, StoredFacts(session, row.id), row.search_state)


@dataclass
class LockedJob:
    session: Session
    row: JobRow
    now: float

    @cached_property
    def search(self) -> AnySearch:
        return open_search(self.session, self.row)

    @property
    def seconds_left(self) -> float:
        return clock.seconds_left(self.row, self.now)

    def execute(self, statement: Executable, **parameters: object) -> Result[*tuple[Any, ...]]:
        """Runs a statement that loads no row as an object, and so needs nothing of the ORM."""
        return self.session.connection().execute(statement, parameters)

    def open_slices(self) -> dict[str, bool]:
        """Each open slice's key, and whether the slice is running."""
        return dict(self.execute(_OPEN_SLICES, job=self.row.id).all())

    def merge(self, key: str, outcome: BaseModel) -> dict[str, int]:
        """Folds in an outcome, and ends the job if that settles it. Gives the counters' growth."""
        before = self.row.progress.get("counters", {})
        open_slices = self.open_slices()
        withdrawn = set(self.search.merge(key, outcome, frozenset(open_slices)))
        if withdrawn:
            self.session.execute(
                delete(SliceRow).where(SliceRow.job_id == self.row.id, SliceRow.key.in_(withdrawn))
            )
        running = any(runs for key, runs in open_slices.items() if key not in withdrawn)
        clock.tick(self.row, self.now, running=running)
        self.save_search()
        self.settle()
        return {name: n - before.get(name, 0) for name, n in self.row.progress["counters"].items()}

    def save_search(self) -> None:
        self.row.search_state = self.search.state.model_dump(mode="json")

    def settle(self) -> None:
        """Stores the search's report, and ends the job if the search or its time is over."""
        row, report = self.row, self.search.report()
        if report.answer is not None and report.answer != row.answer:
            row.answer, row.answer_version = report.answer, VERSION
        moved = {"best": report.best, "bound": report.bound}
        if any(row.progress.get(name) != value for name, value in moved.items()):
            self.session.add(SampleRow(job_id=row.id, seconds=row.seconds, **moved))
        row.progress = moved | {"fraction": report.fraction, "counters": dict(report.counters)}
        if report.stopped_by:
            self.end("succeeded", report.stopped_by)
        elif row.clock_at is None and self.seconds_left == 0:
            self.end("succeeded", "time")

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
