"""Faults in the middle of a running job, which must still end with the undisturbed chain.

Each test also shows that its fault happened, and met the job.
"""

import os
import re
import signal
import sqlite3
import time
from contextlib import closing, contextmanager
from pathlib import Path
from types import SimpleNamespace

import httpx
import psutil
import pytest

from rig.cluster import FAULTY_WORDSWARM, Cluster
from rig.waiting import until
from wordswarm import JobFailedError
from wordswarm_workers.runner import RUN_ON_SECONDS
from wordswarm_workers.sweeper import SWEEP_SECONDS

RECOVERY_SECONDS = 20
TIMES = {"WORDSWARM_LEASE_SECONDS": "5", "WORDSWARM_GRACE_SECONDS": "6"}
LADDER = {"kind": "ladder", "start": "cold", "end": "warm"}


def faulty_cluster(database_url, folder):
    """Three workers under two parents. Each test leaves them all running."""
    flags = {name: str(folder / name) for name in ("UNRELIABLE_WHILE", "HELD_WHILE", "KILLED_IF")}
    cluster = Cluster(database_url, folder, **flags, **TIMES)
    cluster.program = FAULTY_WORDSWARM
    with cluster:
        for count in (1, 2):
            cluster.add_workers(count)
        yield cluster


@pytest.fixture(scope="module")
def cluster(postgres, tmp_path_factory):
    yield from faulty_cluster(postgres.new_database(), tmp_path_factory.mktemp("faults"))


@contextmanager
def no_writer(cluster):
    """SQLite would wait for a process that was frozen in a transaction."""
    scheme, _, path = cluster.database_url.partition(":///")
    with closing(sqlite3.connect(path if scheme == "sqlite" else ":memory:", 60)) as connection:
        connection.execute("BEGIN IMMEDIATE")
        yield


def pids_of(*pools):
    return {child.pid for pool in pools for child in psutil.Process(pool.popen.pid).children()}


def all_ready(cluster):
    """Whether every worker is a living one that can take a slice, after the last test's fault."""
    ready = {worker.pid for worker in cluster.client.fleet().workers if not worker.leaving}
    return len(ready & pids_of(*cluster.pools)) == 3


def holders(cluster, job):
    return [w for w in cluster.client.fleet().workers if w.slice and w.slice.job == job.id]


def logs(cluster):
    return "".join(process.log.read_text() for process in (cluster.api, *cluster.pools))


@contextmanager
def running_chain(cluster, seeded_chain, freeze=None):
    """The body breaks something and puts it back; the job must then go on, and end rightly.

    Every worker is held in a slice until the body ends or calls `release`, so no machine is quick
    enough to end the job before the fault. `frozen` is a worker of the pool `freeze`.
    """
    until(lambda: all_ready(cluster), 90)
    hold, frozen = Path(cluster.env["HELD_WHILE"]), None
    hold.touch()
    try:
        job = cluster.client.submit("chain", **seeded_chain.fields)
        until(lambda: len(holders(cluster, job)) == 3, 90)
        if freeze:
            frozen = next(w for w in holders(cluster, job) if w.pid in pids_of(freeze))
            with no_writer(cluster):
                os.kill(frozen.pid, signal.SIGSTOP)
        yield SimpleNamespace(job=job, frozen=frozen, release=hold.unlink)
    finally:
        hold.unlink(missing_ok=True)
    back = job.get().progress.slices
    until(lambda: (now := job.get()).ended or now.progress.slices > back, RECOVERY_SECONDS)
    assert job.wait(timeout=90).words == seeded_chain.words
    assert job.get().progress.counters["restarts"] == seeded_chain.fields["restarts"]


def retries(job, worker=None):
    return sum(s.retries for s in job.history().workers if not worker or s.worker == worker.id)


def test_one_worker_is_killed(cluster, seeded_chain):
    with running_chain(cluster, seeded_chain, freeze=cluster.pools[1]) as run:
        os.kill(run.frozen.pid, signal.SIGKILL)
    assert retries(run.job) == retries(run.job, run.frozen) == 1


def test_a_worker_is_killed_between_storing_its_outcome_and_merging_it(cluster, seeded_chain):
    flag = Path(cluster.env["KILLED_IF"])
    with running_chain(cluster, seeded_chain) as run:
        flag.touch()
    flag.touch()
    ladder = cluster.client.submit(**LADDER)  # it has no other slice, so only a sweep can merge it
    assert (ladder.wait(timeout=30).length, ladder.get().progress.slices) == (5, 1)
    for job in (run.job, ladder):
        assert re.search(f"job={job.id} .* finished, and its worker is killed", logs(cluster))
        assert retries(job) == 0


def test_a_worker_command_is_killed_with_its_children(cluster, seeded_chain):
    with running_chain(cluster, seeded_chain, freeze=cluster.pools[1]) as run:
        cluster.pools[1].kill()
    cluster.pools[1].start()
    assert retries(run.job, run.frozen) == 1
    assert retries(run.job) >= 2


def test_all_workers_are_killed(cluster, seeded_chain):
    with running_chain(cluster, seeded_chain) as run:
        for pool in cluster.pools:
            pool.kill()
        for pool in cluster.pools:
            pool.start()
    assert retries(run.job) >= 3


def test_the_api_is_killed(cluster, seeded_chain):
    with running_chain(cluster, seeded_chain) as run:
        cluster.api.kill()
        with pytest.raises(httpx.ConnectError):
            httpx.get(f"{cluster.url}/healthz")
        run.release()
        until(lambda: re.search(f"job={run.job.id} .* recorded", logs(cluster)))
        cluster.api.start()


