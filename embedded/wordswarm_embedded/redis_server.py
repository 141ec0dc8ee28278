"""A private Redis, on a Unix socket that only its owner can reach."""

import logging
import shutil
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from wordswarm.errors import UnavailableError
from wordswarm_embedded import conda
from wordswarm_embedded.processes import Child

log = logging.getLogger(__name__)

START_SECONDS = 10.0
LONGEST_SOCKET_FOLDER = 60  # a socket's whole path may have about 100 bytes


def find_redis() -> str:
    """A server from PATH, or else conda-forge's, which is installed at first need."""
    if found := shutil.which("redis-server") or shutil.which("valkey-server"):
        return found
    prefix = conda.user_prefix("redis-server")
    if not conda.is_installed(prefix):
        log.warning(
            "No redis-server is on PATH, so conda-forge's is being installed (once, 25 MB)."
        )
        conda.install("redis-server", prefix)
    return str(prefix / "bin" / "redis-server")


@contextmanager
def socket_folder() -> Iterator[Path]:
    """A new folder with a short, plain path, open to its owner alone."""
    usual = tempfile.gettempdir()
    plain = all(c.isascii() and (c.isalnum() or c in "/_-.") for c in usual)
    parent = usual if plain and len(usual) <= LONGEST_SOCKET_FOLDER else "/tmp"
    with tempfile.TemporaryDirectory("", "wordswarm-", parent, ignore_cleanup_errors=True) as name:
        yield Path(name)


@contextmanager
def private_redis(folder: Path) -> Iterator[tuple[str, Child]]:
    """Its URL and process. It saves nothing, since the database holds the truth."""
    socket, log = folder / "redis.sock", folder / "redis.log"
    command = [
        *(find_redis(), "--port", "0", "--unixsocket", str(socket), "--unixsocketperm", "600"),
        *("--save", "", "--appendonly", "no", "--dir", str(folder), "--logfile", str(log)),
    ]
    redis = Child("Redis", command, scratch=folder)
    try:
        deadline = time.monotonic() + START_SECONDS
        while not socket.exists():
            if not redis.running or time.monotonic() > deadline:
                said = log.read_text().strip().rpartition("\n")[2] if log.exists() else "nothing"
                raise UnavailableError(f"{command[0]} did not start, and said {said}")
            time.sleep(0.005)
        yield f"unix://{socket}", redis
    finally:
        redis.kill()
