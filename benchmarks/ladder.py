"""Ladders beside NetworkX, in one run.

python -m benchmarks.ladder LIST [--letters N]
"""

import argparse
import random
import time
from collections import defaultdict
from collections.abc import Callable
from itertools import combinations
from pathlib import Path
from typing import Any, TypeVar

import networkx as nx

from wordswarm.ladder.graph import WordGraph

T = TypeVar("T")


def timed(function: Callable[[], T], repeats: int = 5) -> tuple[T, float]:
    """The function's value, and its least CPU time in seconds."""
    times = []
    for _ in range(repeats):
        began = time.process_time()
        value = function()
        times.append(time.process_time() - began)
    return value, min(times)


def networkx_graph(words: list[str]) -> Any:
    buckets = defaultdict(list)
    for word in words:
        for i in range(len(word)):
            buckets[word[:i], word[i + 1 :]].append(word)
    graph = nx.Graph()
    graph.add_nodes_from(words)
    graph.add_edges_from(pair for bucket in buckets.values() for pair in combinations(bucket, 2))
    return graph


def built_graph(words: list[str]) -> WordGraph:
    graph = WordGraph(words)
    graph.ladder(words[0], words[0])
    return graph


def print_row(task: str, ours: float, theirs: float) -> None:
    def shown(seconds: float) -> str:
        return f"{seconds * 1e6:.1f} µs" if seconds < 1e-3 else f"{seconds * 1e3:,.1f} ms"

    print(f"| {task} | {shown(ours)} | {shown(theirs)} | {theirs / ours:,.1f} |", flush=True)


def agree(ours: object, theirs: object) -> None:
    if ours != theirs:
        raise SystemExit("wordswarm and NetworkX disagree")


def main() -> None:
    parser = argparse.ArgumentParser(description="Time ladders beside NetworkX.")
    parser.add_argument("list", type=Path)
    parser.add_argument("--letters", type=int, default=5)
    parser.add_argument("--queries", type=int, default=5000)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--quick", action="store_true", help="skip NetworkX's plain diameter")
    arguments = parser.parse_args()
    words = [w for w in arguments.list.read_text("utf-8").split() if len(w) == arguments.letters]

    print(f"| Task | wordswarm | NetworkX {nx.__version__} | Ratio |\n| --- | ---: | ---: | ---: |")
    graph, ours = timed(lambda: built_graph(words))
    peer, theirs = timed(lambda: networkx_graph(words))
    print_row("Build the graph", ours, theirs)

    largest = sorted(max(nx.connected_components(peer), key=len))
    draw = random.Random(arguments.seed)
    pairs = [(draw.choice(largest), draw.choice(largest)) for _ in range(arguments.queries)]
    turns = []
    for _ in range(5):  # in turns, so that both meet the machine's slow spells alike
        lengths, ours = timed(lambda: [len(graph.ladder(a, b)) for a, b in pairs], 1)
        expected, theirs = timed(lambda: [len(nx.shortest_path(peer, a, b)) for a, b in pairs], 1)
        agree(lengths, expected)
        turns.append((ours, theirs))
    ours, theirs = map(min, zip(*turns, strict=True))
    print_row("One ladder in the largest component", ours / len(pairs), theirs / len(pairs))

    # NetworkX is given the largest component as a graph of its own; wordswarm takes them all.
    component = peer.subgraph(largest).copy()
    figures, ours = timed(graph.figures)
    diameter, theirs = timed(lambda: nx.diameter(component, usebounds=True))
    agree(figures.diameter, diameter)
    print_row("Diameter, beside `usebounds=True`", ours, theirs)
    if not arguments.quick:
        diameter, theirs = timed(lambda: nx.diameter(component), repeats=1)
        agree(figures.diameter, diameter)
        print_row("Diameter, beside the default", ours, theirs)


if __name__ == "__main__":
    main()
