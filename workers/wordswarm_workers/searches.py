"""Takes a stored job's search through its steps, each under the job's lock."""

from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from typing import Any

from wordswarm.contract.models import ACTIVE, Extension, Request
from wordswarm.contract.search import AnySearch, Capacity, Report, Slice
from wordswarm.errors import NotFoundError
from wordswarm.runtime.registry import search_of
from wordswarm_storage import claimants, demand, jobs, shares, slices
from wordswarm_storage.database import Database, Session
from wordswarm_storage.facts import StoredFacts
from wordswarm_storage.locked import LockedJob, job_if_free, locked_job
from wordswarm_storage.slices import Assignment, Lease, Run
from wordswarm_storage.tables import HIDDEN, JobRow
from wordswarm_workers import scheduler
from wordswarm_workers.maker import MakingSearch

CREDIT_SECONDS = 0.5  # of an ordinary slice's run, before a renewal credits it


def search_type(job_id: str, kind: str) -> type[AnySearch]:
    return MakingSearch if HIDDEN in job_id else search_of(kind)


def open_search(session: Session, row: JobRow) -> AnySearch:
    search, facts = search_type(row.id, row.kind), StoredFacts(session, row.id)
    return search(search.request_type.model_validate(row.request), facts, row.search_state)


def planned(
    search: AnySearch, load: demand.Load, most: int, open_keys: frozenset[str], seconds: float
) -> list[Slice[Any]]:
    """At most so many new slices, for a job that has run so long."""
    new: list[Slice[Any]] = []
    for count, stretch in scheduler.groups(load, most):
        long = scheduler.room_for_long(load) and not any(piece.long for piece in new)
        taken = open_keys.union(piece.key for piece in new)
        capacity = Capacity(count, scheduler.workers_for(load), taken, long, seconds, stretch)
        new += (group := search.plan(capacity))
        if len(group) < count:
            break
    return new


class Steps:
    """A locked job's search. However many steps it takes, its state is read and saved once."""

    def __init__(self, job: LockedJob) -> None:
        self._job, self._search = job, open_search(job.session, job.row)
        self._seconds = 0.0  # of the workers, to be charged
        self.wants_more = True  # false once it has planned fewer slices than it might

    def merge(self, runs: Sequence[Run]) -> None:
        """Folds in their outcomes, and ends the job if that settles it."""
        if not runs:
            return
        job, search, report, credits = self._job, self._search, None, []
        rows, counters = job.open_slices(), job.row.progress.get("counters", {})
        open_keys = rows.keys() | {run.key for run in runs}
        for run in runs:
            if run.key not in open_keys or (report and report.stopped_by):
                continue  # it was withdrawn by one before it
            if run.key not in rows:  # as it is, if the outcome is an early one
                open_keys.remove(run.key)
            outcome = search.outcome_type.validate_json(run.outcome or "")
            open_keys -= set(search.merge(run.key, outcome, frozenset(open_keys)))
            report = search.report()
            added = {name: n - counters.get(name, 0) for name, n in report.counters.items()}
            credits.append(_credit(run, counted=run.long or run.key not in rows, added=added))
            counters = report.counters
        job.withdraw(rows.keys() - open_keys, rows)
        shares.add(job, credits)
        self._seconds += sum(credit.seconds for credit in credits)
        self._settle(report or search.report())

    def plan(self, most: int | None, taker: str | None) -> tuple[list[int], Assignment | None]:
        """Opens at most so many slices. With None, as many as are the job's without asking."""
        job = self._job
        if job.row.state not in ACTIVE or most == 0:
            return [], None
        load = demand.load_around(job)  # counted again, now that no other can plan for it
        most = scheduler.unrivalled(load) if most is None else min(most, scheduler.room(load))
        if most <= 0:
            return [], None
        open_keys, wanted = frozenset(job.open_slices()), most if job.seconds_left > 0 else 0
        new = planned(self._search, load, wanted, open_keys, job.seconds_used)
        self.wants_more = len(new) == most
        if not new and not open_keys:  # such as a job cancelled at its very end, then extended
            self._settle(self._search.report())
        rows = [{"key": s.key, "work": s.work.model_dump(mode="json"), "long": s.long} for s in new]
        return slices.add(job, rows, load.workers, taker)

    def save(self) -> None:
        self._job.row.search_state = self._search.state.model_dump(mode="json")
        _charge(self._job, self._seconds)

    def _settle(self, report: Report) -> None:
        """Stores the search's report, and ends the job if the search or its time is over."""
        job, counters = self._job, dict(report.counters)
        progress = {"best": report.best, "bound": report.bound, "fraction": report.fraction}
        job.store(report.answer, progress | {"counters": counters, "note": report.note})
        if report.stopped_by or (job.row.clock_at is None and job.seconds_left == 0):
            job.end("succeeded", report.stopped_by or "time")


def renew(database: Database, held: Lease, outcome: str | None = None) -> float:
    """Renews a lease, and merges an early outcome. Gives the seconds that the slice may yet run.

    It raises `LockedError` and does not wait.
    """
    with suppress(NotFoundError), job_if_free(database, held.job_id, durable=bool(outcome)) as job:
        if (run := slices.renew(job, held)) is None:
            return 0.0
        gives_way = run.long and scheduler.gives_way(
            demand.load_around(job, held.slice_id),
            run.workers,
            leaving=slices.is_leaving(job, held)
            or demand.is_awaited(job, held.worker, scheduler.AWAITED_SECONDS),
        )
        if outcome:
            slices.note_credited(job, held)
            (steps := Steps(job)).merge([run._replace(outcome=outcome)])
            steps.save()
        elif run.seconds > CREDIT_SECONDS:
            slices.note_credited(job, held)
            shares.add(job, [_credit(run, counted=run.long, added={})])
            _charge(job, run.seconds)
        return 0.0 if gives_way else job.seconds_left
    return 0.0


def extend(
    database: Database, job_id: str, more: Extension, fleet: str, key: jobs.IdempotencyKey | None
) -> None:
    """Adds to the budget, and queues the job again if it had stopped."""
    with locked_job(database, job_id) as job:
        if jobs.may_extend(job, key):
            jobs.extend(job, extended(more, job.session, job.row, job.seconds_used), fleet)


def extended(more: Extension, session: Session, row: JobRow, seconds_used: float) -> Request:
    """A job's request with more budget, or `InputError`."""
    search, ended = open_search(session, row), row.state not in ACTIVE
    request: Request = search.extended(more, seconds_used, ended=ended)
    return request


def _credit(run: Run, *, counted: bool, added: dict[str, int]) -> shares.Credit:
    """A long slice is counted as soon as it is credited, since a cancel may be its end."""
    seconds = max(run.seconds, 1e-6)  # SQLite's clock has whole milliseconds
    return shares.Credit(run.worker, int(counted and not run.counted), seconds, added)


def _charge(job: LockedJob, seconds: float) -> None:
    """Comes last, since all the workers of a batch want its row."""
    if seconds and (job.row.state in ACTIVE or job.row.batch_id):
        charged = partial(scheduler.charged, seconds=seconds, now=job.now)
        claimants.charge(job.session, job.row.claimant, charged)
