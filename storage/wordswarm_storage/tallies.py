"""Running totals for the metrics, which outlive the jobs and cost a slice nothing.

A total is its stored tally plus what the jobs that are not `tallied` add. Ended jobs are moved into
the tallies a little later, so few are ever read. A transaction takes jobs' locks before tallies.
"""

import math
from bisect import bisect_left
from collections import defaultdict

from sqlalchemy import ColumnElement, func, select, text, update
from sqlalchemy.orm import Session

from wordswarm.contract.models import ACTIVE, ENDED
from wordswarm_storage.database import Database
from wordswarm_storage.tables import JobRow, ShareRow, TallyRow

# Tallies are stored by these bounds, in seconds, so a change needs a migration.
BUCKETS = (0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30, 60, 300, 1800, 7200, 86400, math.inf)
_AT_A_TIME = 1000  # jobs
_ADD = text(
    "INSERT INTO tallies (name, value) VALUES (:name, :value) "
    "ON CONFLICT (name) DO UPDATE SET value = tallies.value + excluded.value"
)
_OUTSTANDING = ~JobRow.tallied
_DUE = select(JobRow.number).where(_OUTSTANDING, JobRow.state.in_(ENDED)).limit(_AT_A_TIME)

# By name: `stored STATE` and `ended KIND STATE`; `recorded` and `retried` slices, and `deleted`
# with either; and `wait` and `run`, with a bucket's bound or `sum`.
Totals = defaultdict[str, float]


def totals(database: Database) -> Totals:
    with database.snapshot() as session:
        found = _added_by(session, _OUTSTANDING)
        for tally in session.scalars(select(TallyRow)):
            found[tally.name] += tally.value
    return found


def gather(database: Database) -> None:
    """Moves the jobs that have ended into the tallies, but for those that somebody holds."""
    more = database.ask(_DUE) is not None
    while more:
        with database.writing(durable=False) as session:
            numbers = session.scalars(_DUE.with_for_update(key_share=True, skip_locked=True)).all()
            _store(session, _added_by(session, these := JobRow.number.in_(numbers)))
            session.connection().execute(update(JobRow).where(these).values(tallied=True))
        more = len(numbers) == _AT_A_TIME


def release(session: Session, ended: ColumnElement[bool], *, deleting: bool) -> None:
    """For locked jobs about to be deleted, or else queued again and no longer `tallied`."""
    changes = _added_by(session, ended & _OUTSTANDING)
    for name, value in _held_by(session, ended).items():
        if deleting and name in ("recorded", "retried"):
            changes[f"deleted {name}"] += value
        elif not name.startswith("ended"):
            changes[name] -= value
    _store(session, changes)


def _held_by(session: Session, jobs: ColumnElement[bool]) -> Totals:
    connection, found = session.connection(), Totals(float)
    jobs &= JobRow.making.is_(None)
    groups = select(JobRow.kind, JobRow.state, func.count(), func.sum(JobRow.slices_recorded))
    for kind, state, count, slices in connection.execute(
        groups.where(jobs).group_by(JobRow.kind, JobRow.state)
    ):
        found[f"stored {state}"] += count
        found["recorded"] += int(slices)
        if state not in ACTIVE:
            found[f"ended {kind} {state}"] += count
    retries = select(func.sum(ShareRow.retries)).where(
        ShareRow.job_id.in_(select(JobRow.id).where(jobs))
    )
    found["retried"] += int(connection.scalar(retries) or 0)
    return found


def _added_by(session: Session, jobs: ColumnElement[bool]) -> Totals:
    """With each wait that is over, and the clock of each job that has run and ended."""
    found, begun = _held_by(session, jobs), JobRow.waited.is_not(None) & JobRow.making.is_(None)
    times = select(JobRow.waited, JobRow.seconds, JobRow.ended_at).where(jobs, begun)
    for waited, ran, ended_at in session.connection().execute(times):
        for name, seconds in (("wait", waited), ("run", ran if ended_at else None)):
            if seconds is not None:
                found[f"{name} {BUCKETS[bisect_left(BUCKETS, seconds)]}"] += 1
                found[f"{name} sum"] += seconds
    return found


def _store(session: Session, changes: Totals) -> None:
    """In order of name, so that two transactions cannot cross."""
    if rows := [{"name": name, "value": value} for name, value in sorted(changes.items()) if value]:
        session.connection().execute(_ADD, rows)
