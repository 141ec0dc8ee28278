"""A job's own clock."""

import math

from wordswarm_storage.tables import JobRow

# Running slices are heard from more often than this, so a longer silence was an outage.
SILENCE_SECONDS = 3.0
TICKING_SECONDS = 1.0  # a clock that was set this lately will be set again in time


def seconds_used(job: JobRow, now: float) -> float:
    """The time during which at least one of the job's slices ran."""
    gap = 0.0 if job.clock_at is None else now - job.clock_at
    return job.seconds + (gap if 0 < gap < SILENCE_SECONDS else 0.0)


def tick(job: JobRow, now: float, *, running: bool) -> None:
    """Brings the clock up to now, and leaves it running or stopped."""
    job.seconds = seconds_used(job, now)
    if running and job.waited is None:
        job.waited = max(0.0, now - job.queued_at)
    if job.clock_at is not None and not running:
        job.queued_at = now
    job.clock_at = now if running else None


def seconds_left(job: JobRow, now: float) -> float:
    """However short its budget, a job goes on until it has a first answer."""
    if job.budget_seconds is None or job.answer_version is None:
        return math.inf
    return max(0.0, job.budget_seconds - seconds_used(job, now))
