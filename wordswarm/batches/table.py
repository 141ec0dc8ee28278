"""Many requests as one piece of work: what a batch holds, and the table of its results."""

import json
from collections.abc import Container, Iterable, Sequence
from typing import Any, NamedTuple, Self

from pydantic import BaseModel, Field

from wordswarm.base.fields import Json
from wordswarm.contract.models import Priority, Request, State
from wordswarm.lists.sheets import write_csv
from wordswarm.lists.wordlist import WordList

BATCH_PREFIX = "batch-"  # of its id
Varied = dict[str, list[Any]]  # for each field in which the requests differ, each one's value


def is_batch_id(text: str) -> bool:
    return text.startswith(BATCH_PREFIX)


def state_at_end(states: Container[State]) -> State:
    """A batch's, from those of its jobs."""
    return "cancelled" if "cancelled" in states else "failed" if "failed" in states else "succeeded"


class PreparedBatch(NamedTuple):
    jobs: list[tuple[Request, WordList]]  # each with its defaults filled in
    varied: Varied
    priority: Priority
    given: list[Request]  # each as it was asked


class Standing(NamedTuple):
    """Where one of a batch's requests stands."""

    job: str | None  # None if it was solved in the calling process
    state: State
    best: float | None = None
    bound: float | None = None
    optimal: bool | None = None  # None until there is an answer
    note: str | None = None  # why there is no `best`, or a notice
    error: str | None = None
    result: Json | None = None  # the fields of it that were asked for


class BatchResults(BaseModel):
    """A row for each of a batch's requests, in order."""

    fields: list[str] = Field(
        description="The columns: the fields that differ, then job, state, best, bound, optimal, "
        "the results' fields that were asked for and, if any row has one, note."
    )
    rows: list[Json] = Field(description="Each has those fields, `note` and `error`.")

    @classmethod
    def of(cls, varied: Varied, standings: Iterable[Standing], added: Sequence[str] = ()) -> Self:
        """`added` are fields of the results. One whose name is taken has `result.` before it."""
        fields, rows = [*varied, "job", "state", "best", "bound", "optimal"], []
        taken = {*fields, *Standing._fields}
        columns = {f"result.{name}" if name in taken else name: name for name in added}
        for place, standing in enumerate(standings):
            row = {name: values[place] for name, values in varied.items()} | standing._asdict()
            result, row["note"] = row.pop("result") or {}, standing.error or standing.note
            rows.append(row | {column: result.get(name) for column, name in columns.items()})
        noted = ["note"] if any(row["note"] for row in rows) else []
        return cls(fields=[*fields, *columns, *noted], rows=rows)

    def to_csv(self) -> bytes:
        cells = ([_cell(row[name]) for name in self.fields] for row in self.rows)
        return write_csv([self.fields, *cells])


class _Truth:
    """Is written as in JSON. The same letters as a string would be guarded as text."""

    def __init__(self, value: bool) -> None:
        self._value = value

    def __str__(self) -> str:
        return json.dumps(self._value)


def _cell(value: object) -> object:
    if isinstance(value, bool):
        return _Truth(value)
    if isinstance(value, float) and value.is_integer():
        return int(value)
    if isinstance(value, list) and all(isinstance(item, str) for item in value):
        return " ".join(value)
    return json.dumps(value, ensure_ascii=False) if isinstance(value, dict | list) else value
