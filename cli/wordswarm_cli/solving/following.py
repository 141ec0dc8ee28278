"""Follows a job on a service to its end."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from wordswarm.errors import JobFailedError, UnavailableError
from wordswarm_cli.terminal.output import notice
from wordswarm_cli.terminal.progress import ProgressBar

if TYPE_CHECKING:
    from wordswarm.client import Client, RemoteJob
    from wordswarm.service import Job

POLL_SECONDS = 0.5
OUTAGE_NOTICE_SECONDS = 15.0


def follow(
    client: "Client", remote: "RemoteJob", on_poll: Callable[[], None] | None = None
) -> "Job":
    """Shows progress until the job ends. It waits out an outage of any length, and says so."""
    client.retry_seconds = OUTAGE_NOTICE_SECONDS
    with ProgressBar() as bar:
        while True:
            try:
                for job in remote.progress(POLL_SECONDS):
                    if on_poll:
                        on_poll()
                    if job.state == "running":
                        now = job.progress
                        bar.update(now.seconds, now.fraction, now.best, now.bound, now.counters)
            except UnavailableError as error:
                notice(f"Still waiting for job {remote.id}: {error}")
            else:
                return job


def raise_if_failed(job: "Job") -> None:
    if job.state == "failed":
        raise JobFailedError(f"job {job.id} failed: {job.error}")
