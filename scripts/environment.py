"""The project's virtual environment, made on first use from the pinned versions."""

from __future__ import annotations  # so that an old Python gets as far as our message

import fcntl
import hashlib
import os
import subprocess
import sys
import venv
from importlib import metadata
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
VENV = ROOT / ".venv"
PYTHON = VENV / "bin" / "python"
OLDEST_PYTHON = (3, 11)
PIPS = min(os.cpu_count() or 1, 4)  # a pip keeps a core busy, mostly with reading the index
SERVICE_ONLY = (  # so the kernels can compile without them
    "alembic", "amqp", "billiard", "celery", "click", "fastapi", "kombu", "mako", "markupsafe",
    "prom", "psycopg", "pygments", "redis", "rich", "sqlalchemy", "starlette", "uvicorn", "wcwidth",
)  # fmt: skip


def prepare(command: str, *more_requirements: str) -> Path:
    """The environment's `bin` folder, once it holds all that `wordswarm COMMAND` needs."""
    if sys.version_info < OLDEST_PYTHON:
        sys.exit(f"wordswarm needs Python 3.11 or later, and this is {sys.version.split()[0]}")
    inputs = [ROOT / "pyproject.toml", *sorted(ROOT.glob("requirements*.txt"))]
    wanted = hashlib.sha256(bytes(ROOT) + b"".join(map(Path.read_bytes, inputs))).hexdigest()
    with (ROOT / ".venv.lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        stamps = [VENV / f"{name}.installed" for name in ("requirements.txt", *more_requirements)]
        if stale := [it for it in stamps if not it.exists() or it.read_text() != wanted]:
            _install([stamp.stem for stamp in stale], command)
        for stamp in stale:
            stamp.write_text(wanted)
    return PYTHON.parent


def _install(files: list[str], command: str) -> None:
    """Compiling the kernels takes longest, so all that it does not need runs beside it."""
    print(f"Setting up {VENV}. This happens once, and can take a minute.", file=sys.stderr)
    lines = [line for name in files for line in (ROOT / name).read_text().splitlines()]
    first_time = "requirements.txt" in files
    later = [line for line in lines if first_time and line.startswith(SERVICE_ONLY)]
    pins = [line for line in lines if line[:1].isalnum() and line not in later]
    pip = [*_pip(), "install", "-q", "--disable-pip-version-check", "--no-deps", "--no-compile"]
    rest = [_start("nice", *pip, *later, "-e", ".")] if first_time else []
    failed = _wait([_start(*pip, *pins[first::PIPS]) for first in range(PIPS)])
    # The project's own install is still under way, so its folders are named.
    path = os.pathsep.join(map(str, [ROOT, *(it.parent for it in ROOT.glob("*/wordswarm_*"))]))
    ahead = [] if failed else [_start(PYTHON, "scripts/head_start.py", command, PYTHONPATH=path)]
    if _wait(rest) or failed:
        _wait(ahead)
        sys.exit("pip could not install wordswarm's dependencies; its message is above")
    bytecode = ["-Wignore", "-m", "compileall", f"-j{PIPS}", "-qqx", "/tests/", "."]
    _wait([*ahead, _start("nice", PYTHON, *bytecode)])  # what these leave undone, the command does


def _pip() -> list[str | Path]:
    """Makes the environment. The machine's pip can fill it since 22.3, which spares an install."""
    versions = [found.version.split(".")[:2] for found in metadata.distributions(name="pip")]
    recent = bool(versions) and tuple(map(int, versions[0])) >= (22, 3)
    venv.create(VENV, with_pip=not recent, symlinks=True)
    return [sys.executable, "-m", "pip", "--python", PYTHON] if recent else [PYTHON, "-m", "pip"]


def _start(*command: str | Path, **variables: str) -> subprocess.Popen[bytes]:
    env = os.environ | variables
    return subprocess.Popen(command, cwd=ROOT, env=env, stdin=subprocess.DEVNULL, stdout=sys.stderr)


def _wait(processes: list[subprocess.Popen[bytes]]) -> bool:
    """Whether any of them failed."""
    return sum(process.wait() != 0 for process in processes) > 0


if __name__ == "__main__":
    print(prepare("compile", "requirements-dev.txt"))
