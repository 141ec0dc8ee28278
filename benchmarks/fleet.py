"""What the service costs, and how it scales. Each figure is beside its peer from the same run.

python -m benchmarks.fleet [embedded] [scaling] [latency] [crowd] [busy] [costs] [polling]
"""

import json
import multiprocessing
import statistics
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Callable, Sequence
from contextlib import ExitStack, closing
from functools import partial
from pathlib import Path
from typing import Any

import httpx
import psutil
from sqlalchemy import insert, select

from benchmarks.batches import ladders
from rig import sleep, sleepers
from rig.cluster import WORDSWARM, Cluster, clean_environment
from rig.pgbouncer import pgbouncer
from rig.postgres import Postgres
from rig.waiting import until
from wordswarm import RemoteBatch, RemoteJob, solve_chain
from wordswarm.base.fields import Json
from wordswarm.chain.models import ChainRequest
from wordswarm.chain.search import SLICE_SECONDS, ChainSearch
from wordswarm.contract.local import LocalRun, MemoryFacts
from wordswarm.contract.log import Bookmarks
from wordswarm.lists.default import default_wordlist
from wordswarm_storage import fleet, slices, views
from wordswarm_storage.database import Database
from wordswarm_storage.logs import StoredLog
from wordswarm_storage.tables import JobRow
from wordswarm_workers import scheduler
from wordswarm_workers.planner import Planner
from wordswarm_workers.settings import SHARED_FLEET

HOUR_LONG: dict[str, Any] = {"kind": "chain", "start": "stone", "time": "1h"}
FILL_SECONDS = 10
SMALL: dict[str, Any] = {"kind": "hangman", "words": ["cat", "car", "bar"], "fresh": True}
_ENTRIES = dict.fromkeys(range(3), bytes(2048))


def timed(step: Callable[[], object]) -> float:
    began = time.perf_counter()
    step()
    return time.perf_counter() - began


def row(measure: str, figure: str) -> None:
    print(f"| {measure} | {figure} |", flush=True)


def embedded(folder: Path) -> None:
    """The same whole command, with the embedded service and with --local."""

    def seconds(*options: str) -> float:
        command = [WORDSWARM, "chain", "moon", "--time", "1", "--json", "--fresh", *options]
        run = lambda: subprocess.check_output(command, env=clean_environment(folder))  # noqa: E731
        return statistics.median(timed(run) for _ in range(3))

    local, served = seconds("--local"), seconds()
    row(
        "The embedded service adds", f"{served - local:.1f} s ({served:.1f} s, {local:.1f} s local)"
    )


def scaling(folder: Path) -> None:
    """A fixed number of restarts, from submission to result. Medians of three, taken in turns."""
    fields: dict[str, Any] = {"start": "moon", "seed": 1, "restarts": 240}
    ChainSearch.compile()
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
    cluster.client.submit("chain", fresh=True, **fields).wait()


def latency(folder: Path) -> None:
    """On two workers, one of them in HiGHS: a small job behind five long ones, and a cancel."""
    with Cluster(f"sqlite:///{folder}/latency.db", folder) as cluster:
        cluster.add_workers(2)
        cluster.wait_for_workers(2)
        client, small, freed = cluster.client, [], []

        def running() -> list[str]:
            return [worker.slice.key for worker in client.fleet().workers if worker.slice]

        def passing() -> float:
            return timed(lambda: client.submit(**SMALL).wait())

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


def crowd(folder: Path) -> None:
    """On one worker: a small job, from submission to result, just behind a crowd and later on."""
    starts = [word for word in default_wordlist().words if len(word) == 4][::100][:30]
    with Cluster(f"sqlite:///{folder}/crowd.db", folder) as cluster:
        cluster.add_workers(1)
        cluster.wait_for_workers(1)
        client = cluster.client
        chains: list[Json] = [{"kind": "chain", "start": start, "time": 60} for start in starts]
        crowds: dict[str, Callable[[], Sequence[RemoteJob | RemoteBatch]]] = {
            "30 lone chain jobs": lambda: [client.submit(**fields) for fields in chains],
            "a batch of 1,000 chains": lambda: [client.submit_batch((chains * 34)[:1000])],
            "a batch of 1,000 ladders": lambda: [client.submit_batch(ladders(1000))],
        }
        for name, submit in crowds.items():
            ahead, waits = submit(), []
            for pause in (0, 0.3, 0.7, 1.1, 1.5):
                time.sleep(pause)
                waits.append(timed(lambda: client.submit(**SMALL).wait()))
            assert not ahead[0].get().ended or not ahead[-1].get().ended
            for work in ahead:
                work.cancel()
            row(f"A small job behind {name} on one worker, worst of 5", f"{max(waits):.1f} s")


