"""Ends a new job at once, with a copy of all that a stored job proved of the same question."""

from collections.abc import Iterator, Sequence

from sqlalchemy import Text, bindparam, func, insert, select, update
from sqlalchemy.orm import Session, undefer

from wordswarm.base.fields import Json
from wordswarm.contract.models import Request
from wordswarm.version import VERSION
from wordswarm_storage import deliveries
from wordswarm_storage.engines import Now
from wordswarm_storage.tables import FactRow, JobRow, SampleRow

LEAST_SECONDS = 1.0  # a quicker search is simply run again
_PER_QUERY = 5000  # both databases limit a statement's parameters

_SEED = JobRow.request["seed"].as_string().label("seed")
_PROVEN = (
    select(JobRow.question, _SEED, func.min(JobRow.number))
    .where(JobRow.question.in_(bindparam("questions")), JobRow.making.is_(None))
    .where(JobRow.stopped_by == "proof", JobRow.answer_version == VERSION)
    .where((JobRow.seconds >= LEAST_SECONDS) | JobRow.reused_from.is_not(None))
    .group_by(JobRow.question, _SEED)
)
# The lock keeps it from being deleted meanwhile. One that is being deleted is passed over.
_SOURCE = (
    select(JobRow)
    .filter_by(number=bindparam("source"))
    .options(undefer(JobRow.answer), undefer(JobRow.search_state))
    .with_for_update(read=True, key_share=True, skip_locked=True, of=JobRow)
)
_END = (
    update(JobRow)
    .filter_by(id=bindparam("job"))
    .values(state="succeeded", stopped_by="proof", ended_at=Now(), waited=0.0)
    .values(answer_version=VERSION)
)
_FACTS = select(bindparam("job", type_=Text), FactRow.key, FactRow.value)
_COPY_FACTS = insert(FactRow).from_select(
    ["job_id", "key", "value"], _FACTS.where(FactRow.job_id == bindparam("source"))
)


def end_proven(session: Session, rows: Sequence[Json], given: Sequence[Request]) -> int:
    """Ends those it can of these new jobs, and counts them. `given` are their requests as typed."""
    connection, ended = session.connection(), 0
    for number, copies in _by_source(session, rows, given).items():
        if (source := session.scalar(_SOURCE, {"source": number})) is None:
            continue
        progress: Json = source.progress | {"counters": {}}
        seed = {"seed": source.request["seed"]} if "seed" in source.request else {}
        same = {"answer": source.answer, "search_state": source.search_state}
        same |= {"progress": progress}
        own = [{"job": row["id"], "request": row["request"] | seed} for row in copies]
        connection.execute(_END, [each | same | {"reused_from": source.id} for each in own])
        connection.execute(_COPY_FACTS, [{"job": row["id"], "source": source.id} for row in copies])
        sample = {"seconds": 0.0, "best": progress["best"], "bound": progress["bound"]}
        connection.execute(insert(SampleRow), [sample | {"job_id": row["id"]} for row in copies])
        if told := [row["id"] for row in copies if row["webhook"]]:
            deliveries.record_stored(session, JobRow.id.in_(told))
        ended += len(copies)
    return ended


def _by_source(
    session: Session, rows: Sequence[Json], given: Sequence[Request]
) -> dict[int, list[Json]]:
    """The new rows, by the number of the first job that has proven what they ask."""
    first: dict[tuple[str, str | None], int] = {}  # by question and seed; None is any seed
    for question, seed, number in _proven(session, sorted({row["question"] for row in rows})):
        for key in (question, str(seed)), (question, None):
            first[key] = min(number, first.get(key, number))
    found: dict[int, list[Json]] = {}
    for row, request in zip(rows, given, strict=True):
        seed = getattr(request, "seed", None)
        asked = row["question"], None if seed is None else str(seed)
        if asked in first and not request.fresh:
            found.setdefault(first[asked], []).append(row)
    return found


def _proven(session: Session, questions: list[str]) -> Iterator[tuple[str, object, int]]:
    for start in range(0, len(questions), _PER_QUERY):
        some = questions[start : start + _PER_QUERY]
        for question, seed, number in session.connection().execute(_PROVEN, {"questions": some}):
            yield str(question), seed, number
