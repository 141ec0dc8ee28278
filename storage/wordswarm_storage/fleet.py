"""The register of workers."""

from collections.abc import Collection
from dataclasses import dataclass

from sqlalchemy import (
    Exists,
    ScalarSelect,
    SQLColumnExpression,
    bindparam,
    delete,
    exists,
    func,
    insert,
    select,
    update,
)

from wordswarm_storage.database import Database
from wordswarm_storage.engines import Now
from wordswarm_storage.tables import ClaimantRow, WithdrawalRow, WorkerRow

FORGET_SECONDS = 3600.0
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


def live_workers(fleet: str | SQLColumnExpression[str]) -> ScalarSelect[int]:
    """How many of the fleet's workers can take a slice."""
    count = select(func.count()).where(WorkerRow.fleet == fleet, IS_LIVE, ~WorkerRow.leaving)
    return count.scalar_subquery()


def has_no_worker(claimant: SQLColumnExpression[str]) -> Exists:
    """Whether that batch or job is unfinished, and no worker of its fleet can take a slice."""
    able = exists().where(WorkerRow.fleet == ClaimantRow.fleet, IS_LIVE, ~WorkerRow.leaving)
    return exists().where(ClaimantRow.id == claimant, ~able)


def has_workers(database: Database, fleet: str) -> bool:
    return any(database.ask(select(live_workers(fleet))) or ())


def takes_work(database: Database, worker: str) -> bool:
    able = select(WorkerRow.id).where(WorkerRow.id == worker, IS_LIVE, ~WorkerRow.leaving)
    return database.ask(able) is not None


def register(
    database: Database, parent: Parent, pids: Collection[int], *, leaving: bool = False
) -> None:
    """Says that these are all of the parent's workers, and that they are alive."""
    ours = WorkerRow.parent == parent.id
    seen = {"leaving": leaving, "live_until": Now() + database.lease_seconds}
    fixed = {"parent": parent.id, "host": parent.host, "fleet": parent.fleet, "started_at": Now()}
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
    orphans = select(ClaimantRow.id).where(elsewhere, ~served)
    orphans = orphans.filter_by(id=only) if only else orphans
    if database.ask(orphans.limit(1)) is None:
        return []
    unlocked = orphans.with_for_update(skip_locked=True).correlate(None)
    move = update(ClaimantRow).where(ClaimantRow.id.in_(unlocked)).values(fleet=fleet)
    with database.writing() as session:
        return list(session.scalars(move.returning(ClaimantRow.id)))
