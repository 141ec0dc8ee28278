"""`wordswarm jobs`: the jobs of the running service, or else those stored in the home."""

import re
from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass, make_dataclass
from datetime import UTC, datetime
from itertools import islice
from typing import Annotated, Any, get_args

from rich.markup import escape
from typer import Argument, Option, Typer

from wordswarm.base.fields import parse_duration
from wordswarm.batches.table import is_batch_id
from wordswarm.contract.models import State
from wordswarm.errors import InputError
from wordswarm.remote.client import Client, RemoteBatch, RemoteJob
from wordswarm.remote.replies import AnyExtension, Batch, BatchSummary, Job, JobSummary, OtherResult
from wordswarm_cli.kinds.surfaces import Displays
from wordswarm_cli.running.batches import BatchDisplay, tally
from wordswarm_cli.running.following import follow, raise_if_failed, say_if_stalled
from wordswarm_cli.running.surface import Display
from wordswarm_cli.terminal import options
from wordswarm_cli.terminal.command import Group, command
from wordswarm_cli.terminal.inputs import check_writable, given
from wordswarm_cli.terminal.output import (
    counted,
    notice,
    out,
    print_json,
    printable,
    save_json,
    say,
    table,
)
from wordswarm_cli.terminal.progress import duration, number, waiting
from wordswarm_embedded.service import any_service

jobs = Typer(cls=Group, no_args_is_help=True, add_completion=False)

WorkId = Annotated[str, Argument(metavar="ID", help="Of a job or a batch.")]
_OWN_BUDGETS = [
    (name, Annotated[int | None, Option(metavar="N", help=escape(it.description or "More."))], None)
    for name, it in AnyExtension.model_fields.items()
    if name != "time"
]
Budgets: Any = make_dataclass("Budgets", _OWN_BUDGETS)


@dataclass(frozen=True)
class Showing:
    """How a job or a batch is shown."""

    displays: Displays
    table: BatchDisplay
    as_json: options.AsJson = False

    def remote(self, client: Client, work_id: str) -> RemoteJob | RemoteBatch:
        """The job or the batch, unless an option is for the other."""
        self.table.check(self.as_json)
        if is_batch_id(work_id):
            for name in self._files():
                raise InputError(f"a batch has no {name}; name one of its jobs")
        elif field := self.table.first_given:
            raise InputError("it is for a batch", field)
        return _remote(client, work_id)

    def show(self, client: Client, work: Job | Batch) -> None:
        if isinstance(work, Batch):
            self.table.fetch(client, work, self.as_json)
        else:
            self._show_job(client, work)
        if (call := work.webhook) and not self.as_json:
            tried = f" after {counted(call.attempts, 'attempt')}" if call.attempts else ""
            notice(f"Webhook: {call.state}{tried}{f'; {call.error}' if call.error else ''}.")
        say_if_stalled(work)

    def _files(self) -> dict[str, str]:
        return {n: file for each in vars(self.displays).values() for n, file in each.files.items()}

    def _show_job(self, client: Client, job: Job) -> None:
        for name, file in self._files().items():
            check_writable(file)
            with waiting(f"Making the {name}"):
                save_json(client.job(job.id).artefact(name), file)
        if self.as_json:
            print_json(job.model_dump(mode="json"))
            return
        priority = f"{job.priority} priority" if job.priority != "normal" else None
        reused = job.result and job.result.reused_from and f"reused from {job.result.reused_from}"
        batch = job.batch and f"in {job.batch}"
        about = filter(None, [job.kind, job.state, priority, batch, reused])
        say(f"Job {job.id}{f' ({job.label})' if job.label else ''}: {', '.join(about)}.")
        if job.error:
            say(f"Cause: {job.error}")
        if job.result:
            is_known = not isinstance(job.result, OtherResult)
            (getattr(self.displays, job.kind) if is_known else Display()).show(job.result)


@command("jobs list --state running", "jobs list --batches", name="list", group=jobs)
def list_jobs(
    state: Annotated[
        State | None, Option("--state", metavar="STATE", help=", ".join(get_args(State)) + ".")
    ] = None,
    kind: Annotated[
        str | None, Option("--kind", metavar="KIND", help="The jobs of that puzzle.")
    ] = None,
    batch: Annotated[str | None, Option(metavar="ID", help="The jobs of that batch.")] = None,
    label: Annotated[str | None, Option(metavar="TEXT", help="Those of just that name.")] = None,
    batches: Annotated[bool, Option("--batches", help="List batches, not jobs.")] = False,
    limit: Annotated[int, Option(metavar="N", min=1, max=10**9, help="The most to list.")] = 20,
    as_json: options.AsJson = False,
    url: options.Url = None,
) -> None:
    """List jobs or batches, newest first."""
    if batches and (kind or batch):
        raise InputError("it chooses among jobs, not batches", "kind" if kind else "batch")
    with any_service(url) as client:
        found: Iterator[JobSummary | BatchSummary] = (
            (each for each in client.batches(label=label) if state in (None, each.state))
            if batches
            else client.jobs(state=state, kind=kind, batch=batch, label=label)
        )
        listed = list(islice(found, limit + 1))
    if as_json:
        print_json([work.model_dump(mode="json") for work in listed[:limit]])
    elif listed:
        of_jobs = ("Job", "Kind", "State", "Time", "Best", "Bound")
        rows = table(*(("Batch", "State", "Priority", "Jobs") if batches else of_jobs), "Label")
        rows.columns[0].no_wrap = True
        for work in listed[:limit]:
            rows.add_row(*_cells(work), printable(work.label or ""))
        out.print(rows)
    else:
        things, narrowed = "batches" if batches else "jobs", state or kind or batch or label
        notice(f"There are no such {things}." if narrowed else f"There are no {things} yet.")
    if len(listed) > limit:
        notice(f"These are the newest {limit}; --limit shows more.")


