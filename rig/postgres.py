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


def as_plain_user(folder: Path) -> dict[str, Any]:
    """Popen's options for a server that refuses to run as root, and that works in the folder."""
    if not _AS_ROOT:
        return {"cwd": folder}
    nobody = pwd.getpwnam("nobody")
    os.chown(folder, nobody.pw_uid, nobody.pw_gid)
    return {"cwd": folder, "user": nobody.pw_uid, "group": nobody.pw_gid, "extra_groups": []}


class Postgres:
    """Listens on a free port, by default on loopback, and is gone with its data at the end.

    Without `fsync` it is quicker, and still loses nothing when its processes are killed.
    """

    def __init__(self, *, fsync: bool = False, host: str = "127.0.0.1", port: int = 0) -> None:
        self._fsync, self.host = fsync, host
        self.programs = _programs()
        self._folder = Path(tempfile.mkdtemp(prefix="wordswarm-postgres-", dir="/tmp"))
        self.port, self._password = port or free_port(), secrets.token_hex(8)
        self._numbers = itertools.count()
        self._as_user = as_plain_user(self._folder)

    def __enter__(self) -> Self:
        (self._folder / "password").write_text(self._password)
        (self._folder / "password").chmod(0o644)
        options = ["--username=postgres", "--auth=scram-sha-256", "--pwfile=password", "--no-sync"]
        command = [str(self.programs / "initdb"), *options, "-E", "UTF8", "--no-locale", "data"]
        subprocess.run(command, check=True, stdout=subprocess.DEVNULL, **self._as_user)
        with (self._folder / "data" / "pg_hba.conf").open("a") as rules:
            rules.write("host all all all scram-sha-256\n")
        self.start()
        return self

    def __exit__(self, *_: object) -> None:
        self.stop()
        shutil.rmtree(self._folder)

    def start(self) -> None:
        command = [str(self.programs / "postgres"), "-D", "data", "-p", str(self.port), "-k", ""]
        with (self._folder / "log").open("a") as log:
            self._process = subprocess.Popen(
                [*command, "-h", self.host, "-N", "300", f"--fsync={self._fsync}"],
                stderr=log,
                **self._as_user,
            )
        until(self._answers)

    def stop(self) -> None:
        """Stops at once, as in a crash; the next start recovers."""
        self._process.send_signal(signal.SIGQUIT)
        self._process.wait()

    def url(self, name: str = "postgres") -> str:
        return f"postgresql://postgres:{self._password}@{self.host}:{self.port}/{name}"

    def new_database(self, like: str = "template1") -> str:
        """The URL of an empty database, or of a copy of the one that is named."""
        name = f"wordswarm_{next(self._numbers)}"
        with psycopg.connect(self.url(), autocommit=True) as connection:
            connection.execute(f"CREATE DATABASE {name} TEMPLATE {like}")
        return self.url(name)

    def _answers(self) -> bool:
        try:
            psycopg.connect(self.url()).close()
        except psycopg.OperationalError:
            return False
        return True
