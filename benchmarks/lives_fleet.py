"""What a large fleet would gain on one hangman job, by simulation. Prints Markdown.

python -m benchmarks.lives_fleet fleets LIST --letters N [--lives N] [--fleets 1x1,10x10]
python -m benchmarks.lives_fleet restart LIST --letters N [--lives N]
python -m benchmarks.lives_fleet check LIST --letters N [--lives N]

A fleet of 100x10x20 has a job that is 20 times as long as the first fleet's.
`restart` loses every process halfway through. `check` runs the job on two real machines of one
worker each, in network namespaces, and then simulates them. What things cost is measured first, on
this machine and a private PostgreSQL, and is printed in the form that `--costs` takes.
"""

import argparse
import os
import statistics
import sys
import tempfile
import time
from collections.abc import Callable
from contextlib import ExitStack, closing
from functools import partial
from itertools import pairwise
from pathlib import Path

from benchmarks.hangman import header, read, row
from benchmarks.simulation import Costs, Simulation
from rig.cluster import Process, clean_environment
from rig.machines import Machine
from rig.postgres import Postgres
from rig.sleep import Nap
from rig.sleepers import submit_sleep
from rig.waiting import until
from wordswarm import Client
from wordswarm.hangman import memo
from wordswarm.hangman.models import HangmanRequest
from wordswarm.hangman.search import HangmanSearch
from wordswarm.lists.wordlist import WordList
from wordswarm_embedded.redis_server import find_redis
from wordswarm_storage import fleet, slices
from wordswarm_storage.database import Database
from wordswarm_storage.logs import StoredLog
from wordswarm_workers.dispatcher import Dispatcher
from wordswarm_workers.settings import SHARED_FLEET

HUB = "10.77.0.1"  # in namespaces that reach no other network
PROGRAM = [str(Path(sys.executable).with_name("wordswarm"))]
_TIMED_STEPS = 500_000_000
_MERGED_AT_ONCE = 21
_BYTES = 200_000


def _seconds(step: Callable[[], object]) -> float:
    began = time.perf_counter()
    step()
    return time.perf_counter() - began


def _median_seconds(step: Callable[[], object]) -> float:
    return statistics.median(_seconds(step) for _ in range(15))


class _Sent(list[int]):
    send = list[int].extend

    def problem(self) -> None:
        return None


def step_seconds(request: HangmanRequest, wordlist: WordList) -> float:
    """From the first slices of the job, at their full length."""
    run = Simulation(request, wordlist, Costs(*[0] * len(Costs._fields)), 1, 1, 1, 2**21)
    run.run(_TIMED_STEPS)
    return run.cpu_seconds / run.steps


def measured_costs(step: float) -> Costs:
    """Times the real dispatcher and log, with a hundred slices open of a puzzle that is no work."""
    with Postgres() as postgres, closing(Database(postgres.new_database(), 600)) as database:
        parent = fleet.Parent("machine", "host", SHARED_FLEET)
        fleet.register(database, parent, range(100), ["sleep"])
        job, sent = submit_sleep(database, slices=10**4), _Sent()
        dispatcher = Dispatcher(database, sent, SHARED_FLEET, kinds=["sleep"])
        working: list[float] = []

        def work() -> None:
            taken = slices.lease(database, sent.pop(0), parent.worker_id(0))
            assert taken
            slices.finish(database, taken.lease, Nap(**taken.work).model_dump_json())
            fleet.sign_durably(database, parent.worker_id(0))

        def turn(outcomes: int) -> float:
            working.extend(_seconds(work) for _ in range(outcomes))
            return _seconds(lambda: dispatcher.dispatch(merging=[job]))

        dispatcher.dispatch()
        one, many = (statistics.median(map(turn, [n] * 9)) for n in (1, _MERGED_AT_ONCE))
        in_turn, log = (many - one) / (_MERGED_AT_ONCE - 1), StoredLog(database, job)
        statement = _median_seconds(lambda: log.page(0))
        entry = os.urandom(_BYTES)
        written = _median_seconds(lambda: log.append({1: entry})) - 4 * statement
        read = _median_seconds(lambda: log.page(0)) / len(log.page(0))
    worker = statistics.median(working)
    return Costs(step, statement, written / _BYTES, read / _BYTES, one - in_turn, in_turn, worker)


