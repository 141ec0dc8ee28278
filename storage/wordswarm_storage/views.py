"""What the service can tell about its jobs and fleet. Nothing here writes."""

from sqlalchemy import func, select
from sqlalchemy.orm import Session, undefer

from wordswarm.errors import ConflictError
from wordswarm.models import Json, State
from wordswarm.search import budget_fraction, result_fields
from wordswarm_storage import clock, wordlists
from wordswarm_storage.database import Database
from wordswarm_storage.engines import Now
from wordswarm_storage.fleet import IS_LIVE
from wordswarm_storage.locked import no_such_job, open_search
from wordswarm_storage.tables import JobRow, SampleRow, ShareRow, SliceRow, WorkerRow

MAX_SAMPLES = 500


def summary(database: Database, job_id: str) -> Json:
    """The job without its result."""
    with database.reading() as session:
        return _summary(*_find(session, job_id))


def job(database: Database, job_id: str) -> Json:
    """The job with its best answer so far."""
    with database.reading() as session:
        row, now = _find(session, job_id, with_answer=True)
        return _summary(row, now) | {"result": _result(row, now)}


def page(
    database: Database,
    *,
    limit: int,
    before: int | None = None,
    state: State | None = None,
    kind: str | None = None,
) -> Json:
    """Summaries, newest first, and where the next page begins."""
    query = select(JobRow, Now()).order_by(JobRow.number.desc()).limit(limit + 1)
    if before is not None:
        query = query.where(JobRow.number < before)
    if state is not None:
        query = query.where(JobRow.state == state)
    if kind is not None:
        query = query.where(JobRow.kind == kind)
    with database.reading() as session:
        rows = session.execute(query).all()
        return {
            "jobs": [_summary(row, now) for row, now in rows[:limit]],
            "next": rows[limit - 1][0].number if len(rows) > limit else None,
        }


def history(database: Database, job_id: str) -> Json:
    """How the answer and its bound moved, thinned but with both ends, and each worker's share."""
    moves = select(SampleRow.seconds, SampleRow.best, SampleRow.bound).filter_by(job_id=job_id)
    shares = select(
        ShareRow.worker, ShareRow.slices, ShareRow.retries, ShareRow.seconds, ShareRow.counters
    ).filter_by(job_id=job_id)
    with database.reading() as session:
        _find(session, job_id)
        samples = session.execute(moves.order_by(SampleRow.id)).all()
        workers = session.execute(shares.order_by(ShareRow.worker)).all()
    thinned = [*samples[: -1 : len(samples) // MAX_SAMPLES + 1], *samples[-1:]]
    return {
        "samples": [sample._asdict() for sample in thinned],
        "workers": [share._asdict() for share in workers],
    }


def artefact(database: Database, job_id: str, name: str) -> object:
    """What the job offers beside its answer, from one snapshot of its state and facts."""
    with database.snapshot() as session:
        row, _ = _find(session, job_id)
        if row.answer_version is None:
            raise ConflictError(f"job {job_id} has no answer yet")
        return open_search(session, row).artefact(name, wordlists.load(database, row.wordlist_id))


def fleet(database: Database) -> Json:
    """The live workers with their slices, and what waits for them."""
    held = select(SliceRow, JobRow.kind).join(JobRow).where(SliceRow.worker.is_not(None))
    waiting = select(func.count(), Now() - func.min(SliceRow.since)).filter(
        SliceRow.worker.is_(None)
    )
    queued = select(func.count(), Now() - func.min(JobRow.queued_at)).where(
        JobRow.state == "queued"
    )
    with database.reading() as session:
        running = {
            s.worker: {
                "id": s.id,
                "job": s.job_id,
                "kind": kind,
                "key": s.key,
                "attempt": s.attempt,
            }
            for s, kind in session.execute(held)
        }
        columns = WorkerRow.id, WorkerRow.host, WorkerRow.pid, WorkerRow.started_at
        workers = session.execute(
            select(*columns, WorkerRow.leaving).where(IS_LIVE).order_by(WorkerRow.id)
        ).all()
        slices_waiting, slice_wait = session.execute(waiting).one()
        jobs_queued, job_wait = session.execute(queued).one()
    return {
        "workers": [worker._asdict() | {"slice": running.get(worker.id)} for worker in workers],
        "slices_waiting": slices_waiting,
        "jobs_queued": jobs_queued,
        "longest_wait_seconds": round(max(0.0, slice_wait or 0.0, job_wait or 0.0), 3),
    }


def totals(database: Database) -> Json:
    """Stored jobs by state, and the slices recorded and retried for them."""
    with database.reading() as session:
        states = session.execute(select(JobRow.state, func.count()).group_by(JobRow.state)).all()
        sums = select(func.sum(ShareRow.slices), func.sum(ShareRow.retries))
        slices, retries = session.execute(sums).one()
    return {"jobs": dict(states), "slices": int(slices or 0), "retries": int(retries or 0)}


def _find(session: Session, job_id: str, *, with_answer: bool = False) -> tuple[JobRow, float]:
    query = select(JobRow, Now()).where(JobRow.id == job_id)
    found = session.execute(query.options(undefer(JobRow.answer)) if with_answer else query).first()
    if found is None:
        raise no_such_job(job_id)
    return found[0], found[1]


def _summary(row: JobRow, now: float) -> Json:
    seconds = clock.seconds_used(row, now)
    fraction = budget_fraction(seconds, row.budget_seconds, row.progress.get("fraction"))
    return {
        "id": row.id,
        "kind": row.kind,
        "label": row.request["label"],
        "state": row.state,
        "request": row.request,
        "progress": {
            "seconds": round(seconds, 3),
            "fraction": 1.0 if row.state == "succeeded" else fraction,
            "best": row.progress.get("best"),
            "bound": row.progress.get("bound"),
            "slices": row.slices_recorded,
            "counters": row.progress.get("counters", {}),
        },
        "stopped_by": row.stopped_by,
        "error": row.error,
        "created_at": row.created_at,
        "ended_at": row.ended_at,
    }


def _result(row: JobRow, now: float) -> Json | None:
    if row.answer is None or row.answer_version is None:
        return None
    return result_fields(
        row.answer,
        row.request,
        wordlist=row.wordlist_id,
        seconds=clock.seconds_used(row, now),
        stopped_by=row.stopped_by,
        job=row.id,
        version=row.answer_version,
    )
