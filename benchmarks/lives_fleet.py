"""What a large fleet would gain on one job with lives, by simulation. Prints Markdown.

python -m benchmarks.lives_fleet LIST --letters N --lives N [--fleets 1x1,2x8] [--restart]

Every slice is really planned, run and merged, one after another, and its steps are recorded. The
clock is then that of a fleet: each worker takes a slice's steps to run it, each machine has a memo
of its own, and plans and merges queue for the job's lock, for as long as they really took.
Slices and the lock's times are `--shorter` times too short, to stand for a job that much longer.
"""

import argparse
import json
import math
import time
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path
from unittest.mock import patch

from benchmarks.hangman import header, read, row
from wordswarm.contract.local import MemoryFacts
from wordswarm.contract.log import MemoryLog
from wordswarm.contract.search import Capacity
from wordswarm.hangman import memo
from wordswarm.hangman.core.state import Outcome
from wordswarm.hangman.models import HangmanRequest
from wordswarm.hangman.search import HangmanSearch
from wordswarm.lists.wordlist import WordList
from wordswarm_workers.scheduler import stretch

STEP_SECONDS = 10e-9
LOCK_SECONDS = 0.004  # for a transaction, beside the search's own plan and merge
DELIVERY_SECONDS = 0.02  # from a plan to the slice's start
MEMO_ENTRIES = 2**21  # on each machine


class Unwatched:
    log = MemoryLog()

    def stopped(self) -> bool:
        return False

    def report(self, outcome: Outcome) -> None:
        raise NotImplementedError


@dataclass
class Simulation:
    request: HangmanRequest
    wordlist: WordList
    machines: int
    cores: int
    shorter: int
    restart_at: float = math.inf
    seconds: float = 0
    locked_seconds: float = 0
    most_bytes: int = 0
    state: str = "{}"
    facts: MemoryFacts = field(default_factory=MemoryFacts)
    steps: list[int] = field(default_factory=list)  # of each slice
    running: dict[str, tuple[float, int, Outcome]] = field(default_factory=dict)  # end, machine

    def run(self) -> HangmanSearch:
        tables = [memo.empty(MEMO_ENTRIES) for _ in range(self.machines)]
        workers = self.machines * self.cores
        ended: str | None = None
        while True:
            began = time.process_time()
            search = HangmanSearch(self.request, self.facts, json.loads(self.state))
            search.slice_steps = HangmanSearch.slice_steps // self.shorter
            if ended:
                for key in search.merge(ended, self.running.pop(ended)[2], frozenset(self.running)):
                    del self.running[key]
            if search.report().stopped_by:
                return search
            free = workers - len(self.running)
            longer = stretch(workers)
            planned = search.plan(Capacity(free, workers, frozenset(self.running), stretch=longer))
            self.state = search.state.model_dump_json()
            self._hold_lock(time.process_time() - began)
            for piece in planned:
                load = Counter(machine for _, machine, _ in self.running.values())
                machine = min(range(self.machines), key=load.__getitem__)
                with patch.object(memo, "table", lambda table=tables[machine]: table):
                    outcome = search.run(self.request, self.wordlist, piece.work, Unwatched())
                self.steps.append(outcome.steps)
                takes = DELIVERY_SECONDS + self.shorter * outcome.steps * STEP_SECONDS
                self.running[piece.key] = self.seconds + takes, machine, outcome
            ended = min(self.running, key=lambda key: self.running[key][0])
            self.seconds = max(self.seconds, self.running[ended][0])
            if self.seconds > self.restart_at:  # all that is not stored is lost
                tables = [memo.empty(MEMO_ENTRIES) for _ in tables]
                self.running, self.restart_at, ended = {}, math.inf, None

    def _hold_lock(self, seconds: float) -> None:
        self.seconds += LOCK_SECONDS + seconds
        self.locked_seconds += LOCK_SECONDS + seconds
        self.most_bytes = max(self.most_bytes, len(self.state))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("list", type=Path)
    parser.add_argument("--letters", type=int, required=True)
    parser.add_argument("--lives", type=int, required=True)
    parser.add_argument("--fleets", default="1x1,1x16,2x8,10x10", help="machines x cores")
    parser.add_argument("--shorter", type=int, default=50)
    parser.add_argument("--restart", action="store_true", help="also restart the first, halfway")
    args = parser.parse_args()
    wordlist = read(args.list)
    request = HangmanSearch.prepare(
        HangmanRequest(letters=args.letters, lives=args.lives), wordlist
    )
    HangmanSearch.compile()
    header(
        "Machines",
        "Workers",
        "Value",
        "Seconds",
        "Gain",
        "Steps",
        "Busy",
        "Locked",
        "State",
        "Slices",
    )
    first = None
    for fleet in args.fleets.split(","):
        machines, cores = map(int, fleet.split("x"))
        run = Simulation(request, wordlist, machines, cores, args.shorter)
        value, first = run.run().report().best, first or run
        worked = sum(run.steps) * args.shorter * STEP_SECONDS
        row(
            machines,
            machines * cores,
            f"{value:,}",
            f"{run.seconds:.1f}",
            f"{first.seconds / run.seconds:.1f}",
            f"{sum(run.steps) / sum(first.steps):.2f}",
            f"{worked / run.seconds / machines / cores:.0%}",
            f"{run.locked_seconds / run.seconds:.0%}",
            f"{run.most_bytes // 1000} kB",
            len(run.steps),
        )
    if args.restart and first:
        again = Simulation(request, wordlist, first.machines, first.cores, args.shorter)
        again.restart_at = first.seconds / 2
        again.run()
        print(f"\nA restart halfway adds {again.seconds - first.seconds:.1f} s to the first.")


if __name__ == "__main__":
    main()
