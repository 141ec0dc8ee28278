"""The clever host, through the command and its embedded service. Prints Markdown.

python -m benchmarks.clever table LIST [--letters 2-15] [--lives 6] [--time T] [--verify]
python -m benchmarks.clever scaling LIST --letters N [--gap POINTS] [--time T]

`--verify` also plays each mix against every word. `scaling` times one worker and two to one gap.
"""

import argparse
import json
import math
import subprocess
import tempfile
from pathlib import Path

from benchmarks.hangman import header, lengths, read, row
from rig.cluster import WORDSWARM, Cluster, clean_environment
from wordswarm.base.fields import Json
from wordswarm.hangman.models import HangmanResult
from wordswarm.hangman.verify import verify_mix


def solve(path: Path, fields: Json, *, verified: bool) -> HangmanResult:
    with tempfile.TemporaryDirectory() as name:
        mix = Path(name, "mix.json")
        command = [WORDSWARM, "hangman", f"--wordlist={path}", "--json", "--workers=2"]
        command += [f"--{field}={value}" for field, value in fields.items()]
        command += [f"--tree={mix}"] * verified
        shown = subprocess.check_output(command, env=clean_environment(Path(name)))
        result = HangmanResult.model_validate_json(shown)
        if verified:
            share, word = verify_mix(json.loads(mix.read_bytes()), result.request, read(path))
            if not math.isclose(share, result.lower_bound):
                raise SystemExit(f"the mix wins {word} with a chance of {share}, unlike {result!r}")
    return result


def table(path: Path, sizes: range, fields: Json, *, verified: bool) -> None:
    header("Letters", "Guesser wins (%)", "Seconds", "First letters", "Likeliest picks")
    for letters in sizes:
        result = solve(path, fields | {"letters": letters}, verified=verified)
        lower, upper = math.floor(1e4 * result.lower_bound), math.ceil(1e4 * result.upper_bound)
        wins = f"{lower / 100:.2f}–{upper / 100:.2f}"
        wins = f"**{100 * result.lower_bound:.2f}**" if result.optimal else wins
        first = [f"`{it.letter}` {it.chance:.0%}" for it in (result.first_letters or [])[:2]]
        picks = [pick.word for pick in (result.picks or [])[:5]]
        row(letters, wins, f"{result.seconds:.0f}", ", ".join(first), ", ".join(picks))


def seconds_to(gap: float, path: Path, fields: Json, workers: int) -> float:
    with (
        tempfile.TemporaryDirectory() as name,
        Cluster(f"sqlite:///{name}/jobs.db", Path(name)) as cluster,
    ):
        cluster.add_workers(workers, kind="hangman")
        cluster.wait_for_workers(workers)
        words = read(path).words[read(path).span(fields["letters"])]
        job = cluster.client.submit("hangman", words=words, **fields)
        for now in job.progress(0.25):
            best, bound = now.progress.best, now.progress.bound
            if best is not None and bound is not None and 100 * (bound - best) <= gap:
                return now.progress.seconds
    raise SystemExit("the time ran out before the gap was reached")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("mode", choices=["table", "scaling"])
    parser.add_argument("list", type=Path)
    parser.add_argument("--letters", type=lengths, default="2-15", help="such as 7 or 2-15")
    parser.add_argument("--lives", type=int, default=6)
    parser.add_argument("--time", default="10m", help="for each cell")
    parser.add_argument("--gap", type=float, default=2, help="in points")
    parser.add_argument("--verify", action="store_true")
    args = parser.parse_args()
    fields = {"host": "clever", "lives": args.lives, "time": args.time}
    if args.mode == "table":
        return table(args.list, args.letters, fields, verified=args.verify)
    header("Workers", "Seconds", "Speed, to one worker's")
    times: list[float] = []
    for workers in 1, 2:
        times.append(
            seconds_to(args.gap, args.list, fields | {"letters": args.letters[0]}, workers)
        )
        row(workers, f"{times[-1]:.1f}", f"{times[0] / times[-1]:.2f}")


if __name__ == "__main__":
    main()
