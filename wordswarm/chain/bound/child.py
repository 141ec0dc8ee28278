"""Starts the solver's process, reads its updates, and ends it."""

import math
import os
import pickle
import queue
import subprocess
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import numpy as np

from wordswarm.chain.bound.messages import SolverInput, Update
from wordswarm.chain.problem import Problem
from wordswarm.chain.rules.steps import NEW_POSITION

# With these thresholds glibc gives freed memory back, which lowers the peak by a quarter.
_ENVIRONMENT = {
    "MALLOC_MMAP_THRESHOLD_": "131072",
    "MALLOC_TRIM_THRESHOLD_": "131072",
    "OPENBLAS_NUM_THREADS": "1",
}
_WAIT_SECONDS = 0.03
_LONGEST_OPENING = 40  # indexes; the search for a longer one's best loops says little
_LARGEST_VALUE = 1 << 22  # that HiGHS, with its tolerances, is trusted to keep whole


class ScaledProblem:
    """A problem as the solver's input, with values that may be coarser, less played words."""

    def __init__(self, problem: Problem, known_units: int, stage: int) -> None:
        graph, given = problem.graph, problem.given
        self.step = math.ceil(max(int(graph.values.max()), 1) / _LARGEST_VALUE)
        self.played_units = problem.units(given[:-1])
        shortest = problem.units(given) if len(given) else int(graph.values.max())
        known_units = max(known_units, shortest)
        usable = problem.shared & (problem.ceilings > known_units)[:, None]
        usable[given[:-1]] = False
        if len(given) > 1 and graph.rules[len(given), NEW_POSITION]:
            usable[given[-1]] &= graph.buckets[given[-1]] != graph.buckets[given[-2]]
        loops = problem.loop_indexes
        opening = int(loops[-1]) + 1 - max(len(given), 1) if len(loops) else 0
        limited = 2 * len(loops) < graph.most_words or not len(loops)
        searched = limited and opening <= _LONGEST_OPENING and not problem.capped
        self.input = SolverInput(
            buckets=np.where(usable, graph.buckets, -1).astype(np.int64),
            values=-(-graph.values // self.step),  # rounded up, so that the bound stays safe
            start=int(given[-1]) if len(given) else None,
            most_words=graph.most_words - len(given[:-1]),
            most_loops=len(loops) if limited else None,
            loop_stretches=int((np.diff(loops, prepend=-2) > 1).sum()),
            opening=opening if searched else 0,
            known=-((self.played_units - known_units) // self.step),
            stage=stage,
        )

    def units(self, bound: int) -> int:
        return bound * self.step + self.played_units


@contextmanager
def solving(solver_input: SolverInput) -> Iterator[Callable[[], list[Update]]]:
    """Runs the solver while the block lasts. The block gets a function for its latest updates."""
    updates: queue.SimpleQueue[Update] = queue.SimpleQueue()
    search_path = [str(Path(__file__).parents[3]), *filter(None, [os.environ.get("PYTHONPATH")])]
    try:
        process = subprocess.Popen(
            [sys.executable, "-P", "-m", "wordswarm.chain.bound.solver"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=os.environ | _ENVIRONMENT | {"PYTHONPATH": os.pathsep.join(search_path)},
            start_new_session=True,  # Ctrl-C is for the command, which then ends the solver
        )
    except OSError as error:
        failed = Update(failure=f"its process could not start ({error.strerror})")
        yield lambda: [failed]
        return

    def converse() -> None:
        assert process.stdin and process.stdout
        with suppress(EOFError, OSError, pickle.UnpicklingError), process.stdout, process.stdin:
            pickle.dump(solver_input, process.stdin)
            process.stdin.flush()
            while True:
                updates.put(pickle.load(process.stdout))
        status = process.wait()
        how = f"was killed by signal {-status}" if status < 0 else f"ended with status {status}"
        updates.put(Update(failure=f"its process {how}"))

    def latest() -> list[Update]:
        with suppress(queue.Empty):
            first = updates.get(timeout=_WAIT_SECONDS)
            return [first, *(updates.get() for _ in range(updates.qsize()))]
        return []

    reader = threading.Thread(target=converse, daemon=True)
    reader.start()
    try:
        yield latest
    finally:
        process.kill()
        process.wait()
        reader.join()
