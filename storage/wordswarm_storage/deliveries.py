"""The calls to webhooks. Each is recorded in the transaction that ends its job or batch."""

import secrets
from collections.abc import Iterable, Sequence

from sqlalchemy import ColumnElement, func, insert, select, update
from sqlalchemy.orm import Session

from wordswarm.base.fields import Json
from wordswarm.batches.table import state_at_end
from wordswarm.contract.models import State
from wordswarm_storage.database import Database
from wordswarm_storage.engines import Now
from wordswarm_storage.tables import BatchRow, DeliveryRow, JobRow

_NEW = insert(DeliveryRow).values(
    created_at=Now(), due_at=Now(), status={"state": "pending", "attempts": 0, "error": None}
)
_IS_DUE = DeliveryRow.due_at <= select(Now()).scalar_subquery()


def record_jobs(session: Session, ended: Iterable[JobRow]) -> None:
    """For those of the jobs that have a webhook."""
    told = ("id", "kind", "label", "state", "stopped_by", "error")
    rows = [
        _row(job.webhook, {name: getattr(job, name) for name in told}, job_id=job.id)
        for job in ended
        if job.webhook
    ]
    if rows:
        session.connection().execute(_NEW, rows)


def record_stored(session: Session, ended: ColumnElement[bool]) -> None:
    """The same for jobs whose end is in their rows already."""
    record_jobs(session, session.scalars(select(JobRow).where(ended, JobRow.webhook.is_not(None))))


def record_batch(session: Session, batch_id: str, last: State) -> None:
    """If it has a webhook. `last` is how its last job ended, whose row may not say so yet."""
    url, label = session.execute(
        select(BatchRow.webhook, BatchRow.label).filter_by(id=batch_id)
    ).one()
    if url:
        states = session.scalars(select(JobRow.state).filter_by(batch_id=batch_id).distinct())
        told = {"id": batch_id, "label": label, "state": state_at_end({last, *states})}
        session.connection().execute(_NEW, _row(url, told, batch_id=batch_id))


def claim(database: Database, most: int, seconds: float) -> Sequence[DeliveryRow]:
    """Some that are due, oldest first. Unless settled, they fall due again after so long."""
    due = select(DeliveryRow.number).where(_IS_DUE).order_by(DeliveryRow.due_at).limit(most)
    if database.ask(due) is None:
        return []
    with database.writing(durable=False) as session:
        these = DeliveryRow.number.in_(session.scalars(due.with_for_update(skip_locked=True)).all())
        session.connection().execute(
            update(DeliveryRow).where(these).values(due_at=Now() + seconds)
        )
        claimed = session.scalars(select(DeliveryRow).where(these)).all()
        session.expunge_all()
    return claimed


def settle(
    database: Database, claimed: DeliveryRow, error: str | None, pause: float | None
) -> None:
    """Notes an attempt, unless another has been claimed since. With a `pause`, one more follows."""
    state = "delivered" if error is None else "failed" if pause is None else "pending"
    status = {"state": state, "attempts": claimed.status["attempts"] + 1, "error": error}
    held = update(DeliveryRow).filter_by(number=claimed.number, due_at=claimed.due_at)
    with database.writing(durable=False) as session:
        due_at = None if pause is None else Now() + pause
        session.connection().execute(held.values(status=status, due_at=due_at))


def pending(database: Database) -> tuple[int, float]:
    """How many are still to be delivered, and the seconds for which the oldest has been."""
    query = select(func.count(), Now() - func.min(DeliveryRow.created_at))
    count, seconds = database.ask(query.where(DeliveryRow.due_at > 0)) or (0, None)
    return count, seconds or 0.0


def _row(url: str, told: Json, **owner: str) -> Json:
    return {"id": f"msg_{secrets.token_hex(12)}", "url": url, "told": told, **owner}