def ladder_that_needs_redis(cluster, run):
    """Submitted once all workers are idle: one that ends a slice may take its next unasked."""
    assert not cluster.client.status().redis
    run.release()
    until(lambda: not any(worker.slice for worker in cluster.client.fleet().workers))
    time.sleep(RUN_ON_SECONDS)
    return cluster.client.submit(**LADDER)


def test_redis_is_killed_and_comes_back_empty(cluster, seeded_chain):
    with running_chain(cluster, seeded_chain) as run:
        cluster.redis.kill()
        try:
            ladder = ladder_that_needs_redis(cluster, run)
            assert not ladder.get().ended
        finally:
            cluster.redis.start()
    assert ladder.wait(timeout=30).length == 5


def test_redis_is_frozen(cluster, seeded_chain):
    with running_chain(cluster, seeded_chain) as run:
        cluster.redis.signal_group(signal.SIGSTOP)
        try:
            ladder = ladder_that_needs_redis(cluster, run)
            until(lambda: cluster.client.fleet().longest_wait_seconds > 7)  # past every time-out
            assert not (cluster.client.status().redis or ladder.get().ended)
        finally:
            cluster.redis.signal_group(signal.SIGCONT)
    assert ladder.wait(timeout=30).length == 5


def test_postgresql_restarts(cluster, seeded_chain, postgres):
    with running_chain(cluster, seeded_chain) as run:
        held = [worker.slice.id for worker in holders(cluster, run.job)]
        postgres.stop()
        try:
            run.release()
            paths = ("/healthz", "/readyz", f"/v1/jobs/{run.job.id}")
            assert [httpx.get(cluster.url + path).status_code for path in paths] == [200, 503, 503]
            refusal = httpx.post(f"{cluster.url}/v1/jobs", json=LADDER)
            assert (refusal.status_code, "Retry-After" in refusal.headers) == (503, True)
            until(lambda: any(f"slice={n} is left to the sweeper" in logs(cluster) for n in held))
        finally:
            postgres.start()


def test_a_worker_is_frozen_past_its_lease_and_thawed(cluster, seeded_chain):
    pool = cluster.pools[0]
    with running_chain(cluster, seeded_chain, freeze=pool) as run:
        held = run.frozen.slice
        with no_writer(cluster):
            pool.signal_group(signal.SIGSTOP)
        try:
            run.release()
            until(lambda: retries(run.job, run.frozen), 40)
        finally:
            pool.signal_group(signal.SIGCONT)
        until(lambda: re.search(f"slice={held.id} .*(lease gone|left to)", pool.log.read_text()))
    assert psutil.pid_exists(run.frozen.pid)


def test_messages_are_dropped_and_doubled(cluster, seeded_chain):
    (flag := Path(cluster.env["UNRELIABLE_WHILE"])).touch()
    try:
        with running_chain(cluster, seeded_chain) as run:
            run.release()
            until(lambda: (now := run.job.get()).ended or now.progress.slices >= 5, 60)
            flag.unlink()
    finally:
        flag.unlink(missing_ok=True)
    slices = run.job.get().progress.slices

    def recorded():
        return re.findall(rf"job={run.job.id} slice=(\d+) .* recorded", logs(cluster))

    until(lambda: len(recorded()) >= slices)
    assert len(recorded()) == len(set(recorded())) == slices
    for fate in ("dropped", "doubled"):
        assert set(re.findall(rf"slice=(\d+) is {fate}", logs(cluster))) & set(recorded()), fate


def test_sigterm_lets_running_slices_finish(cluster, seeded_chain):
    pool = cluster.pools[1]
    with running_chain(cluster, seeded_chain) as run:
        own = {w.id: w.slice.id for w in holders(cluster, run.job) if w.pid in pids_of(pool)}
        pool.popen.terminate()
        until(lambda: {w.id for w in holders(cluster, run.job) if w.leaving} >= own.keys())
        run.release()
        assert pool.popen.wait(30) == 0
        assert not own.keys() & {one.id for one in cluster.client.fleet().workers}
        pool.start()
    finished = [n for n in own.values() if re.search(f"slice={n} .* recorded", logs(cluster))]
    assert (len(finished), retries(run.job)) == (2, 0)


def test_a_slice_that_keeps_raising_or_crashing_fails_its_job_with_the_cause(cluster):
    causes = {"raise": "ArithmeticError: a fault", "crash": "the death of its worker"}
    jobs = {label: cluster.client.submit(**LADDER, label=label) for label in causes}
    for label, job in jobs.items():
        with pytest.raises(JobFailedError, match=f"failed 5 times.*{causes[label]}"):
            job.wait(timeout=90)
    assert cluster.client.submit(**LADDER).wait(timeout=30).length == 5


def test_a_worker_that_will_not_stop_shows_as_busy_and_is_replaced(cluster):
    until(lambda: all_ready(cluster), 90)
    job = cluster.client.submit(**LADDER, label="hang")
    (worker,) = until(lambda: holders(cluster, job))
    job.cancel()
    time.sleep(2 * SWEEP_SECONDS)  # in which its parent must not take it for idle
    assert [(w.id, w.slice.withdrawn) for w in holders(cluster, job)] == [(worker.id, True)]
    assert "wordswarm_workers_busy 1.0" in httpx.get(f"{cluster.url}/metrics").text
    until(lambda: not psutil.pid_exists(worker.pid) and all_ready(cluster), 90)
    assert holders(cluster, job) == []
