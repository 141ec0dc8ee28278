"""The tables. Times are seconds since 1970 by the database's clock."""

from typing import Any, ClassVar

from sqlalchemy import (
    JSON,
    BigInteger,
    ColumnElement,
    Double,
    ForeignKey,
    Index,
    Integer,
    MetaData,
    Text,
    false,
    select,
    text,
)
from sqlalchemy.orm import DeclarativeBase, Mapped, column_property, mapped_column

from wordswarm.base.fields import Json
from wordswarm.contract.models import Priority, State, StoppedBy

# SQLite numbers rows by itself only in a column declared INTEGER, which has 64 bits there.
SERIAL = BigInteger().with_variant(Integer(), "sqlite")
NEVER_REUSE_IDS = {"sqlite_autoincrement": True}
HIDDEN = "/"  # is in the id of a hidden job, and of no other


class Row(DeclarativeBase):
    metadata = MetaData(
        naming_convention={
            "pk": "pk_%(table_name)s",
            "fk": "fk_%(table_name)s_%(column_0_name)s",
            "ix": "ix_%(table_name)s_%(column_0_N_name)s",
        }
    )
    type_annotation_map: ClassVar = {
        str: Text(),
        float: Double(),
        int: BigInteger(),
        Json: JSON(none_as_null=True),
        State: Text(),
        Priority: Text(),
    }


def _of_job(**options: Any) -> Mapped[Any]:
    return mapped_column(ForeignKey("jobs.id", ondelete="CASCADE"), **options)


class ListRow(Row):
    """A word list, by its digest."""

    __tablename__ = "wordlists"

    id: Mapped[str] = mapped_column(primary_key=True)
    name: Mapped[str | None]
    kept: Mapped[bool]  # if not, it goes with the last job that uses it
    lengths: Mapped[Json]
    has_counts: Mapped[bool]
    data: Mapped[bytes] = mapped_column(deferred=True)
    created_at: Mapped[float]


class DeliveryRow(Row):
    """A call to a webhook, for one end of a job or a batch."""

    __tablename__ = "deliveries"
    __table_args__ = (NEVER_REUSE_IDS,)

    number: Mapped[int] = mapped_column(SERIAL, primary_key=True)
    id: Mapped[str]  # by which a receiver knows a repeat
    job_id: Mapped[str | None] = _of_job(index=True)
    batch_id: Mapped[str | None] = mapped_column(
        ForeignKey("batches.id", ondelete="CASCADE"), index=True
    )
    url: Mapped[str]
    told: Mapped[Json]  # how it ended
    status: Mapped[Json]  # its `state`, `attempts` and last `error`
    created_at: Mapped[float]
    due_at: Mapped[float | None] = mapped_column(index=True)  # null once no attempt is to follow


def _latest_delivery(owned: ColumnElement[bool]) -> Any:
    query = select(DeliveryRow.status).where(owned).order_by(DeliveryRow.number.desc()).limit(1)
    return column_property(query.correlate_except(DeliveryRow).scalar_subquery())


class BatchRow(Row):
    """Many jobs as one piece of work."""

    __tablename__ = "batches"
    __table_args__ = (NEVER_REUSE_IDS,)

    number: Mapped[int] = mapped_column(SERIAL, primary_key=True)
    id: Mapped[str] = mapped_column(unique=True, index=True)
    label: Mapped[str | None]
    priority: Mapped[Priority]
    created_at: Mapped[float]
    ended_at: Mapped[float | None]
    varied: Mapped[Json] = mapped_column(deferred=True)  # the fields in which its requests differ
    webhook: Mapped[str | None]
    delivery: Mapped[Json | None] = _latest_delivery(DeliveryRow.batch_id == id)


