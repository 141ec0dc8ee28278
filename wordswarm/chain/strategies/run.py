"""Runs a slice of restarts: the strategies by name, and the mix of them that `auto` runs."""

from contextlib import suppress
from functools import cache, partial

from wordswarm.chain.models import ChainRequest
from wordswarm.chain.problem import Problem, problem_of
from wordswarm.chain.record import Record
from wordswarm.chain.strategies.bridges import bridges
from wordswarm.chain.strategies.depth_first import SMALL, exhaustive, most_neighbours, most_points
from wordswarm.chain.strategies.layered import layered
from wordswarm.chain.strategies.polish import polished
from wordswarm.chain.strategies.random_walk import random_restarts
from wordswarm.chain.strategies.restart import Find, Restart, Strategy
from wordswarm.chain.trail.strategy import trail
from wordswarm.chain.work import Outcome, RestartsWork
from wordswarm.contract import StoppedError, WordList

_LONGEST_SECONDS = 1.2  # a slice begins no restart that would likely end later
_RANDOM_STEPS = 1_000_000  # at most, between two looks at the clock
_HUGE = 30_000  # words; with more, a depth-first chain is far ahead of a trail's first drafts
_HEAVY_BANS = 0.5  # for each step; with more, putting a trail in order loses too many words
_TIGHT_CAP = 10  # words in reach for each place; with more, a trail finds no good chain


def run_restarts(record: Record, work: RestartsWork) -> Outcome:
    """Runs the span's restarts in order, until they are done or the slice has run long."""
    request, problem, (first, stop) = record.request, record.problem, work.span
    number = first
    with suppress(StoppedError):
        while number < stop:
            if request.strategy == "random":
                last = min(stop, number + 1 + _RANDOM_STEPS // problem.graph.most_words)
                record.offer(*random_restarts(problem, request.seed or 0, number, last))
                number = last
            else:
                record.follow(STRATEGIES[request.strategy], record.restart(number), number)
                number += 1
            done = number - first
            if record.settled(number) or record.stopped(_LONGEST_SECONDS * done / (done + 1)):
                break
    return record.outcome(done=(first, number), seconds=record.seconds)


def _then_polished(strategy: Strategy, restart: Restart) -> Find:
    restart.offer(find := strategy(restart))
    return Find(polished(restart, find.words), find.strategy)


def _bridge(restart: Restart) -> Find:
    """Builds a chain of bridges, or takes the best chain, and tries other routes for its parts."""
    if restart.best is None:
        return _then_polished(bridges, restart)
    return Find(polished(restart, restart.best), "bridge")


def _layered(restart: Restart) -> Find:
    exhaustive(restart)
    return layered(restart)


def _mix(problem: Problem) -> dict[str, Strategy]:
    """The strategies that may win on a problem, the likeliest first."""
    beam, polished_trail = partial(_then_polished, layered), partial(_then_polished, trail)
    if _TIGHT_CAP * problem.graph.most_words < len(problem.words):
        return {"layered": beam, "bridge": _bridge}
    if problem.capped or len(problem.words) <= SMALL:
        return {"trail": polished_trail, "bridge": _bridge, "layered": beam}
    if problem.any_order_will_do:
        return {"trail": trail}
    if problem.bans_per_step > _HEAVY_BANS and len(problem.words) <= _HUGE:
        return {"layered": layered}
    return {"trail": trail, "most-points": most_points}


def _auto(restart: Restart) -> Find:
    """Any of the mix at odd restarts; at even ones the likeliest, or the one that leads."""
    problem, mix = restart.problem, _mix(restart.problem)
    exhaustive(restart)
    quick_start = "trail" not in mix if problem.capped else problem.any_order_will_do
    if restart.number == 0 and (len(problem.words) > _HUGE or not quick_start):
        restart.offer(most_points(restart))
    names = list(mix)
    if restart.number % 2:
        name = names[restart.random.integers(len(names)) if restart.number > 1 else -1]
    else:
        name = restart.leader if restart.best is not None and restart.leader in mix else names[0]
    return mix[name](restart)


# `random` is not here: its restarts are too short to run one at a time.
STRATEGIES: dict[str, Strategy] = {
    "auto": _auto,
    "trail": trail,
    "most-neighbours": most_neighbours,
    "most-points": most_points,
    "bridge": _bridge,
    "layered": _layered,
}


@cache
def warm() -> None:
    """Compiles or loads every kernel, by running every strategy on a tiny list."""
    problem = problem_of(ChainRequest(start="aa", letters=2), WordList.of(["aa", "ab", "bb", "ba"]))
    random_restarts(problem, 0, 0, 1)
    for strategy in STRATEGIES.values():
        strategy(Restart.of(problem, 0, 0, lambda _: None))
