"""Turns stored rows into what the API says of jobs and of the fleet."""

from wordswarm.models import Json
from wordswarm.search import budget_fraction, echoed, result_fields
from wordswarm.service import Fleet
from wordswarm_storage import views
from wordswarm_storage.database import Database
from wordswarm_storage.tables import JobRow


def summary(row: JobRow, seconds: float) -> Json:
    """The job without its result."""
    fraction = budget_fraction(seconds, row.budget_seconds, row.progress.get("fraction"))
    same = ("id", "kind", "state", "stopped_by", "error", "created_at", "ended_at")
    return {name: getattr(row, name) for name in same} | {
        "request": echoed(row.request),
        "label": row.request["label"],
        "progress": {"best": None, "bound": None, "counters": {}, **row.progress}
        | {"seconds": round(seconds, 3), "slices": row.slices_recorded}
        | {"fraction": 1.0 if row.state == "succeeded" else fraction},
    }


def job(database: Database, job_id: str) -> Json:
    """The job with its best answer so far."""
    row, seconds = views.job(database, job_id, with_answer=True)
    if row.answer is None:
        return summary(row, seconds) | {"result": None}
    about: Json = {"wordlist": row.wordlist_id, "job": row.id, "version": row.answer_version}
    result = result_fields(
        row.answer, row.request, seconds=seconds, stopped_by=row.stopped_by, **about
    )
    return summary(row, seconds) | {"result": result}


def fleet(database: Database) -> Fleet:
    view = views.fleet(database)
    slices = {
        worker: {**vars(row), "job": row.job_id, "kind": kind}
        for worker, (row, kind) in view.running.items()
    }
    workers = [{**vars(row), "slice": slices.get(row.id)} for row in view.workers]
    return Fleet.model_validate(view._asdict() | {"workers": workers})
