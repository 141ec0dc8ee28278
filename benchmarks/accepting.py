"""How long a full batch takes to be accepted, and how long another request waits meanwhile.

python -m benchmarks.accepting LIST [--rows 10000]
"""

import argparse
import random
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from pathlib import Path

from rig.cluster import Cluster
from wordswarm import read_wordlist
from wordswarm.base.fields import Json


def position(word: str) -> Json:
    guessed = set(random.sample("etaoinsrlcdu", random.randint(2, 8)))
    board = "".join(letter if letter in guessed else "_" for letter in word)
    return {"kind": "hangman", "board": board, "missed": "".join(guessed - set(word))}


KINDS: dict[str, Callable[[str, str], Json]] = {
    "Ladders": lambda word, other: {"kind": "ladder", "start": word, "end": other},
    "Chains": lambda word, _: {"kind": "chain", "start": word},
    "Chains, each with its own `exclude`": lambda word, other: {
        "kind": "chain",
        "start": word,
        "exclude": [other],
    },
    "Hangman positions": lambda word, _: position(word),
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("wordlist", type=Path)
    parser.add_argument("--rows", type=int, default=10_000)
    arguments = parser.parse_args()
    random.seed(1)
    words = [
        w for w in read_wordlist(arguments.wordlist.read_bytes()).wordlist.words if len(w) == 8
    ]
    starts = random.sample(words, arguments.rows + 1)
    print(f"| {arguments.rows:,} rows of | To accept | The slowest other request |")
    print("| --- | --- | --- |")
    with (
        tempfile.TemporaryDirectory() as folder,
        Cluster(f"sqlite:///{folder}/jobs.db", Path(folder)) as cluster,
        ThreadPoolExecutor(1) as pool,
    ):
        client = cluster.client
        listed = {"wordlist": client.upload(arguments.wordlist).id}
        for name, row in KINDS.items():
            requests = [fields | listed for fields in map(row, starts, starts[1:])]
            began, slowest = time.perf_counter(), 0.0
            batch = pool.submit(client.submit_batch, requests)
            while wait([batch], 0.2).not_done:
                asked = time.perf_counter()
                client.fleet()
                slowest = max(slowest, time.perf_counter() - asked)
            print(f"| {name} | {time.perf_counter() - began:.1f} s | {slowest:.2f} s |", flush=True)
            batch.result().cancel()


if __name__ == "__main__":
    main()
