"""Slices that were taken from a worker while it ran them. It is busy until it has stopped."""

from collections.abc import Sequence

from sqlalchemy import ColumnElement, Row, delete, select, update
from sqlalchemy.orm import Session

from wordswarm_storage.database import Database
from wordswarm_storage.engines import upsert
from wordswarm_storage.tables import IS_OPEN, JobRow, SliceRow, WithdrawalRow

_RUNNING = select(
    *(SliceRow.worker, SliceRow.id, SliceRow.attempt),
    *(SliceRow.job_id, JobRow.kind, SliceRow.key),
).join(JobRow)


def note(session: Session, *conditions: ColumnElement[bool]) -> None:
    """Notes the workers of those slices, which are about to be removed or put back."""
    running = _RUNNING.where(SliceRow.worker.is_not(None), IS_OPEN, *conditions)
    columns = WithdrawalRow.__table__.columns.keys()
    new = upsert(session, WithdrawalRow).from_select(columns, running)
    session.connection().execute(new.on_conflict_do_nothing())


def stop(session: Session, *conditions: ColumnElement[bool]) -> None:
    """Removes those slices that wait, as their jobs end. The rest may yet bring an outcome."""
    connection = session.connection()
    connection.execute(delete(SliceRow).where(SliceRow.worker.is_(None), *conditions))
    note(session, *conditions)
    connection.execute(update(SliceRow).where(*conditions).values(phase="stopped"))


def resume(session: Session, jobs: ColumnElement[bool]) -> None:
    """Makes the outcomes that stopped slices brought due to be merged. Later ones are dropped."""
    stopped = SliceRow.job_id.in_(select(JobRow.id).where(jobs)), SliceRow.phase == "stopped"
    session.connection().execute(delete(SliceRow).where(*stopped, SliceRow.outcome.is_(None)))
    session.connection().execute(update(SliceRow).where(*stopped).values(phase="finished"))


def under(database: Database, parent: str) -> Sequence[Row[str, int]]:
    """Of one parent process's workers: each worker, with its slice."""
    query = select(WithdrawalRow.worker, WithdrawalRow.slice_id)
    ours = WithdrawalRow.worker.startswith(f"{parent}.", autoescape=True)
    with database.reading() as session:
        return session.execute(query.where(ours)).all()


def clear(database: Database, worker: str, slice_id: int) -> None:
    """The worker no longer runs the slice."""
    with database.writing(durable=False, finishes=True) as session:
        session.execute(delete(WithdrawalRow).filter_by(worker=worker, slice_id=slice_id))
