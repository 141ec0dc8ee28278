"""A job under its lock: the one place where its search is opened and its end is decided.

Every transaction that changes a job or its slices takes this lock first, so what it reads of them
stays true until it commits, and no two transactions wait for each other.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property

from sqlalchemy import delete, select
from sqlalchemy.orm import Session, undefer

from storage import clock
from storage.database import Database
from storage.engines import Now
from storage.facts import StoredFacts
from storage.tables import JobRow, SampleRow, SliceRow
from wordswarm.errors import NotFoundError
from wordswarm.models import Json, State, StoppedBy
from wordswarm.puzzles import SEARCHES
from wordswarm.search import AnySearch
from wordswarm.version import VERSION


def no_such_job(job_id: str) -> NotFoundError:
    return NotFoundError(f"there is no job {job_id!r}")


def open_search(session: Session, row: JobRow) -> AnySearch:
    search_type = SEARCHES[row.kind]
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

    def open_slices(self) -> dict[str, bool]:
        """Each open slice's key, and whether the slice is running."""
        query = select(SliceRow.key, SliceRow.worker).where(SliceRow.job_id == self.row.id)
        return {key: worker is not None for key, worker in self.session.execute(query)}

    def merge(self, key: str, outcome: Json) -> None:
        """Folds an outcome into the search, and ends the job if that settles it."""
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
def locked_job(database: Database, job_id: str, *, durable: bool = True) -> Iterator[LockedJob]:
    """A transaction that holds the job's lock, or `NotFoundError`."""
    query = select(JobRow, Now()).where(JobRow.id == job_id).options(undefer(JobRow.search_state))
    with database.writing(durable=durable) as session:
        found = session.execute(query.with_for_update(key_share=True)).one_or_none()
        if found is None:
            raise no_such_job(job_id)
        row, now = found
        # PostgreSQL may have read its clock before it waited for the lock.
        yield LockedJob(session, row, max(now, row.clock_at or now))
