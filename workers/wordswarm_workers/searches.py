"""Takes a stored job's search through its steps, each under the job's lock."""

from contextlib import suppress

from pydantic import BaseModel

from wordswarm.errors import ConflictError, NotFoundError, UnavailableError
from wordswarm.models import ACTIVE, Extension
from wordswarm.puzzles import search_of
from wordswarm.search import AnySearch, Capacity
from wordswarm_storage import demand, jobs, slices, views, wordlists
from wordswarm_storage.database import Database, Session
from wordswarm_storage.facts import StoredFacts
from wordswarm_storage.locked import LockedJob, locked_job
from wordswarm_storage.tables import JobRow
from wordswarm_workers import scheduler


def plan(database: Database, job_id: str, most: int) -> list[int]:
    """Gives the new slices. A search that cannot plan would raise each time, so its job fails."""
    with suppress(NotFoundError):
        try:
            with locked_job(database, job_id, durable=False) as job:
                return _plan(job, most)
        except (NotFoundError, UnavailableError):
            raise
        except Exception as error:
            with locked_job(database, job_id) as job:
                if job.row.state in ACTIVE:
                    job.fail(f"the search could not be planned: {error!r}")
    return []


def renew(database: Database, held: slices.Lease, outcome: BaseModel | None = None) -> float:
    """Renews a lease, and merges an early outcome. Gives the seconds that the slice may yet run."""
    with suppress(NotFoundError), locked_job(database, held.job_id, durable=bool(outcome)) as job:
        if (run := slices.renew(job, held)) is None:
            return 0.0
        _charge(job, run)
        load = demand.load_around(job, held.slice_id) if run.long else None
        gives_way = load and (run.leaving or not scheduler.room_for_long(load))
        if outcome is not None:
            slices.credit(job.session, held, _merge(job, run.key, outcome))
        return 0.0 if gives_way else job.seconds_left
    return 0.0


def record(database: Database, held: slices.Lease, outcome: BaseModel) -> bool:
    """Merges the last outcome, unless the lease is gone. No plan shares its transaction."""
    with suppress(NotFoundError):
        with locked_job(database, held.job_id, durable=False, finishes=True) as job:
            if (run := slices.close(job, held)) is None:
                return False
            _charge(job, run)
            added = _merge(job, run.key, outcome)
        slices.credit_recorded(database, held, added, job.now - run.since)
        return True
    return False


def extend(
    database: Database, job_id: str, more: Extension, fleet: str, key: jobs.IdempotencyKey | None
) -> None:
    """Adds to the budget, and queues the job again if it had stopped."""
    with locked_job(database, job_id) as job:
        if jobs.may_extend(job, key):
            search, ended = _open(job.session, job.row), job.row.state not in ACTIVE
            jobs.extend(job, search.extended(more, job.seconds_used, ended=ended), fleet)


def artefact(database: Database, job_id: str, name: str) -> object:
    """What the job offers beside its answer, from one snapshot of its state and facts."""
    with database.snapshot() as session:
        if (row := views.find(session, job_id).row).answer_version is None:
            raise ConflictError(f"job {job_id} has no answer yet")
        return _open(session, row).artefact(name, wordlists.load(database, row.wordlist_id))


def _open(session: Session, row: JobRow) -> AnySearch:
    search, facts = search_of(row.kind), StoredFacts(session, row.id)
    return search(search.request_type.model_validate(row.request), facts, row.search_state)


def _charge(job: LockedJob, run: slices.Run) -> None:
    job.row.usage_mark = scheduler.charged(job.row.usage_mark, job.now - run.touched_at, job.now)


def _plan(job: LockedJob, most: int) -> list[int]:
    load = demand.load_around(job)  # counted again, now that rivals wait for the lock
    if job.row.state not in ACTIVE or (most := min(most, scheduler.room(load))) <= 0:
        return []
    search = _open(job.session, job.row)
    open_keys, long = frozenset(job.open_slices()), scheduler.room_for_long(load)
    capacity = Capacity(most, load.workers, open_keys, long, job.seconds_used)
    new = search.plan(capacity) if job.seconds_left > 0 else []
    job.row.search_state = search.state.model_dump(mode="json")
    if not new and not open_keys:
        _settle(job, search)  # such as a job that was cancelled at its very end, then extended
    return slices.add(job, [(s.key, s.work.model_dump(mode="json"), s.long) for s in new])


def _merge(job: LockedJob, key: str, outcome: BaseModel) -> dict[str, int]:
    """Folds in an outcome, and ends the job if that settles it. Gives the counters' growth."""
    before, open_slices = job.row.progress.get("counters", {}), job.open_slices()
    search = _open(job.session, job.row)
    job.withdraw(search.merge(key, outcome, frozenset(open_slices)), open_slices)
    job.row.search_state = search.state.model_dump(mode="json")
    _settle(job, search)
    return {name: n - before.get(name, 0) for name, n in job.row.progress["counters"].items()}


def _settle(job: LockedJob, search: AnySearch) -> None:
    """Stores the search's report, and ends the job if the search or its time is over."""
    report = search.report()
    progress = {"best": report.best, "bound": report.bound, "fraction": report.fraction}
    job.store(report.answer, progress | {"counters": dict(report.counters)})
    if report.stopped_by or (job.row.clock_at is None and job.seconds_left == 0):
        job.end("succeeded", report.stopped_by or "time")
