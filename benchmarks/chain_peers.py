"""What chains are compared with: a random walk in plain Python, and OR-Tools CP-SAT."""

import random
import time
from collections import defaultdict
from typing import Any

Curve = list[tuple[float, float]]  # seconds, and the best score by then


def neighbours_of(words: list[str]) -> dict[str, list[tuple[str, int]]]:
    """Each word's neighbours, with the position that differs."""
    buckets = defaultdict(list)
    for word in words:
        for p in range(len(word)):
            buckets[word[:p], word[p + 1 :]].append(word)
    return {
        word: [
            (other, p)
            for p in range(len(word))
            for other in buckets[word[:p], word[p + 1 :]]
            if other != word
        ]
        for word in words
    }


def plain_walks_a_second(words: list[str], start: str, seconds: float) -> float:
    """Random walks under the classic rules, each until it is stuck, per second of CPU time."""
    neighbours, chance = neighbours_of(words), random.Random(1)
    began, walks = time.process_time(), 0
    while time.process_time() - began < seconds:
        word, position, banned, used = start, -1, "", {start}
        while True:
            if len(used) >= 20:
                moves = [m for m in neighbours[word] if m[1] != position and m[0] not in used]
            else:
                moves = [m for m in neighbours[word] if m[0][m[1]] != banned and m[0] not in used]
            if not moves:
                break
            word, position = chance.choice(moves)
            if len(used) == 10:
                banned = word[position]
            used.add(word)
        walks += 1
    return walks / (time.process_time() - began)


def cp_sat(words: list[str], start: str, seconds: float) -> tuple[Curve, float]:
    """The longest chains under `free` that CP-SAT finds on two threads, and its bound."""
    from ortools.sat.python import cp_model

    neighbours, words = neighbours_of(words), [start]
    reached = {start}
    for word in words:  # it is given only the words in reach, as wordswarm's own search is
        words += [other for other, _ in neighbours[word] if other not in reached]
        reached.update(other for other, _ in neighbours[word])
    model, numbers = cp_model.CpModel(), {word: number for number, word in enumerate(words)}
    pairs = {(a, b) for a in words for b, _ in neighbours[a]}
    pairs |= {(word, start) for word in words}  # the circuit closes from the last word
    arcs = [(numbers[a], numbers[b], model.new_bool_var("")) for a, b in sorted(pairs)]
    skips = [(n, n, model.new_bool_var("")) for word, n in numbers.items() if word != start]
    model.add_circuit(arcs + skips)
    model.maximize(len(words) - sum(skip for _, _, skip in skips))
    curve: Curve = []

    def on_solution(callback: Any) -> None:
        curve.append((callback.wall_time, callback.objective_value))

    solver = cp_model.CpSolver()
    solver.parameters.max_time_in_seconds, solver.parameters.num_workers = seconds, 2
    methods = {"on_solution_callback": on_solution}
    solver.solve(model, type("Recorder", (cp_model.CpSolverSolutionCallback,), methods)())
    return curve, solver.best_objective_bound
