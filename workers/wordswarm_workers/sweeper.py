"""The timer in each worker's parent process, which mends whatever was lost."""

import logging
import os
import signal
import threading
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress

from wordswarm.errors import UnavailableError
from wordswarm_storage import fleet, jobs, slices, withdrawals
from wordswarm_storage.fleet import Parent
from wordswarm_workers.dispatcher import Dispatcher
from wordswarm_workers.scheduler import UNCROWDED_WORKERS
from wordswarm_workers.settings import SHARED_FLEET

log = logging.getLogger(__name__)

SWEEP_SECONDS = 1.0  # or a fifth of a lease, if that is less


class Sweeper:
    """Every step is guarded in the database, so any number of sweepers may run at once."""

    def __init__(
        self, dispatcher: Dispatcher, parent: Parent, pids: Callable[[], Mapping[int, bool]]
    ) -> None:
        """`pids` gives the workers' process ids, each with whether it is at work."""
        self._dispatcher = dispatcher
        self._database = dispatcher.database
        self._pause = min(SWEEP_SECONDS, self._database.lease_seconds / 5)
        self._parent = parent
        self._pids = pids
        self._stopping = threading.Event()
        self._thread = threading.Thread(target=self._sweep_until_stopped, daemon=True)
        self._last_problem: str | None = None
        self._grace_used: dict[tuple[str, int], float] = {}  # by worker and withdrawn slice
        self.busy = threading.Lock()  # held while it uses the database
        self.leaving = False

    def start(self) -> None:
        self._thread.start()

    def stop(self) -> None:
        """Ends the sweeps, and takes the parent's workers off the register."""
        self._stopping.set()
        if self._thread.is_alive():
            self._thread.join()
            with self._outliving_faults():
                fleet.register(self._database, self._parent, ())

    def _sweep_until_stopped(self) -> None:
        with self._outliving_faults(), self.busy:
            fleet.forget(self._database)
        while not self._stopping.is_set():
            with self._outliving_faults():
                self._sweep()
            self._stopping.wait(self._pause)

    def _sweep(self) -> None:
        # A parent that is cut off from Redis must leave the sending to those that are not.
        cut_off = self._dispatcher.sender.problem() is not None
        with self.busy:
            self._mend(leaving=self.leaving or cut_off)
            if not cut_off:
                self._dispatch()

    def _mend(self, *, leaving: bool) -> None:
        database = self._database
        # Leases first: a worker that held one then and is missing now has certainly died.
        withdrawn = withdrawals.under(database, self._parent.id)
        held, pids = slices.held_under(database, self._parent.id), self._pids()
        alive = set(map(self._parent.worker_id, pids))
        for lease in held:
            if lease.worker not in alive:
                log.warning("%s lost its worker %s", lease, lease.worker)
                slices.fail(database, lease, "the death of its worker process")
        at_work = {self._parent.worker_id(pid): pid for pid, busy in pids.items() if busy}
        holders = {lease.worker for lease in held}
        used, self._grace_used = self._grace_used, {}
        for worker, slice_id in withdrawn:
            if worker not in at_work or worker in holders:
                withdrawals.clear(database, worker, slice_id)
            elif (seconds := used.get((worker, slice_id), 0.0)) < self._dispatcher.grace_seconds:
                self._grace_used[worker, slice_id] = seconds + self._pause
            else:
                log.warning(
                    "slice=%s will not stop, so its worker %s is replaced", slice_id, worker
                )
                with suppress(ProcessLookupError):
                    os.kill(at_work[worker], signal.SIGKILL)
                withdrawals.clear(database, worker, slice_id)
        fleet.register(database, self._parent, pids, self._dispatcher.kinds, leaving=leaving)
        jobs.discard_expired(database)
        for lease in slices.expire(database):
            log.warning("%s has a lease that ran out, and is sent again", lease)

    def _dispatch(self) -> None:
        """Sends the slices whose messages were lost, merges what was left, and plans."""
        database, name = self._database, self._parent.fleet
        if name == SHARED_FLEET:
            for claimant in fleet.adopt(database, name):
                log.info("job=%s is adopted from a command that has gone", claimant)
            for claimant in fleet.set_aside(database, name, self._dispatcher.kinds):
                log.warning("job=%s waits for a worker that has its puzzle", claimant)
        self._dispatcher.sender.send(slices.claim_unsent(database, name))
        left = slices.unmerged_in(database, name, UNCROWDED_WORKERS, self._pause)
        self._dispatcher.dispatch(merging=left, brief=True)

    @contextmanager
    def _outliving_faults(self) -> Iterator[None]:
        """No fault may end the sweeps. An outage is logged once."""
        try:
            yield
        except UnavailableError as error:
            if str(error) != self._last_problem:
                log.warning("taking no work: %s", error)
            self._last_problem = str(error)
        except Exception:
            log.exception("a sweep failed")
        else:
            self._last_problem = None
