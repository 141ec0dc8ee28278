"""The hangman table, through the command and its embedded service. Prints Markdown.

python -m benchmarks.hangman table LIST... [--letters 2-15] [--objective NAME] [--time T]
python -m benchmarks.hangman scaling LIST --letters N [--objective NAME] [--time T]
"""

import argparse
import json
import subprocess
import tempfile
import time
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import psutil

from rig.cluster import WORDSWARM, clean_environment
from wordswarm.hangman.models import HangmanResult
from wordswarm.hangman.verify import verify_tree
from wordswarm.lists.reader import read_wordlist
from wordswarm.lists.wordlist import WordList

OBJECTIVES = ["guesses", "misses"]


@dataclass(frozen=True)
class Cell:
    result: HangmanResult
    command_seconds: float
    peak_megabytes: float  # resident, of the largest process

    def __str__(self) -> str:
        result = self.result
        value = result.value if result.optimal else f"{result.lower_bound}–{result.upper_bound}"
        return f"**{value}** ({result.seconds:.1f} s)"


@cache
def read(path: Path) -> WordList:
    return read_wordlist(path.read_bytes()).wordlist


def row(*cells: object) -> None:
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def header(*names: str) -> None:
    row(*names)
    row(*["---"] * len(names))


def peak_megabytes(process: subprocess.Popen[bytes]) -> float:
    """Waits for a command, and gives the most memory seen in any one of its processes."""
    peak, command = 0, psutil.Process(process.pid)
    while process.poll() is None:
        with suppress(psutil.Error):
            peak = max(peak, *(p.memory_info().rss for p in [command, *command.children(True)]))
        with suppress(subprocess.TimeoutExpired):
            process.wait(1)  # looking more often would take a tenth of a core from the workers
    return peak / 2**20


def solve(path: Path, letters: int, objective: str, *options: str) -> Cell:
    """Runs the command in a new home, and checks that its tree achieves its upper bound."""
    with tempfile.TemporaryDirectory() as name:
        answer, tree = Path(name, "answer.json"), Path(name, "tree.json")
        command = [WORDSWARM, "hangman", f"--wordlist={path}", f"--letters={letters}", "--json"]
        command += [f"--objective={objective}", f"--tree={tree}", "--fresh", *options]
        began = time.perf_counter()
        with answer.open("wb") as output:
            process = subprocess.Popen(command, stdout=output, env=clean_environment(Path(name)))
            peak = peak_megabytes(process)
        seconds = time.perf_counter() - began
        if process.returncode:
            raise subprocess.CalledProcessError(process.returncode, command)
        result = HangmanResult.model_validate_json(answer.read_bytes())
        costs = verify_tree(json.loads(tree.read_bytes()), result.request, read(path))
    if costs[OBJECTIVES.index(objective)] != result.upper_bound:
        raise SystemExit(f"the tree's guesses and misses are {costs}, unlike {result!r}")
    return Cell(result, seconds, peak)


def table(paths: list[Path], lengths: range, objectives: list[str], budget: str) -> None:
    columns = [(path, objective) for path in paths for objective in objectives]
    header("Letters", *(f"{path.stem}, {objective}" for path, objective in columns))
    cells: list[Cell] = []
    for letters in lengths:
        found = [
            solve(path, letters, objective, f"--time={budget}", "--workers=2")
            if letters in read(path).lengths
            else None
            for path, objective in columns
        ]
        cells += filter(None, found)
        if any(found):
            row(letters, *(cell or "" for cell in found))
    added = max(cell.command_seconds - cell.result.seconds for cell in cells)
    print(
        f"\nAll {len(cells)} trees achieve their upper bounds. The whole command took at most "
        f"{added:.1f} s longer than its search, and no process held more than "
        f"{max(cell.peak_megabytes for cell in cells):.0f} MB.\n"
    )


def scaling(path: Path, letters: int, objective: str, budget: str) -> None:
    """The median of three runs of each, taken in turns."""
    header("Runner", "Value", "Speed, to one worker's")
    runners, one_worker = ("--workers=1", "--workers=2", "--local"), None
    rounds = [
        [solve(path, letters, objective, f"--time={budget}", option) for option in runners]
        for _ in range(3)
    ]
    for option, *cells in zip(runners, *rounds, strict=True):
        cell = sorted(cells, key=lambda cell: cell.result.seconds)[1]
        one_worker = one_worker or cell.result.seconds
        row(f"`{option}`", cell, f"{one_worker / cell.result.seconds:.2f}")


def lengths(text: str) -> range:
    first, _, last = text.partition("-")
    return range(int(first), int(last or first) + 1)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("mode", choices=["table", "scaling"])
    parser.add_argument("lists", nargs="+", type=Path)
    parser.add_argument("--letters", type=lengths, default="2-15", help="such as 7 or 2-15")
    parser.add_argument("--objective", choices=OBJECTIVES)
    parser.add_argument("--time", default="10m", help="for each cell")
    args = parser.parse_args()
    objectives = [args.objective] if args.objective else OBJECTIVES
    if args.mode == "scaling":
        scaling(args.lists[0], args.letters[0], objectives[0], args.time)
    else:
        table(args.lists, args.letters, objectives, args.time)


if __name__ == "__main__":
    main()
