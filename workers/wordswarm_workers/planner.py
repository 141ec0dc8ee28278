"""Merges the outcomes that wait and opens slices, for one dispatch. It waits for no job's lock."""

import logging
from collections.abc import Collection
from contextlib import AbstractContextManager, suppress

from wordswarm.contract.models import ACTIVE
from wordswarm.errors import NotFoundError, UnavailableError
from wordswarm_storage import slices
from wordswarm_storage.database import Database
from wordswarm_storage.locked import LockedError, LockedJob, job_if_free, locked_job, next_in_batch
from wordswarm_workers.searches import Steps

log = logging.getLogger(__name__)


class Planner:
    """If a `worker` does this, and is free, the first slice is `taken` for it, with no message."""

    def __init__(
        self, database: Database, kinds: Collection[str], worker: str | None = None
    ) -> None:
        self._database, self._kinds, self._worker = database, kinds, worker
        self.with_room = set(kinds)  # those whose workers have not been found all taken
        self._satisfied: set[str] = set()
        self.taken: slices.Assignment | None = None
        self.held: list[str] = []  # the unfinished jobs whose locks others may have tried
        self.blocked = False  # by a lock, whose holder will give out the free places

    def merge(self, job_id: str) -> list[int]:
        """Merges, and plans too if no other job has a claim to the free places."""
        self._satisfied.discard(job_id)
        return self.of_job(job_id, None)

    def of_job(self, job_id: str, most: int | None) -> list[int]:
        if job_id in self._satisfied or (self.blocked and most is not None):
            return []
        return self._under(job_if_free(self._database, job_id), most, tried=True)

    def of_next_job(self, batch_id: str) -> list[int]:
        """A kind that has no room holds up no row of another."""
        while not self.blocked and (kinds := set(self.with_room)):
            ids = self._under(next_in_batch(self._database, batch_id, kinds), 1, tried=False)
            if kinds == self.with_room:
                return ids
        return []

    def _under(
        self, lock: AbstractContextManager[LockedJob], most: int | None, *, tried: bool
    ) -> list[int]:
        job_id, runs = None, []
        try:
            with lock as job:
                if job.row.state not in ACTIVE or job.row.kind not in self._kinds:
                    return []
                job_id, runs = job.row.id, slices.take_finished(job) if tried else []
                (steps := Steps(job)).merge(runs)
                ids, taken = steps.plan(most, None if self.taken else self._worker)
                steps.save()
        except LockedError:
            self.blocked = True
            return []
        except NotFoundError:
            return []
        except Exception as error:
            if job_id is None or isinstance(error, UnavailableError):
                raise
            log.exception("job=%s could not be merged or planned", job_id)
            self._merge_each(job_id, runs) if runs else self._fail(job_id, error)
            self.held.append(job_id)
            return []
        if tried and job.row.state in ACTIVE:
            self.held.append(job_id)
        if not steps.wants_more:
            self._satisfied.add(job_id)
        elif not (ids or tried):
            self.with_room.discard(job.row.kind)
        self.taken = self.taken or taken
        return ids

    def _merge_each(self, job_id: str, runs: list[slices.Run]) -> None:
        """So a plan that raises costs no outcome, and a merge that does costs only its own."""
        for run in runs:
            try:
                with suppress(NotFoundError), locked_job(self._database, job_id) as job:
                    (steps := Steps(job)).merge(slices.take_finished(job, run.slice_id))
                    steps.save()
            except UnavailableError:
                raise
            except Exception as error:
                held = slices.Lease(run.slice_id, run.attempt, job_id, run.worker)
                slices.fail(self._database, held, f"{type(error).__name__}: {error}", "finished")

    def _fail(self, job_id: str, error: Exception) -> None:
        """A search that cannot plan would raise again each time."""
        with suppress(NotFoundError), locked_job(self._database, job_id) as job:
            if job.row.state in ACTIVE:
                job.fail(f"the search could not be planned: {error!r}")
