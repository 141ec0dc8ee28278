"""Rewrites what searches stored in earlier forms, so that no reader need know of them."""

import sqlalchemy as sa
from alembic import op

from wordswarm.lists.early import folded_early
from wordswarm.lists.wordlist import WordList

revision = "0006"
down_revision = "0005"


def upgrade() -> None:
    database, tables = op.get_bind(), sa.MetaData()
    tables.reflect(database, only=["facts"])  # and so jobs and wordlists, to which it refers
    facts, jobs, lists = (tables.tables[name] for name in ("facts", "jobs", "wordlists"))
    database.execute(facts.delete().where(facts.c.key == "lessons"))  # a cache of hangman's bounds

    # Null stood for a solver that failed as for one that finished, so it begins again.
    state = jobs.c.search_state
    unknown = (
        jobs.c.kind == "chain",
        state.is_not(None),
        state["solver_stage"].as_string().is_(None),
    )
    for job in database.execute(sa.select(jobs.c.id, state).where(*unknown)).all():
        known = job.search_state | {"solver_stage": 0}
        database.execute(jobs.update().filter_by(id=job.id).values(search_state=known))

    # A job that was marked to keep its folding gets a list of its own, with the words so folded.
    marked = sa.select(jobs).where(jobs.c.request["early_folding"].as_boolean())
    for job in database.execute(marked).all():
        row = database.execute(lists.select().filter_by(id=job.wordlist_id)).one()
        changes, words = folded_early(job.request, WordList.from_bytes(row.data))
        if not database.scalar(sa.select(lists.c.id).filter_by(id=words.digest)):
            own = {"id": words.digest, "data": words.to_bytes(), "lengths": words.lengths}
            database.execute(lists.insert().values(row._asdict() | own | {"kept": False}))
        request = job.request | changes | {"wordlist": job.request["wordlist"] and words.digest}
        del request["early_folding"]
        moved = {"request": request, "wordlist_id": words.digest}
        database.execute(jobs.update().filter_by(id=job.id).values(moved))
    unused = lists.c.id.not_in(sa.select(jobs.c.wordlist_id))
    database.execute(lists.delete().where(~lists.c.kept, unused))
