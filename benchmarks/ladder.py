"""Ladders beside NetworkX, in one run.

python -m benchmarks.ladder LIST [--letters N]
python -m benchmarks.ladder LIST --all-moves
"""

import argparse
import random
import statistics
import subprocess
import sys
import time
import timeit
from collections import defaultdict
from collections.abc import Callable, Iterable
from functools import partial
from itertools import combinations
from pathlib import Path
from typing import Any, TypeVar

import networkx as nx

from wordswarm.ladder.graph import WordGraph
from wordswarm.ladder.moves import MOVES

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


def networkx_graph_of_all_moves(words: list[str]) -> Any:
    graph, anagrams = networkx_graph(words), defaultdict(list)
    for word in words:
        anagrams["".join(sorted(word))].append(word)
        shorter = (word[:i] + word[i + 1 :] for i in range(len(word)))
        graph.add_edges_from([(word, other) for other in shorter if other in graph])
    graph.add_edges_from(pair for bucket in anagrams.values() for pair in combinations(bucket, 2))
    return graph


def built_graph(words: list[str], moves: Iterable[str] = ("change",)) -> WordGraph:
    graph = WordGraph(words, moves=moves)
    graph.ladder(words[0], words[0])
    return graph


def print_row(task: str, ours: float, theirs: float) -> None:
    def shown(seconds: float) -> str:
        return f"{seconds * 1e6:.1f} µs" if seconds < 1e-3 else f"{seconds * 1e3:,.1f} ms"

    print(f"| {task} | {shown(ours)} | {shown(theirs)} | {theirs / ours:,.1f} |", flush=True)


def agree(ours: object, theirs: object) -> None:
    if ours != theirs:
        raise SystemExit("wordswarm and NetworkX disagree")


def time_all_moves(path: Path, queries: int, draw: random.Random) -> None:
    """The whole list with every move. Each query is timed alone, to find the slowest."""
    words = path.read_text("utf-8").split()
    built_graph(words[:9], list(MOVES))  # loads the kernels
    graph, ours = timed(lambda: built_graph(words, list(MOVES)), 1)
    peer, theirs = timed(lambda: networkx_graph_of_all_moves(words), 1)
    print_row("Build the graph", ours, theirs)
    largest = sorted(max(nx.connected_components(peer), key=len))
    times = {}
    for pair in (tuple(draw.choices(largest, k=2)) for _ in range(queries)):
        ladder, ours = timed(partial(graph.ladder, *pair), 2)
        path_of_peer, theirs = timed(partial(nx.shortest_path, peer, *pair), 2)
        agree(len(ladder), len(path_of_peer))
        times[pair] = ours, theirs
    all_ours, all_theirs = zip(*times.values(), strict=True)
    print_row("One ladder, the mean", statistics.mean(all_ours), statistics.mean(all_theirs))
    print_row("One ladder, the slowest", max(all_ours), max(all_theirs))
    slowest = max(times, key=times.__getitem__)
    command = [str(Path(sys.executable).with_name("wordswarm")), "ladder", *slowest, "--local"]
    command += ["--wordlist", str(path), "--moves", ",".join(MOVES)]
    run = partial(subprocess.run, command, check=True, capture_output=True)
    seconds = statistics.median(timeit.repeat(run, number=1, repeat=5))
    print(f"\nAs a command, the slowest ({' to '.join(slowest)}) takes {seconds:.2f} s.")


def main() -> None:
    parser = argparse.ArgumentParser(description="Time ladders beside NetworkX.")
    parser.add_argument("list", type=Path)
    parser.add_argument("--letters", type=int, default=5)
    parser.add_argument("--queries", type=int, default=5000)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--all-moves", action="store_true", help="time every move, on all lengths")
    arguments = parser.parse_args()
    print(f"| Task | wordswarm | NetworkX {nx.__version__} | Ratio |\n| --- | ---: | ---: | ---: |")
    if arguments.all_moves:
        time_all_moves(arguments.list, arguments.queries, random.Random(arguments.seed))
        return

    words = [w for w in arguments.list.read_text("utf-8").split() if len(w) == arguments.letters]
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


if __name__ == "__main__":
    main()
