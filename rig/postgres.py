"""A private PostgreSQL, from the machine or from conda-forge."""

import itertools
import os
import pwd
import secrets
import shutil
import signal
import subprocess
import tempfile
from pathlib import Path
from typing import Any, Self

import psycopg

from rig.waiting import free_port, until
from wordswarm_embedded import conda

_AS_ROOT = os.geteuid() == 0


def _programs() -> Path:
    on_path = shutil.which("initdb")
    found = [Path(on_path)] if on_path else sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb"))
    if found:
        return found[-1].resolve().parent
    # The server refuses to run as root, and no other user can read root's own cache.
    cache = Path("/var/cache/wordswarm/postgresql")
    prefix = cache if _AS_ROOT else conda.user_prefix("postgresql")
    conda.install("postgresql", prefix)
    return prefix / "bin"


class Postgres:
    """Listens on a free loopback port, and is gone with its data at the end.

    Without `fsync` it is quicker, and still loses nothing when its processes are killed.
    """

    def __init__(self, *, fsync: bool = False) -> None:
        self._fsync = fsync
        self.programs = _programs()
        self._folder = Path(tempfile.mkdtemp(prefix="wordswarm-postgres-", dir="/tmp"))
        self.port, self._password = free_port(), secrets.token_hex(8)
        self._numbers = itertools.count()
        self._as_user: dict[str, Any] = {"cwd": self._folder}
        if _AS_ROOT:
            nobody = pwd.getpwnam("nobody")
            self._as_user |= {"user": nobody.pw_uid, "group": nobody.pw_gid, "extra_groups": []}
            os.chown(self._folder, nobody.pw_uid, nobody.pw_gid)

    def __enter__(self) -> Self:
        (self._folder / "password").write_text(self._password)
        (self._folder / "password").chmod(0o644)
        options = ["--username=postgres", "--auth=scram-sha-256", "--pwfile=password", "--no-sync"]
        command = [str(self.programs / "initdb"), *options, "-E", "UTF8", "--no-locale", "data"]
        subprocess.run(command, check=True, stdout=subprocess.DEVNULL, **self._as_user)
        self.start()
        return self

    def __exit__(self, *_: object) -> None:
        self.stop()
        shutil.rmtree(self._folder)

    def start(self) -> None:
        command = [str(self.programs / "postgres"), "-D", "data", "-p", str(self.port), "-k", ""]
        with (self._folder / "log").open("a") as log:
            self._process = subprocess.Popen(
                [*command, "-h", "127.0.0.1", "-N", "300", f"--fsync={self._fsync}"],
                stderr=log,
                **self._as_user,
            )
        until(self._answers)

    def stop(self) -> None:
        """Stops at once, as in a crash; the next start recovers."""
        self._process.send_signal(signal.SIGQUIT)
        self._process.wait()

    def url(self, name: str = "postgres") -> str:
        return f"postgresql://postgres:{self._password}@127.0.0.1:{self.port}/{name}"

    def new_database(self) -> str:
        """The URL of an empty database."""
        name = f"wordswarm_{next(self._numbers)}"
        with psycopg.connect(self.url(), autocommit=True) as connection:
            connection.execute(f"CREATE DATABASE {name}")
        return self.url(name)

    def _answers(self) -> bool:
        try:
            psycopg.connect(self.url()).close()
        except psycopg.OperationalError:
            return False
        return True
