"""A fleet's steps, taken by hand."""

from sqlalchemy import func, select, update

from rig.sleep import Nap
from wordswarm_storage import dispatch, fleet, slices, views
from wordswarm_storage.fleet import Parent
from wordswarm_storage.tables import SliceRow
from wordswarm_workers.settings import SHARED_FLEET


def hire(database, count, name="machine", in_fleet=SHARED_FLEET, leaving=False):
    fleet.register(database, Parent(name, "host", in_fleet), range(count), leaving=leaving)


def plan(database, in_fleet=SHARED_FLEET):
    return dispatch.plan(database, in_fleet)


def take(database, worker="machine.0"):
    """Plans, and leases the oldest slice that waits."""
    return slices.lease(database, waiting(database)[0], worker)


def waiting(database):
    plan(database)
    with database.reading() as session:
        return sorted(session.scalars(select(SliceRow.id).filter_by(worker=None)))


def finish(database, assignment, **more):
    outcome = Nap(number=assignment.work["number"], **more)
    return slices.record(database, assignment.lease, outcome) is not None


def backdate(database, column, seconds, *conditions):
    with database.writing() as session:
        session.execute(update(column.class_).where(*conditions).values({column: column - seconds}))


def rows(database, table):
    with database.reading() as session:
        return session.scalar(select(func.count()).select_from(table))


def state(database, job_id):
    return views.summary(database, job_id)["state"]
