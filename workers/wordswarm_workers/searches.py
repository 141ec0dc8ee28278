"""Takes a stored job's search through its steps, each under the job's lock."""

from contextlib import AbstractContextManager, suppress
from functools import partial

from pydantic import BaseModel

from wordswarm.contract.models import ACTIVE, Extension
from wordswarm.contract.search import AnySearch, Capacity
from wordswarm.errors import NotFoundError, UnavailableError
from wordswarm.runtime.registry import search_of
from wordswarm_storage import claimants, demand, jobs, slices
from wordswarm_storage.database import Database, Session
from wordswarm_storage.facts import StoredFacts
from wordswarm_storage.locked import LockedJob, job_to_plan, locked_job, next_in_batch
from wordswarm_storage.tables import HIDDEN, JobRow
from wordswarm_workers import scheduler
from wordswarm_workers.maker import MakingSearch

CREDIT_SECONDS = 0.5  # of an ordinary slice's run, before a renewal credits it


class Planner:
    """Opens slices, for one filling of the window.

    If a `worker` is doing that, and is free, the first is `taken` for it and needs no message.
    """

    def __init__(self, database: Database, worker: str | None = None) -> None:
        self._database = database
        self._worker = worker
        self.may_skip = False  # a job that another is about to plan, when slices are in hand
        self.taken: slices.Assignment | None = None

    def of_job(self, job_id: str, most: int) -> list[int]:
        return self._under(job_to_plan(self._database, job_id, may_skip=self.may_skip), most)

    def of_next_job(self, batch_id: str) -> list[int]:
        return self._under(next_in_batch(self._database, batch_id), 1)

    def _under(self, lock: AbstractContextManager[LockedJob], most: int) -> list[int]:
        """A search that cannot plan would raise again each time, so its own job fails."""
        job_id = None
        try:
            with lock as job:
                job_id = job.row.id
                ids, taken = _plan(job, most, None if self.taken else self._worker)
        except NotFoundError:
            return []
        except Exception as error:
            if job_id is None or isinstance(error, UnavailableError):
                raise
            with suppress(NotFoundError), locked_job(self._database, job_id) as job:
                if job.row.state in ACTIVE:
                    job.fail(f"the search could not be planned: {error!r}")
            return []
        self.taken = self.taken or taken
        return ids


def renew(database: Database, held: slices.Lease, outcome: BaseModel | None = None) -> float:
    """Renews a lease, and merges an early outcome. Gives the seconds that the slice may yet run."""
    early = outcome is not None
    with suppress(NotFoundError), locked_job(database, held.job_id, durable=early) as job:
        if (run := slices.renew(job, held)) is None:
            return 0.0
        gives_way = run.long and scheduler.gives_way(
            demand.load_around(job, held.slice_id),
            run.workers,
            leaving=slices.is_leaving(job, held),
        )
        if early or job.now - run.credited_at > CREDIT_SECONDS:
            added = {} if outcome is None else _merge(job, run.key, outcome)
            slices.credit_running(job, held, run, added)
            _charge(job, run)
        return 0.0 if gives_way else job.seconds_left
    return 0.0


def record(database: Database, held: slices.Lease, outcome: BaseModel) -> bool:
    """Merges the last outcome, unless the lease is gone. No plan shares its transaction.

    It does not wait for the disk, since others wait for the lock. The caller does so afterwards.
    """
    lock = locked_job(database, held.job_id, durable=False, finishes=True)
    with suppress(NotFoundError), lock as job:
        if run := slices.close(job, held):
            slices.credit_closed(job, held, run, _merge(job, run.key, outcome))
            _charge(job, run)
        return run is not None
    return False


def extend(
    database: Database, job_id: str, more: Extension, fleet: str, key: jobs.IdempotencyKey | None
) -> None:
    """Adds to the budget, and queues the job again if it had stopped."""
    with locked_job(database, job_id) as job:
        if jobs.may_extend(job, key):
            search, ended = open_search(job.session, job.row), job.row.state not in ACTIVE
            jobs.extend(job, search.extended(more, job.seconds_used, ended=ended), fleet)


def search_type(job_id: str, kind: str) -> type[AnySearch]:
    return MakingSearch if HIDDEN in job_id else search_of(kind)


def open_search(session: Session, row: JobRow) -> AnySearch:
    search, facts = search_type(row.id, row.kind), StoredFacts(session, row.id)
    return search(search.request_type.model_validate(row.request), facts, row.search_state)


def _charge(job: LockedJob, run: slices.Run) -> None:
    """Comes last, since all the workers of a batch want its row."""
    if job.row.state in ACTIVE or job.row.batch_id:
        charged = partial(scheduler.charged, seconds=job.now - run.credited_at, now=job.now)
        claimants.charge(job.session, job.row.claimant, charged)


def _plan(
    job: LockedJob, most: int, taker: str | None
) -> tuple[list[int], slices.Assignment | None]:
    if job.row.state not in ACTIVE:
        return [], None
    load = demand.load_around(job)  # counted again, now that other planners wait for the lock
    if (most := min(most, scheduler.room(load))) <= 0:
        return [], None
    search, open_keys = open_search(job.session, job.row), frozenset(job.open_slices())
    capacity = Capacity(
        slices=most,
        workers=scheduler.workers_for(load),
        open=open_keys,
        long=scheduler.room_for_long(load),
        seconds_used=job.seconds_used,
        stretch=scheduler.stretch_of_next(load, most),
    )
    new = search.plan(capacity) if job.seconds_left > 0 else []
    job.row.search_state = search.state.model_dump(mode="json")
    if not new and not open_keys:
        _settle(job, search)  # such as a job that was cancelled at its very end, then extended
    planned = [{"key": s.key, "work": s.work.model_dump(mode="json"), "long": s.long} for s in new]
    return slices.add(job, planned, load.workers, taker)


def _merge(job: LockedJob, key: str, outcome: BaseModel) -> dict[str, int]:
    """Folds in an outcome, and ends the job if that settles it. Gives the counters' growth."""
    before, open_slices = job.row.progress.get("counters", {}), job.open_slices()
    search = open_search(job.session, job.row)
    job.withdraw(search.merge(key, outcome, frozenset(open_slices)), open_slices)
    job.row.search_state = search.state.model_dump(mode="json")
    _settle(job, search)
    return {name: n - before.get(name, 0) for name, n in job.row.progress["counters"].items()}


def _settle(job: LockedJob, search: AnySearch) -> None:
    """Stores the search's report, and ends the job if the search or its time is over."""
    report = search.report()
    progress = {"best": report.best, "bound": report.bound, "fraction": report.fraction}
    job.store(report.answer, progress | {"counters": dict(report.counters), "note": report.note})
    if report.stopped_by or (job.row.clock_at is None and job.seconds_left == 0):
        job.end("succeeded", report.stopped_by or "time")
