"""Turns stored rows into what the API says of jobs, batches and the fleet."""

from collections.abc import Callable
from typing import get_args

from wordswarm.base.fields import Json
from wordswarm.batches.table import state_at_end
from wordswarm.contract.models import ACTIVE, State
from wordswarm.contract.search import budget_fraction, echoed, result_fields
from wordswarm.remote.replies import Delivery, Fleet
from wordswarm_api.incoming import NO_WORKER, Context
from wordswarm_storage import batches, demand, views
from wordswarm_storage.database import Database
from wordswarm_storage.tables import BatchRow, JobRow
from wordswarm_workers import scheduler


def summary(view: views.JobView, why_stalled: Callable[[str], str] = lambda _: NO_WORKER) -> Json:
    """The job without its result."""
    row, seconds, no_worker = view
    fraction = budget_fraction(seconds, row.budget_seconds, row.progress.get("fraction"))
    same = ("id", "kind", "state", "stopped_by", "error", "created_at", "ended_at")
    return {name: getattr(row, name) for name in same} | {
        "request": echoed(row.request | {"priority": row.priority}),
        "label": row.label,
        "priority": row.priority,
        "batch": row.batch_id,
        "webhook": _delivery(row),
        "progress": {"best": None, "bound": None, "counters": {}, **row.progress}
        | {"seconds": round(seconds, 3), "slices": row.slices_recorded}
        | {"fraction": 1.0 if row.state == "succeeded" else fraction}
        | {"stalled": why_stalled(row.kind) if no_worker else None},
    }


def job(
    database: Database, job_id: str, why_stalled: Callable[[str], str] = lambda _: NO_WORKER
) -> Json:
    """The job with its best answer so far."""
    row, seconds, _ = view = views.job(database, job_id, with_answer=True)
    return summary(view, why_stalled) | {"result": result(row, seconds)}


def result(row: JobRow, seconds: float) -> Json | None:
    if row.answer is None:
        return None
    about: Json = {"wordlist": row.wordlist_id, "job": row.id, "version": row.answer_version}
    about |= {"seconds": seconds, "stopped_by": row.stopped_by, "reused_from": row.reused_from}
    return result_fields(row.answer, row.request | {"priority": row.priority}, **about)


def _delivery(row: JobRow | BatchRow) -> Json | None:
    if row.webhook is None:
        return None
    return row.delivery if row.ended_at else Delivery().model_dump()


def batch_summary(service: Context, view: batches.BatchView) -> Json:
    row, counts, no_worker, pace = view
    size, unfinished = sum(counts.values()), sum(n for it, n in counts.items() if it in ACTIVE)
    if row.ended_at is None:
        state = "queued" if counts.get("queued") == size else "running"
    else:
        state = state_at_end(counts)
    left = pace.seconds_for(unfinished, counts.get("running", 0)) if pace else None
    same = ("id", "label", "priority", "created_at", "ended_at")
    return {name: getattr(row, name) for name in same} | {
        "state": state,
        "size": size,
        "counts": dict.fromkeys(get_args(State), 0) | counts,
        "stalled": service.why_stalled() if no_worker else None,
        "seconds_left": None if left is None or no_worker else round(left, 1),
        "webhook": _delivery(row),
    }


def batch(service: Context, batch_id: str) -> Json:
    view, job_ids = batches.batch(service.dispatcher.database, batch_id)
    return batch_summary(service, view) | {"jobs": job_ids}


def fleet(database: Database, backlog: demand.Backlog | None = None) -> Fleet:
    backlog = backlog or demand.backlog(database)
    workers = [
        {**vars(row), "kinds": row.kinds.split(), "slice": running._asdict() if running else None}
        for row, running in views.workers(database)
    ]
    figures = {
        "workers_wanted": scheduler.workers_wanted(backlog),
        "longest_wait_seconds": round(backlog.longest_wait_seconds, 3),
    }
    return Fleet.model_validate(backlog._asdict() | figures | {"workers": workers})
