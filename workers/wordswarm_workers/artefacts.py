"""What a stored job offers beside its answer, and having it made by the fleet."""

import time
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from wordswarm.contract.making import Making
from wordswarm.contract.models import Request, digest_of
from wordswarm.errors import ConflictError, NotReadyError
from wordswarm_storage import fleet, hidden, views, wordlists
from wordswarm_storage.database import Database
from wordswarm_storage.facts import StoredFacts
from wordswarm_workers.dispatcher import Dispatcher
from wordswarm_workers.maker import MADE, MakingRequest
from wordswarm_workers.searches import open_search

REFUSED_SECONDS = 600.0  # a making that failed is not tried again for so long


@dataclass(frozen=True)
class Order:
    """A making for a stored job. All that have the same `key` share one hidden job."""

    job_id: str
    request: Request
    list_id: str
    making: Making[Any]

    @cached_property
    def key(self) -> str:
        return digest_of(self.request.seeded_key(self.list_id), self.making.name, self.making.terms)

    def place(self, dispatcher: Dispatcher) -> views.JobView:
        """Its hidden job, which is queued unless it is there. `ConflictError` if that failed."""
        database, name, terms = dispatcher.database, self.making.name, self.making.terms
        while not (found := hidden.find(database, self.key)):
            asked = self.request.model_dump(mode="json")
            request = MakingRequest(kind=asked["kind"], name=name, terms=terms, asked=asked)
            question = self.request.question_key(self.list_id)
            hidden.submit(database, self.job_id, question, self.key, request, dispatcher.fleet)
            dispatcher.dispatch()
        if found.row.state == "failed":
            if time.time() < (found.row.ended_at or 0) + REFUSED_SECONDS:
                raise ConflictError(found.row.error)
            hidden.remove(database, found.row.id)
            return self.place(dispatcher)
        if found.no_worker:  # as when a command that has ended began it
            fleet.adopt(database, dispatcher.fleet, found.row.id)
        return found

    def made(self, database: Database) -> str:
        """As JSON text, or `NotReadyError`."""
        if found := hidden.find(database, self.key):
            with database.reading() as session:
                for text in StoredFacts(session, found.row.id).get([MADE]).values():
                    return str(text)
        raise NotReadyError(f"the {self.making.name} is not made yet; ask again")

    def withdraw(self, database: Database) -> None:
        if found := hidden.find(database, self.key):
            hidden.remove(database, found.row.id)


def artefact(database: Database, job_id: str, name: str) -> Any:
    """The JSON value, from one snapshot of the state and facts; or an `Order` if it takes long."""
    with database.snapshot() as session:
        if (row := views.find(session, job_id).row).answer_version is None:
            raise ConflictError(f"job {job_id} has no answer yet")
        search = open_search(session, row)
        value = search.artefact(name, wordlists.load(database, row.wordlist_id))
        if not isinstance(value, Making):
            return value
        return Order(job_id, search.request, row.wordlist_id, value)
