"""The search as kernels, for many questions, or for one that floods a whole graph."""

from collections.abc import Callable
from types import FunctionType
from typing import cast

import numpy as np

from wordswarm.contract.jit import F, allocating_kernel, helper, inline
from wordswarm.graph import search
from wordswarm.graph.buckets import Buckets, Ints, Numbers
from wordswarm.graph.search import Side

# Numba would compile a callee once more for each literal or unsigned argument.
signed = cast(Callable[[int], int], np.int64)
_NAMES = vars(search) | {"_view": np.asarray, "_signed": signed, "_unsigned": np.uint64}
# Its caller counts references to the array that it returns, so it must count them too.
_NAMES["heeded"] = helper(lambda items: items, _nrt=True, forceinline=True)
_NAMES["checkpoint"] = inline(lambda: None)


def _compiled(function: F) -> F:
    """A kernel of the same code, which calls the kernels made here in place of plain functions."""
    _NAMES[function.__name__] = twin = allocating_kernel(FunctionType(function.__code__, _NAMES))
    return cast(F, twin)


_gather, _trace = _compiled(search._gather), _compiled(search._trace)
new_side, spread = _compiled(search.new_side), _compiled(search.spread)
find_places = _compiled(search.find_places)


@allocating_kernel
def flood(buckets: Buckets, side: Side, start: int, most_steps: int) -> Numbers:
    """The words within so many steps of `start`, nearest first: a view of the side's queue."""
    side.queue[0], side.depth[start] = start, 1
    head, tail = signed(0), signed(1)
    while head < tail and side.depth[side.queue[head]] <= most_steps:
        head, tail = tail, spread(buckets, side, head, tail)
    return side.queue[:tail]


@allocating_kernel
def find_sources(buckets: Buckets, sources: Ints, barred: Ints, most_steps: int) -> Ints:
    """For each word, the first source within so many steps, or -1. No way enters a barred word."""
    side = new_side(buckets)
    first = np.empty(len(side.depth), np.int32)
    first[:] = -1
    for word in barred:
        side.depth[word] = 1
    for source in sources:
        if side.depth[source] == 0:
            for word in flood(buckets, side, signed(source), most_steps):
                first[word] = source
    return first


def find_components(buckets: Buckets) -> Ints:
    """For each word, the first word of its component."""
    words = np.arange(len(buckets.word_start) - 1, dtype=np.int32)
    return find_sources(buckets, words, words[:0], len(words))
