"""Installs a server program from conda-forge into the user's cache, with no root."""

import subprocess
import sys
from pathlib import Path

from filelock import FileLock
from platformdirs import user_cache_path

from wordswarm.errors import UnavailableError

INSTALL_SECONDS = 600


def installed_bin(package: str) -> Path | None:
    """The package's `bin` folder, if an installation has been finished."""
    prefix = _prefix(package)
    return prefix / "bin" if (prefix / ".finished").exists() else None


def install(package: str) -> Path:
    """The package's `bin` folder, or `UnavailableError` with what went wrong."""
    prefix = _prefix(package)
    # In a process of its own: the installer's threads can crash an interpreter as it exits.
    command = [sys.executable, "-P", "-m", "cli.conda", package]
    try:
        prefix.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(f"{prefix}.lock"):
            if found := installed_bin(package):
                return found
            run = subprocess.run(command, capture_output=True, text=True, timeout=INSTALL_SECONDS)
        cause = run.stderr.strip()
    except (OSError, subprocess.TimeoutExpired) as error:
        cause = str(error)
    if found := installed_bin(package):
        return found
    raise UnavailableError(f"{package} could not be installed from conda-forge ({cause})")


def _prefix(package: str) -> Path:
    return user_cache_path("wordswarm", appauthor=False) / package


async def _download(package: str) -> None:
    import rattler

    prefix = _prefix(package)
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
        asyncio.run(_download(sys.argv[1]))
    except Exception as failure:
        sys.exit(" ".join(str(failure).split())[:300])
