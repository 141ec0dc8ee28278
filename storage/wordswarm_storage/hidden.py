"""Hidden jobs. Each makes an artefact for all the jobs that ask its question, and goes with them.

Its id is that of the job that first asked, a slash and its key, so no route can name it.
"""

from contextlib import suppress

from sqlalchemy import bindparam, delete, exists, func, select
from sqlalchemy.orm import aliased

from wordswarm.contract.models import ACTIVE, Request
from wordswarm.errors import BusyError, NotFoundError
from wordswarm_storage import claimants, views, wordlists
from wordswarm_storage.database import Database
from wordswarm_storage.engines import Now, upsert
from wordswarm_storage.locked import locked_job
from wordswarm_storage.tables import HIDDEN, ClaimantRow, JobRow

MAX_UNFINISHED = 100

_BY_KEY = views.VIEW.where(JobRow.making == bindparam("key"))
_UNFINISHED = select(func.count()).where(ClaimantRow.id.contains(HIDDEN))
_ASKER = aliased(JobRow)
_UNNEEDED = select(JobRow.id, JobRow.wordlist_id).where(
    JobRow.making > "",  # as an index can serve
    ~exists().where(_ASKER.question == JobRow.question, _ASKER.making.is_(None)),
)


def find(database: Database, key: str) -> views.JobView | None:
    with database.reading() as session:
        found = session.execute(_BY_KEY, {"key": key}).first()
    return views.view_of(*found) if found else None


def submit(
    database: Database, asker_id: str, question: str, key: str, request: Request, fleet: str
) -> None:
    """Queues a making, unless there is one with that key. Somebody waits, so it is never low."""
    with locked_job(database, asker_id) as asker:
        if asker.execute(_UNFINISHED).scalar_one() >= MAX_UNFINISHED:
            raise BusyError(f"{MAX_UNFINISHED} other things are being made; ask again later")
        row, job_id = asker.row, f"{asker_id}{HIDDEN}{key[:16]}"
        row.question = question  # an earlier release may have stored it with another, or none
        priority = "normal" if row.priority == "low" else row.priority
        new = upsert(asker.session, JobRow).values(
            {"id": job_id, "making": key, "question": question}
            | {"request": request.model_dump(mode="json")}
            | {"kind": row.kind, "wordlist_id": row.wordlist_id, "priority": priority}
            | {"state": "queued", "created_at": Now(), "queued_at": Now()}
        )
        if asker.execute(new.on_conflict_do_nothing().returning(JobRow.id)).first():
            claimants.join(asker.session, job_id, priority, fleet)


def remove(database: Database, job_id: str) -> None:
    """Deletes a hidden job in any state, if it is still there."""
    with suppress(NotFoundError), locked_job(database, job_id) as job:
        if job.row.state in ACTIVE:
            job.end("cancelled", "cancel")
        job.execute(delete(JobRow).filter_by(id=job_id))


def prune(database: Database) -> None:
    """Deletes those whose question no stored job asks, and the lists that only they held."""
    with database.reading() as session:
        unneeded = session.execute(_UNNEEDED).all()
    for job_id, list_id in unneeded:
        remove(database, job_id)
        wordlists.release(database, list_id)