class JobRow(Row):
    """A job. Its row is the lock for its slices, facts and samples."""

    __tablename__ = "jobs"
    __table_args__ = (
        Index(None, "state", "number"),
        Index(None, "kind", "number"),
        Index(None, "state", "kind", "number"),
        Index(None, "label", "number"),
        Index(None, "batch_id", "state"),
        Index(None, "tallied", "state"),
        # With the nulls in it, SQLite would read every job through it for any `making IS NULL`.
        Index(None, "making", unique=True, sqlite_where=text("making IS NOT NULL")),
        Index(None, "batch_id", "ended_at", "number"),
        NEVER_REUSE_IDS,
    )

    number: Mapped[int] = mapped_column(SERIAL, primary_key=True)
    id: Mapped[str] = mapped_column(unique=True, index=True)
    kind: Mapped[str]
    state: Mapped[State]
    wordlist_id: Mapped[str] = mapped_column(ForeignKey("wordlists.id"), index=True)
    budget_seconds: Mapped[float | None]
    seconds: Mapped[float] = mapped_column(default=0.0)
    clock_at: Mapped[float | None]  # when `seconds` was last right; null while no slice runs
    slices_recorded: Mapped[int] = mapped_column(default=0)
    stopped_by: Mapped[StoppedBy | None]
    error: Mapped[str | None]
    created_at: Mapped[float]
    queued_at: Mapped[float]  # when it last began to wait for a worker
    ended_at: Mapped[float | None]
    answer_version: Mapped[str | None]  # the release that wrote the answer; null before the first
    progress: Mapped[Json] = mapped_column(default=dict)
    request: Mapped[Json]
    search_state: Mapped[Json | None] = mapped_column(deferred=True)
    answer: Mapped[Json | None] = mapped_column(deferred=True)
    batch_id: Mapped[str | None] = mapped_column(ForeignKey("batches.id"))
    label: Mapped[str | None]
    priority: Mapped[Priority] = mapped_column(server_default="normal")
    question: Mapped[str | None] = mapped_column(index=True)  # `Request.question_key`
    making: Mapped[str | None]  # a hidden job's key
    expires_at: Mapped[float | None] = mapped_column(index=True)  # if it is not to be kept
    reused_from: Mapped[str | None]  # the job whose proof it has, which may be gone
    waited: Mapped[float | None]  # seconds for its first slice, since it was queued by a user
    tallied: Mapped[bool] = mapped_column(server_default=false())  # see `tallies`
    webhook: Mapped[str | None]
    delivery: Mapped[Json | None] = _latest_delivery(DeliveryRow.job_id == id)

    @property
    def claimant(self) -> str:
        return self.batch_id or self.id


class ClaimantRow(Row):
    """An unfinished batch, or an unfinished job that is in none. Dispatch reads these, not jobs."""

    __tablename__ = "claimants"
    __table_args__ = (
        Index(None, "fleet", "rank", "usage_mark", "queued_at"),
        Index(None, "fleet", "queued_at"),
        Index(None, "fleet", "served_at"),
    )

    id: Mapped[str] = mapped_column(primary_key=True)
    fleet: Mapped[str]
    rank: Mapped[int]  # of its priority, from 0 for the highest
    jobs: Mapped[int]  # that are unfinished
    usage_mark: Mapped[float]  # the scheduler's account of its use; 0 before it has had any
    queued_at: Mapped[float]
    served_at: Mapped[float]  # when it last had a worker, or was queued


class SliceRow(Row):
    """A slice. The row goes when its outcome is merged, or it is withdrawn."""

    __tablename__ = "slices"
    __table_args__ = (Index(None, "job_id", "key", unique=True), NEVER_REUSE_IDS)

    id: Mapped[int] = mapped_column(SERIAL, primary_key=True)
    job_id: Mapped[str] = _of_job()
    key: Mapped[str]
    long: Mapped[bool]
    worker: Mapped[str | None]  # who holds the lease; null while the slice waits
    attempt: Mapped[int] = mapped_column(default=0)
    failures: Mapped[int] = mapped_column(default=0)
    since: Mapped[float]  # when it began to wait or to run, or finished
    due_at: Mapped[float]  # when it is to be sent again, or its lease runs out
    work: Mapped[Json] = mapped_column(deferred=True)
    claimant: Mapped[str] = mapped_column(server_default="", index=True)
    workers: Mapped[int] = mapped_column(server_default="0")  # in the fleet, when it was planned
    credited_at: Mapped[float] = mapped_column(server_default="0")  # its run, up to this time
    counted: Mapped[bool] = mapped_column(server_default=false())  # a long one is, as it begins
    # `open` while it waits or runs; `finished` once its outcome waits to be merged; `stopped` if
    # its job ended first, and then its outcome is kept for an extension.
    phase: Mapped[str] = mapped_column(server_default="open", index=True)
    outcome: Mapped[str | None] = mapped_column(deferred=True)  # as JSON


