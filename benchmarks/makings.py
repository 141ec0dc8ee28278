"""The API's memory, and a small proof's wait, while two workers make two long proofs.

python -m benchmarks.makings LIST
"""

import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import httpx
import psutil

from benchmarks.fleet import row, timed
from rig.cluster import Cluster
from wordswarm import RemoteJob

LONG, SMALL = (8, 9), 3  # letters


def measure(cluster: Cluster, wordlist: Path) -> None:
    client, api = cluster.client, psutil.Process(cluster.api.popen.pid)
    *long, small = jobs = [
        client.submit("hangman", wordlist=wordlist, letters=letters, time=600)
        for letters in (*LONG, SMALL)
    ]
    for job in jobs:
        job.wait()
    with ThreadPoolExecutor() as pool:
        sizes, proofs = [api.memory_info().rss], [pool.submit(job.proof) for job in long]
        time.sleep(2)
        row("A small proof beside two long ones", f"{timed(small.proof):.1f} s")
        if any(proof.done() for proof in proofs):
            raise SystemExit("the long proofs were too quick; give a larger list")
        while not all(proof.done() for proof in proofs):
            sizes.append(api.memory_info().rss)
            time.sleep(0.05)
    claims = sum(len(proof.result()["claims"]) for proof in proofs)
    with httpx.Client(base_url=f"{cluster.url}/v1/jobs", timeout=60) as http:

        def move(job: RemoteJob, **query: Any) -> float:
            return timed(lambda: http.get(f"{job.id}/play", params=query).raise_for_status())

        first = max(map(move, long))
        later = max(move(job, guess=guess) for job in long for guess in "esq")
        hinted = max(move(job, guess=guess, hint=True) for job in long for guess in "esq")
    row("The slowest move: first; later; with a hint", f"{first:.2f}; {later:.2f}; {hinted:.2f} s")
    row(
        f"The API's memory: before; while {claims:,} claims are made; after playing both hosts",
        "; ".join(f"{n / 2**20:.0f} MB" for n in (sizes[0], max(sizes), api.memory_info().rss)),
    )


def main() -> None:
    with (
        tempfile.TemporaryDirectory() as folder,
        Cluster(f"sqlite:///{folder}/jobs.db", Path(folder)) as cluster,
    ):
        cluster.add_workers(2)
        measure(cluster, Path(sys.argv[1]))


if __name__ == "__main__":
    main()
