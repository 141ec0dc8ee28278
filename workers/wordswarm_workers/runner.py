"""Runs one slice: lease, run, record, dispatch."""

import logging
import threading
import time
from contextlib import suppress

from pydantic import BaseModel

from wordswarm.errors import UnavailableError
from wordswarm.puzzles import search_of
from wordswarm_storage import slices, wordlists
from wordswarm_storage.database import Database
from wordswarm_storage.slices import Assignment
from wordswarm_workers import searches
from wordswarm_workers.dispatcher import Dispatcher

log = logging.getLogger(__name__)

CHECK_SECONDS = 0.35  # how soon a slice learns that it is no longer wanted
RENEW_SECONDS = 1.2  # so that an ordinary slice ends before it needs to


def run_slice(dispatcher: Dispatcher, worker: str, slice_id: int) -> None:
    """Handles one message. If the database is away, the sweeper will send the slice again."""
    try:
        if assignment := slices.lease(dispatcher.database, slice_id, worker):
            _attempt(dispatcher.database, assignment)
    except UnavailableError as error:
        log.warning("slice=%s is left to the sweeper: %s", slice_id, error)
    else:
        dispatcher.dispatch()


def _attempt(database: Database, assignment: Assignment) -> None:
    lease, began = assignment.lease, time.monotonic()
    try:
        with _LeaseWatch(database, assignment) as watch:
            search = search_of(assignment.request["kind"])
            request = search.request_type.model_validate(assignment.request)
            wordlist = wordlists.load(database, assignment.wordlist_id)
            work = search.work_type.validate_python(assignment.work)
            outcome = search.run(request, wordlist, work, watch)
        fate = "recorded" if searches.record(database, lease, outcome) else "dropped: lease gone"
    except UnavailableError:
        raise
    except Exception as error:
        log.exception("%s failed", lease)
        slices.fail(database, lease, f"{type(error).__name__}: {error}")
    else:
        log.info("%s seconds=%.3f %s", lease, time.monotonic() - began, fate)


class _LeaseWatch:
    """Keeps a lease from a thread while its slice runs, and tells the slice when to stop."""

    def __init__(self, database: Database, assignment: Assignment) -> None:
        self._database = database
        self._lease = assignment.lease
        seconds = assignment.seconds_left
        self._allow(searches.renew(database, self._lease) if seconds is None else seconds)
        self._finished = threading.Event()
        self._thread = threading.Thread(target=self._keep, daemon=True)

    def __enter__(self) -> "_LeaseWatch":
        self._thread.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._finished.set()
        self._thread.join()

    def stopped(self) -> bool:
        return time.monotonic() >= self._deadline

    def report(self, outcome: BaseModel) -> None:
        with suppress(UnavailableError):
            self._allow(searches.renew(self._database, self._lease, outcome))

    def _allow(self, seconds: float) -> None:
        self._renewed_at = time.monotonic()
        self._deadline = self._renewed_at + seconds

    def _keep(self) -> None:
        while not self._finished.wait(CHECK_SECONDS):
            with suppress(UnavailableError):
                if time.monotonic() - self._renewed_at >= RENEW_SECONDS:
                    self._allow(searches.renew(self._database, self._lease))
                elif not slices.is_held(self._database, self._lease):
                    self._allow(0.0)
