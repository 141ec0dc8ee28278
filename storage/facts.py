"""A job's facts, in the database."""

from collections.abc import Iterable, Iterator, Mapping
from itertools import islice
from typing import Any

from sqlalchemy import delete, select
from sqlalchemy.orm import Session

from storage.engines import upsert
from storage.tables import FactRow
from wordswarm.models import Json

_KEYS_PER_QUERY = 5000  # both databases limit a statement's parameters


class StoredFacts:
    """Reads and writes in the session's transaction."""

    def __init__(self, session: Session, job_id: str) -> None:
        self._session = session
        self._job_id = job_id

    def get(self, keys: Iterable[str]) -> Json:
        query = select(FactRow.key, FactRow.value).where(FactRow.job_id == self._job_id)
        return {
            key: value
            for batch in _batches(keys)
            for key, (value,) in self._session.execute(query.where(FactRow.key.in_(batch)))
        }

    def put(self, values: Mapping[str, Any]) -> None:
        removal = delete(FactRow).where(FactRow.job_id == self._job_id)
        for batch in _batches(key for key, value in values.items() if value is None):
            self._session.execute(removal.where(FactRow.key.in_(batch)))
        rows = [
            {"job_id": self._job_id, "key": key, "value": [value]}
            for key, value in values.items()
            if value is not None
        ]
        if rows:
            insert = upsert(self._session, FactRow)
            replace = insert.on_conflict_do_update(
                index_elements=["job_id", "key"], set_={"value": insert.excluded.value}
            )
            self._session.execute(replace, rows)


def _batches(keys: Iterable[str]) -> Iterator[list[str]]:
    remaining = iter(keys)
    while batch := list(islice(remaining, _KEYS_PER_QUERY)):
        yield batch
