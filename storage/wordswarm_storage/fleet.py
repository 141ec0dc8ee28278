"""The register of workers."""

from collections.abc import Collection
from dataclasses import dataclass

from sqlalchemy import (
    ColumnElement,
    Exists,
    ScalarSelect,
    SQLColumnExpression,
    bindparam,
    delete,
    exists,
    func,
    insert,
    literal,
    select,
    update,
)

from wordswarm.contract.models import ACTIVE
from wordswarm_storage.database import Database
from wordswarm_storage.engines import Now
from wordswarm_storage.tables import ClaimantRow, JobRow, SliceRow, WithdrawalRow, WorkerRow

FORGET_SECONDS = 3600.0
ASIDE = "aside"  # in place of a fleet, for claimants whose kinds no worker has
IS_LIVE = WorkerRow.live_until > Now()
_SIGN = (
    update(WorkerRow)
    .where(WorkerRow.id == bindparam("worker"))
    .values(live_until=Now() + bindparam("seconds"))
)


@dataclass(frozen=True)
class Parent:
    """The process that forks a machine's workers and answers for them."""

    id: str
    host: str
    fleet: str

    def worker_id(self, pid: int) -> str:
        return f"{self.id}.{pid}"


def runs(kind: SQLColumnExpression[str]) -> ColumnElement[bool]:
    """Whether a worker has that puzzle."""
    return (
        func.replace(WorkerRow.kinds, literal(" ").concat(kind).concat(" "), "") != WorkerRow.kinds
    )


def live_workers(
    fleet: str | SQLColumnExpression[str], *such: ColumnElement[bool]
) -> ScalarSelect[int]:
    """How many of the fleet's workers can take a slice."""
    count = select(func.count()).where(WorkerRow.fleet == fleet, IS_LIVE, ~WorkerRow.leaving, *such)
    return count.scalar_subquery()


def has_no_worker(claimant: SQLColumnExpression[str], *such: ColumnElement[bool]) -> Exists:
    """Whether that batch or job is unfinished, and no worker of its fleet can take a slice."""
    able = exists().where(WorkerRow.fleet == ClaimantRow.fleet, IS_LIVE, ~WorkerRow.leaving, *such)
    return exists().where(ClaimantRow.id == claimant, ~able.correlate_except(WorkerRow))


def kinds_in(database: Database, fleet: str) -> set[str]:
    """The puzzles that some live worker of the fleet has."""
    with database.reading() as session:
        theirs = select(WorkerRow.kinds).where(WorkerRow.fleet == fleet, IS_LIVE).distinct()
        return set("".join(session.scalars(theirs)).split())


def has_workers(database: Database, fleet: str) -> bool:
    return any(database.ask(select(live_workers(fleet))) or ())


def takes_work(database: Database, worker: str) -> bool:
    able = select(WorkerRow.id).where(WorkerRow.id == worker, IS_LIVE, ~WorkerRow.leaving)
    return database.ask(able) is not None


def register(
    database: Database,
    parent: Parent,
    pids: Collection[int],
    kinds: Collection[str] = (),
    *,
    leaving: bool = False,
) -> None:
    """Says that these are all of the parent's workers, and that they are alive."""
    ours = WorkerRow.parent == parent.id
    seen = {"leaving": leaving, "live_until": Now() + database.lease_seconds}
    fixed = {"parent": parent.id, "host": parent.host, "fleet": parent.fleet, "started_at": Now()}
    fixed["kinds"] = f" {' '.join(kinds)} "
    with database.writing(durable=False) as session:
        connection = session.connection()
        touch = update(WorkerRow).where(ours).values(seen).returning(WorkerRow.pid)
        known = set(connection.scalars(touch))
        if gone := known.difference(pids):
            connection.execute(delete(WorkerRow).where(ours, WorkerRow.pid.in_(gone)))
        if new := [{"id": parent.worker_id(pid), "pid": pid} for pid in set(pids) - known]:
            connection.execute(insert(WorkerRow).values(fixed | seen), new)


def sign_durably(database: Database, worker: str) -> None:
    """A sign of life that waits for the disk, and so takes every earlier commit there with it."""
    with database.writing(finishes=True) as session:
        session.connection().execute(_SIGN, {"worker": worker, "seconds": database.lease_seconds})


def forget(database: Database, ended_fleet: str | None = None) -> None:
    """Removes the workers that have long been gone, and all those of a fleet that has ended."""
    stale = (WorkerRow.live_until < Now() - FORGET_SECONDS) | (WorkerRow.fleet == ended_fleet)
    with database.writing() as session:
        session.execute(delete(WorkerRow).where(stale))
        known = WithdrawalRow.worker.in_(select(WorkerRow.id))
        session.execute(delete(WithdrawalRow).where(~known))


def adopt(database: Database, fleet: str, only: str | None = None) -> list[str]:
    """Moves into this fleet the claimants, or `only` that one, whose fleet has no live worker."""
    served = exists().where(WorkerRow.fleet == ClaimantRow.fleet, IS_LIVE)
    elsewhere = (ClaimantRow.fleet < fleet) | (ClaimantRow.fleet > fleet)  # as an index can serve
    chosen = ClaimantRow.id == only if only else ClaimantRow.fleet != ASIDE
    return _move(database, fleet, elsewhere, ~served, chosen)


def set_aside(database: Database, fleet: str, own_kinds: Collection[str]) -> list[str]:
    """Takes out of the fleet, and gives, the claimants of which no worker can run a job. Those that
    one now can come back. So they take no place in the window, and count as nobody's rivals."""
    known = JobRow.kind.in_(kinds_in(database, fleet).union(own_kinds))
    stuck = select(JobRow.id).where(JobRow.state.in_(ACTIVE), ~known)
    able = exists().where(known, JobRow.ended_at.is_(None)).correlate(ClaimantRow)
    runnable = able.where(JobRow.id == ClaimantRow.id) | able.where(
        JobRow.batch_id == ClaimantRow.id
    )
    _move(database, fleet, ClaimantRow.fleet == ASIDE, runnable)
    if database.ask(stuck.limit(1)) is None:
        return []
    ours = ClaimantRow.fleet == fleet
    waiting = select(SliceRow.id).where(SliceRow.worker.is_(None), SliceRow.job_id.in_(stuck))
    waiting = waiting.join(ClaimantRow, ClaimantRow.id == SliceRow.claimant).where(
        ours | (ClaimantRow.fleet == ASIDE)
    )
    with database.writing(durable=False) as session:  # they are planned again when they can run
        unlocked = waiting.with_for_update(of=SliceRow, skip_locked=True).correlate(None)
        session.execute(delete(SliceRow).where(SliceRow.id.in_(unlocked)))
    return _move(database, ASIDE, ours, ~runnable)


def _move(database: Database, fleet: str, *conditions: ColumnElement[bool]) -> list[str]:
    chosen = select(ClaimantRow.id).where(*conditions)
    if database.ask(chosen.limit(1)) is None:
        return []
    unlocked = chosen.with_for_update(skip_locked=True).correlate(None)
    move = update(ClaimantRow).where(ClaimantRow.id.in_(unlocked)).values(fleet=fleet)
    with database.writing() as session:
        return list(session.scalars(move.returning(ClaimantRow.id)))
