"""Each chain strategy in one process, beside OR-Tools CP-SAT and a walk in plain Python.

python -m benchmarks.chain ENABLE [--time T] [--cp-sat-time T] [--plot FILE]

CP-SAT and the plot need `pip install '.[benchmarks]'`.
"""

import argparse
import time
from importlib.util import find_spec
from pathlib import Path
from typing import Any, get_args

from benchmarks.chain_peers import Curve, cp_sat, plain_walks_a_second
from wordswarm.chain.models import ChainRequest, Strategy
from wordswarm.chain.search import ChainSearch
from wordswarm.lists.lexicon import select
from wordswarm.lists.reader import read_wordlist
from wordswarm.lists.wordlist import WordList
from wordswarm.local import LocalRun
from wordswarm.search import Report

START = "moon"
CP_SAT_CASE = "free, count"  # a circuit constraint knows no other rule
CASES: dict[str, dict[str, Any]] = {
    "classic, rarity": {},
    CP_SAT_CASE: {"rules": "free", "scoring": "count"},
    "classic, scrabble, 130 words": {"scoring": "scrabble", "max_words": 130},
}


def solve(wordlist: WordList, **fields: Any) -> tuple[Curve, float, float]:
    """A search's improvements, its bound and its seconds."""
    curve: Curve = []

    def record(report: Report, seconds: float) -> None:
        if report.best is not None and (not curve or report.best > curve[-1][1]):
            curve.append((seconds, report.best))

    request = ChainRequest(start=START, seed=1, **fields)
    result = LocalRun(ChainSearch, request, wordlist).solve(record)
    return curve, result.model_dump()["upper_bound"], result.seconds


def print_row(case: str, name: str, curve: Curve, bound: float, seconds: float) -> None:
    found, score = (f"{curve[-1][0]:.1f}", f"{curve[-1][1]:,.1f}") if curve else ("", "none")
    print(f"| {case} | {name} | {score} | {bound:,.1f} | {found} | {seconds:.1f} |", flush=True)


def compare_walks(wordlist: WordList, words: list[str]) -> None:
    restarts, began = 200_000, time.process_time()
    solve(wordlist, strategy="random", restarts=restarts)
    ours = restarts / (time.process_time() - began)
    plain = plain_walks_a_second(words, START, 2)
    print(
        f"\n`random` makes {ours:,.0f} restarts a second, and the same walk in plain Python "
        f"{plain:,.0f}: {ours / plain:.0f} times as many."
    )


def plot(curves: dict[str, dict[str, Curve]], path: Path) -> None:
    from matplotlib.figure import Figure

    figure = Figure(figsize=(12, 4), layout="constrained")
    for axes, (case, lines) in zip(figure.subplots(1, len(curves)), curves.items(), strict=True):
        for name, curve in lines.items():
            first = name == "auto"
            style = {"linewidth": 4, "alpha": 0.5} if first else {"linewidth": 1.5}
            axes.step(*zip(*curve, strict=True), where="post", label=name, **style)
        axes.set(title=f"{START}: {case}", xlabel="seconds", ylabel="score", xscale="log")
        axes.grid(alpha=0.3)
        if case == CP_SAT_CASE:
            figure.legend(*axes.get_legend_handles_labels(), loc="outside right center")
    figure.savefig(path, dpi=100)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("list", type=Path, help=f"a word list that has {START!r}")
    parser.add_argument("--time", type=float, default=5, help="seconds for each strategy")
    parser.add_argument("--cp-sat-time", type=float, default=60)
    parser.add_argument("--plot", type=Path, help="where to save the plot of score against time")
    options = parser.parse_args()
    wordlist = read_wordlist(options.list.read_bytes()).wordlist
    words = list(select(wordlist, ChainRequest(), len(START)).words)
    curves: dict[str, dict[str, Curve]] = {case: {} for case in CASES}

    def add(case: str, name: str, curve: Curve, bound: float, seconds: float) -> None:
        print_row(case, name, curve, bound, seconds)
        if curve:
            curves[case][name] = [*curve, (seconds, curve[-1][1])]

    print("| Case | Strategy | Score | Bound | Found at (s) | Ended at (s) |")
    print("| --- | --- | --: | --: | --: | --: |")
    for case, fields in CASES.items():
        for name in get_args(Strategy):
            add(case, name, *solve(wordlist, strategy=name, time=options.time, **fields))
        if case == CP_SAT_CASE and options.cp_sat_time and find_spec("ortools"):
            began = time.monotonic()
            add(
                case, "CP-SAT", *cp_sat(words, START, options.cp_sat_time), time.monotonic() - began
            )
    compare_walks(wordlist, words)
    if options.plot:
        plot(curves, options.plot)


if __name__ == "__main__":
    main()
