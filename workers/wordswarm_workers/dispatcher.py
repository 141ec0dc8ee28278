"""One process's hold on the fleet: its database, and its way to send slices."""

import logging
import time
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import count
from typing import Protocol, Self

from wordswarm.batches.table import is_batch_id
from wordswarm.errors import InputError, UnavailableError
from wordswarm.runtime.registry import searches
from wordswarm_storage import demand, slices
from wordswarm_storage.database import Database
from wordswarm_storage.schema import SchemaError
from wordswarm_storage.slices import Assignment
from wordswarm_workers import scheduler
from wordswarm_workers.broker import SHARDED, Sender
from wordswarm_workers.planner import Planner
from wordswarm_workers.settings import GRACE_SECONDS, Settings

log = logging.getLogger(__name__)


class Sends(Protocol):
    def send(self, slice_ids: Sequence[int]) -> None: ...

    def problem(self) -> str | None: ...


class _NoRedis:
    """Jobs are stored all the same, and planned by a service that has workers."""

    def send(self, slice_ids: Sequence[int]) -> None:
        pass

    def problem(self) -> str:
        return "there is no Redis; run `wordswarm up`, or set WORDSWARM_REDIS_URL"


def open_database(settings: Settings) -> Database:
    if settings.database_url:
        return Database(settings.database_url, settings.lease_seconds)
    return Database.in_file(settings.made_home() / "wordswarm.db", settings.lease_seconds)


@dataclass
class Dispatcher:
    database: Database
    sender: Sends
    fleet: str
    # For a slice to stop in, once it is told to. It is summed from the pauses of whoever watches
    # the slice, since a clock would also count a time in which their machine was frozen or cut off.
    grace_seconds: float = GRACE_SECONDS
    kinds: Collection[str] = field(default_factory=searches)  # that it can plan and merge
    _passing: scheduler.Passing | None = None

    @classmethod
    def open(cls, settings: Settings, kinds: Collection[str] = ()) -> Self:
        """Checks the URLs, and connects to nothing yet."""
        database, url = open_database(settings), settings.redis_url
        sender = (
            Sender(url, settings.fleet, partial(slices.kinds_of, database)) if url else _NoRedis()
        )
        return cls(database, sender, settings.fleet, settings.grace_seconds, kinds or searches())

    @classmethod
    def checked(cls, settings: Settings, kinds: Collection[str] = ()) -> Self:
        """For a role as it starts: a wrong schema or Redis ends it, but an absent one may come."""
        dispatcher = cls.open(settings, kinds)
        if (problem := dispatcher.sender.problem() or "").startswith(SHARDED):
            raise InputError(problem)
        try:
            dispatcher.database.check()
        except SchemaError:
            raise
        except UnavailableError as error:
            log.warning("starting all the same: %s", error)
        return dispatcher

    def plan(self, planner: Planner | None = None) -> list[int]:
        """Fills the fleet's window, and gives the new slices."""
        window = demand.window(self.database, self.fleet)
        if not (free := scheduler.due(window)):
            return []
        planner = planner or Planner(self.database, self.kinds)
        planner.with_room = set(self.kinds)
        plan = partial(self._plan_for, planner)
        if window.alone:
            self._passing = None
            return plan(window.alone, free)
        most = 2 * (window.open_slices + free) + 8  # half may only be waiting for their own slices
        claimants = demand.claimants(self.database, self.fleet, most)
        owed, self._passing = scheduler.relief(claimants, self._passing)
        return scheduler.fill(free, owed, scheduler.in_order(claimants), plan)

    def _plan_for(self, planner: Planner, claimant: str, most: int) -> list[int]:
        if not is_batch_id(claimant):
            return planner.of_job(claimant, most)
        first_jobs = partial(
            demand.first_jobs, self.database, claimant, 2 * most + 8, planner.with_room
        )
        next_job = partial(planner.of_next_job, claimant)
        return scheduler.fill_from_batch(most, next_job, first_jobs, planner.of_job)

    def dispatch(
        self, worker: str | None = None, merging: Sequence[str] = (), *, brief: bool = False
    ) -> Assignment | None:
        """Merges those jobs' outcomes, and plans and sends slices. A sweep makes up for a failure.

        Whoever meets a lock that this holds moves on, so it then looks again: for as long as there
        is more, or once if it must be `brief`. A free `worker` keeps the first slice for itself.
        """
        if isinstance(self.sender, _NoRedis):
            return None
        planner = Planner(self.database, self.kinds, worker)
        until = time.monotonic() + (0 if brief else self.database.lease_seconds / 5)
        try:
            for again in count():
                planned = [one for job_id in merging for one in planner.merge(job_id)]
                merged = len(planner.held)
                planned += [] if planner.blocked else self.plan(planner)
                own = planner.taken and planner.taken.lease.slice_id
                self.sender.send([one for one in planned if one != own])
                if not planner.held or (again and (planner.taken or time.monotonic() > until)):
                    break
                merging = slices.unmerged(self.database, planner.held)
                if not merging and len(planner.held) == merged:
                    break
                planner.held, planner.blocked = [], False
        except UnavailableError as error:
            log.warning("nothing more was dispatched: %s", error)
        return planner.taken
