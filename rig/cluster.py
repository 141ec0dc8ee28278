"""A service of separate processes, each of which can be killed, frozen and started again."""

import os
import signal
import subprocess
import sys
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Self

from rig import forks
from rig.waiting import free_port, listens, until
from wordswarm.remote.client import Client
from wordswarm_embedded.redis_server import find_redis

ROOT = Path(__file__).resolve().parent.parent
WORDSWARM = forks.WORDSWARM
FAULTY_WORDSWARM = [sys.executable, "-m", "rig.faulty"]


def clean_environment(home: Path) -> dict[str, str]:
    """This process's variables, with a home of its own and no other setting of ours."""
    kept = {name: value for name, value in os.environ.items() if not name.startswith("WORDSWARM_")}
    return kept | {"WORDSWARM_HOME": str(home)}


class Process:
    """A command in a process group of its own, with its output in a log."""

    def __init__(self, command: Sequence[str], env: Mapping[str, str], log: Path) -> None:
        self._command, self._env, self.log = command, env, log
        self.start()

    def start(self) -> None:
        with self.log.open("a") as log:
            self.popen = forks.start(
                self._command,
                self._env,
                cwd=ROOT,
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                start_new_session=True,
            )

    def signal_group(self, number: int) -> None:
        with suppress(ProcessLookupError):
            os.killpg(self.popen.pid, number)

    def kill(self) -> None:
        """kill -9 of the process and its children."""
        if self.popen.returncode is None:
            self.signal_group(signal.SIGKILL)
            self.popen.wait()


class Cluster:
    """Redis and the API on a database; `add_workers` gives them workers."""

    program: Sequence[str] = (WORDSWARM,)

    def __init__(self, database_url: str, folder: Path, **variables: str) -> None:
        self._folder = folder
        self._redis_port, self._api_port = free_port(), free_port()
        self.url = f"http://127.0.0.1:{self._api_port}"
        self.database_url, self.redis_url = database_url, f"redis://127.0.0.1:{self._redis_port}/0"
        self.env = clean_environment(folder / "home") | variables
        self.env |= {"WORDSWARM_DATABASE_URL": database_url, "WORDSWARM_REDIS_URL": self.redis_url}
        self.client = Client(self.url, variables.get("WORDSWARM_TOKEN"))
        self.pools: list[Process] = []

    def __enter__(self) -> Self:
        options = ["--bind", "127.0.0.1", "--port", str(self._redis_port), "--save", ""]
        self.redis = self._start("redis", [find_redis(), *options, "--dir", str(self._folder)])
        self.api = self._start("api", [*self.program, "api", "--port", str(self._api_port)])
        until(lambda: listens(self._redis_port) and listens(self._api_port))
        return self

    def __exit__(self, *_: object) -> None:
        for process in (*self.pools, self.api, self.redis):
            process.kill()
        self.client.close()

    def add_workers(self, count: int, program: Sequence[str] = (), kind: str = "") -> Process:
        """One more `wordswarm worker`, without waiting for it. With a `kind`, it runs no other."""
        command = [*(program or self.program), "worker", "--concurrency", str(count)]
        command += ["--kind", kind] if kind else []
        self.pools.append(self._start(f"worker-{len(self.pools)}", command))
        return self.pools[-1]

    def wait_for_workers(self, count: int) -> None:
        until(lambda: len(self.client.fleet().workers) >= count, 300)

    def _start(self, name: str, command: Sequence[str]) -> Process:
        return Process(command, self.env, self._folder / f"{name}.log")
