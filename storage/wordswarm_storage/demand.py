"""What a fleet has and what its jobs ask of it: the figures that the scheduler decides by."""

from typing import NamedTuple

from sqlalchemy import BigInteger, Text, and_, bindparam, exists, func, literal_column, select

from wordswarm.models import ACTIVE
from wordswarm_storage.database import Database
from wordswarm_storage.engines import Now
from wordswarm_storage.fleet import live_workers
from wordswarm_storage.locked import LockedJob
from wordswarm_storage.tables import JobRow, SliceRow


class Load(NamedTuple):
    """A fleet, as one of its jobs sees it."""

    workers: int
    open_slices: int
    rivals: bool  # whether it has other unfinished jobs
    long_slices: int = 0  # open, and older than the one in question
    unserved_seconds: float | None = None  # the longest wait of a rival that has had no slice


class Claimant(NamedTuple):
    """An unfinished job."""

    id: str
    usage_mark: float
    open_slices: int
    now: float


_FLEET = bindparam("in_fleet", type_=Text)
_IS_ACTIVE = JobRow.state.in_([literal_column(f"'{state}'") for state in ACTIVE])
_OPEN = select(func.count()).select_from(SliceRow).join(JobRow).where(JobRow.fleet == _FLEET)
_ITS_OPEN = select(func.count()).where(SliceRow.job_id == JobRow.id).scalar_subquery()
_OTHERS = and_(JobRow.fleet == _FLEET, JobRow.id != bindparam("job"))
_OLDER = SliceRow.id < bindparam("before", type_=BigInteger)
_UNSERVED = and_(_OTHERS, JobRow.state == "queued", _ITS_OPEN == 0)
_LOAD = select(
    *(live_workers(_FLEET), _OPEN.scalar_subquery(), exists().where(_OTHERS, _IS_ACTIVE)),
    _OPEN.where(SliceRow.long, _OLDER).scalar_subquery(),
    Now() - select(func.min(JobRow.queued_at)).where(_UNSERVED).scalar_subquery(),
)
_LEAST = (
    select(JobRow.id, JobRow.usage_mark, _ITS_OPEN, Now())
    .where(JobRow.fleet == _FLEET, _IS_ACTIVE)
    .order_by(JobRow.usage_mark, JobRow.number)
    .limit(bindparam("most"))
)


def load(database: Database, fleet: str) -> Load:
    return Load(*database.ask(_LOAD, in_fleet=fleet, job="", before=0) or ())


def load_around(job: LockedJob, before: int = 2**63 - 1) -> Load:
    return Load(*job.execute(_LOAD, in_fleet=job.row.fleet, job=job.row.id, before=before).one())


def claimants(database: Database, fleet: str, most: int) -> list[Claimant]:
    """Those with the lowest marks."""
    with database.reading() as session:
        return [Claimant(*r) for r in session.execute(_LEAST, {"in_fleet": fleet, "most": most})]
