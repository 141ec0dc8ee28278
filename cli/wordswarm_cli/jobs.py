"""`wordswarm jobs`: the jobs of the running service, or else those stored in the home."""

from datetime import UTC, datetime
from itertools import islice
from typing import TYPE_CHECKING, Annotated, Literal

from typer import Argument, Option, Typer

from wordswarm.errors import InputError
from wordswarm_cli import options
from wordswarm_cli.puzzles import AllWords

if TYPE_CHECKING:
    from wordswarm.client import Client
    from wordswarm.service import Job, JobSummary

app = Typer(no_args_is_help=True, help="List, follow, cancel, extend and delete jobs.")

JobId = Annotated[str, Argument(metavar="ID")]


@app.command("list", epilog=options.examples("jobs list --state running"))
def list_jobs(
    state: Literal["queued", "running", "succeeded", "failed", "cancelled"] | None = None,
    kind: Literal["ladder", "chain", "hangman"] | None = None,
    limit: Annotated[int, Option(metavar="N", min=1, max=10**9, help="The most to list.")] = 20,
    as_json: options.AsJson = False,
    url: options.Url = None,
) -> None:
    """List jobs, newest first."""
    from wordswarm_cli.output import notice, out, print_json, table
    from wordswarm_embedded.service import any_service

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


@app.command(epilog=options.examples("jobs show ID --tree strategy.json"))
def show(
    job_id: JobId,
    tree: options.Tree = None,
    all_words: AllWords = False,
    as_json: options.AsJson = False,
    url: options.Url = None,
) -> None:
    """Show a job and its best answer so far."""
    from wordswarm_cli.output import save_json
    from wordswarm_embedded.service import any_service

    with any_service(url) as client:
        job = client.job(job_id).get()
        if tree:
            save_json(client.job(job_id).tree(), tree)
    _show_job(job, as_json, all_words)


@app.command(epilog=options.examples("jobs watch ID"))
def watch(
    job_id: JobId,
    all_words: AllWords = False,
    as_json: options.AsJson = False,
    url: options.Url = None,
) -> None:
    """Follow a job to its end. Ctrl-C stops the watching, and not the job."""
    from wordswarm_cli.following import follow, raise_if_failed
    from wordswarm_embedded.service import any_service

    with any_service(url) as client:
        _say_if_unserved(client, client.job(job_id).get())
        job = follow(client, client.job(job_id))
    _show_job(job, as_json, all_words)
    raise_if_failed(job)


@app.command(epilog=options.examples("jobs cancel ID"))
def cancel(job_id: JobId, as_json: options.AsJson = False, url: options.Url = None) -> None:
    """Stop a job, and keep its best answer."""
    from wordswarm_embedded.service import any_service

    with any_service(url) as client:
        _show_job(client.job(job_id).cancel(), as_json)


@app.command(epilog=options.examples("jobs extend ID --time 10m", "jobs extend ID --restarts 100"))
def extend(
    job_id: JobId,
    time: options.Time = None,
    restarts: Annotated[int | None, Option(metavar="N", help="Restarts to add.")] = None,
    as_json: options.AsJson = False,
    url: options.Url = None,
) -> None:
    """Add to a job's budget. It goes on from where it stopped."""
    from wordswarm_cli.output import print_json, say
    from wordswarm_embedded.service import any_service

    with any_service(url) as client:
        job = client.job(job_id).extend(time=time, restarts=restarts)
        if as_json:
            print_json(job.model_dump(mode="json"))
        else:
            say(f"Job {job.id} is {job.state}; `wordswarm jobs watch {job.id}` follows it.")
        _say_if_unserved(client, job)


@app.command(epilog=options.examples("jobs delete ID", "jobs delete --older-than 30d"))
def delete(
    job_ids: Annotated[list[str] | None, Argument(metavar="ID...")] = None,
    older_than: Annotated[
        str | None, Option(metavar="T", help="Every job that ended this long ago, such as 30d.")
    ] = None,
    as_json: options.AsJson = False,
    url: options.Url = None,
) -> None:
    """Remove jobs that have ended."""
    from wordswarm_cli.output import print_json, say
    from wordswarm_embedded.service import any_service

    if bool(job_ids) == (older_than is not None):
        raise InputError("name the jobs to delete, or give --older-than, but not both")
    with any_service(url) as client:
        job_ids = job_ids or _ended_before(client, older_than or "")
        for job_id in job_ids:
            client.job(job_id).delete()
    if as_json:
        print_json({"deleted": job_ids})
    else:
        say(f"Deleted {len(job_ids):,} {'job' if len(job_ids) == 1 else 'jobs'}.")


def _ended_before(client: "Client", age: str) -> list[str]:
    from wordswarm.models import parse_duration

    seconds, now = parse_duration(age), datetime.now(UTC)
    if not seconds >= 0:
        raise InputError(f"--older-than {age} is not an age; give one such as 30d")
    return [
        job.id
        for job in client.jobs()
        if job.ended_at and (now - job.ended_at).total_seconds() >= seconds
    ]


def _cells(job: "JobSummary") -> list[str]:
    from wordswarm_cli.output import printable
    from wordswarm_cli.progress import duration, number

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


def _show_job(job: "Job", as_json: bool, whole: bool = False) -> None:
    from wordswarm_cli.answers import show_result
    from wordswarm_cli.output import print_json, say

    if as_json:
        print_json(job.model_dump(mode="json"))
        return
    say(f"Job {job.id}{f' ({job.label})' if job.label else ''}: {job.kind}, {job.state}.")
    if job.error:
        say(f"Cause: {job.error}")
    if job.result:
        show_result(job.result, as_json=False, whole=whole)


def _say_if_unserved(client: "Client", job: "Job") -> None:
    from wordswarm_cli.output import notice

    if not job.ended and not client.fleet().workers:
        notice("No worker is running, so the job waits for one; `wordswarm up` starts some.")
