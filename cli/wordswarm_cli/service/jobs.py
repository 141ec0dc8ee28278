"""`wordswarm jobs`: the jobs of the running service, or else those stored in the home."""

from datetime import UTC, datetime
from itertools import islice
from typing import Annotated

from typer import Argument, Option, Typer

from wordswarm.client import Client
from wordswarm.errors import InputError
from wordswarm.models import State, parse_duration
from wordswarm.service import Job, JobSummary, Kind
from wordswarm_cli.commands import Group, command
from wordswarm_cli.solving.following import follow, raise_if_failed
from wordswarm_cli.solving.table import Budgets, Displays
from wordswarm_cli.terminal import options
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

app = Typer(cls=Group, no_args_is_help=True, add_completion=False)

JobId = Annotated[str, Argument(metavar="ID")]


@command(app, "jobs list --state running", name="list")
def list_jobs(
    state: State | None = None,
    kind: Kind | None = None,
    limit: Annotated[int, Option(metavar="N", min=1, max=10**9, help="The most to list.")] = 20,
    as_json: options.AsJson = False,
    url: options.Url = None,
) -> None:
    """List jobs, newest first."""
    with any_service(url) as client:
        jobs = list(islice(client.jobs(state=state, kind=kind), limit + 1))
    if as_json:
        print_json([job.model_dump(mode="json") for job in jobs[:limit]])
    elif jobs:
        rows = table("Job", "Kind", "State", "Time", "Best", "Bound", "Label")
        rows.columns[0].no_wrap = True
        for job in jobs[:limit]:
            rows.add_row(*_cells(job))
        out.print(rows)
    else:
        notice("There are no such jobs." if state or kind else "There are no jobs yet.")
    if len(jobs) > limit:
        notice(f"These are the newest {limit}; --limit shows more.")


@command(app, "jobs show ID")
def show(
    job_id: JobId, displays: Displays, as_json: options.AsJson = False, url: options.Url = None
) -> None:
    """Show a job and its best answer so far."""
    with any_service(url) as client:
        _show_job(client, client.job(job_id).get(), displays, as_json)


@command(app, "jobs watch ID")
def watch(
    job_id: JobId, displays: Displays, as_json: options.AsJson = False, url: options.Url = None
) -> None:
    """Follow a job to its end. Ctrl-C stops the watching, and not the job."""
    with any_service(url) as client:
        _say_if_unserved(client, job := client.job(job_id).get())
        for polled in follow(client, client.job(job_id)):
            job = polled or job
        _show_job(client, job, displays, as_json)
    raise_if_failed(job)


@command(app, "jobs cancel ID")
def cancel(
    job_id: JobId, displays: Displays, as_json: options.AsJson = False, url: options.Url = None
) -> None:
    """Stop a job, and keep its best answer."""
    with any_service(url) as client:
        _show_job(client, client.job(job_id).cancel(), displays, as_json)


@command(app, "jobs extend ID --time 10m")
def extend(
    job_id: JobId,
    budgets: Budgets,
    time: options.Time = None,
    as_json: options.AsJson = False,
    url: options.Url = None,
) -> None:
    """Add to a job's budget. It goes on from where it stopped."""
    more = {name: value for own in vars(budgets).values() for name, value in vars(own).items()}
    with any_service(url) as client:
        job = client.job(job_id).extend(time=time, **given(**more))
        if as_json:
            print_json(job.model_dump(mode="json"))
        else:
            say(f"Job {job.id} is {job.state}; `wordswarm jobs watch {job.id}` follows it.")
        _say_if_unserved(client, job)


@command(app, "jobs delete ID", "jobs delete --older-than 30d")
def delete(
    job_ids: Annotated[list[str] | None, Argument(metavar="ID...")] = None,
    older_than: Annotated[
        str | None, Option(metavar="T", help="Every job that ended this long ago, such as 30d.")
    ] = None,
    as_json: options.AsJson = False,
    url: options.Url = None,
) -> None:
    """Remove jobs that have ended."""
    if bool(job_ids) == (older_than is not None):
        raise InputError("name the jobs to delete, or give --older-than, but not both")
    with any_service(url) as client:
        job_ids = job_ids or _ended_before(client, older_than or "")
        for job_id in job_ids:
            client.job(job_id).delete()
    if as_json:
        print_json({"deleted": job_ids})
    else:
        say(f"Deleted {counted(len(job_ids), 'job')}.")


def _ended_before(client: Client, age: str) -> list[str]:
    seconds, now = parse_duration(age), datetime.now(UTC)
    if not seconds >= 0:
        raise InputError(f"--older-than {age} is not an age; give one such as 30d")
    return [
        job.id
        for job in client.jobs()
        if job.ended_at and (now - job.ended_at).total_seconds() >= seconds
    ]


def _cells(job: JobSummary) -> list[str]:
    now = job.progress
    figures = ["" if value is None else number(value) for value in (now.best, now.bound)]
    return [
        job.id,
        job.kind,
        job.state,
        duration(now.seconds),
        *figures,
        printable(job.label or ""),
    ]


def _show_job(client: Client, job: Job, displays: Displays, as_json: bool) -> None:
    for display in vars(displays).values():
        for name, file in display.files.items():
            check_writable(file)
            with waiting(f"Making the {name}"):
                save_json(client.job(job.id).artefact(name), file)
    if as_json:
        print_json(job.model_dump(mode="json"))
        return
    say(f"Job {job.id}{f' ({job.label})' if job.label else ''}: {job.kind}, {job.state}.")
    if job.error:
        say(f"Cause: {job.error}")
    if job.result:
        getattr(displays, job.kind).show(job.result)


def _say_if_unserved(client: Client, job: Job) -> None:
    if not job.ended and not client.fleet().workers:
        notice("No worker is running, so the job waits for one; `wordswarm up` starts some.")
