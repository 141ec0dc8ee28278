"""Runs slices: lease, run, store the outcome, dispatch."""

import logging
import math
import threading
import time
from collections import deque
from contextlib import suppress
from functools import partial

from pydantic import BaseModel

from wordswarm.base.stopping import heeding
from wordswarm.errors import InputError, UnavailableError
from wordswarm_storage import LEASE_SECONDS, fleet, slices, withdrawals, wordlists
from wordswarm_storage.database import Database
from wordswarm_storage.locked import LockedError
from wordswarm_storage.logs import StoredLog
from wordswarm_storage.slices import Assignment
from wordswarm_storage.tables import HIDDEN
from wordswarm_workers import scheduler, searches
from wordswarm_workers.dispatcher import Dispatcher

log = logging.getLogger(__name__)

CHECK_SECONDS = 0.35  # how soon a slice learns that it is no longer wanted, unless it is stretched
RENEW_SECONDS = 1.2  # so that an ordinary slice ends before it needs to
LONGEST_PAUSE_SECONDS = 1.8  # with `TICKING_SECONDS`, within the silence that a job's clock allows
# A lease shorter than the default shortens the last two in proportion.
# For so long after a message, a worker takes its next slice itself, and waits for the disk once for
# them all. That halves the cost of a tiny job, and does not hold up a worker that is asked to end.
RUN_ON_SECONDS = 0.5
_FATES = {"finished": "recorded", "stopped": "kept for an extension", None: "dropped: lease gone"}


def run_slice(dispatcher: Dispatcher, worker: str, slice_id: int) -> None:
    """Handles one message. If the database is away, the sweeper will send the slice again."""
    database, until = dispatcher.database, time.monotonic() + RUN_ON_SECONDS
    try:
        if not (assignment := slices.lease(database, slice_id, worker)):
            dispatcher.dispatch()
            return
        while assignment:
            slice_id, _, job_id, _ = assignment.lease
            ends = time.monotonic() + assignment.time.seconds_left
            if not _attempt(dispatcher, assignment):
                withdrawals.clear(database, worker, slice_id)
            elif scheduler.leaves_merge(
                assignment.workers, partial(_to_come, database, job_id, ends)
            ):
                break
            runs_on = time.monotonic() < until or (  # a making that has paused is here alone
                HIDDEN in job_id and fleet.takes_work(database, worker)
            )
            assignment = dispatcher.dispatch(worker if runs_on else None, [job_id])
        fleet.sign_durably(database, worker)
    except UnavailableError as error:
        log.warning("slice=%s is left to the sweeper: %s", slice_id, error)


def _to_come(database: Database, job_id: str, ends: float) -> int:
    """The job's slices that will soon begin or, once its time is over, end."""
    return slices.to_come(database, job_id, running_too=time.monotonic() >= ends)


def _attempt(dispatcher: Dispatcher, assignment: Assignment) -> bool:
    """Runs a slice and stores its outcome. Gives whether that now waits to be merged."""
    database, lease, began = dispatcher.database, assignment.lease, time.monotonic()
    try:
        with _LeaseWatch(dispatcher, assignment) as watch:
            search = searches.search_type(lease.job_id, assignment.request["kind"])
            request = search.request_type.model_validate(assignment.request)
            wordlist = wordlists.load(database, assignment.wordlist_id)
            work = search.work_type.validate_python(assignment.work)
            outcome = search.run(request, wordlist, work, watch)
        phase = slices.finish(database, lease, outcome.model_dump_json())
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
    log.info("%s seconds=%.3f %s", lease, time.monotonic() - began, _FATES[phase])
    return phase == "finished"


class _LeaseWatch:
    """Keeps a lease from a thread while its slice runs, and tells the slice when to stop."""

    def __init__(self, dispatcher: Dispatcher, assignment: Assignment) -> None:
        self._dispatcher, self._database = dispatcher, dispatcher.database
        self._lease, self._long = assignment.lease, assignment.long
        self.log = StoredLog(self._database, self._lease.job_id)
        haste = min(1.0, self._database.lease_seconds / LEASE_SECONDS)
        stretch = 1.0 if self._long else scheduler.stretch(assignment.workers)
        self._pause = min(CHECK_SECONDS * stretch, LONGEST_PAUSE_SECONDS * haste)
        self._renew_seconds = RENEW_SECONDS * haste
        self._deadline = math.inf
        self._unreported: deque[str] = deque(maxlen=1)  # an early outcome that met the lock
        self._allow(assignment.time.seconds_left)
        if not assignment.time.ticking:
            self._renew_under_lock()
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
        with suppress(UnavailableError), heeding(lambda: False):  # it may plan other jobs too
            self._renew_under_lock(outcome.model_dump_json())

    def _allow(self, seconds: float) -> None:
        """A slice that must stop stays so."""
        now = self._renewed_at = time.monotonic()
        self._deadline = now + seconds if seconds else min(now, self._deadline)

    def _keep(self) -> None:
        overdue = 0.0
        while True:
            told = self.stopped()  # the pause in which it is told counts for nothing
            if self._finished.wait(self._pause):
                return
            overdue = overdue + self._pause if told else 0.0
            with suppress(UnavailableError):
                if overdue >= self._dispatcher.grace_seconds:
                    return self._give_up()
                if self._unreported or time.monotonic() - self._renewed_at >= self._renew_seconds:
                    self._renew()
                elif not slices.is_held(self._database, self._lease):
                    self._allow(0.0)

    def _renew(self) -> None:
        """The lock is needed only to keep the clock, to merge, or to see whether to give way."""
        if not (now := slices.touch(self._database, self._lease)):
            return self._allow(0.0)
        if not (self._long and now.seconds_left):
            self._allow(now.seconds_left)
        if self._long or self._unreported or not now.ticking:
            self._renew_under_lock(self._unreported.pop() if self._unreported else None)

    def _renew_under_lock(self, outcome: str | None = None) -> None:
        try:
            self._allow(searches.renew(self._database, self._lease, outcome))
        except LockedError:
            self._unreported.extend(filter(None, [outcome]))
        else:
            waiting = slices.unmerged(self._database, [self._lease.job_id])
            self._dispatcher.dispatch(merging=waiting, brief=True)

    def _give_up(self) -> None:
        """Withdraws the slice, if nobody has, so that the parent will replace this worker."""
        cause = f"that it ran on for {self._dispatcher.grace_seconds:g} s after it was told to stop"
        slices.fail(self._database, self._lease, cause, still_running=True)