IS_OPEN = SliceRow.phase == "open"


class WithdrawalRow(Row):
    """A slice that was taken from a worker, which may still be running it."""

    __tablename__ = "withdrawals"

    worker: Mapped[str] = mapped_column(primary_key=True)
    slice_id: Mapped[int] = mapped_column(primary_key=True)
    attempt: Mapped[int] = mapped_column(primary_key=True)
    job_id: Mapped[str]
    kind: Mapped[str]
    key: Mapped[str]


class FactRow(Row):
    """Something that a search has learned."""

    __tablename__ = "facts"

    job_id: Mapped[str] = _of_job(primary_key=True)
    key: Mapped[str] = mapped_column(primary_key=True)
    # In an array of one, since SQLite would turn a bare JSON number into one of its own.
    value: Mapped[list[Any]] = mapped_column(JSON)


class LogRow(Row):
    """A job's log."""

    __tablename__ = "logs"

    job_id: Mapped[str] = _of_job(primary_key=True)
    size: Mapped[int]  # in bytes


class EntryRow(Row):
    """An entry of a log."""

    __tablename__ = "entries"
    __table_args__ = (Index(None, "job_id", "position"), NEVER_REUSE_IDS)

    position: Mapped[int] = mapped_column(SERIAL, primary_key=True)
    job_id: Mapped[str] = mapped_column(ForeignKey("logs.job_id", ondelete="CASCADE"))
    cost: Mapped[int]
    data: Mapped[bytes]


class SampleRow(Row):
    """A moment at which a job's answer or bound moved."""

    __tablename__ = "samples"

    id: Mapped[int] = mapped_column(SERIAL, primary_key=True)
    job_id: Mapped[str] = _of_job(index=True)
    seconds: Mapped[float]
    best: Mapped[float | None]
    bound: Mapped[float | None]


class ShareRow(Row):
    """What one worker did for one job."""

    __tablename__ = "shares"

    job_id: Mapped[str] = _of_job(primary_key=True)
    worker: Mapped[str] = mapped_column(primary_key=True)
    slices: Mapped[int]
    retries: Mapped[int]
    seconds: Mapped[float]
    counters: Mapped[Json]


class TallyRow(Row):
    """A running total of the metrics."""

    __tablename__ = "tallies"

    name: Mapped[str] = mapped_column(primary_key=True)
    value: Mapped[float]


class KeyRow(Row):
    """An idempotency key, with a digest of the request that first used it."""

    __tablename__ = "idempotency_keys"

    key: Mapped[str] = mapped_column(primary_key=True)
    digest: Mapped[str]
    job_id: Mapped[str] = _of_job(index=True)


class WorkerRow(Row):
    """A worker, as its parent process last saw it."""

    __tablename__ = "workers"

    id: Mapped[str] = mapped_column(primary_key=True)
    parent: Mapped[str]
    fleet: Mapped[str]
    host: Mapped[str]
    pid: Mapped[int]
    kinds: Mapped[str] = mapped_column(server_default="")  # that it runs, each between spaces
    leaving: Mapped[bool]  # takes no new slice: it is stopping, or cut off from Redis
    started_at: Mapped[float]
    live_until: Mapped[float]  # after which it is taken to be gone
