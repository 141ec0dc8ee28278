"""The manual's recipes for more than one machine, run for real."""

import os
import re
import shlex
import subprocess
from contextlib import ExitStack, closing

import psycopg
import pytest

from rig import pgbouncer
from rig.cluster import FAULTY_WORDSWARM, ROOT, Cluster, Process, clean_environment
from rig.machines import Machine
from rig.postgres import Postgres
from rig.waiting import until
from wordswarm import Client
from wordswarm_embedded.redis_server import find_redis

HUB = "10.77.0.1"  # in namespaces that reach no other network


def test_jobs_run_through_pgbouncer_in_transaction_mode(postgres, seeded_chain, tmp_path):
    if not pgbouncer.PROGRAM:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("needs pgbouncer")
    direct = postgres.new_database()
    with pgbouncer.pgbouncer(direct, connections=3) as url, Cluster(url, tmp_path) as cluster:
        pool = cluster.add_workers(3)
        ladders = [{"kind": "ladder", "start": "cold", "end": "warm"}] * 30
        batch = cluster.client.submit_batch(ladders)
        job = cluster.client.submit("chain", **seeded_chain.fields)
        assert job.wait(timeout=200).words == seeded_chain.words
        assert batch.wait(timeout=200).counts["succeeded"] == 30
        assert [row["best"] for row in batch.results().rows] == [5] * 30
        assert not re.search("ERROR|prepared", pool.log.read_text() + cluster.api.log.read_text())
        with psycopg.connect(url, autocommit=True) as other_client:
            shown = other_client.execute("SHOW idle_in_transaction_session_timeout").fetchone()
            count = "SELECT count(*) FROM pg_stat_activity WHERE datname = current_database()"
            clients = other_client.execute(f"{count} AND client_addr IS NOT NULL").fetchone()[0]
        assert (shown, clients <= 3) == (("0",), True)


def recipe():
    """The manual's commands by the comment above them, with the hub's address for its name."""
    page = (ROOT / "docs" / "recipes" / "three-machines.md").read_text()
    code = re.sub(r"(?<=[@/])hub\b", HUB, page.split("```")[1])
    return [part.strip() for part in re.split(r"(?m)^# On .*", code)[1:]]


@pytest.fixture
def machines():
    """The hub, linked to two machines for workers and to the user's own."""
    with ExitStack() as stack:
        try:
            hub, *others = (stack.enter_context(closing(Machine())) for _ in range(4))
        except OSError as error:
            pytest.skip(f"network namespaces cannot be made here: {error}")
        hub.ip(f"address add {HUB}/32 dev lo")
        for number, other in enumerate(others, 1):
            hub.link(other, f"link{number}", f"10.77.{number}")
        yield hub, *others


def test_three_machines_finish_a_job_across_links_that_are_cut(machines, seeded_chain, tmp_path):
    hub, first, second, own = machines
    on_all, on_hub, on_workers, on_own = recipe()
    # The recipe's `wordswarm` is one that holds the job's slices until the links are cut.
    program = tmp_path / "wordswarm"
    program.write_text(f'#!/bin/sh\nexec {shlex.join(FAULTY_WORDSWARM)} "$@"')
    program.chmod(0o755)
    (hold := tmp_path / "hold").touch()
    env = clean_environment(tmp_path / "home") | {"PATH": f"{tmp_path}:{os.environ['PATH']}"}
    env |= {"HELD_WHILE": str(hold), "WORDSWARM_LEASE_SECONDS": "5"}
    postgres, redis = Postgres(host=HUB, port=5432), find_redis()  # either may need the network
    with ExitStack() as stack:

        def start(machine, name, *command):
            with machine.entered():
                stack.callback(Process(command, env, tmp_path / f"{name}.log").kill)

        with hub.entered():
            stack.enter_context(postgres)
            with psycopg.connect(postgres.url(), autocommit=True) as admin:
                admin.execute("CREATE ROLE wordswarm LOGIN PASSWORD 'PASSWORD'")
                admin.execute("CREATE DATABASE wordswarm OWNER wordswarm")
        start(hub, "redis", redis, "--bind", HUB, "--requirepass", "PASSWORD", "--save", "")
        start(hub, "api", "sh", "-ec", f"{on_all}\n{on_hub}")
        start(first, "first", "sh", "-ec", f"{on_all}\n{on_workers}")
        start(second, "second", "sh", "-ec", f"{on_all}\n{on_workers}")
        stack.enter_context(own.entered())
        client = stack.enter_context(Client(f"http://{HUB}:8000", "TOKEN", retry_seconds=120))

        def parents():
            return {w.id.rpartition(".")[0] for w in client.fleet().workers if not w.leaving}

        until(lambda: len(parents()) == 2, 200)
        job = client.submit("chain", **seeded_chain.fields)
        until(lambda: any(worker.slice for worker in client.fleet().workers))
        hub.ip("link set link1 down", "link set link2 down")
        hold.unlink()
        assert "no worker" in until(lambda: job.get().stalled, 60)
        hub.ip("link set link1 up")
        assert job.wait(timeout=200).words == seeded_chain.words
        assert job.get().progress.counters["restarts"] == seeded_chain.fields["restarts"]
        assert sum(share.retries for share in job.history().workers) >= 1
        assert len(parents()) == 1

        hub.ip("link set link2 up", "link set link1 down")
        assert client.submit("ladder", start="cold", end="warm").wait(timeout=100).length == 5
        hub.ip("link set link1 up")
        until(lambda: len(parents()) == 2, 60)
        subprocess.run(["sh", "-ec", on_own], env=env, check=True, stdout=subprocess.DEVNULL)
