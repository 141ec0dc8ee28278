"""The route for Prometheus."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import accumulate, product
from typing import get_args

from fastapi import APIRouter, Response
from fastapi.responses import PlainTextResponse
from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4, Metric, generate_latest
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, HistogramMetricFamily
from prometheus_client.utils import floatToGoString

from wordswarm.contract.models import ENDED, State
from wordswarm.runtime.registry import PUZZLES
from wordswarm_api import replies
from wordswarm_api.incoming import Service
from wordswarm_storage import deliveries, tallies
from wordswarm_storage.database import Database

router = APIRouter(tags=["service"])


@router.get("/metrics", response_class=PlainTextResponse)
def metrics(service: Service) -> Response:
    """For Prometheus. All come from the database, so every API process gives the same."""
    text = generate_latest(_Collector(service.dispatcher.database))
    return Response(text, media_type=CONTENT_TYPE_PLAIN_0_0_4)


@dataclass
class _Collector:
    database: Database

    def collect(self) -> list[Metric]:
        totals = tallies.totals(self.database)
        return [*_gauges(self.database, totals), *_counters(totals), *_histograms(totals)]


def _gauges(database: Database, totals: tallies.Totals) -> Iterator[Metric]:
    jobs = GaugeMetricFamily("wordswarm_jobs", "Stored jobs.", labels=["state"])
    for state in get_args(State):
        jobs.add_metric([state], totals[f"stored {state}"])
    yield jobs
    fleet, (pending, oldest) = replies.fleet(database), deliveries.pending(database)
    busy = sum(worker.slice is not None for worker in fleet.workers)
    recorded, retried = (totals[it] - totals[f"deleted {it}"] for it in ("recorded", "retried"))
    for name, meaning, value in (
        ("workers", "Live workers.", len(fleet.workers)),
        ("workers_busy", "Workers that run a slice.", busy),
        ("workers_wanted", "Workers for an autoscaler to aim for.", fleet.workers_wanted),
        ("jobs_waiting", "Unfinished jobs that have no worker now.", fleet.jobs_waiting),
        ("slices_waiting", "Slices that wait for a worker.", fleet.slices_waiting),
        ("slices_recorded", "Slices recorded for the stored jobs.", recorded),
        ("slices_retried", "Slices of the stored jobs that were sent again.", retried),
        ("longest_wait_seconds", "The oldest wait for a worker.", fleet.longest_wait_seconds),
        ("webhooks_pending", "Webhook calls that are still to be delivered.", pending),
        ("webhooks_oldest_seconds", "The age of the oldest of those calls.", oldest),
    ):
        yield GaugeMetricFamily(f"wordswarm_{name}", meaning, value)


def _counters(totals: tallies.Totals) -> Iterator[Metric]:
    """Each series is there from the start, or `rate()` would miss its first rise."""
    ended = CounterMetricFamily("wordswarm_jobs_ended", "Ends of jobs.", labels=["kind", "state"])
    kinds = {*PUZZLES, *(name.split()[1] for name in totals if name.startswith("ended "))}
    for kind, state in product(sorted(kinds), ENDED):
        ended.add_metric([kind, state], totals[f"ended {kind} {state}"])
    yield ended
    for name, meaning in (("recorded", "Slices recorded."), ("retried", "Slices sent again.")):
        yield CounterMetricFamily(f"wordswarm_slices_{name}", meaning, totals[name])


def _histograms(totals: tallies.Totals) -> Iterator[Metric]:
    for name, meaning in (
        ("wait", "From when a job was queued until its first slice began."),
        ("run", "A job's clock at its end."),
    ):
        counts = accumulate(totals[f"{name} {bound}"] for bound in tallies.BUCKETS)
        buckets = list(zip(map(floatToGoString, tallies.BUCKETS), counts, strict=True))
        yield HistogramMetricFamily(
            f"wordswarm_job_{name}_seconds", meaning, buckets, round(totals[f"{name} sum"], 6)
        )
