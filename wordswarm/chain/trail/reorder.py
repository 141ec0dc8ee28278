"""Makes a run of neighbours obey the rules, by reordering it from left to right."""

from wordswarm.chain.rules import steps
from wordswarm.chain.rules.steps import WORK, Graph, Ints, Longs, Path
from wordswarm.chain.strategies.restart import Restart
from wordswarm.contract import checkpoint
from wordswarm.contract.jit import helper, inline, kernel

_FURTHEST_BACK = 40  # that a change may begin before a fault
_TRIES = 4000  # for one fault; after half of them it may cost a word
_TRIES_PER_STEP_BACK = 16  # so that the changes nearest a fault come first


def reordered(restart: Restart, words: Ints, given: int) -> tuple[Ints, int]:
    """The run of neighbours with as long a legal beginning as can be found, and its length."""
    graph = restart.problem.graph
    path, length, tried = Path.of(graph, words), len(words), 0
    fault = min(given, length)
    while fault < min(length, graph.most_words) and tried < _TRIES:
        checkpoint()
        fault, length, tried = legalise(graph, path, restart.rng, given, fault, length, tried)
    return path.words[:length], fault


@helper
def _reverse(path: Path, first: int, last: int) -> None:
    path.counters[WORK] += last - first
    while first < last:
        a, b = path.words[first], path.words[last]
        path.words[first], path.words[last] = b, a
        path.indexes[a], path.indexes[b] = last, first
        first, last = first + 1, last - 1


@helper
def _shift(path: Path, source: int, target: int) -> None:
    """Moves one word, and those between make way."""
    word, step = path.words[source], 1 if target > source else -1
    path.counters[WORK] += abs(target - source)
    for index in range(source, target, step):
        path.words[index] = path.words[index + step]
        path.indexes[path.words[index]] = index
    path.words[target], path.indexes[word] = word, target


@inline
def _joins(graph: Graph, path: Path, length: int, a: int, b: int) -> bool:
    """Whether the word at `b` could follow the one at `a`. Nothing at all always can."""
    return b >= length or steps.changed_position(graph, path.words[a], path.words[b]) >= 0


@inline
def _reorder(graph: Graph, path: Path, rng: Longs, length: int, index: int, fault: int) -> int:
    """Tries one change from `index` on that keeps every step a step between neighbours.

    It stays unless the first fault comes earlier. Returns the first fault.
    """
    # Reverse up to a later word; pull that word here; push this one there.
    kind = steps.random_below(rng, 3)
    other = path.indexes[steps.random_move(graph, rng, path.words[index - (kind < 2)])[0]]
    source, target = (other, index) if kind == 1 else (index, other)
    if other <= index:
        return fault
    if kind == 0 and _joins(graph, path, length, index, other + 1):
        _reverse(path, index, other)
    elif (
        kind
        and _joins(graph, path, length, source - 1, source + 1)
        and _joins(graph, path, length, source, target + (kind == 2))
    ):
        _shift(path, source, target)
    else:
        return fault
    new_fault = steps.first_fault(graph, path, index, min(length, graph.most_words))
    if new_fault >= fault:
        return new_fault
    if kind == 0:
        _reverse(path, index, other)
    else:
        _shift(path, target, source)
    return steps.first_fault(graph, path, index, fault)


@inline
def _leave_out(graph: Graph, path: Path, length: int, index: int, fault: int) -> bool:
    """Takes out the word at `index`, unless that breaks a step or brings a fault earlier."""
    if not _joins(graph, path, length, index - 1, index + 1):
        return False
    _shift(path, index, length - 1)
    if steps.first_fault(graph, path, index, fault) == fault:
        path.indexes[path.words[length - 1]] = -1
        return True
    _shift(path, length - 1, index)
    steps.first_fault(graph, path, index, fault)
    return False


@kernel
def legalise(
    graph: Graph, path: Path, rng: Longs, given: int, fault: int, length: int, tried: int
) -> tuple[int, int, int]:
    """Repairs faults in turn until it is time to pause, and leaves the first `given` words alone.

    The words before `fault` are legal, and it has been `tried` so often. A stubborn one may cost
    a word. Returns the new `fault`, `length` and `tried`.
    """
    pause_at = path.counters[WORK] + steps.PAUSE_WORK
    fault = steps.first_fault(graph, path, fault, min(length, graph.most_words))
    while fault < min(length, graph.most_words) and tried < _TRIES:
        if path.counters[WORK] > pause_at:
            break
        path.counters[WORK] += 1
        reach = min(fault - given, 1 + tried // _TRIES_PER_STEP_BACK, _FURTHEST_BACK)
        index = fault - steps.random_below(rng, 1 + reach)
        stubborn = 2 * tried > _TRIES and fault - index < 3
        if stubborn and _leave_out(graph, path, length, index, fault):
            length -= 1
            fault, tried = steps.first_fault(graph, path, fault, min(length, graph.most_words)), 0
        else:
            later = _reorder(graph, path, rng, length, index, fault)
            fault, tried = later, tried + 1 if later == fault else 0
    return fault, length, tried
