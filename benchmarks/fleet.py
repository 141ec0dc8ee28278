"""What the service costs, and how it scales. Each figure is beside its peer from the same run.

python -m benchmarks.fleet [embedded] [scaling] [latency] [busy] [polling]
"""

import json
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from typing import Any

import httpx
from sqlalchemy import insert, select

from rig import sleep, sleepers
from rig.cluster import WORDSWARM, Cluster, clean_environment
from rig.postgres import Postgres
from rig.waiting import until
from wordswarm import solve_chain
from wordswarm.chain.models import ChainRequest
from wordswarm.chain.search import ChainSearch
from wordswarm.lists.default import default_wordlist
from wordswarm.local import LocalRun, MemoryFacts
from wordswarm_storage import views
from wordswarm_storage.database import Database
from wordswarm_storage.tables import JobRow

HOUR_LONG: dict[str, Any] = {"kind": "chain", "start": "stone", "time": "1h"}


def timed(step: Callable[[], object]) -> float:
    began = time.perf_counter()
    step()
    return time.perf_counter() - began


def row(measure: str, figure: str) -> None:
    print(f"| {measure} | {figure} |", flush=True)


def embedded(folder: Path) -> None:
    """The same whole command, with the embedded service and with --local."""

    def seconds(*options: str) -> float:
        command = [WORDSWARM, "chain", "moon", "--time", "1", "--json", *options]
        run = lambda: subprocess.check_output(command, env=clean_environment(folder))  # noqa: E731
        return statistics.median(timed(run) for _ in range(3))

    local, served = seconds("--local"), seconds()
    row(
        "The embedded service adds", f"{served - local:.1f} s ({served:.1f} s, {local:.1f} s local)"
    )


def scaling(folder: Path) -> None:
    """A fixed number of restarts, from submission to result. Medians of three, taken in turns."""
    fields: dict[str, Any] = {"start": "moon", "seed": 1, "restarts": 240}
    ChainSearch.warm()
    with ExitStack() as stack:
        runners: list[Callable[[], object]] = [lambda: solve_chain(**fields)]
        for count in (1, 2):
            cluster = stack.enter_context(Cluster(f"sqlite:///{folder}/{count}.db", folder))
            cluster.add_workers(count)
            cluster.wait_for_workers(count)
            runners.append(partial(_solve_on, cluster, fields))
        rounds = [list(map(timed, runners)) for _ in range(3)]
    local, one, two = map(statistics.median, zip(*rounds, strict=True))
    row("One worker's time against `--local`", f"{one / local:.2f}× ({one:.1f} s, {local:.1f} s)")
    row("Two workers' speed against one", f"{one / two:.2f}× ({two:.1f} s, {one:.1f} s)")


def _solve_on(cluster: Cluster, fields: dict[str, Any]) -> None:
    cluster.client.submit("chain", **fields).wait()


def latency(folder: Path) -> None:
    """On two workers, one of them in HiGHS: a small job behind five long ones, and a cancel."""
    with Cluster(f"sqlite:///{folder}/latency.db", folder) as cluster:
        cluster.add_workers(2)
        cluster.wait_for_workers(2)
        client, small, freed = cluster.client, [], []

        def running() -> list[str]:
            return [worker.slice.key for worker in client.fleet().workers if worker.slice]

        def passing() -> float:
            return timed(lambda: client.submit("hangman", words=["cat", "car", "bar"]).wait())

        for _ in range(3):
            jobs = [client.submit(**HOUR_LONG)]
            until(lambda: "solver" in running())
            time.sleep(2)
            jobs += [client.submit(**HOUR_LONG) for _ in range(4)]
            small.append(passing())
            until(lambda: "solver" in running())
            small.append(passing())
            # A cancel clears the register at once, so the proof is that both workers take new work.
            began = time.perf_counter()
            for job in jobs:
                job.cancel()
            probe = client.submit(**HOUR_LONG)
            until(lambda: len(running()) == 2)
            freed.append(time.perf_counter() - began)
            probe.cancel()
    row("A small job behind five hour-long ones, worst of 6", f"{max(small):.1f} s")
    row("From a cancel until both workers run another job, worst of 3", f"{max(freed):.1f} s")


def busy(_: Path, workers: int = 64, rounds: int = 60) -> None:
    """Workers on PostgreSQL, whose slices sleep 1 s but carry a real chain job's data."""
    run = LocalRun(ChainSearch, ChainRequest(start="stone", time=3), default_wordlist())
    run.solve()
    assert isinstance(run.search.facts, MemoryFacts)
    sleep.CARGO.update(
        state=run.search.state.model_dump(mode="json"),
        outcome=run.search.facts.values,
        answer=run.search.report().answer,
    )
    with Postgres(fsync=True) as postgres:
        database = Database(postgres.new_database())
        with sleepers.SleepFleet(database, workers, forks=4):
            for count in (3, rounds):  # the first job only makes the connections
                job = sleepers.submit_sleep(
                    database, slices=workers * count, slice_seconds=1.0, improve_every=16
                )
                while not (ended := views.job(database, job).row).ended_at:
                    time.sleep(1)
        database.close()
    share = rounds / ((ended.ended_at or 0) - ended.created_at)
    size = len(json.dumps(sleep.CARGO["outcome"])) / 1000
    row(f"{workers} workers on one job, {size:.0f} kB a slice each way", f"{share:.1%} busy")


def polling(folder: Path) -> None:
    """One poll of a job and of the first page, with 100 and with 100,000 stored jobs."""
    with Postgres() as postgres:
        urls = {"SQLite": f"sqlite:///{folder}/polling.db", "PostgreSQL": postgres.new_database()}
        for name, url in urls.items():
            with Cluster(url, folder) as cluster, httpx.Client(base_url=cluster.url) as http:
                job = cluster.client.submit("ladder", start="cold", end="warm").cancel()
                paths = (f"/v1/jobs/{job.id}", "/v1/jobs", "/v1/jobs?state=running&kind=ladder")
                medians = []
                for numbers in (range(1, 100), range(100, 100_000)):
                    _copy_job(Database(url), job.id, numbers)
                    medians.append([_median_poll(http, path) for path in paths])
            ratios = [f"{many / few:.2f}×" for few, many in zip(*medians, strict=True)]
            measure = f"Polling among 100,000 jobs against 100, {name}: job, page, filtered page"
            row(measure, ", ".join(ratios))


def _median_poll(http: httpx.Client, path: str) -> float:
    return statistics.median(timed(lambda: http.get(path).raise_for_status()) for _ in range(200))


def _copy_job(database: Database, job_id: str, numbers: range) -> None:
    with database.writing() as session:
        query = select(*JobRow.__table__.columns).where(JobRow.id == job_id)
        original = session.execute(query).one()._asdict()
        del original["number"]
        for start in range(0, len(numbers), 5000):
            copies = [original | {"id": f"{n:016x}"} for n in numbers[start : start + 5000]]
            session.execute(insert(JobRow), copies)
    database.close()


def main() -> None:
    parts: list[Callable[[Path], None]] = [embedded, scaling, latency, busy, polling]
    row("Measure", "Figure")
    row("---", "---")
    for part in parts:
        if part.__name__ in sys.argv[1:] or not sys.argv[1:]:
            with tempfile.TemporaryDirectory() as folder:
                part(Path(folder))


if __name__ == "__main__":
    main()