def busy(_: Path, workers: int = 500, seconds: int = 75) -> None:
    """One job on PostgreSQL behind PgBouncer, whose slices sleep but carry a real chain job's data.

    The first figure is the share of workers that are in a slice, once the fleet has filled. The
    second is the recorded work over the job's whole life, with its start and its last outcomes.
    """
    run = LocalRun(ChainSearch, ChainRequest(start="stone", time=3), default_wordlist())
    run.solve()
    assert isinstance(run.search.facts, MemoryFacts)
    sleep.CARGO.update(
        state=run.search.state.model_dump(mode="json"),
        outcome=run.search.facts.values,
        answer=run.search.report().answer,
    )
    at_work, samples = _counting_naps(), []
    with Postgres(fsync=True) as postgres, ExitStack() as stack:
        database = Database(stack.enter_context(pgbouncer(postgres.new_database(), 20)))
        stack.callback(database.close)
        with sleepers.SleepFleet(database, 1):  # compiles the statements, once for all the forks
            first = sleepers.submit_sleep(database)
            until(lambda: views.job(database, first).row.ended_at)
        stack.enter_context(sleepers.SleepFleet(database, workers, forks=32))
        until(lambda: fleet.has_workers(database, SHARED_FLEET))
        cores = psutil.cpu_times()
        job = sleepers.submit_sleep(
            database, slices=10**9, slice_seconds=SLICE_SECONDS, time=seconds, improve_every=16
        )
        while not (ended := views.job(database, job).row).ended_at:
            if FILL_SECONDS < ended.seconds < seconds - 1:
                samples.append(at_work.value / workers)
            time.sleep(0.5)
        life, shares = ended.ended_at - ended.created_at, views.history(database, job)[1]
        with database.snapshot() as session:
            state = views.find(session, job).row.search_state or {}
        used = psutil.cpu_count() - (psutil.cpu_times().idle - cores.idle) / life
    asleep = state["asleep_seconds"]
    size, retries = len(json.dumps(sleep.CARGO["outcome"])) / 1000, sum(s.retries for s in shares)
    row(
        f"{workers} workers on one job of {seconds} s, {size:.0f} kB a slice each way",
        f"{statistics.mean(samples):.1%} busy after {FILL_SECONDS} s, and "
        f"{asleep / workers / life:.1%} over all its {life:.0f} s; "
        f"{ended.slices_recorded / life:.0f} slices a second, of at most "
        f"{SLICE_SECONDS * scheduler.stretch(workers):.1f} s, "
        f"{retries} retried; {used:.1f} cores in use",
    )


def _counting_naps() -> Any:
    """A count of the slices that are running, shared with the processes forked from now on."""
    count, nap = multiprocessing.get_context("fork").Value("i"), sleep.SleepSearch.run

    def counted(*arguments: Any) -> sleep.Nap:
        with count.get_lock():
            count.value += 1
        outcome = nap(*arguments)
        with count.get_lock():
            count.value -= 1
        return outcome

    sleep.SleepSearch.run = counted  # type: ignore[method-assign, assignment]
    return count


def costs(_: Path, workers: int = 100) -> None:
    """Each step's time on PostgreSQL, for a search that does next to nothing itself. Medians."""
    with Postgres(fsync=True) as postgres, closing(Database(postgres.new_database(), 600)) as base:
        parent = fleet.Parent("machine", "host", SHARED_FLEET)
        fleet.register(base, parent, range(workers), ["sleep"])
        job, times = sleepers.submit_sleep(base, slices=10**9), defaultdict(list)
        planner, log, bookmarks = Planner(base, ["sleep"]), StoredLog(base, job), Bookmarks()
        waiting = planner.merge(job) + planner.merge(job)

        def timing(name: str, step: Callable[[], Any]) -> Any:
            began, value = time.perf_counter(), step()
            times[name].append(time.perf_counter() - began)
            return value

        for count in (1, 10, 50) * 15:
            for _worker in range(count):
                taken = timing("Lease a slice", partial(slices.lease, base, waiting.pop(0), "w"))
                outcome = json.dumps({"number": taken.work["number"]})
                timing("Store its outcome", partial(slices.finish, base, taken.lease, outcome))
                timing("Append 3 entries of 2 kB", partial(log.append, _ENTRIES))
            waiting += timing(f"Merge and plan {count}", partial(planner.merge, job))
            timing(f"Read {3 * count} entries", partial(list, log.unread(bookmarks)))
    for name, seconds in sorted(times.items()):
        row(name, f"{statistics.median(seconds) * 1000:.1f} ms")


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
    row("Measure", "Figure")
    row("---", "---")
    for part in (embedded, scaling, latency, crowd, busy, costs, polling):
        if part.__name__ in sys.argv[1:] or not sys.argv[1:]:
            with tempfile.TemporaryDirectory() as folder:
                part(Path(folder))


if __name__ == "__main__":
    main()
