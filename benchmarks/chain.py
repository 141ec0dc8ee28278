"""Each chain strategy in one process, beside the others.

python -m benchmarks.chain ENABLE [--time T] [--plot FILE]

The plot needs `pip install '.[benchmarks]'`.
"""

import argparse
from pathlib import Path
from typing import Any, get_args

from wordswarm.chain.models import ChainRequest, Strategy
from wordswarm.chain.search import ChainSearch
from wordswarm.contract.local import LocalRun
from wordswarm.contract.search import Report
from wordswarm.lists.reader import read_wordlist
from wordswarm.lists.wordlist import WordList

START = "moon"
Curve = list[tuple[float, float]]  # seconds, and the best score by then
CASES: dict[str, dict[str, Any]] = {
    "classic, rarity": {},
    "free, count": {"rules": "free", "scoring": "count"},
    "classic, scrabble, 130 words": {"scoring": "scrabble", "max_words": 130},
}


def solve(wordlist: WordList, **fields: Any) -> Curve:
    """A search's improvements, and its end."""
    curve: Curve = []

    def record(report: Report, seconds: float) -> None:
        if report.best is not None and (not curve or report.best > curve[-1][1]):
            curve.append((seconds, report.best))

    request = ChainRequest(start=START, seed=1, **fields)
    result = LocalRun(ChainSearch, request, wordlist).solve(record)
    return [*curve, (result.seconds, curve[-1][1])]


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
    figure.legend(*axes.get_legend_handles_labels(), loc="outside right center")
    figure.savefig(path, dpi=100)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("list", type=Path, help=f"a word list that has {START!r}")
    parser.add_argument("--time", type=float, default=5, help="seconds for each strategy")
    parser.add_argument("--plot", type=Path, help="where to save the plot of score against time")
    options = parser.parse_args()
    wordlist = read_wordlist(options.list.read_bytes()).wordlist
    curves: dict[str, dict[str, Curve]] = {case: {} for case in CASES}
    print("| Strategy |", " | ".join(CASES), "|")
    print("| --- |", "--: | " * len(CASES))
    for name in get_args(Strategy):
        for case, fields in CASES.items():
            curves[case][name] = solve(wordlist, strategy=name, time=options.time, **fields)
        scores = (f"{curves[case][name][-1][1]:,.1f}" for case in CASES)
        print(f"| `{name}` |", " | ".join(scores), "|", flush=True)
    if options.plot:
        plot(curves, options.plot)


if __name__ == "__main__":
    main()
