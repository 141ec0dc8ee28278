"""A job's facts, in the database."""

from collections.abc import Iterable, Iterator, Mapping
from itertools import islice
from typing import Any

from sqlalchemy import JSON, and_, bindparam, delete, select, text
from sqlalchemy.orm import Session

from wordswarm.base.fields import Json
from wordswarm_storage.tables import FactRow

_KEYS_PER_QUERY = 5000  # both databases limit a statement's parameters
_WANTED = and_(FactRow.job_id == bindparam("job"), FactRow.key.in_(bindparam("keys")))
_GET = select(FactRow.key, FactRow.value).where(_WANTED)
_REMOVE = delete(FactRow).where(_WANTED)
# As text, since SQLAlchemy would compile its own ON CONFLICT anew each time.
_PUT = text(
    "INSERT INTO facts (job_id, key, value) VALUES (:job_id, :key, :value) "
    "ON CONFLICT (job_id, key) DO UPDATE SET value = excluded.value"
).bindparams(bindparam("value", type_=JSON))


class StoredFacts:
    """Reads and writes in the session's transaction, and reads no key twice."""

    def __init__(self, session: Session, job_id: str) -> None:
        self._connection = session.connection()
        self._job_id = job_id
        self._known: Json = {}

    def get(self, keys: Iterable[str]) -> Json:
        keys, known = list(keys), self._known
        for batch in _batches([key for key in keys if key not in known]):
            found = self._connection.execute(_GET, {"job": self._job_id, "keys": batch})
            known.update(dict.fromkeys(batch) | {key: value for key, (value,) in found})
        return {key: known[key] for key in keys if known[key] is not None}

    def put(self, values: Mapping[str, Any]) -> None:
        self._known.update(values)
        for batch in _batches(key for key, value in values.items() if value is None):
            self._connection.execute(_REMOVE, {"job": self._job_id, "keys": batch})
        rows = [
            {"job_id": self._job_id, "key": key, "value": [value]}
            for key, value in values.items()
            if value is not None
        ]
        if rows:
            self._connection.execute(_PUT, rows)


def _batches(keys: Iterable[str]) -> Iterator[list[str]]:
    remaining = iter(keys)
    while batch := list(islice(remaining, _KEYS_PER_QUERY)):
        yield batch
