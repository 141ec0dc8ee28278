"""The tables. Times are seconds since 1970 by the database's clock."""

from typing import Any, ClassVar

from sqlalchemy import JSON, BigInteger, Double, ForeignKey, Index, Integer, MetaData, Text
from sqlalchemy.orm import DeclarativeBase, Mapped, mapped_column

from wordswarm.models import Json, State, StoppedBy

# SQLite numbers rows by itself only in a column declared INTEGER, which has 64 bits there.
SERIAL = BigInteger().with_variant(Integer(), "sqlite")
NEVER_REUSE_IDS = {"sqlite_autoincrement": True}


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
    }


def _of_job(**options: Any) -> Mapped[str]:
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


class JobRow(Row):
    """A job. Its row is the lock for its slices, facts and samples."""

    __tablename__ = "jobs"
    __table_args__ = (
        Index(None, "state", "number"),
        Index(None, "kind", "number"),
        Index(None, "state", "kind", "number"),
        NEVER_REUSE_IDS,
    )

    number: Mapped[int] = mapped_column(SERIAL, primary_key=True)
    id: Mapped[str] = mapped_column(unique=True, index=True)
    kind: Mapped[str]
    state: Mapped[State]
    fleet: Mapped[str]
    wordlist_id: Mapped[str] = mapped_column(ForeignKey("wordlists.id"), index=True)
    budget_seconds: Mapped[float | None]
    seconds: Mapped[float] = mapped_column(default=0.0)
    clock_at: Mapped[float | None]  # when `seconds` was last right; null while no slice runs
    usage_mark: Mapped[float] = mapped_column(default=0.0)  # the scheduler's account of its use
    slices_recorded: Mapped[int] = mapped_column(default=0)
    stopped_by: Mapped[StoppedBy | None]
    error: Mapped[str | None]
    created_at: Mapped[float]
    queued_at: Mapped[float]
    ended_at: Mapped[float | None]
    answer_version: Mapped[str | None]  # the release that wrote the answer; null before the first
    progress: Mapped[Json] = mapped_column(default=dict)
    request: Mapped[Json]
    search_state: Mapped[Json | None] = mapped_column(deferred=True)
    answer: Mapped[Json | None] = mapped_column(deferred=True)


class SliceRow(Row):
    """An open slice. The row goes when the slice is recorded or withdrawn."""

    __tablename__ = "slices"
    __table_args__ = (Index(None, "job_id", "key", unique=True), NEVER_REUSE_IDS)

    id: Mapped[int] = mapped_column(SERIAL, primary_key=True)
    job_id: Mapped[str] = _of_job()
    key: Mapped[str]
    long: Mapped[bool]
    worker: Mapped[str | None]  # who holds the lease; null while the slice waits
    attempt: Mapped[int] = mapped_column(default=0)
    failures: Mapped[int] = mapped_column(default=0)
    since: Mapped[float]  # when it began to wait, or to run
    touched_at: Mapped[float]  # when it was last sent, or its lease renewed
    work: Mapped[Json] = mapped_column(deferred=True)


class FactRow(Row):
    """Something that a search has learned."""

    __tablename__ = "facts"

    job_id: Mapped[str] = _of_job(primary_key=True)
    key: Mapped[str] = mapped_column(primary_key=True)
    # In an array of one, since SQLite would turn a bare JSON number into one of its own.
    value: Mapped[list[Any]] = mapped_column(JSON)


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
    leaving: Mapped[bool]  # takes no new slice: it is stopping, or cut off from Redis
    started_at: Mapped[float]
    seen_at: Mapped[float]
