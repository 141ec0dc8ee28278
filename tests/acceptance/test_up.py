"""`wordswarm up`, and the commands that find it."""

import json
import signal
import stat
from pathlib import Path

import psutil

from rig.waiting import until
from tests.acceptance.shell import alive, descendants, finished


def test_up_serves_its_home_and_restarts_its_own_processes(wordswarm):
    up, client = wordswarm.up(cold=True)
    assert "already running" in wordswarm("up", "--port", 0, status=1).stderr
    assert wordswarm.json("status")["problems"] == []
    assert wordswarm.json("ladder", "cold", "warm")["job"]
    job = client.job(wordswarm("chain", "moon", "--time", "1h", "--detach").stdout.strip())

    parts = psutil.Process(up.pid).children()
    assert len(parts) == 3
    for part in parts:
        part.kill()
    until(lambda: len(alive(psutil.Process(up.pid).children())) == 3 and not alive(parts))
    assert client.submit("ladder", start="cold", end="warm").wait(timeout=60).length == 5

    watcher = wordswarm.start("jobs", "watch", job.id)
    helper = wordswarm.start("worker", "--concurrency", 1)

    def is_helpers(worker):
        return worker.slice and worker.pid in [child.pid for child in descendants(helper)]

    until(lambda: any(map(is_helpers, client.fleet().workers)), 60)
    watcher.send_signal(signal.SIGINT)
    finished(watcher, 130)
    assert job.get().state == "running"

    family = descendants(up)
    up.send_signal(signal.SIGINT)
    assert "Restarting the API" in finished(up).stderr
    assert alive(family) == []
    assert f"job={job.id} slice=" in finished(helper).stderr  # it ends with the `up` that it joined
    assert "no worker is running" in wordswarm("status", status=1).stdout
    assert wordswarm.json("jobs", "cancel", job.id)["result"]["stopped_by"] == "cancel"
    assert "run `wordswarm up`" in wordswarm("jobs", "extend", job.id, "--time", 5).stderr


def test_a_killed_command_leaves_only_its_job_which_up_finishes(wordswarm, long_chain):
    wordswarm.env["WORDSWARM_LEASE_SECONDS"] = "5"
    options = [f"--{name}={long_chain.fields[name]}" for name in ("restarts", "seed")]
    command = wordswarm.start("chain", long_chain.fields["start"], *options, "--workers", 1)
    wordswarm.wait_for_answers(1)
    family = descendants(command)
    (redis,) = (one for one in family if one.name() in ("redis-server", "valkey-server"))
    folder = Path(redis.cwd())
    assert redis.net_connections("inet") == []
    assert stat.S_IMODE(folder.stat().st_mode) == 0o700
    command.kill()
    until(lambda: not alive(family))
    assert not folder.exists()

    (job,) = wordswarm.stored_jobs()
    assert job["state"] == "running"
    wordswarm.up()
    ended = json.loads(wordswarm("jobs", "watch", job["id"], "--json").stdout)
    assert ended["result"]["words"] == long_chain.words
