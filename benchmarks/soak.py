"""Runs mixed jobs on real processes under random faults, and checks that none is harmed.

python -m benchmarks.soak [--jobs 200] [--seed 1]
"""

import argparse
import os
import random
import re
import signal
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path

import psutil

from rig.cluster import FAULTY_WORDSWARM, Cluster, Process
from rig.postgres import Postgres
from wordswarm import Client, RemoteJob, WordswarmError
from wordswarm.base.fields import Json
from wordswarm.contract.local import LocalRun
from wordswarm.lists.default import default_wordlist
from wordswarm.lists.wordlist import WordList
from wordswarm.runtime.registry import search_of
from wordswarm_storage import LEASE_SECONDS

STUCK_SECONDS = 120  # after the last fault
SUBMIT_SECONDS = 0.5  # between jobs, so that there is work in hand for every fault
COMPARED = {"ladder": ("words", "count"), "chain": ("words", "score"), "hangman": ("value",)}


def random_request(rng: random.Random) -> Json:
    """A job with one right answer, whatever happens to it."""
    words = [word for word in default_wordlist().words if len(word) == 4]
    kind = rng.choice(list(COMPARED))
    if kind == "ladder":
        return {"kind": kind, "start": rng.choice(words), "end": rng.choice(words)}
    if kind == "hangman":
        objective = rng.choice(["guesses", "misses"])
        return {"kind": kind, "words": rng.sample(words, 600), "objective": objective, "time": "1h"}
    sample = rng.sample(words, 1500)
    seed, restarts = rng.randrange(1000), rng.randint(2, 6)
    return {"kind": kind, "words": sample, "start": sample[0], "seed": seed, "restarts": restarts}


def undisturbed(fields: Json) -> Json:
    search = search_of(fields["kind"])
    wordlist = WordList.of(fields["words"]) if "words" in fields else default_wordlist()
    return LocalRun(search, search.request_type.parse(fields), wordlist).solve().model_dump()


def faults(
    cluster: Cluster, postgres: Postgres, rng: random.Random
) -> dict[str, Callable[[], None]]:
    """Each breaks something, and puts it back."""

    def restart(*processes: Process) -> None:
        for process in processes:
            process.kill()
        time.sleep(rng.uniform(0, 2))
        for process in processes:
            process.start()

    def freeze(process: Process, seconds: float) -> None:
        process.signal_group(signal.SIGSTOP)
        time.sleep(seconds)
        process.signal_group(signal.SIGCONT)

    def kill_worker() -> None:
        children = psutil.Process(rng.choice(cluster.pools).popen.pid).children()
        with suppress(IndexError, psutil.NoSuchProcess):
            rng.choice(children).kill()

    def restart_postgres() -> None:
        postgres.stop()
        time.sleep(rng.uniform(0, 2))
        postgres.start()

    def garble_messages() -> None:
        Path(cluster.env["UNRELIABLE_WHILE"]).touch()
        time.sleep(4)
        os.remove(cluster.env["UNRELIABLE_WHILE"])

    return {
        "a worker killed": kill_worker,
        "a worker command killed": lambda: restart(rng.choice(cluster.pools)),
        "all workers killed": lambda: restart(*cluster.pools),
        "the API killed": lambda: restart(cluster.api),
        "Redis killed": lambda: restart(cluster.redis),
        "Redis frozen": lambda: freeze(cluster.redis, 6),
        "workers frozen": lambda: freeze(rng.choice(cluster.pools), LEASE_SECONDS + 2),
        "PostgreSQL restarted": restart_postgres,
        "messages dropped and doubled": garble_messages,
    }


def submit_all(client: Client, requests: list[Json]) -> list[RemoteJob]:
    jobs = []
    for fields in requests:
        jobs.append(client.submit(fresh=True, **fields))
        time.sleep(SUBMIT_SECONDS)
    return jobs


def verdict(job: RemoteJob, expected: Json, deadline: float) -> str:
    try:
        result = job.wait(max(0.0, deadline - time.monotonic())).model_dump()
    except TimeoutError:
        return "stuck"
    except WordswarmError as error:
        return f"lost or failed ({error})"
    same = all(result[name] == expected[name] for name in COMPARED[expected["kind"]])
    return "right" if same else "wrong"


def recorded_twice(cluster: Cluster) -> int:
    """By the workers' own logs, which say `recorded` after the commit."""
    logs = "".join(pool.log.read_text() for pool in cluster.pools)
    counts = Counter(re.findall(r"(job=\w+ slice=\d+) .* recorded$", logs, re.MULTILINE))
    print(f"Slices recorded, by the logs: {len(counts):,}")
    return sum(count > 1 for count in counts.values())


def soak(cluster: Cluster, postgres: Postgres, count: int, rng: random.Random) -> bool:
    requests = [random_request(rng) for _ in range(count)]
    expected = list(map(undisturbed, requests))
    for _ in range(2):
        cluster.add_workers(2, FAULTY_WORDSWARM)
    cluster.wait_for_workers(4)
    choices, injected = faults(cluster, postgres, rng), Counter[str]()
    with ThreadPoolExecutor(1) as pool:
        submitting = pool.submit(submit_all, cluster.client, requests)
        while not submitting.done():
            # In rounds, so that a run of any length meets the kinds evenly.
            name = min(rng.sample(list(choices), len(choices)), key=injected.__getitem__)
            choices[name]()
            injected[name] += 1
            time.sleep(rng.uniform(1, 5))
    deadline, jobs = time.monotonic() + STUCK_SECONDS, submitting.result()
    verdicts = Counter(verdict(*pair, deadline) for pair in zip(jobs, expected, strict=True))
    stored, twice = len(list(cluster.client.jobs())), recorded_twice(cluster)
    retries = sum(share.retries for job in jobs for share in job.history().workers)
    print(f"Faults: {injected.total()}, {dict(injected)}")
    print(
        f"Jobs: {dict(verdicts)}; stored {stored}; slices retried {retries}, recorded twice {twice}"
    )
    return verdicts["right"] == stored == count and not twice


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--jobs", type=int, default=200)
    parser.add_argument("--seed", type=int, default=1)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder, Postgres() as postgres:
        flag = f"{folder}/unreliable"
        with Cluster(postgres.new_database(), Path(folder), UNRELIABLE_WHILE=flag) as cluster:
            passed = soak(cluster, postgres, arguments.jobs, random.Random(arguments.seed))
    sys.exit(not passed)


if __name__ == "__main__":
    main()
