"""Makes a run of neighbours obey the rules, by reordering it from left to right."""

from wordswarm.chain.kernels.jit import helper, inline, kernel
from wordswarm.chain.kernels.steps import (
    Graph,
    Longs,
    Path,
    allowed,
    below,
    changed_position,
    first_fault,
    random_move,
)

_CUT_WINDOW = 8  # how far before a fault a cut may begin


@helper
def _reverse(path: Path, first: int, last: int) -> None:
    while first < last:
        a, b = path.words[first], path.words[last]
        path.words[first], path.words[last] = b, a
        path.indexes[a], path.indexes[b] = last, first
        first, last = first + 1, last - 1


@helper
def _shift(path: Path, source: int, target: int) -> None:
    """Moves one word, and those between make way."""
    word, step = path.words[source], 1 if target > source else -1
    for index in range(source, target, step):
        path.words[index] = path.words[index + step]
        path.indexes[path.words[index]] = index
    path.words[target], path.indexes[word] = word, target


@inline
def _joins(graph: Graph, path: Path, length: int, a: int, b: int) -> bool:
    """Whether the word at `b` could follow the one at `a`. Nothing at all always can."""
    return b >= length or changed_position(graph, path.words[a], path.words[b]) >= 0


@inline
def _reorder(graph: Graph, path: Path, dice: Longs, length: int, index: int, fault: int) -> int:
    """Tries one change from `index` on that keeps every step a step between neighbours.

    It stays unless the first fault comes earlier. Returns the first fault.
    """
    kind = below(dice, 3)
    other = path.indexes[random_move(graph, dice, path.words[index - (kind < 2)])[0]]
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
    new_fault = first_fault(graph, path, index, min(length, graph.most_words))
    if new_fault >= fault:
        return new_fault
    if kind == 0:
        _reverse(path, index, other)
    else:
        _shift(path, target, source)
    return first_fault(graph, path, index, fault)


@inline
def _cheapest_cut(graph: Graph, path: Path, given: int, length: int, fault: int) -> tuple[int, int]:
    """The shortest span of indexes, up to the fault or past it, that a legal step can skip."""
    first, stop = fault, length
    for index in range(max(given, fault - _CUT_WINDOW), fault + 1):
        for position in range(graph.buckets.shape[1]):
            bucket = graph.buckets[path.words[index - 1], position]
            for slot in range(graph.first[bucket], graph.first[bucket + 1]):
                word = graph.members[slot]
                other = path.indexes[word]
                nearer = other >= fault and 0 < other - index < stop - first
                if nearer and allowed(graph, path, index, word, position):
                    first, stop = index, other
    return first, stop


@kernel
def legalise(graph: Graph, path: Path, dice: Longs, sizes: Longs, tries: int, work: int) -> bool:
    """Repairs the path's faults in turn, for about `work` tries. True once it has none.

    `sizes` holds the number of words that must stay, the number known to be legal, and the
    length. A fault that outlasts `tries` changes is cut out.
    """
    given, length = sizes[0], sizes[2]
    fault = first_fault(graph, path, sizes[1], min(length, graph.most_words))
    while fault < min(length, graph.most_words) and work > 0:
        stuck_at, tried = fault, 0
        while fault == stuck_at and tried < tries:
            reach = min(fault - given, 1 + tried // 16)
            fault = _reorder(graph, path, dice, length, fault - below(dice, reach + 1), fault)
            tried += 1
        work -= tried
        if fault == stuck_at:
            first, stop = _cheapest_cut(graph, path, given, length, fault)
            for index in range(first, stop):
                path.indexes[path.words[index]] = -1
            length -= stop - first
            for index in range(first, length):
                path.words[index] = path.words[index + stop - first]
                path.indexes[path.words[index]] = index
            fault = first_fault(graph, path, first, min(length, graph.most_words))
    sizes[1], sizes[2] = fault, length
    return bool(fault >= min(length, graph.most_words))