def fleets(runs: list[Simulation]) -> None:
    """The first is the measure of the rest."""
    header(
        *(
            "Machines",
            "Workers",
            "Value",
            "Seconds",
            "Gain",
            "Steps (10⁶)",
            "Steps, to the first's",
        ),
        *("Busy", "Locked", "State", "Log read", "Slices", "Bound stood"),
    )
    for run in runs:
        value, times = run.run().best, [0, *(seconds for seconds, _ in run.bounds), run.seconds]
        row(
            *(run.machines, run.workers, f"{value:,}", f"{run.seconds:.1f}"),
            f"{runs[0].seconds * run.shorter / runs[0].shorter / run.seconds:.1f}",
            *(f"{run.steps / 1e6:,.0f}", f"{run.steps / runs[0].steps:.2f}"),
            f"{run.busy_seconds / run.seconds / run.workers:.0%}",
            f"{run.locked_seconds / run.seconds:.0%}",
            f"{run.most_bytes // 1000} kB",
            f"{run.log_bytes / run.seconds / 1e6:.0f} MB/s",
            run.slices,
            f"{max(end - start for start, end in pairwise(times)) / run.seconds:.0%}",
        )


def restart(whole: Simulation, again: Simulation) -> None:
    whole.run()
    again.restart_at = whole.seconds / 2
    again.run()
    print(
        f"A restart halfway adds {again.seconds / whole.seconds - 1:.0%} to a job of "
        f"{whole.seconds:.1f} s, and {again.steps / whole.steps - 1:.0%} to its steps."
    )


def on_two_machines(request: HangmanRequest, wordlist: WordList) -> tuple[float, int, int]:
    """The job's seconds, nodes and slices of subtrees."""
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        postgres, redis = Postgres(host=HUB, port=5432), find_redis()  # either may need the network
        hub, *others = (stack.enter_context(closing(Machine())) for _ in range(3))
        hub.ip(f"address add {HUB}/32 dev lo")
        for number, other in enumerate(others, 1):
            hub.link(other, f"link{number}", f"10.77.{number}")
        stack.enter_context(hub.entered())
        env = clean_environment(folder / "home") | {
            "WORDSWARM_DATABASE_URL": stack.enter_context(postgres).new_database(),
            "WORDSWARM_REDIS_URL": f"redis://:password@{HUB}",
        }

        def start(*command: str) -> None:
            stack.callback(Process(command, env, folder / "log").kill)

        start(redis, "--bind", HUB, "--requirepass", "password", "--save", "", "--dir", str(folder))
        start(*PROGRAM, "api")
        for other in others:
            with other.entered():
                start(*PROGRAM, "worker", "--concurrency=1", "--kind=hangman")
        client = stack.enter_context(Client("http://127.0.0.1:8000", retry_seconds=60))
        until(lambda: len(client.fleet().workers) == len(others), 300)
        fields = request.model_dump(include={"letters", "lives", "host"}, exclude_none=True)
        job = client.submit("hangman", words=wordlist.words, **fields)
        seconds, counters = job.wait().seconds, job.get().progress.counters
    return seconds, counters["nodes"], counters["subtrees"]


def check(run: Simulation) -> None:
    header("Two machines", "Seconds", "Nodes", "Slices")
    seconds, nodes, subtrees = on_two_machines(run.request, run.wordlist)
    row("Real", f"{seconds:.1f}", f"{nodes:,}", subtrees)
    counters = run.run().counters
    row("Simulated", f"{run.seconds:.1f}", f"{counters['nodes']:,}", counters["subtrees"])
    print(f"\nThe simulation's time is off by {run.seconds / seconds - 1:+.0%}.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("mode", choices=["fleets", "restart", "check"])
    parser.add_argument("list", type=Path)
    parser.add_argument("--letters", type=int, required=True)
    parser.add_argument("--lives", type=int, help="without them, the fewest guesses")
    parser.add_argument("--fleets", default="1x1,1x100,10x10", help="machines x cores [x longer]")
    parser.add_argument("--shorter", type=int, default=50, help="for `fleets`")
    parser.add_argument("--memo", type=int, default=64, help="MB on each machine, for `fleets`")
    parser.add_argument("--costs", type=lambda text: Costs(*map(float, text.split(","))))
    args = parser.parse_args()
    wordlist = read(args.list)
    request = HangmanRequest(letters=args.letters, lives=args.lives)
    HangmanSearch.compile(request := HangmanSearch.prepare(request, wordlist))
    costs = args.costs or measured_costs(step_seconds(request, wordlist))
    print(f"Seconds for each {', '.join(costs._fields)}: {','.join(f'{c:.3g}' for c in costs)}\n")
    simulation, entries = partial(Simulation, request, wordlist, costs), 2**20 // memo.ENTRY_BYTES
    if args.mode == "fleets":
        shapes = [[*map(int, shape.split("x")), 1][:3] for shape in args.fleets.split(",")]
        room = args.memo * entries
        fleets([simulation(m, cores, args.shorter * longer, room) for m, cores, longer in shapes])
    elif args.mode == "restart":
        restart(*(simulation(1, 1, 1, memo.DEFAULT_MEGABYTES * entries) for _ in range(2)))
    else:
        check(simulation(2, 1, 1, memo.DEFAULT_MEGABYTES * entries))


if __name__ == "__main__":
    main()
