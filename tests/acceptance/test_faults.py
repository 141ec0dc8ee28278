"""Faults in the middle of a running job, which must still end with the undisturbed chain."""

import os
import signal
from contextlib import contextmanager

import httpx
import pytest

from rig.cluster import FAULTY_WORDSWARM, Cluster
from rig.waiting import until
from wordswarm import JobFailedError

RECOVERY_SECONDS = 20
LADDER = {"kind": "ladder", "start": "cold", "end": "warm"}


@pytest.fixture(scope="module")
def cluster(postgres, tmp_path_factory):
    """Three workers under two parents, on PostgreSQL. Each test leaves them all running."""
    folder = tmp_path_factory.mktemp("faults")
    flag = str(folder / "unreliable")
    with Cluster(postgres.new_database(), folder, UNRELIABLE_WHILE=flag) as cluster:
        for count in (1, 2):
            cluster.add_workers(count, FAULTY_WORDSWARM)
        cluster.wait_for_workers(3)
        yield cluster


@contextmanager
def running_chain(cluster, seeded_chain):
    """The body breaks something and puts it back; the job must then go on, and end rightly."""
    job = cluster.client.submit("chain", **seeded_chain.fields)
    until(lambda: job.get().state == "running")
    yield job
    back = job.get()
    if not back.ended:
        until(lambda: job.get().progress.slices > back.progress.slices, RECOVERY_SECONDS)
    assert job.wait(timeout=90).words == seeded_chain.words
    assert job.get().progress.counters["restarts"] == seeded_chain.fields["restarts"]


def busy_worker(cluster, job, pool=None):
    def found():
        workers = cluster.client.fleet().workers
        busy = [
            w
            for w in workers
            if w.slice and w.slice.job == job.id and os.path.exists(f"/proc/{w.pid}")
        ]
        return [w for w in busy if pool is None or os.getpgid(w.pid) == pool.popen.pid]

    return until(found)[0]


def retries(job):
    return sum(share.retries for share in job.history().workers)


def test_one_worker_is_killed(cluster, seeded_chain):
    with running_chain(cluster, seeded_chain) as job:
        os.kill(busy_worker(cluster, job).pid, signal.SIGKILL)


def test_a_worker_command_is_killed_with_its_children(cluster, seeded_chain):
    with running_chain(cluster, seeded_chain) as job:
        busy_worker(cluster, job, cluster.pools[1])
        cluster.pools[1].kill()
    cluster.pools[1].start()
    cluster.wait_for_workers(3)
    assert retries(job) >= 1


def test_all_workers_are_killed(cluster, seeded_chain):
    with running_chain(cluster, seeded_chain) as job:
        for pool in cluster.pools:
            pool.kill()
        for pool in cluster.pools:
            pool.start()
    assert retries(job) >= 1


def test_the_api_is_killed(cluster, seeded_chain):
    with running_chain(cluster, seeded_chain):
        cluster.api.kill()
        cluster.api.start()


def test_redis_is_killed_and_comes_back_empty(cluster, seeded_chain):
    with running_chain(cluster, seeded_chain) as job:
        cluster.redis.kill()
        ladder = cluster.client.submit(**LADDER)
        until(lambda: cluster.client.fleet().slices_waiting >= 3)
        assert not job.get().ended
        assert not cluster.client.status().redis
        cluster.redis.start()
    assert ladder.wait(timeout=30).length == 5


def test_redis_is_frozen(cluster, seeded_chain):
    with running_chain(cluster, seeded_chain):
        cluster.redis.signal_group(signal.SIGSTOP)
        try:
            ladder = cluster.client.submit(**LADDER)
            until(lambda: cluster.client.fleet().longest_wait_seconds > 7)  # past every time-out
            assert not cluster.client.status().redis
        finally:
            cluster.redis.signal_group(signal.SIGCONT)
    assert ladder.wait(timeout=30).length == 5


def test_postgresql_restarts(cluster, seeded_chain, postgres):
    with running_chain(cluster, seeded_chain) as job:
        postgres.stop()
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
    with running_chain(cluster, seeded_chain) as job:
        busy_worker(cluster, job, pool)
        pool.signal_group(signal.SIGSTOP)
        try:
            until(lambda: retries(job) or job.get().ended, 40)
        finally:
            pool.signal_group(signal.SIGCONT)
    cluster.wait_for_workers(3)


def test_messages_are_dropped_and_doubled(cluster, seeded_chain):
    flag = cluster.env["UNRELIABLE_WHILE"]
    with open(flag, "w"), running_chain(cluster, seeded_chain) as job:
        until(lambda: job.get().progress.slices >= 5, 60)
        os.remove(flag)


def test_sigterm_lets_running_slices_finish(cluster, seeded_chain):
    pool = cluster.pools[1]
    with running_chain(cluster, seeded_chain) as job:
        busy_worker(cluster, job, pool)
        pool.popen.terminate()
        assert pool.popen.wait(30) == 0
        assert len(cluster.client.fleet().workers) == 1
        pool.start()
    assert retries(job) == 0


def test_a_slice_that_keeps_raising_or_crashing_fails_its_job_with_the_cause(cluster):
    causes = {"raise": "ArithmeticError: a fault", "crash": "the death of its worker"}
    jobs = {label: cluster.client.submit(**LADDER, label=label) for label in causes}
    for label, job in jobs.items():
        with pytest.raises(JobFailedError, match=f"failed 5 times.*{causes[label]}"):
            job.wait(timeout=90)
    assert cluster.client.submit(**LADDER).wait(timeout=30).length == 5
