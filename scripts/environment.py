"""The project's virtual environment, made on first use from the pinned versions."""

import fcntl
import hashlib
import importlib.util
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
VENV = ROOT / ".venv"
OLDEST_PYTHON = (3, 11)


def prepare(requirements: str) -> Path:
    """The environment's `bin` folder, once it holds the project and `requirements`."""
    if sys.version_info < OLDEST_PYTHON:
        sys.exit(f"wordswarm needs Python 3.11 or later, and this is {sys.version.split()[0]}")
    inputs = [ROOT / "pyproject.toml", *sorted(ROOT.glob("requirements*.txt"))]
    wanted = hashlib.sha256(bytes(ROOT) + b"".join(map(Path.read_bytes, inputs))).hexdigest()
    stamp = VENV / f"{requirements}.installed"
    with (ROOT / ".venv.lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not stamp.exists() or stamp.read_text() != wanted:
            _install(requirements)
            stamp.write_text(wanted)
    return VENV / "bin"


def _install(requirements: str) -> None:
    print(f"Installing {requirements} into {VENV}; this happens once.", file=sys.stderr)
    python = str(VENV / "bin" / "python")
    # Debian and Ubuntu ship Python without ensurepip; there the machine's pip fills the folder.
    own_pip = importlib.util.find_spec("ensurepip") is not None
    venv.create(VENV, with_pip=own_pip, symlinks=True)
    pip = [python, "-m", "pip"] if own_pip else [sys.executable, "-m", "pip", "--python", python]
    command = [*pip, "install", "-q", "--disable-pip-version-check", "-r", requirements, "-e", "."]
    if subprocess.run(command, cwd=ROOT, stdin=subprocess.DEVNULL, stdout=sys.stderr).returncode:
        sys.exit("pip could not install wordswarm's dependencies; its message is above")


if __name__ == "__main__":
    print(prepare(sys.argv[1]))
