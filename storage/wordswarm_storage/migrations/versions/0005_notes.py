"""Gives stored answers their note for a batch's table, and takes the 0 from "no ladder"."""

import sqlalchemy as sa
from alembic import op

revision = "0005"
down_revision = "0004"

_jobs = sa.table(
    "jobs",
    *(sa.column("id"), sa.column("kind")),
    *(sa.column("progress", sa.JSON), sa.column("answer", sa.JSON)),
)
_samples = sa.table("samples", sa.column("job_id"), sa.column("best"), sa.column("bound"))
_NO_FIGURES = {"best": None, "bound": None}


def upgrade() -> None:
    database = op.get_bind()
    reason, notice = (_jobs.c.answer[name].as_string() for name in ("reason", "notice"))
    noted = sa.select(_jobs.c.id, _jobs.c.progress, reason, notice).where(
        _jobs.c.kind.in_(["ladder", "chain"]), sa.func.coalesce(reason, notice).is_not(None)
    )
    for job_id, progress, why_none, remark in database.execute(noted).all():
        progress["note"] = why_none or remark
        if why_none:
            progress |= _NO_FIGURES
            database.execute(sa.update(_samples).filter_by(job_id=job_id).values(_NO_FIGURES))
        database.execute(sa.update(_jobs).where(_jobs.c.id == job_id).values(progress=progress))
