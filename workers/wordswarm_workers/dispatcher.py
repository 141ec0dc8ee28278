"""One process's hold on the fleet: its database, and its way to send slices."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import Protocol, Self

from wordswarm.errors import UnavailableError
from wordswarm_storage import demand
from wordswarm_storage.database import Database
from wordswarm_storage.schema import SchemaError
from wordswarm_workers import scheduler, searches
from wordswarm_workers.broker import Sender
from wordswarm_workers.settings import Settings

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
        return Database(settings.database_url)
    return Database.in_file(settings.made_home() / "wordswarm.db")


@dataclass(frozen=True)
class Dispatcher:
    database: Database
    sender: Sends
    fleet: str

    @classmethod
    def open(cls, settings: Settings) -> Self:
        """Checks the URLs, and connects to nothing yet."""
        sender = Sender(settings.redis_url, settings.fleet) if settings.redis_url else _NoRedis()
        return cls(open_database(settings), sender, settings.fleet)

    @classmethod
    def checked(cls, settings: Settings) -> Self:
        """For a role as it starts: a wrong schema ends it, but a database that is away may come."""
        dispatcher = cls.open(settings)
        try:
            dispatcher.database.check()
        except SchemaError:
            raise
        except UnavailableError as error:
            log.warning("starting all the same: %s", error)
        return dispatcher

    def plan(self) -> list[int]:
        """Fills the fleet's window, and gives the new slices."""
        load = demand.load(self.database, self.fleet)
        if not (load.rivals and (free := scheduler.due(load))):
            return []
        most = 2 * (load.open_slices + free) + 8  # half may only be waiting for their own slices
        claimants = demand.claimants(self.database, self.fleet, most)
        return scheduler.share_out(free, claimants, partial(searches.plan, self.database))

    def dispatch(self) -> None:
        """Plans slices, commits them, then sends them. A sweep makes up for any failure."""
        try:
            self.sender.send([] if isinstance(self.sender, _NoRedis) else self.plan())
        except UnavailableError as error:
            log.warning("nothing was dispatched: %s", error)
