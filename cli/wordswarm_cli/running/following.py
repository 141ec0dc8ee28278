"""Follows a job or a batch on a service to its end."""

import time
from collections.abc import Generator
from typing import TYPE_CHECKING, Any

from wordswarm.batches.table import is_batch_id
from wordswarm.errors import JobFailedError, UnavailableError
from wordswarm_cli.terminal.output import notice
from wordswarm_cli.terminal.progress import ProgressBar

if TYPE_CHECKING:
    from wordswarm.remote.client import Client, RemoteBatch, RemoteJob
    from wordswarm.remote.replies import Batch, Job

POLL_SECONDS = 0.5
OUTAGE_NOTICE_SECONDS = 15.0
OUTAGE_SECONDS = 900.0  # time enough for an upgrade, or for a machine to start again
STALL_NOTICE_SECONDS = 60.0  # between notices of one cause


def noun_of(work_id: str) -> str:
    return "batch" if is_batch_id(work_id) else "job"


def follow(
    client: "Client", remote: "RemoteJob | RemoteBatch", starting_seconds: float = 0.0
) -> Generator[Any, None, None]:
    """The job or batch at each poll, and last as it ended, with its progress shown.

    It waits out an outage, says so, and meanwhile gives None. It also says when the work cannot
    move, except in the first `starting_seconds`, which the workers may need to start.
    """
    client.retry_seconds, heard_at = OUTAGE_NOTICE_SECONDS, time.monotonic()
    noun, quiet_until = noun_of(remote.id), heard_at + starting_seconds
    with ProgressBar() as bar:
        while True:
            try:
                for work in remote.progress(POLL_SECONDS):
                    heard_at = time.monotonic()
                    if work.stalled and heard_at >= quiet_until:
                        say_if_stalled(work)
                        quiet_until = heard_at + STALL_NOTICE_SECONDS
                    _show(bar, work)
                    yield work
                return
            except UnavailableError as error:
                if time.monotonic() - heard_at > OUTAGE_SECONDS:
                    way_out = f"`wordswarm jobs watch {remote.id}` takes it up again"
                    raise UnavailableError(f"{error}. The {noun} is not lost: {way_out}") from error
                notice(f"Still waiting for {noun} {remote.id}: {error}")
                yield None


def _show(bar: ProgressBar, work: Any) -> None:
    if is_batch_id(work.id):
        ended = work.size - work.counts["queued"] - work.counts["running"]
        bar.count(ended, work.size, work.counts["failed"], work.seconds_left)
    elif work.state == "running":
        now = work.progress
        bar.update(now.seconds, now.fraction, now.best, now.bound, now.counters)


def say_if_stalled(work: "Job | Batch") -> None:
    if work.stalled:
        cause = work.stalled.rstrip(".")
        notice(f"The {noun_of(work.id)} cannot move: {cause}. It is kept, and waits.", "yellow")


def raise_if_failed(work: "Job | Batch") -> None:
    if work.state == "failed":
        cause = getattr(work, "error", "not all of its jobs succeeded")
        raise JobFailedError(f"{noun_of(work.id)} {work.id} failed: {cause}")
