"""Measures a graph: its pairs, its components and its diameter."""

import numpy as np

from wordswarm.graph.buckets import Ints
from wordswarm.graph.kernels import find_components
from wordswarm.ladder import kernels
from wordswarm.ladder.models import MAX_HARDEST_PAIRS, GraphFigures
from wordswarm.ladder.network import Network

# Some ten seconds of work. A graph whose words all lie equally far out, such as every string of
# five digits, needs a search from each; it gets a range for its diameter instead.
_BUDGET_LETTERS = 10**9


def measure(network: Network, budget_letters: int = _BUDGET_LETTERS) -> GraphFigures:
    """The figures of a graph of one word or more."""
    words, letters = len(network.words), len(network.words[0])
    bucket_sizes = np.diff(network.buckets.bucket_start).astype(np.int64)
    component = find_components(network.buckets)
    firsts, sizes = np.unique(component, return_counts=True)
    high = (np.bincount(component) - 1)[component].astype(np.int32)
    reach = kernels.Reach(np.zeros(words, np.int32), high, np.zeros(words, np.bool_))
    # Largest first, since a long ladder there rules out the small components at once.
    starts = firsts[np.argsort(-sizes, kind="stable")][: np.count_nonzero(sizes > 1)]
    enough = 2 * MAX_HARDEST_PAIRS + 1  # so many words make more pairs than are shown
    kernels.find_reach(network.buckets, reach, starts, enough, budget_letters // letters)
    diameter = int(reach.low.max())
    rim = np.flatnonzero(reach.low == diameter) if diameter else starts
    hardest = _pairs_apart(network, rim[:enough].astype(np.int32), diameter)
    settled = diameter == 0 or bool(reach.searched[reach.high >= diameter].all())
    return GraphFigures(
        letters=letters,
        words=words,
        pairs=int((bucket_sizes * (bucket_sizes - 1) // 2).sum()),
        components=len(sizes),
        largest=int(sizes.max()),
        isolated=int(np.count_nonzero(sizes == 1)),
        diameter=diameter,
        diameter_bound=int(reach.high.max()),
        hardest=hardest[:MAX_HARDEST_PAIRS],
        all_hardest=settled and len(hardest) <= MAX_HARDEST_PAIRS,
    )


def _pairs_apart(network: Network, starts: Ints, steps: int) -> list[tuple[str, str]]:
    """Pairs of one of `starts` and a word so many steps away: all, or more than are shown."""
    everything = np.ones(len(network.words), np.bool_)
    pairs = set()
    for start in starts.tolist():
        ends, _ = kernels.find_ends(
            network.buckets, network.backward, everything, start, steps, False
        )
        for end in np.sort(ends)[: MAX_HARDEST_PAIRS + 1].tolist():
            pairs.add((min(start, end), max(start, end)))
    return [(network.words[start], network.words[end]) for start, end in sorted(pairs)]
