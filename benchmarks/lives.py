"""Hangman with lives, through the command and its embedded service. Prints Markdown.

python -m benchmarks.lives table LIST [--letters 2-15] [--lives 6] [--time T] [--baseline PROGRAM]
python -m benchmarks.lives scaling LIST --letters N --lives N
python -m benchmarks.lives steady LIST --letters N --lives N [--time T] [--upset T]

`steady` watches one worker. After `--upset` the job is cancelled, the worker and the API are killed
and started again, and the job is extended.

The baseline is run as `PROGRAM LIST LETTERS LIVES SECONDS`, and prints the words, what the
commonest letter wins, the best found and the most possible. For a list with counts, each is a
sum of those, and the host picks by them.
"""

import argparse
import json
import math
import subprocess
import tempfile
import time
from pathlib import Path

import psutil

from benchmarks.hangman import header, lengths, peak_megabytes, read, row
from rig.cluster import WORDSWARM, Cluster, clean_environment
from wordswarm.base.fields import Json, parse_duration
from wordswarm.hangman.models import HangmanResult
from wordswarm.hangman.verify import verify_wins


def solve(path: Path, letters: int, lives: int, *options: str) -> tuple[HangmanResult, str]:
    """Runs the command in a new home, and checks its tree. Also gives what the job took up."""
    with tempfile.TemporaryDirectory() as name:
        answer, tree = Path(name, "answer.json"), Path(name, "tree.json")
        command = [WORDSWARM, "hangman", f"--wordlist={path}", f"--letters={letters}", "--json"]
        command += [f"--lives={lives}", f"--tree={tree}", "--fresh", *options]
        with answer.open("wb") as output:
            process = subprocess.Popen(command, stdout=output, env=clean_environment(Path(name)))
            peak = peak_megabytes(process)
        if process.returncode:
            raise subprocess.CalledProcessError(process.returncode, command)
        result = HangmanResult.model_validate_json(answer.read_bytes())
        played = verify_wins(json.loads(tree.read_bytes()), result.request, read(path))
        stored = sum(file.stat().st_size for file in Path(name).rglob("wordswarm.db"))
    if played.wins != result.words_won or not math.isclose(played.share, result.share or 0):
        raise SystemExit(f"the tree wins {played.wins}, unlike {result!r}")
    return result, f"{peak:.0f} MB, {stored / 2**20:.1f} MB"


def wins(result: HangmanResult) -> str:
    lower, upper = result.lower_bound, result.upper_bound
    if result.host != "even":
        return f"**{lower:.5f}**" if result.optimal else f"{lower:.5f}–{upper:.5f}"
    return f"**{lower:,}**" if result.optimal else f"{lower:,}–{upper:,}"


def baseline_seconds(program: Path, path: Path, result: HangmanResult) -> float:
    request, began = result.request, time.perf_counter()
    command = [str(part) for part in (program, path, request.letters, request.lives, 86400)]
    figures = [int(figure) for figure in subprocess.check_output(command).split()[:4]]
    share, most = (figure / figures[0] for figure in figures[2:])
    if not (result.share or 0) <= share == most <= (result.share_bound or 0):
        raise SystemExit(f"the baseline gives {figures}, unlike {result!r}")
    return time.perf_counter() - began


def table(path: Path, sizes: range, lives: int, budget: str, baseline: Path | None) -> None:
    names = ["Letters", "Words", "Commonest", "Best", "Guess", "Seconds", "Memory, database"]
    header(*names, *["Baseline's seconds", "Ratio"] * bool(baseline))
    for letters in sizes:
        result, room = solve(path, letters, lives, f"--time={budget}", "--workers=2")
        greedy = (
            f"{result.commonest_wins:,}"
            if result.host == "even"
            else f"{result.commonest_share:.5f}"
        )
        cells = [f"{result.candidates:,}", greedy, wins(result)]
        cells += [result.guess or "", f"{result.seconds:.1f}", room]
        if baseline:
            seconds = baseline_seconds(baseline, path, result)
            cells += [f"{seconds:.1f}", f"{seconds / result.seconds:.1f}"]
        row(letters, *cells)


def scaling(path: Path, letters: int, lives: int, budget: str) -> None:
    header("Workers", "Best", "Seconds", "Speed, to one worker's")
    one_worker = None
    for workers in (1, 2):
        result, _ = solve(path, letters, lives, f"--time={budget}", f"--workers={workers}")
        one_worker = one_worker or result.seconds
        row(workers, wins(result), f"{result.seconds:.1f}", f"{one_worker / result.seconds:.2f}")


def steady(path: Path, letters: int, lives: int, budget: float, upset: float) -> None:
    header("Seconds", "Wins", "At most", "Worker (MB)", "Database (MB)")
    with (
        tempfile.TemporaryDirectory() as name,
        Cluster(f"sqlite:///{name}/jobs.db", Path(name)) as cluster,
    ):
        pool, words = cluster.add_workers(1, kind="hangman"), read(path).words
        cluster.wait_for_workers(1)
        fields: Json = {"letters": letters, "lives": lives, "time": budget, "words": words}
        job, shown = cluster.client.submit("hangman", fresh=True, **fields), 0.0
        for now in job.progress(1):
            progress = now.progress
            if progress.seconds >= upset:
                job.cancel()
                for process in (pool, cluster.api):
                    process.kill()
                    process.start()
                cluster.wait_for_workers(1)
                job.extend(time=1)
                upset = math.inf
            if progress.seconds >= shown + budget / 12 or now.ended:
                workers = psutil.Process(pool.popen.pid).children()
                memory = max((worker.memory_info().rss for worker in workers), default=0)
                stored = sum(file.stat().st_size for file in Path(name).glob("jobs.db*"))
                sizes = f"{memory / 2**20:.0f}", f"{stored / 2**20:.1f}"
                row(f"{(shown := progress.seconds):.0f}", progress.best, progress.bound, *sizes)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("mode", choices=["table", "scaling", "steady"])
    parser.add_argument("list", type=Path)
    parser.add_argument("--letters", type=lengths, default="2-15", help="such as 7 or 2-15")
    parser.add_argument("--lives", type=int, default=6)
    parser.add_argument("--time", default="10m", help="for each cell")
    parser.add_argument("--baseline", type=Path, help="a program to run after each cell")
    parser.add_argument("--upset", type=parse_duration, default=math.inf)
    args = parser.parse_args()
    if args.mode == "steady":
        steady(args.list, args.letters[0], args.lives, parse_duration(args.time), args.upset)
    elif args.mode == "scaling":
        scaling(args.list, args.letters[0], args.lives, args.time)
    else:
        table(args.list, args.letters, args.lives, args.time, args.baseline)


if __name__ == "__main__":
    main()
