"""The first `scripts/run` in a fresh clone with empty caches, beside another commit's. Needs Linux.

python -m benchmarks.first_run HEAD~10 HEAD
"""

import argparse
import os
import subprocess
import tempfile
import time
from pathlib import Path

from rig.cluster import ROOT, clean_environment


def first_run_seconds(commit: str, arguments: list[str]) -> float:
    with tempfile.TemporaryDirectory() as folder:
        clone = Path(folder, "clone")
        subprocess.run(["git", "clone", "-q", "--no-checkout", ROOT, clone], check=True)
        subprocess.run(["git", "checkout", "-q", "--detach", commit], cwd=clone, check=True)
        env = clean_environment(Path(folder, "home")) | {"XDG_CACHE_HOME": f"{folder}/cache"}
        env |= {"PIP_CACHE_DIR": f"{folder}/pip", "NUMBA_CACHE_DIR": f"{folder}/kernels"}
        began, command = time.monotonic(), ["scripts/run", *arguments]
        subprocess.run(command, cwd=clone, env=env, check=True, stdout=subprocess.DEVNULL)
        return time.monotonic() - began


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("commits", nargs="+", help="each is compared with the first")
    parser.add_argument("--command", default="chain moon")
    options = parser.parse_args()
    print(f"| Commit | Seconds on {os.cpu_count()} cores | Ratio |\n| --- | --- | --- |")
    first = 0.0
    for name in options.commits:
        commit = subprocess.check_output(["git", "rev-parse", name], cwd=ROOT, text=True).strip()
        seconds = first_run_seconds(commit, options.command.split())
        first = first or seconds
        print(f"| {commit[:7]} | {seconds:.1f} | {seconds / first:.2f} |", flush=True)


if __name__ == "__main__":
    main()
