"""How fast tiny jobs drain: as a batch, and as bare tasks.

python -m benchmarks.batches [--jobs 1000] [--rounds 1] [--postgresql]

Each has two workers. They start once all is stored, so that only the drain is timed.
"""

import argparse
import random
import statistics
import sys
import tempfile
import time
from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path

from rig.cluster import Cluster, Process
from rig.postgres import Postgres
from rig.waiting import until
from wordswarm.base.fields import Json
from wordswarm.lists.default import default_wordlist
from wordswarm_workers.broker import celery_app

WORKERS = 2


def ladders(count: int) -> list[Json]:
    words, rng = [word for word in default_wordlist().words if len(word) == 4], random.Random(1)
    pairs = (rng.sample(words, 2) for _ in range(count))
    return [{"kind": "ladder", "start": start, "end": end, "fresh": True} for start, end in pairs]


def drain(cluster: Cluster, requests: list[Json]) -> tuple[float, float]:
    """The seconds to submit, and from the first result to the last, scaled to all the jobs."""
    with cluster:
        client, began = cluster.client, time.perf_counter()
        client.submit_batch(requests)
        submitting = time.perf_counter() - began
        cluster.add_workers(WORKERS, kind="ladder")
        while any(next(client.jobs(state=state), None) for state in ("queued", "running")):
            time.sleep(2)
        jobs = list(client.jobs(state="succeeded"))
    assert len(jobs) == len(requests)
    return submitting, _scaled([job.ended_at.timestamp() for job in jobs if job.ended_at])


def _scaled(ends: list[float]) -> float:
    return (max(ends) - min(ends)) * len(ends) / (len(ends) - 1)


def bare_celery(folder: Path, count: int) -> tuple[float, float]:
    """A task that only notes the time, under our settings for acknowledgement and prefetch."""
    with Cluster(f"sqlite:///{folder}/unused.db", folder) as cluster:
        app, began = celery_app(cluster.redis_url, "bare"), time.perf_counter()
        for _ in range(count):
            app.send_task("note")
        submitting, notes = time.perf_counter() - began, folder / "notes"
        command = [sys.executable, "-m", __spec__.name, "--serve", cluster.redis_url, str(notes)]
        cluster.pools.append(Process(command, cluster.env, folder / "bare.log"))
        until(lambda: notes.exists() and len(notes.read_text().split()) == count, 300)
        return submitting, _scaled(list(map(float, notes.read_text().split())))


def serve_bare(redis_url: str, notes: str) -> None:
    app = celery_app(redis_url, "bare")
    app.conf.update(worker_disable_prefetch=True, worker_enable_remote_control=False)

    @app.task(name="note")
    def note() -> None:
        with open(notes, "a") as file:
            print(time.time(), file=file)

    alone = [f"--without-{part}" for part in ("gossip", "mingle", "heartbeat")]
    app.worker_main(["worker", "--concurrency", str(WORKERS), *alone])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--jobs", type=int, default=1000)
    parser.add_argument("--rounds", type=int, default=1)
    parser.add_argument("--postgresql", action="store_true")
    parser.add_argument("--serve", nargs=2, help=argparse.SUPPRESS)
    arguments = parser.parse_args()
    if arguments.serve:
        return serve_bare(*arguments.serve)
    requests = ladders(arguments.jobs)
    with ExitStack() as stack:
        postgres = stack.enter_context(Postgres(fsync=True)) if arguments.postgresql else None

        def url(folder: Path) -> str:
            return postgres.new_database() if postgres else f"sqlite:///{folder}/jobs.db"

        ways: dict[str, Callable[[Path], tuple[float, float]]] = {
            "A batch": lambda at: drain(Cluster(url(at), at), requests),
            "A bare Celery task": lambda at: bare_celery(at, len(requests)),
        }
        taken: dict[str, list[tuple[float, float]]] = {name: [] for name in ways}
        for name in list(ways) * arguments.rounds:
            with tempfile.TemporaryDirectory() as folder:
                taken[name].append(ways[name](Path(folder)))
            print(f"{name}: {taken[name][-1][1]:.1f} s", file=sys.stderr)
    medians = {name: list(map(statistics.median, zip(*taken[name], strict=True))) for name in ways}
    first = next(iter(medians.values()))[1]
    print(f"| {len(requests):,} ladders as | To submit | To drain | Jobs a second | Speed |")
    print("| --- | --- | --- | --- | --- |")
    for name, (submitting, draining) in medians.items():
        rate, speed = len(requests) / draining, first / draining
        print(f"| {name} | {submitting:.1f} s | {draining:.1f} s | {rate:.0f} | {speed:.1f}× |")


if __name__ == "__main__":
    main()
