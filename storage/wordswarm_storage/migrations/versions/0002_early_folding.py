"""Marks the jobs whose words would now fold otherwise, so that they keep the words they had.

Their chains, bounds and strategies hold for those words alone.
"""

import json
import re
import unicodedata
import zlib

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"

_jobs = sa.table("jobs", sa.column("id"), sa.column("wordlist_id"), sa.column("request", sa.JSON))
_lists = sa.table("wordlists", sa.column("id"), sa.column("data", sa.LargeBinary))
_NOW_PLAIN = re.compile("[œŒæÆĳĲı]")  # where accents are folded


def upgrade() -> None:
    database = op.get_bind()
    for list_id in database.scalars(sa.select(_lists.c.id)).all():
        stored = database.execute(sa.select(_lists.c.data).where(_lists.c.id == list_id))
        words = zlib.decompress(stored.scalar_one()).decode()
        turkish, now_plain = "ı" in words or "İ" in words, _changes(words)
        of_list = sa.select(_jobs.c.id, _jobs.c.request).where(_jobs.c.wordlist_id == list_id)
        for job_id, request in database.execute(of_list).all():
            typed = json.dumps(request, ensure_ascii=False)
            if (request.get("fold_accents") and (now_plain or _changes(typed))) or (
                request.get("case") != "keep" and turkish
            ):
                marked = request | {"early_folding": True}
                database.execute(
                    sa.update(_jobs).where(_jobs.c.id == job_id).values(request=marked)
                )


def _changes(text: str) -> bool:
    return _NOW_PLAIN.search(unicodedata.normalize("NFD", text)) is not None
