"""Follows a job on a service to its end."""

import time
from collections.abc import Generator
from typing import TYPE_CHECKING

from wordswarm.errors import JobFailedError, UnavailableError
from wordswarm_cli.terminal.output import notice
from wordswarm_cli.terminal.progress import ProgressBar

if TYPE_CHECKING:
    from wordswarm.client import Client, RemoteJob
    from wordswarm.service import Job

POLL_SECONDS = 0.5
OUTAGE_NOTICE_SECONDS = 15.0
OUTAGE_SECONDS = 900.0  # time enough for an upgrade, or for a machine to start again


def follow(client: "Client", remote: "RemoteJob") -> Generator["Job | None", None, None]:
    """The job at each poll, and last as it ended, with its progress shown.

    It waits out an outage, says so, and meanwhile gives None.
    """
    client.retry_seconds, heard_at = OUTAGE_NOTICE_SECONDS, time.monotonic()
    with ProgressBar() as bar:
        while True:
            try:
                for job in remote.progress(POLL_SECONDS):
                    heard_at, now = time.monotonic(), job.progress
                    if job.state == "running":
                        bar.update(now.seconds, now.fraction, now.best, now.bound, now.counters)
                    yield job
                return
            except UnavailableError as error:
                if time.monotonic() - heard_at > OUTAGE_SECONDS:
                    way_out = f"`wordswarm jobs watch {remote.id}` takes it up again"
                    raise UnavailableError(f"{error}. The job is not lost: {way_out}") from error
                notice(f"Still waiting for job {remote.id}: {error}")
                yield None


def raise_if_failed(job: "Job") -> None:
    if job.state == "failed":
        raise JobFailedError(f"job {job.id} failed: {job.error}")
