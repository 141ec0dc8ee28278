"""Redis, SQLite and the system, as they come on other people's machines."""

import sqlite3
import subprocess
import sys
from contextlib import ExitStack

import pytest
from redis import Redis

from rig.cluster import Process
from rig.waiting import free_port, listens, until
from tests.acceptance.shell import SEVEN
from wordswarm import UnavailableError
from wordswarm_embedded.redis_server import find_redis
from wordswarm_storage.database import Database
from wordswarm_workers.broker import KEY_PREFIX, Sender

SLOTS = 16384
# As for a user whom the system's list of users does not have.
HOMELESS = """
import pwd
pwd.getpwuid = {}.__getitem__
from wordswarm_cli.main import main
main()
"""


@pytest.fixture
def redis(tmp_path):
    """Starts a Redis on loopback with the options given, and gives its port and a client."""

    def start(*options):
        (folder := tmp_path / str(port := free_port())).mkdir()
        ours = ["--bind", "127.0.0.1", "--port", str(port), "--save", "", "--dir", str(folder)]
        stack.callback(Process([find_redis(), *ours, *map(str, options)], {}, folder / "log").kill)
        until(lambda: listens(port))
        return port, stack.enter_context(Redis("127.0.0.1", port))

    with ExitStack() as stack:
        yield start


def test_a_cluster_runs_jobs_on_the_shard_with_the_queue_and_another_shard_is_refused(
    wordswarm, redis
):
    buses = free_port(), free_port()
    (port, ours), (other_port, other) = (
        redis("--cluster-enabled", "yes", "--cluster-port", bus) for bus in buses
    )
    slot = ours.execute_command("CLUSTER", "KEYSLOT", KEY_PREFIX)
    ours.execute_command("CLUSTER", "ADDSLOTSRANGE", 0, slot)
    other.execute_command("CLUSTER", "ADDSLOTSRANGE", slot + 1, SLOTS - 1)
    ours.execute_command("CLUSTER", "MEET", "127.0.0.1", other_port, buses[1])
    until(lambda: all(it.cluster("info")["cluster_state"] == "ok" for it in (ours, other)))

    wordswarm.env["WORDSWARM_REDIS_URL"] = f"redis://127.0.0.1:{other_port}"
    refusal = " ".join(wordswarm("up", "--port", 0, status=2).stderr.split())
    assert "several shards" in refusal and f"127.0.0.1:{port}" in refusal

    _, client = wordswarm.up(WORDSWARM_REDIS_URL=f"redis://127.0.0.1:{port}")
    assert client.submit("ladder", start="hope", end="cold", words=SEVEN).wait(60).length == 4
    assert client.status().problems == []


def test_a_redis_that_takes_no_writes_is_not_well(redis):
    port, client = redis()
    sender = Sender(f"redis://127.0.0.1:{port}", "fleet", dict)
    assert sender.problem() is None
    client.replicaof("127.0.0.1", redis()[0])
    assert "read only replica" in sender.problem()


def test_an_old_sqlite_is_named(tmp_path, monkeypatch):
    monkeypatch.setattr(sqlite3, "sqlite_version_info", (3, 34, 1))
    monkeypatch.setattr(sqlite3, "sqlite_version", "3.34.1")
    with pytest.raises(UnavailableError, match=r"SQLite 3\.34\.1, and wordswarm needs 3\.35"):
        Database.in_file(tmp_path / "jobs.db")


@pytest.mark.parametrize(
    ("arguments", "status", "said"),
    [
        ("ladder cold warm", 0, "warm"),
        ("jobs list", 2, "set HOME or WORDSWARM_HOME"),
        ("verify ~/result.json", 2, "cannot read ~/result.json"),
    ],
)
def test_a_user_with_no_home_is_served_or_told_what_to_set(tmp_path, arguments, status, said):
    command = [sys.executable, "-c", HOMELESS, *arguments.split()]
    done = subprocess.run(command, cwd=tmp_path, env={}, capture_output=True, text=True)
    text = " ".join((done.stdout + done.stderr).split())
    assert (done.returncode, said in text, list(tmp_path.iterdir())) == (status, True, []), text
