"""A job's log, in the database. Neither reading nor appending takes the job's lock."""

from collections.abc import Mapping, Sequence
from contextlib import suppress

from sqlalchemy import bindparam, delete, func, insert, select, tuple_, update

from wordswarm.contract import log
from wordswarm.errors import NotFoundError, UnavailableError
from wordswarm_storage.database import Database, Session
from wordswarm_storage.engines import upsert
from wordswarm_storage.locked import locked_job
from wordswarm_storage.tables import EntryRow, JobRow, LogRow

_PAGE = 256

_THE_LOG = LogRow.job_id == bindparam("job")
# Appenders queue on this row, so a job's entries commit in the order of their positions.
_GROW = update(LogRow).where(_THE_LOG).values(size=LogRow.size + bindparam("more"))
_GROWN = _GROW.returning(LogRow.size)
_ADD = insert(EntryRow)
_ITS = EntryRow.job_id == bindparam("job")
_NEXT = select(EntryRow.position, EntryRow.data).where(_ITS, EntryRow.position > bindparam("after"))
_NEXT_PAGE = _NEXT.order_by(EntryRow.position).limit(_PAGE)
# A second update of a log's row makes PostgreSQL check its foreign key, which would wait for a
# deletion of the job that waits for that row. This keeps off a deletion, and not the job's lock.
_KEEP_JOB = (
    select(JobRow.id)
    .where(JobRow.id == bindparam("job"))
    .with_for_update(read=True, key_share=True, skip_locked=True)
)


class StoredLog(log.Log):
    """While the database is away, it takes nothing and has nothing new."""

    def __init__(self, database: Database, job_id: str) -> None:
        self._database, self.name = database, job_id

    def append(self, entries: Mapping[int, bytes]) -> None:
        with suppress(NotFoundError, UnavailableError):
            if entries and not self._appended(entries):
                # Under the lock for once, so that no log begins after the job has dropped its own.
                with locked_job(self._database, self.name, durable=False) as job:
                    if job.may_go_on:
                        new = upsert(job.session, LogRow).values(job_id=self.name, size=0)
                        job.execute(new.on_conflict_do_nothing())
                self._appended(entries)

    def page(self, after: int) -> Sequence[tuple[int, bytes]]:
        with suppress(UnavailableError), self._database.reading() as session:
            found = session.connection().execute(_NEXT_PAGE, {"job": self.name, "after": after})
            return [(position, data) for position, data in found]
        return []

    def _appended(self, entries: Mapping[int, bytes]) -> bool:
        """False if the job has no log."""
        job = {"job": self.name}
        more = sum(len(entry) + log.ENTRY_BYTES for entry in entries.values())
        with self._database.writing(durable=False, finishes=True) as session:
            if not (grown := session.connection().execute(_GROWN, job | {"more": more}).first()):
                return False
            rows = [{"job_id": self.name, "cost": c, "data": data} for c, data in entries.items()]
            session.connection().execute(_ADD, rows)
            if grown.size > log.MAX_LOG_BYTES:
                self._thin(session)
        return True

    def _thin(self, session: Session) -> None:
        connection, job = session.connection(), {"job": self.name}
        if not connection.execute(_KEEP_JOB, job).first():
            return
        sizes = select(EntryRow.cost, EntryRow.position, func.length(EntryRow.data)).where(_ITS)
        cut, size = log.thinned((*row,) for row in connection.execute(sizes, job))
        cheap = tuple_(EntryRow.cost, EntryRow.position) <= cut
        connection.execute(delete(EntryRow).where(_ITS, cheap), job)
        connection.execute(update(LogRow).where(_THE_LOG).values(size=size), job)
