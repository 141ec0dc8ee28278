"""What each worker did for a job."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from sqlalchemy import JSON, bindparam, select, text

from wordswarm_storage.locked import LockedJob
from wordswarm_storage.tables import ShareRow

_COUNTERS = select(ShareRow.worker, ShareRow.counters).where(
    ShareRow.job_id == bindparam("job"), ShareRow.worker.in_(bindparam("workers"))
)
# As text, since SQLAlchemy would compile its own ON CONFLICT anew each time.
_ADD = text(
    "INSERT INTO shares (job_id, worker, slices, retries, seconds, counters) "
    "VALUES (:job, :worker, :slices, :retries, :seconds, :counters) "
    "ON CONFLICT (job_id, worker) DO UPDATE SET slices = shares.slices + excluded.slices, "
    "retries = shares.retries + excluded.retries, seconds = shares.seconds + excluded.seconds, "
    "counters = excluded.counters"
).bindparams(bindparam("counters", type_=JSON))


class Credit(NamedTuple):
    """What to add to a worker's share."""

    worker: str
    slices: int = 0
    seconds: float = 0.0
    counters: Mapping[str, int] = {}
    retries: int = 0


def add(job: LockedJob, credits: Sequence[Credit]) -> None:
    workers, rows = [credit.worker for credit in credits], []
    totals = dict(job.execute(_COUNTERS, job=job.row.id, workers=workers).all())
    for credit in credits:
        before = totals.get(credit.worker, {})
        grown = {name: before.get(name, 0) + count for name, count in credit.counters.items()}
        totals[credit.worker] = before | grown
        rows.append(credit._asdict() | {"job": job.row.id, "counters": before | grown})
        job.row.slices_recorded += credit.slices
    job.session.connection().execute(_ADD, rows)
