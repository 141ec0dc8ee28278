"""Turns stored rows into what the API says of jobs, batches and the fleet."""

from collections.abc import Callable
from typing import get_args

from wordswarm.base.fields import Json
from wordswarm.contract.models import State
from wordswarm.contract.search import budget_fraction, echoed, result_fields
from wordswarm.remote.replies import Fleet
from wordswarm_api.incoming import NO_WORKER, Context
from wordswarm_storage import batches, demand, views
from wordswarm_storage.database import Database
from wordswarm_workers import scheduler


def summary(view: views.JobView, why_stalled: Callable[[], str] = lambda: NO_WORKER) -> Json:
    """The job without its result."""
    row, seconds, no_worker = view
    fraction = budget_fraction(seconds, row.budget_seconds, row.progress.get("fraction"))
    same = ("id", "kind", "state", "stopped_by", "error", "created_at", "ended_at")
    return {name: getattr(row, name) for name in same} | {
        "request": echoed(row.request | {"priority": row.priority}),
        "label": row.label,
        "priority": row.priority,
        "batch": row.batch_id,
        "progress": {"best": None, "bound": None, "counters": {}, **row.progress}
        | {"seconds": round(seconds, 3), "slices": row.slices_recorded}
        | {"fraction": 1.0 if row.state == "succeeded" else fraction}
        | {"stalled": why_stalled() if no_worker else None},
    }


def job(
    database: Database, job_id: str, why_stalled: Callable[[], str] = lambda: NO_WORKER
) -> Json:
    """The job with its best answer so far."""
    row, seconds, _ = view = views.job(database, job_id, with_answer=True)
    if row.answer is None:
        return summary(view, why_stalled) | {"result": None}
    about: Json = {"wordlist": row.wordlist_id, "job": row.id, "version": row.answer_version}
    request = row.request | {"priority": row.priority}
    result = result_fields(row.answer, request, seconds=seconds, stopped_by=row.stopped_by, **about)
    return summary(view, why_stalled) | {"result": result}


def batch_summary(service: Context, view: batches.BatchView) -> Json:
    row, counts, no_worker = view
    size = sum(counts.values())
    if row.ended_at is None:
        state = "queued" if counts.get("queued") == size else "running"
    else:
        state = next(state for state in ("cancelled", "failed", "succeeded") if state in counts)
    same = ("id", "label", "priority", "created_at", "ended_at")
    return {name: getattr(row, name) for name in same} | {
        "state": state,
        "size": size,
        "counts": dict.fromkeys(get_args(State), 0) | counts,
        "stalled": service.why_stalled() if no_worker else None,
    }


def batch(service: Context, batch_id: str) -> Json:
    view, job_ids = batches.batch(service.dispatcher.database, batch_id)
    return batch_summary(service, view) | {"jobs": job_ids}


def fleet(database: Database, backlog: demand.Backlog | None = None) -> Fleet:
    backlog = backlog or demand.backlog(database)
    workers = [
        {**vars(row), "slice": running._asdict() if running else None}
        for row, running in views.workers(database)
    ]
    figures = {
        "workers_wanted": scheduler.workers_wanted(backlog),
        "longest_wait_seconds": round(backlog.longest_wait_seconds, 3),
    }
    return Fleet.model_validate(backlog._asdict() | figures | {"workers": workers})
