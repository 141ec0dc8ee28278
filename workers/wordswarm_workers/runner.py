"""Runs slices: lease, run, record, dispatch."""

import logging
import math
import threading
import time
from contextlib import suppress

from pydantic import BaseModel

from wordswarm.errors import InputError, UnavailableError
from wordswarm_storage import fleet, slices, withdrawals, wordlists
from wordswarm_storage.database import LEASE_SECONDS, Database
from wordswarm_storage.logs import StoredLog
from wordswarm_storage.slices import Assignment
from wordswarm_storage.tables import HIDDEN
from wordswarm_workers import scheduler, searches
from wordswarm_workers.dispatcher import Dispatcher

log = logging.getLogger(__name__)

CHECK_SECONDS = 0.35  # how soon a slice learns that it is no longer wanted
RENEW_SECONDS = 1.2  # so that an ordinary slice ends before it needs to
# In a large fleet those would cost more than the slices do, so a worker renews at longer pauses:
CROWDED_PAUSE_SECONDS = 6.0  # at most, while others keep the job's clock
LONE_PAUSE_SECONDS = 2.0  # at most, while it does; the clock allows 3
# A lease shorter than the default shortens those three in proportion.
# For so long after a message, a worker takes its next slice itself, and waits for the disk once for
# them all. That halves the cost of a tiny job, and does not hold up a worker that is asked to end.
RUN_ON_SECONDS = 0.5


def run_slice(dispatcher: Dispatcher, worker: str, slice_id: int) -> None:
    """Handles one message. If the database is away, the sweeper will send the slice again."""
    until = time.monotonic() + RUN_ON_SECONDS
    try:
        if not (assignment := slices.lease(dispatcher.database, slice_id, worker)):
            dispatcher.dispatch()
            return
        while assignment:
            slice_id = assignment.lease.slice_id
            if not _attempt(dispatcher, assignment):
                withdrawals.clear(dispatcher.database, worker, slice_id)
            runs_on = time.monotonic() < until or (  # a making that has paused is here alone
                HIDDEN in assignment.lease.job_id and fleet.takes_work(dispatcher.database, worker)
            )
            assignment = dispatcher.dispatch(worker if runs_on else None)
        fleet.sign_durably(dispatcher.database, worker)
    except UnavailableError as error:
        log.warning("slice=%s is left to the sweeper: %s", slice_id, error)


def _attempt(dispatcher: Dispatcher, assignment: Assignment) -> bool:
    """Gives whether the slice was recorded."""
    database, lease, began = dispatcher.database, assignment.lease, time.monotonic()
    try:
        with _LeaseWatch(database, assignment, dispatcher.grace_seconds) as watch:
            search = searches.search_type(lease.job_id, assignment.request["kind"])
            request = search.request_type.model_validate(assignment.request)
            wordlist = wordlists.load(database, assignment.wordlist_id)
            work = search.work_type.validate_python(assignment.work)
            outcome = search.run(request, wordlist, work, watch)
            watch.returned = True  # the lease is still kept, since the lock may have a queue
            recorded = searches.record(database, lease, outcome)
    except UnavailableError:
        raise
    except InputError as error:
        log.warning("%s cannot use its input: %s", lease, error)
        slices.refuse(database, lease, str(error))
        return False
    except Exception as error:
        log.exception("%s failed", lease)
        slices.fail(database, lease, f"{type(error).__name__}: {error}")
        return False
    fate = "recorded" if recorded else "dropped: lease gone"
    log.info("%s seconds=%.3f %s", lease, time.monotonic() - began, fate)
    return recorded


class _LeaseWatch:
    """Keeps a lease from a thread while its slice runs, and tells the slice when to stop."""

    def __init__(self, database: Database, assignment: Assignment, grace_seconds: float) -> None:
        self._database = database
        self._grace_seconds = grace_seconds
        self._haste = min(1.0, database.lease_seconds / LEASE_SECONDS)
        self._lease = assignment.lease
        self.log = StoredLog(database, self._lease.job_id)
        self._stretch = 1.0 if assignment.long else scheduler.stretch(assignment.workers)
        self._deadline, self.returned = math.inf, False
        self._allow(assignment.seconds_left)
        self._clock_is_kept = assignment.seconds_left is not None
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

    def _allow(self, seconds: float | None) -> None:
        """With None, it asks under the job's lock. A slice that must stop stays so."""
        if seconds is None:
            seconds = searches.renew(self._database, self._lease)
        now = self._renewed_at = time.monotonic()
        self._deadline = now + seconds if seconds else min(now, self._deadline)

    def _keep(self) -> None:
        overdue = 0.0
        while True:
            told = self.stopped()  # the pause in which it is told counts for nothing
            if self._finished.wait(pause := self._pause(crowded=self._clock_is_kept)):
                return
            overdue = overdue + pause if told else 0.0
            with suppress(UnavailableError):
                if overdue >= self._grace_seconds and not self.returned:
                    return self._give_up()
                if self._stretch > 1:
                    seconds = slices.touch(self._database, self._lease, self._pause(crowded=True))
                    self._clock_is_kept = seconds is not None
                    self._allow(seconds)
                elif time.monotonic() - self._renewed_at >= RENEW_SECONDS * self._haste:
                    self._allow(None)
                elif not slices.is_held(self._database, self._lease):
                    self._allow(0.0)

    def _pause(self, *, crowded: bool) -> float:
        most = CROWDED_PAUSE_SECONDS if crowded else LONE_PAUSE_SECONDS
        return min(CHECK_SECONDS * self._stretch, most * self._haste)

    def _give_up(self) -> None:
        """Withdraws the slice, if nobody has, so that the parent will replace this worker."""
        cause = f"that it ran on for {self._grace_seconds:g} s after it was told to stop"
        slices.fail(self._database, self._lease, cause, still_running=True)
