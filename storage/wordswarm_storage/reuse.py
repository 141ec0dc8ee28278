"""Ends a new job at once, with a copy of all that a stored job proved of the same question."""

from collections.abc import Sequence

from sqlalchemy import Text, bindparam, func, insert, select, update
from sqlalchemy.orm import Session, aliased

from wordswarm.base.fields import Json
from wordswarm.contract.models import Request
from wordswarm.version import VERSION
from wordswarm_storage import deliveries
from wordswarm_storage.engines import Now
from wordswarm_storage.tables import FactRow, JobRow, SampleRow

LEAST_SECONDS = 1.0  # a quicker search is simply run again

_SEED = JobRow.request["seed"].as_string().label("seed")
_PROVEN = (
    select(JobRow.question, _SEED, func.min(JobRow.number))
    .where(JobRow.question.in_(bindparam("questions")), JobRow.making.is_(None))
    .where(JobRow.stopped_by == "proof", JobRow.answer_version == VERSION)
    .where((JobRow.seconds >= LEAST_SECONDS) | JobRow.reused_from.is_not(None))
    .group_by(JobRow.question, _SEED)
)
# The lock keeps them from being deleted meanwhile. One that is being deleted is passed over.
_SOURCES = (
    select(JobRow.number, JobRow.id, JobRow.request, JobRow.progress)
    .where(JobRow.number.in_(bindparam("numbers")))
    .with_for_update(read=True, key_share=True, skip_locked=True)
)
_SOURCE = aliased(JobRow)
_COPIED = {
    column.key: select(column).where(_SOURCE.id == bindparam("source")).scalar_subquery()
    for column in (_SOURCE.answer, _SOURCE.answer_version, _SOURCE.search_state)
}
_END = (
    update(JobRow)
    .filter_by(id=bindparam("job"))
    .values(state="succeeded", stopped_by="proof", ended_at=Now(), waited=0.0)
    .values(reused_from=bindparam("source"), **_COPIED)
)
_FACTS = select(bindparam("job", type_=Text), FactRow.key, FactRow.value)
_COPY_FACTS = insert(FactRow).from_select(
    ["job_id", "key", "value"], _FACTS.where(FactRow.job_id == bindparam("source"))
)


def end_proven(session: Session, rows: Sequence[Json], given: Sequence[Request]) -> int:
    """Ends those it can of these new jobs, and counts them. `given` are their requests as typed."""
    connection, wanted = session.connection(), _by_source(session, rows, given)
    ends: list[Json] = []
    samples: list[Json] = []
    for source in connection.execute(_SOURCES, {"numbers": list(wanted)}) if wanted else ():
        seed = {"seed": source.request["seed"]} if "seed" in source.request else {}
        same = {"source": source.id, "progress": source.progress | {"counters": {}}}
        figures = {name: source.progress[name] for name in ("best", "bound")}
        for row in wanted[source.number]:
            ends.append({"job": row["id"], "request": row["request"] | seed} | same)
            samples.append({"job_id": row["id"], "seconds": 0.0} | figures)
    if ends:
        connection.execute(_END, ends)
        connection.execute(_COPY_FACTS, [{"job": it["job"], "source": it["source"]} for it in ends])
        connection.execute(insert(SampleRow), samples)
        deliveries.record_stored(session, JobRow.id.in_([it["job"] for it in ends]))
    return len(ends)


def _by_source(
    session: Session, rows: Sequence[Json], given: Sequence[Request]
) -> dict[int, list[Json]]:
    """The new rows, by the number of the first job that has proven what they ask."""
    first: dict[tuple[str | None, str | None], int] = {}  # by question and seed; None is any seed
    questions = {"questions": list({row["question"] for row in rows})}
    for question, seed, number in session.connection().execute(_PROVEN, questions):
        for key in (question, str(seed)), (question, None):
            first[key] = min(number, first.get(key, number))
    found: dict[int, list[Json]] = {}
    for row, request in zip(rows, given, strict=True):
        seed = getattr(request, "seed", None)
        asked = row["question"], None if seed is None else str(seed)
        if asked in first and not request.fresh:
            found.setdefault(first[asked], []).append(row)
    return found
