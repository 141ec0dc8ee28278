"""The best chains that the command finds through the embedded service, as a Markdown table.

python -m benchmarks.chain_service ENABLE SGB PRIMES [--referee FILE] [--only TEXT] [--seed N]
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import psutil

from wordswarm.chain.models import ChainResult
from wordswarm.chain.rules.verify import verify_chain
from wordswarm.lists.reader import read_wordlist

COMMAND = Path(__file__).resolve().parent.parent / "scripts" / "run"


class Case(NamedTuple):
    list_name: str
    start: str
    rules: str
    scoring: str
    seconds: int
    more: str = ""

    def __str__(self) -> str:
        parts = self.list_name, self.start or "any start", self.rules, self.scoring, self.more
        return ", ".join(filter(None, parts))


CASES = [
    Case("ENABLE", "moon", "classic", "rarity", 5),
    Case("ENABLE", "moon", "classic", "rarity", 30),
    Case("ENABLE", "moon", "classic", "rarity", 60),
    Case("ENABLE", "moon", "new-position", "rarity", 30),
    Case("ENABLE", "moon", "free", "count", 30),
    Case("ENABLE", "stone", "classic", "rarity", 60),
    Case("SGB", "words", "classic", "rarity", 30),
    Case("PRIMES", "", "free", "count", 60),
    Case("ENABLE", "moon", "classic", "scrabble", 10, "--max-words 130"),
    Case("ENABLE", "moon", "cycle", "rarity", 10),
    Case("ENABLE", "moon", "every-letter.toml", "rarity", 30),
    Case("ENABLE", "moon", "contained.toml", "rarity", 30),
]
RULE_FILES = {
    "every-letter.toml": 'levels = ["free", "ban-every-letter"]\n',
    "contained.toml": 'after = "cycle"\nban = "contained"\n',
}


def largest_worker_bytes(command: psutil.Process) -> int:
    """The most resident memory in any of the command's processes, with its solver if it has one."""
    sizes: dict[int, int] = {}
    for process in command.children(recursive=True):
        with suppress(psutil.Error):
            solver = "wordswarm.chain.bound.solver" in process.cmdline()
            owner = process.ppid() if solver else process.pid
            sizes[owner] = sizes.get(owner, 0) + process.memory_info().rss
    return max(sizes.values(), default=0)


def run(case: Case, wordlist: Path, seed: int, saved: Path) -> int:
    """Saves the case's result, and gives the peak memory of a worker."""
    arguments = (
        f"chain {case.start} --rules {case.rules} --scoring {case.scoring} --time {case.seconds} "
        f"{case.more} --seed {seed} --fresh --json --wordlist"
    )
    environment, peak = os.environ | {"WORDSWARM_HOME": str(saved.parent)}, 0
    with saved.open("wb") as output:
        line = [sys.executable, COMMAND, *arguments.split(), wordlist]
        command = psutil.Popen(line, stdout=output, env=environment, cwd=saved.parent)
        while command.poll() is None:
            peak = max(peak, largest_worker_bytes(command))
            time.sleep(0.2)
    if command.returncode:
        raise SystemExit(f"{case}: the command ended with status {command.returncode}")
    return peak


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for name in dict.fromkeys(case.list_name for case in CASES):
        parser.add_argument(name, type=Path)
    parser.add_argument(
        "--referee", type=Path, help="a second checker: chain LIST RESULT RULES SCORING"
    )
    parser.add_argument("--only", default="", help="run the cases whose name has this text")
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    print("| Case | `--time` | Score | Words | Bound | Gap | Seconds | Worker (MB) |")
    print("| --- | --: | --: | --: | --: | --: | --: | --: |")
    for case in (case for case in CASES if options.only in str(case)):
        wordlist = getattr(options, case.list_name).resolve()
        with tempfile.TemporaryDirectory() as home:
            saved = Path(home, "result.json")
            for name, text in RULE_FILES.items():
                Path(home, name).write_text(text)
            peak = run(case, wordlist, options.seed, saved)
            result = ChainResult.model_validate_json(saved.read_bytes())
            verify_chain(result, read_wordlist(wordlist.read_bytes()).wordlist)
            if options.referee:
                check = [sys.executable, options.referee.resolve(), "chain", wordlist, saved]
                subprocess.check_output([*check, case.rules, case.scoring], cwd=home)
        gap = "optimal" if result.optimal else f"{1 - result.score / result.upper_bound:.2%}"
        print(
            f"| {case} | {case.seconds} | {result.score:,.2f} | {len(result.words):,} | "
            f"{result.upper_bound:,.2f} | {gap} | {result.seconds:.1f} | {peak / 1e6:.0f} |",
            flush=True,
        )


if __name__ == "__main__":
    main()
