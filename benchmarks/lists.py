"""Time and memory of whole commands: start-up, large lists and awkward ones. Needs Linux.

python -m benchmarks.lists LIST
"""

import argparse
import gzip
import json
import os
import random
import resource
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterable
from concurrent.futures import ProcessPoolExecutor
from itertools import islice, pairwise
from pathlib import Path
from typing import NamedTuple

from wordswarm.base.stopping import heeding
from wordswarm.lists.lexicon import select
from wordswarm.lists.options import ListOptions
from wordswarm.lists.wordlist import WordList

WORDSWARM = str(Path(sys.executable).with_name("wordswarm"))
MEMORY_CAP_BYTES = 10**9
# Prints the CPU seconds and the growth in peak memory, in KB, of reading alone.
READ = """
import pathlib, resource, sys, time
from wordswarm import read_wordlist
read_wordlist(b"warm")
peak = lambda: resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
before, began = peak(), time.process_time()
reading = read_wordlist(pathlib.Path(sys.argv[1]).read_bytes())
print(time.process_time() - began, peak() - before)
"""


class Cost(NamedTuple):
    seconds: float  # of CPU
    megabytes: float
    clock_seconds: float = 0.0

    def row(self, title: str) -> str:
        return f"| {title} | {self.clock_seconds:.2f} | {self.seconds:.2f} | {self.megabytes:.0f} |"


def command_cost(arguments: list[str], status: int = 0, capped: bool = False) -> Cost:
    """The time and peak memory of one `wordswarm` process."""

    def cap() -> None:
        if capped:
            resource.setrlimit(resource.RLIMIT_AS, (MEMORY_CAP_BYTES, MEMORY_CAP_BYTES))

    began, quiet = time.perf_counter(), subprocess.DEVNULL
    process = subprocess.Popen([WORDSWARM, *arguments], stdout=quiet, stderr=quiet, preexec_fn=cap)
    _, code, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(code)
    if process.returncode != status:
        raise SystemExit(f"wordswarm {' '.join(arguments)} exited with {process.returncode}")
    seconds = usage.ru_utime + usage.ru_stime
    return Cost(seconds, usage.ru_maxrss * 1024 / 1e6, time.perf_counter() - began)


def reading_cost(path: Path) -> Cost:
    seconds, kilobytes = subprocess.check_output([sys.executable, "-c", READ, path]).split()
    return Cost(float(seconds), int(kilobytes) * 1024 / 1e6)


