"""Who claims the fleet's time: each unfinished batch, and each unfinished job that is in none.

A transaction takes its jobs' locks before their claimant's row, and never a job's after it.
"""

from collections.abc import Callable
from typing import get_args

from sqlalchemy import bindparam, delete, update
from sqlalchemy.orm import Session

from wordswarm.batches.table import is_batch_id
from wordswarm.contract.models import Priority, State
from wordswarm_storage import deliveries
from wordswarm_storage.engines import Now, upsert
from wordswarm_storage.tables import BatchRow, ClaimantRow

RANKS = {priority: rank for rank, priority in enumerate(reversed(get_args(Priority)))}

_IT = ClaimantRow.id == bindparam("claimant")
_SERVED = update(ClaimantRow).where(_IT).values(served_at=Now()).returning(ClaimantRow.usage_mark)
_MARK = update(ClaimantRow).where(_IT).values(usage_mark=bindparam("mark"))
_FEWER = update(ClaimantRow).where(_IT).values(jobs=ClaimantRow.jobs - bindparam("ended"))
_FEWER_LEFT = _FEWER.returning(ClaimantRow.jobs)
_REMOVE = delete(ClaimantRow).where(_IT)


def join(session: Session, claimant: str, priority: Priority, fleet: str, jobs: int = 1) -> None:
    """Counts jobs that have been queued. A batch that is still at work stays with its fleet."""
    times = {"usage_mark": 0.0, "queued_at": Now(), "served_at": Now()}
    new = upsert(session, ClaimantRow).values(
        id=claimant, fleet=fleet, rank=RANKS[priority], jobs=jobs, **times
    )
    more = {"jobs": ClaimantRow.jobs + jobs}
    session.execute(new.on_conflict_do_update(index_elements=["id"], set_=more))
    if is_batch_id(claimant):
        session.execute(update(BatchRow).filter_by(id=claimant).values(ended_at=None))


def leave(session: Session, claimant: str, state: State, jobs: int = 1) -> None:
    """Counts jobs that ended so. With its last, the claimant goes, and a batch has ended."""
    connection, batch = session.connection(), is_batch_id(claimant)
    if batch and connection.scalar(_FEWER_LEFT, {"claimant": claimant, "ended": jobs}) != 0:
        return
    connection.execute(_REMOVE, {"claimant": claimant})
    if batch:
        connection.execute(update(BatchRow).filter_by(id=claimant).values(ended_at=Now()))
        deliveries.record_batch(session, claimant, state)


def charge(session: Session, claimant: str, new_mark: Callable[[float], float]) -> None:
    """Notes that the claimant has a worker now, and changes its mark, unless it has just gone."""
    connection = session.connection()
    if (mark := connection.scalar(_SERVED, {"claimant": claimant})) is not None:
        connection.execute(_MARK, {"claimant": claimant, "mark": new_mark(mark)})
