"""Faults in the middle of a running job, which must still end with the undisturbed chain."""

import os
import re
import signal
import time
from contextlib import contextmanager
from pathlib import Path

import httpx
import psutil
import pytest

from rig.cluster import FAULTY_WORDSWARM, Cluster
from rig.waiting import until
from wordswarm import JobFailedError
from wordswarm_workers.runner import RUN_ON_SECONDS
from wordswarm_workers.sweeper import SWEEP_SECONDS

RECOVERY_SECONDS = 20
LADDER = {"kind": "ladder", "start": "cold", "end": "warm"}


@pytest.fixture(scope="module")
def cluster(postgres, tmp_path_factory):
    """Three workers under two parents, on PostgreSQL. Each test leaves them all running."""
    folder = tmp_path_factory.mktemp("faults")
    flags = {name: str(folder / name) for name in ("UNRELIABLE_WHILE", "HELD_WHILE")}
    with Cluster(postgres.new_database(), folder, **flags) as cluster:
        for count in (1, 2):
            cluster.add_workers(count, FAULTY_WORDSWARM)
        yield cluster


def pids_of(*pools):
    return {child.pid for pool in pools for child in psutil.Process(pool.popen.pid).children()}


def all_ready(cluster):
    """Whether every worker is a living one that can take a slice, after the last test's fault."""
    ready = {worker.pid for worker in cluster.client.fleet().workers if not worker.leaving}
    return len(ready & pids_of(*cluster.pools)) == 3


def holders(cluster, job):
    return [w for w in cluster.client.fleet().workers if w.slice and w.slice.job == job.id]


@contextmanager
def running_chain(cluster, seeded_chain, freeze=None):
    """The body breaks something and puts it back; the job must then go on, and end rightly.

    It begins with every worker in a slice, and gets the job and the worker of the pool `freeze`
    that is frozen in its slice.
    """
    until(lambda: all_ready(cluster), 90)
    hold, frozen = Path(cluster.env["HELD_WHILE"]), None
    hold.touch()  # or a quick machine could end the job before the fault comes
    try:
        job = cluster.client.submit("chain", **seeded_chain.fields)
        until(lambda: len(holders(cluster, job)) == 3, 90)
        if freeze:
            frozen = next(w for w in holders(cluster, job) if w.pid in pids_of(freeze))
            os.kill(frozen.pid, signal.SIGSTOP)
    finally:
        hold.unlink()
    yield job, frozen
    back = job.get().progress.slices
    until(lambda: (now := job.get()).ended or now.progress.slices > back, RECOVERY_SECONDS)
    assert job.wait(timeout=90).words == seeded_chain.words
    assert job.get().progress.counters["restarts"] == seeded_chain.fields["restarts"]


def retries(job, worker=None):
    return sum(s.retries for s in job.history().workers if not worker or s.worker == worker.id)


def test_one_worker_is_killed(cluster, seeded_chain):
    with running_chain(cluster, seeded_chain, freeze=cluster.pools[1]) as (job, worker):
        os.kill(worker.pid, signal.SIGKILL)
    assert retries(job) == 1


def test_a_worker_command_is_killed_with_its_children(cluster, seeded_chain):
    with running_chain(cluster, seeded_chain, freeze=cluster.pools[1]) as (job, _):
        cluster.pools[1].kill()
    cluster.pools[1].start()
    assert retries(job) >= 1


def test_all_workers_are_killed(cluster, seeded_chain):
    with running_chain(cluster, seeded_chain, freeze=cluster.pools[1]) as (job, _):
        for pool in cluster.pools:
            pool.kill()
        for pool in cluster.pools:
            pool.start()
    assert retries(job) >= 1


def test_the_api_is_killed(cluster, seeded_chain):
    with running_chain(cluster, seeded_chain):
        cluster.api.kill()
        cluster.api.start()


def ladder_that_needs_redis(cluster):
    """Submitted once all workers are idle: one that ends a slice may take its next unasked."""
    until(lambda: not any(worker.slice for worker in cluster.client.fleet().workers))
    time.sleep(RUN_ON_SECONDS)
    return cluster.client.submit(**LADDER)


def test_redis_is_killed_and_comes_back_empty(cluster, seeded_chain):
    with running_chain(cluster, seeded_chain):
        cluster.redis.kill()
        ladder = ladder_that_needs_redis(cluster)
        assert not cluster.client.status().redis
        assert not ladder.get().ended
        cluster.redis.start()
    assert ladder.wait(timeout=30).length == 5


def test_redis_is_frozen(cluster, seeded_chain):
    with running_chain(cluster, seeded_chain):
        cluster.redis.signal_group(signal.SIGSTOP)
        try:
            ladder = ladder_that_needs_redis(cluster)
            until(lambda: cluster.client.fleet().longest_wait_seconds > 7)  # past every time-out
            assert not cluster.client.status().redis
        finally:
            cluster.redis.signal_group(signal.SIGCONT)
    assert ladder.wait(timeout=30).length == 5


def test_postgresql_restarts(cluster, seeded_chain, postgres):
    with running_chain(cluster, seeded_chain, freeze=cluster.pools[1]) as (job, worker):
        postgres.stop()
        os.kill(worker.pid, signal.SIGCONT)
        try:
            paths = ("/healthz", "/readyz", f"/v1/jobs/{job.id}")
            assert [httpx.get(cluster.url + path).status_code for path in paths] == [200, 503, 503]
            refusal = httpx.post(f"{cluster.url}/v1/jobs", json=LADDER)
            assert (refusal.status_code, "Retry-After" in refusal.headers) == (503, True)
            until(lambda: "is left to the sweeper" in cluster.pools[1].log.read_text())
        finally:
            postgres.start()


def test_a_worker_is_frozen_past_its_lease_and_thawed(cluster, seeded_chain):
    pool = cluster.pools[0]
    with running_chain(cluster, seeded_chain, freeze=pool) as (job, worker):
        held = worker.slice
        pool.signal_group(signal.SIGSTOP)
        try:
            until(lambda: retries(job, worker), 40)
        finally:
            pool.signal_group(signal.SIGCONT)
        until(lambda: re.search(f"slice={held.id} .*(lease gone|left to)", pool.log.read_text()))
    assert psutil.pid_exists(worker.pid)


def test_messages_are_dropped_and_doubled(cluster, seeded_chain):
    flag = cluster.env["UNRELIABLE_WHILE"]
    with open(flag, "w"), running_chain(cluster, seeded_chain) as (job, _):
        until(lambda: job.get().progress.slices >= 5, 60)
        os.remove(flag)


def test_sigterm_lets_running_slices_finish(cluster, seeded_chain):
    pool = cluster.pools[1]
    with running_chain(cluster, seeded_chain, freeze=pool) as (job, worker):
        pool.popen.terminate()
        os.kill(worker.pid, signal.SIGCONT)
        assert pool.popen.wait(30) == 0
        assert worker.id not in [one.id for one in cluster.client.fleet().workers]
        pool.start()
    assert retries(job) == 0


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
