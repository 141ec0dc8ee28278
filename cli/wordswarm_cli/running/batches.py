"""Shows a batch's results: as a table, as CSV, or as JSON."""

import json
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Annotated, get_args

from rich.cells import cell_len
from rich.text import Text
from typer import Option

from wordswarm.base.fields import Json
from wordswarm.batches.table import BatchResults, state_at_end
from wordswarm.contract.models import Result, State
from wordswarm.errors import InputError, JobFailedError
from wordswarm_cli.terminal.output import counted, notice, print_bytes, print_json, printable, say
from wordswarm_cli.terminal.progress import duration, number, waiting

if TYPE_CHECKING:
    from wordswarm.remote.client import Client
    from wordswarm.remote.replies import Batch

_FIGURES = ("best", "bound")
_WIDEST_CELL = 40
_MOST_CAUSES = 10  # of failures, that are told


@dataclass(frozen=True)
class BatchDisplay:
    as_csv: Annotated[bool, Option("--csv", help="Print a batch's table as CSV.")] = False
    answers: Annotated[
        bool, Option("--answers", help="With --json, add each of a batch's whole results.")
    ] = False
    fields: Annotated[
        str,
        Option(metavar="A,B", help="Result fields to add to a batch's table.", show_default=False),
    ] = ""

    @property
    def first_given(self) -> str | None:
        return next((name for name, value in vars(self).items() if value), None)

    def check(self, as_json: bool, *, detached: bool = False) -> None:
        if self.as_csv and as_json:
            raise InputError("choose this or --json, not both", "as_csv")
        if self.answers and not as_json:
            raise InputError("it goes with --json", "answers")
        if detached and (field := self.first_given):
            raise InputError("with --detach, give it later to `jobs show ID`", field)

    def fetch(
        self, client: "Client", batch: "Batch", as_json: bool, names: Mapping[str, str] = {}
    ) -> BatchResults:
        """Shows the results of a batch on a service, and gives them."""
        results = client.batch(batch.id).results(self.fields)
        answers = (
            None if row["optimal"] is None else client.job(row["job"]).get().result
            for row in results.rows
        )
        self.show(as_json, batch.model_dump(mode="json"), results, answers, names)
        return results

    def show(
        self,
        as_json: bool,
        batch: Json,
        results: BatchResults,
        answers: Iterable[Result | None],
        names: Mapping[str, str],
    ) -> None:
        """`names` are the files of the word lists, by digest."""
        for row in results.rows if "wordlist" in results.fields else ():
            row["wordlist"] = names.get(row["wordlist"], row["wordlist"])
        states = Counter(row["state"] for row in results.rows)
        counts = {state: states[state] for state in get_args(State)}
        if self.answers:
            with waiting("Fetching the answers"):
                for row, answer in zip(results.rows, answers, strict=True):
                    row["result"] = answer and answer.model_dump(mode="json")
        if as_json:
            worst = state_at_end(+states)
            here = {"id": None, "state": worst, "size": len(results.rows), "counts": counts}
            print_json(here | batch | results.model_dump())
        elif self.as_csv:
            print_bytes(results.to_csv())
        else:
            _print_table(results)
            name = " ".join(
                filter(None, [batch.get("id"), batch["label"] and f"({batch['label']})"])
            )
            say(f"{name}{name and ': '}{counted(len(results.rows), 'request')}, {tally(counts)}.")
            if (left := batch.get("seconds_left")) is not None:
                say(f"About {duration(left)} left, at its pace so far.")
        failed = [(place, row) for place, row in enumerate(results.rows, 1) if row["error"]]
        for place, row in failed[:_MOST_CAUSES]:
            notice(f"Row {place} failed: {row['error']}", "red")


def tally(counts: Mapping[State, int]) -> str:
    return ", ".join(f"{count:,} {state}" for state, count in counts.items() if count)


def raise_unless_answered(results: BatchResults) -> None:
    rows = results.rows
    if lacking := sum(row["state"] == "failed" or row["optimal"] is None for row in rows):
        size = counted(len(rows), "request")
        raise JobFailedError(f"{lacking:,} of {size} failed, or were cancelled with no answer")


def _print_table(results: BatchResults) -> None:
    """Laid out here, since Rich takes seconds over thousands of rows and folds long cells."""
    fields = [name for name in results.fields if name != "job" or results.rows[0]["job"]]
    whole = fields[fields.index("optimal") :]  # the results' fields and the note are not cut short
    lines = [fields, *([_cell(n, row[n], n in whole) for n in fields] for row in results.rows)]
    widths = [max(map(cell_len, column)) for column in zip(*lines, strict=True)]

    def laid_out(line: list[str]) -> str:
        gaps = (" " * (width - cell_len(cell)) for cell, width in zip(line, widths, strict=True))
        cells = zip(fields, line, gaps, strict=True)
        return "  ".join(g + c if name in _FIGURES else c + g for name, c, g in cells).rstrip()

    say(Text(laid_out(fields), "bold"))
    print("\n".join(map(laid_out, lines[1:])))


def _cell(name: str, value: object, whole: bool) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, int | float):
        return number(value) if name in _FIGURES else str(value).removesuffix(".0")
    if isinstance(value, dict) or (isinstance(value, list) and {*map(type, value)} - {str}):
        value = json.dumps(value, ensure_ascii=False)
    text = printable(" ".join(value) if isinstance(value, list) else str(value or ""))
    return text if whole or len(text) <= _WIDEST_CELL else text[: _WIDEST_CELL - 1] + "…"