@command("jobs show ID", "jobs show BATCH --csv --fields words", group=jobs)
def show(work_id: WorkId, showing: Showing, url: options.Url = None) -> None:
    """Show a job and its best answer so far, or a batch's table."""
    with any_service(url) as client:
        showing.show(client, showing.remote(client, work_id).get())


@command("jobs watch ID", group=jobs)
def watch(work_id: WorkId, showing: Showing, url: options.Url = None) -> None:
    """Follow a job or a batch to its end. Ctrl-C stops the watching, and not the work."""
    with any_service(url) as client:
        (work,) = deque(follow(client, showing.remote(client, work_id)), maxlen=1)
        showing.show(client, work)
    raise_if_failed(work)


@command("jobs cancel ID", group=jobs)
def cancel(work_id: WorkId, showing: Showing, url: options.Url = None) -> None:
    """Stop a job or a batch. Each job keeps its best answer."""
    with any_service(url) as client:
        showing.show(client, showing.remote(client, work_id).cancel())


@command("jobs extend ID --time 10m", group=jobs)
def extend(
    work_id: WorkId,
    budgets: Budgets,
    time: options.Time = None,
    as_json: options.AsJson = False,
    url: options.Url = None,
) -> None:
    """Add to a job's budget, or to a batch's unproven jobs'. Each goes on where it stopped."""
    more = given(**vars(budgets))
    with any_service(url) as client:
        _say_going_on(_remote(client, work_id).extend(time=time, **more), as_json)


@command("jobs retry ID", group=jobs)
def retry(work_id: WorkId, as_json: options.AsJson = False, url: options.Url = None) -> None:
    """Run a failed job again, or a batch's failed jobs. Each keeps what it had found."""
    with any_service(url) as client:
        _say_going_on(_remote(client, work_id).retry(), as_json)


def _say_going_on(work: Job | Batch, as_json: bool) -> None:
    watching = f"`wordswarm jobs watch {work.id}` follows it."
    if as_json:
        print_json(work.model_dump(mode="json"))
    elif isinstance(work, Batch):
        say(f"{work.id} now has {tally(work.counts)}; {watching}")
    else:
        budget = work.request.budget_seconds
        left = f", with {duration(max(0, budget - work.progress.seconds))} left" if budget else ""
        say(f"Job {work.id} is {work.state}{left}; {watching}")
    say_if_stalled(work)


@command("jobs delete ID", "jobs delete --older-than 30d", group=jobs)
def delete(
    job_ids: Annotated[list[str] | None, Argument(metavar="ID")] = None,
    older_than: Annotated[
        str | None, Option(metavar="T", help="All that ended this long ago, such as 30d.")
    ] = None,
    as_json: options.AsJson = False,
    url: options.Url = None,
) -> None:
    """Remove jobs or batches that have ended. A batch's jobs go with it."""
    if bool(job_ids) == (older_than is not None):
        raise InputError("name the jobs to delete, or give --older-than, but not both")
    with any_service(url) as client:
        job_ids = job_ids or _ended_before(client, older_than or "")
        for job_id in job_ids:
            _remote(client, job_id).delete()
    if as_json:
        print_json({"deleted": job_ids})
    else:
        batches = sum(map(is_batch_id, job_ids))
        parts = [counted(batches, "batch", "batches")] if batches else []
        if batches < len(job_ids) or not batches:
            parts.append(counted(len(job_ids) - batches, "job"))
        say(f"Deleted {' and '.join(parts)}.")


def _remote(client: Client, work_id: str) -> RemoteJob | RemoteBatch:
    return client.batch(work_id) if is_batch_id(work_id) else client.job(work_id)


def _ended_before(client: Client, age: str) -> list[str]:
    seconds, now = parse_duration(age), datetime.now(UTC)
    if not seconds >= 0:
        raise InputError(f"--older-than {age} is not an age; give one such as 30d")
    if seconds and not re.search("[dhms:]", age.lower()):
        raise InputError(f"--older-than {age} has no unit; give one, as in {age}d or {age}h")
    whole: list[JobSummary | BatchSummary] = [*client.batches()]
    whole += (job for job in client.jobs() if not job.batch)
    return [w.id for w in whole if w.ended_at and (now - w.ended_at).total_seconds() >= seconds]


def _cells(work: JobSummary | BatchSummary) -> list[str]:
    if isinstance(work, BatchSummary):
        left = "" if work.seconds_left is None else f"; about {duration(work.seconds_left)} left"
        return [work.id, work.state, work.priority, tally(work.counts) + left]
    now = work.progress
    figures = ["" if value is None else number(value) for value in (now.best, now.bound)]
    return [work.id, work.kind, work.state, duration(now.seconds), *figures]
