"""Installs a server program from conda-forge into the user's cache, with no root."""

import subprocess
import sys
from pathlib import Path

from filelock import FileLock
from platformdirs import user_cache_path

from wordswarm.errors import UnavailableError

INSTALL_SECONDS = 600


def user_prefix(package: str) -> Path:
    try:
        return user_cache_path("wordswarm", appauthor=False) / package
    except RuntimeError as error:
        raise UnavailableError(f"there is no home folder for {package}; set HOME") from error


def is_installed(prefix: Path) -> bool:
    return (prefix / ".finished").exists()


def install(package: str, prefix: Path) -> None:
    """Installs the package unless it is there, or raises `UnavailableError` with the cause."""
    # In a process of its own, so that the installer's threads and memory end with the job.
    command = [sys.executable, "-P", "-m", "wordswarm_embedded.conda", package, str(prefix)]
    if is_installed(prefix):
        return
    try:
        prefix.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(f"{prefix}.lock", timeout=INSTALL_SECONDS):
            if is_installed(prefix):
                return
            run = subprocess.run(command, capture_output=True, text=True, timeout=INSTALL_SECONDS)
        cause = run.stderr.strip()
    except (OSError, subprocess.TimeoutExpired) as error:
        cause = str(error)
    if not is_installed(prefix):
        raise UnavailableError(f"{package} could not be installed from conda-forge ({cause})")


async def _download(package: str, prefix: Path) -> None:
    import rattler

    downloads = prefix.with_name("downloads")
    records = await rattler.solve(
        ["conda-forge"],
        [package],
        gateway=rattler.Gateway(cache_dir=downloads / "repodata"),
        virtual_packages=rattler.VirtualPackage.detect(),
    )
    await rattler.install(records, prefix, cache_dir=downloads / "packages", show_progress=False)
    (prefix / ".finished").touch()


if __name__ == "__main__":
    import asyncio

    try:
        asyncio.run(_download(sys.argv[1], Path(sys.argv[2])))
    except Exception as failure:
        sys.exit(" ".join(str(failure).split())[:300])
