"""A machine in trouble: no wait is silent, nothing is half-written, and no traceback is shown."""

import json
import resource
import shutil
import subprocess

import httpx
import psutil
import pytest

from rig.cluster import WORDSWARM, Process
from rig.waiting import free_port, listens, until
from tests.acceptance.shell import descendants, finished
from wordswarm_embedded.redis_server import find_redis
from wordswarm_workers.broker import Sender

PASSWORD = "p;ss@w/rd"
QUEUE = "{wordswarm}wordswarm.fleet.chain"


@pytest.fixture(scope="module")
def redis(tmp_path_factory):
    """A Redis with an awkward password, on a port and on a socket."""
    folder, port = tmp_path_factory.mktemp("r"), free_port()
    options = ["--bind", "127.0.0.1", "--port", str(port), "--unixsocket", f"{folder}/s"]
    options += ["--requirepass", PASSWORD, "--save", "", "--dir", str(folder)]
    server = Process([find_redis(), *options], {}, folder / "log")
    until(lambda: listens(port) and (folder / "s").exists())
    yield {"port": port, "socket": folder / "s", "password": "p;ss%40w%2Frd"}
    server.kill()


def in_shell(wordswarm, line, status):
    env = wordswarm.env | {"W": WORDSWARM}
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    shell = subprocess.Popen(["sh", "-c", line], cwd=wordswarm.folder, env=env, **pipes)
    done = finished(shell, status)
    assert "Exception ignored" not in done.stderr
    return done


def fill_the_disk(process):
    """From now on none of its processes can write to a file."""
    for each in (psutil.Process(process.pid), *descendants(process)):
        each.rlimit(resource.RLIMIT_FSIZE, (1, 1))


@pytest.mark.parametrize(
    "url",
    [
        "redis://:{password}@127.0.0.1:{port}/3",
        "redis://127.0.0.1:{port}?db=3&password=p%3Bss%40w/rd&socket_timeout=3",
        "unix://{socket}?db=3&password={password}",
        "unix://default:{password}@{socket}?db=3",
    ],
)
def test_a_redis_url_means_what_it_means_to_redis_py(redis, url):
    from redis import Redis

    url = url.format(**redis)
    with Redis.from_url(url) as client:
        client.flushall()
        Sender(url, "fleet", lambda _: {7: "chain"}).send([7])
        assert (client.llen(QUEUE), list(client.info("keyspace"))) == (1, ["db3"])


@pytest.mark.parametrize(("login", "cause"), [(None, "refused"), (":wrong@", "password")])
def test_a_redis_that_cannot_be_used_is_named_and_the_search_runs_locally(
    wordswarm, redis, login, cause
):
    url = f"redis://{login or ''}127.0.0.1:{redis['port'] if login else free_port()}"
    done = wordswarm("hangman", "--board", "_ills", "--json", WORDSWARM_REDIS_URL=url)
    assert cause in done.stderr and "as with --local" in done.stderr and "wrong@" not in done.stderr
    assert json.loads(done.stdout)["job"] is None


def test_a_disk_that_fills_in_mid_job_gives_the_cause_and_the_best_answer(wordswarm):
    chain = ("chain", "moon", "--time", "1h", "--workers", 1, "--strategy=random")
    command = wordswarm.start(*chain, TTY_COMPATIBLE="1", TERM="xterm")  # its bar comes at once
    until(lambda: b"best" in command.stderr.read1(), 120)
    fill_the_disk(command)
    done = finished(command, 1)
    assert "Score " in done.stdout and "is the disk under" in done.stderr


@pytest.mark.parametrize(("trouble", "cause"), [("full", "disk"), ("deleted", "deleted")])
def test_a_service_that_cannot_store_is_not_ready_and_says_why(wordswarm, trouble, cause):
    up, client = wordswarm.up(cold=trouble == "full")
    assert client.status().problems == []
    fill_the_disk(up) if trouble == "full" else shutil.rmtree(wordswarm.folder / "home")
    assert httpx.get(f"{wordswarm.url}/readyz", timeout=60).status_code == 503
    status = client.status()
    assert not status.database and [cause in problem for problem in status.problems] == [True]
    ladder = {"kind": "ladder", "start": "cold", "end": "warm"}
    refusal = httpx.post(f"{wordswarm.url}/v1/jobs", json=ladder, timeout=60)
    assert refusal.status_code == 503 and cause in refusal.json()["detail"]


def test_a_saved_file_is_whole_or_as_it_was_and_comes_before_the_printing(wordswarm):
    kept, hangman = wordswarm.folder / "keep.json", "$W hangman --board _a__s --local --tree"
    kept.write_text("old")
    kept.chmod(0o600)
    done = in_shell(wordswarm, f"ulimit -f 1; {hangman} keep.json", 1)
    assert "cannot write keep.json" in done.stderr and "Identifying" in done.stdout
    assert (kept.read_text(), list(wordswarm.folder.glob(".*"))) == ("old", [])
    (wordswarm.folder / "link.json").symlink_to(kept)
    in_shell(wordswarm, f"{hangman} link.json | true", 0)
    assert ("guess" in json.loads(kept.read_text()), kept.stat().st_mode & 0o777) == (True, 0o600)


@pytest.mark.parametrize(
    ("rest", "cause"),
    [(">/dev/full", "No space"), ("--json >/dev/full", "No space"), ("--json >&-", "closed")],
)
def test_output_that_cannot_be_written_is_an_error(wordswarm, rest, cause):
    assert cause in in_shell(wordswarm, f"$W ladder cold warm {rest}", 1).stderr


def test_an_empty_address_file_and_closed_streams_do_no_harm(wordswarm):
    (wordswarm.folder / "home").mkdir()
    (wordswarm.folder / "home" / "up.json").touch()
    assert "4 steps" in in_shell(wordswarm, "$W ladder cold warm <&- 2>&-", 0).stdout


def test_a_label_cannot_turn_the_terminals_text_around(wordswarm, service, http):
    label = "a\u202eb\u2028c\u2066\x85d\u200d"
    job = service.client.submit("ladder", start="cold", end="warm", label=label)
    shown = wordswarm("jobs", "show", job.id, "--url", service.url).stdout
    assert r"a\u202eb\u2028c\u2066\x85d" + "\u200d" in shown
    printed = wordswarm("jobs", "show", job.id, "--url", service.url, "--json").stdout
    assert json.loads(printed)["label"] == label and "\u202e" not in printed