def median(costs: Iterable[Cost]) -> Cost:
    ordered = sorted(costs)
    return ordered[len(ordered) // 2]


def write_lists(source: Path, folder: Path) -> None:
    """The source and ten times as much, sorted and shuffled, and the awkward lists."""
    words = source.read_text("utf-8").split()
    letters = (chr(code) for code in range(0x4E00, 0xA000))
    lists = {
        "1-sorted": sorted(words),
        "10-sorted": sorted(word + letter for word in words for letter in "aeinorstul"),
        "digits": [f"{number:05}" for number in range(100_000)],
        "bucket": [f"ab{letter}" for letter in islice(letters, 20_000)],
    }
    for size in ("1", "10"):
        ordered = lists[f"{size}-sorted"]
        lists[f"{size}-shuffled"] = random.Random(1).sample(ordered, len(ordered))
    for name, entries in lists.items():
        (folder / name).write_text("\n".join(entries) + "\n", "utf-8")
    (folder / "bomb").write_bytes(gzip.compress(b"cold\n" * 2**24) * 50)


def print_commands(folder: Path, repeats: int) -> None:
    def on(name: str) -> list[str]:
        return ["--wordlist", str(folder / name)]

    print("| Command | Seconds | CPU seconds | Peak MB |\n| --- | ---: | ---: | ---: |")
    for title, arguments in {
        "`--help`": ["--help"],
        "`ladder cold warm`": ["ladder", "cold", "warm"],
        "A ladder in all 100,000 five-digit strings": ["ladder", "00000", "99999", *on("digits")],
        "A ladder in one bucket of 20,000 words": ["ladder", "ab一", "ab字", *on("bucket")],
        "`words --letters 5`": ["words", "--letters", "5"],
        "`puzzles --letters 5 --steps 5`": ["puzzles", "--letters=5", "--steps=5", "--seed=1"],
    }.items():
        command_cost(arguments)  # compiles, if need be
        cost = median(command_cost(arguments) for _ in range(repeats))
        print(cost.row(title), flush=True)
    cost = command_cost(["words", *on("bomb")], status=2, capped=True)
    print(cost.row("Refusing a gzip of 4 GB, under a 1 GB cap"))


def print_growth(folder: Path, repeats: int) -> None:
    def words_cost(path: Path) -> Cost:
        return command_cost(["words", "--wordlist", str(path)])

    print("\n| Reading | The list | Ten times the list | Time ratio | Memory ratio |")
    print("| --- | ---: | ---: | ---: | ---: |")
    for title, cost_of in {
        "`wordswarm words`": words_cost,
        "`read_wordlist`": reading_cost,
    }.items():
        for order in ("sorted", "shuffled"):
            paths = [folder / f"{size}-{order}" for size in ("1", "10")]
            small, large = (median(cost_of(path) for _ in range(repeats)) for path in paths)
            costs = " | ".join(f"{c.seconds:.2f} s, {c.megabytes:.0f} MB" for c in (small, large))
            ratios = " | ".join(f"{b / a:.1f}" for a, b in zip(small[:2], large[:2], strict=True))
            print(f"| {title}, {order} | {costs} | {ratios} |", flush=True)


def print_forms(source: Path, folder: Path, repeats: int) -> None:
    words = source.read_text("utf-8").split()
    counts = {word: len(word) ** 3 for word in words}
    records = [{"word": word, "count": count} for word, count in counts.items()]
    forms = {
        "One word on each line": "\n".join(words),
        "Hunspell": f"{len(words)}\n" + "".join(f"{word}/SM\n" for word in words),
        "CSV with counts": "word,count\n" + "".join(f"{w},{n}\n" for w, n in counts.items()),
        "A JSON array": json.dumps(words),
        "JSON records with counts": json.dumps(records),
        "Words with definitions": "".join(f"{word}: the meaning of it\n" for word in words),
        "XML elements": "<words>" + "".join(f"<word>{w}</word>\n" for w in words) + "</words>",
        "A Python array": f"words = {words}",
        "Python records with counts": f"words = {records}",
    }
    print("\n| Form | CPU seconds | Ratio to the first |\n| --- | ---: | ---: |")
    first = None
    for title, text in forms.items():
        (path := folder / "form").write_text(text, "utf-8")
        seconds = median(reading_cost(path) for _ in range(repeats)).seconds
        first = first or seconds
        print(f"| {title} | {seconds:.2f} | {seconds / first:.1f} |", flush=True)


def print_longest_stretch() -> None:
    """How long a worker may go without a look at its stop flag, on a list that folds throughout."""
    rng = random.Random(1)
    words = ("".join(rng.choices("ABCDEFGHabcdefghàéîõü", k=7)) for _ in range(1_000_000))
    stored = WordList.of({word: rng.randrange(10**6) for word in words}).to_bytes()
    looks = [time.process_time()]

    def stopped() -> bool:
        looks.append(time.process_time())
        return False

    with heeding(stopped):
        select(WordList.from_bytes(stored), ListOptions(fold_accents=True, common=500_000), 7)
    stopped()
    longest = max(after - before for before, after in pairwise(looks))
    print(f"\nSetting up a million words: {looks[-1] - looks[0]:.2f} s of CPU, ", end="")
    print(f"at most {longest:.2f} s between looks at the stop flag")


def main() -> None:
    parser = argparse.ArgumentParser(description="Measure start-up, and large and awkward lists.")
    parser.add_argument("list", type=Path)
    parser.add_argument("--repeats", type=int, default=3)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        # A child's peak memory starts from its parent's, so this process must stay small.
        with ProcessPoolExecutor(1) as pool:
            pool.submit(write_lists, arguments.list, Path(name)).result()
        os.environ["WORDSWARM_HOME"] = str(Path(name, "home"))  # where no service is up
        os.environ.pop("WORDSWARM_URL", None)
        print_commands(Path(name), arguments.repeats)
        print_growth(Path(name), arguments.repeats)
        print_forms(arguments.list, Path(name), arguments.repeats)
    print_longest_stretch()


if __name__ == "__main__":
    main()
