"""A fleet's steps, taken by hand."""

from sqlalchemy import func, select, update

from rig.sleep import Nap
from wordswarm.runtime.registry import PUZZLES
from wordswarm_api import replies
from wordswarm_storage import fleet, slices
from wordswarm_storage.fleet import Parent
from wordswarm_storage.tables import SliceRow
from wordswarm_workers import searches
from wordswarm_workers.dispatcher import Dispatcher
from wordswarm_workers.planner import Planner
from wordswarm_workers.settings import SHARED_FLEET


def hire(database, count, name="machine", in_fleet=SHARED_FLEET, leaving=False, kinds=PUZZLES):
    fleet.register(database, Parent(name, "host", in_fleet), range(count), kinds, leaving=leaving)


def plan(database, in_fleet=SHARED_FLEET):
    return Dispatcher(database, None, in_fleet).plan()


def take(database, worker="machine.0"):
    """Plans, and leases the oldest slice that waits."""
    return lease(database, waiting(database)[0], worker)


def lease(database, slice_id, worker="machine.0"):
    """Leases a slice, and starts its job's clock as a worker would."""
    taken = slices.lease(database, slice_id, worker)
    if taken and not taken.time.ticking:
        searches.renew(database, taken.lease)
    return taken


def waiting(database):
    plan(database)
    with database.reading() as session:
        return sorted(session.scalars(select(SliceRow.id).filter_by(worker=None)))


def store(database, assignment, **fields):
    """Stores a sleep's outcome, and gives the slice's phase."""
    outcome = Nap(**{"number": assignment.work["number"]} | fields)
    return slices.finish(database, assignment.lease, outcome.model_dump_json())


def merge(database, job_id):
    Planner(database, PUZZLES).of_job(job_id, 0)


def finish(database, assignment, **fields):
    """Stores and merges. Gives whether the slice was still wanted."""
    phase = store(database, assignment, **fields)
    merge(database, assignment.lease.job_id)
    return phase == "finished"


def backdate(database, column, seconds, *conditions):
    with database.writing() as session:
        session.execute(update(column.class_).where(*conditions).values({column: column - seconds}))


def rows(database, table, *conditions):
    with database.reading() as session:
        return session.scalar(select(func.count()).select_from(table).where(*conditions))


def state(database, job_id):
    return replies.job(database, job_id)["state"]
