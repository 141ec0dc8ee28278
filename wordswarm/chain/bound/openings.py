"""The most that an opening can collect, when each word has a prize for being a loop in it.

An opening is taken as a walk over buckets that spends one index on each step and one on each
loop. No word is a loop twice. That its steps use up words too, and its bans, are left out, so
every legal opening is such a walk. A *stop* is a prized word in one of its buckets, and a *site*
is a bucket with stops. Some best walk takes each site's loops together, the best first.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from wordswarm.chain.bound.messages import Numbers

_MOST_SITES = 2500  # their distances then take 100 MB to work with
_WIDTH = 400  # walks of one length that are followed; the others count with their bounds
_WALKS_GIVEN = 4  # of each length
_TAG = 1 << 12  # a bound times this, plus the next site that it counts on, is one number
_NO_SITE = _TAG - 1  # the tag of a walk that ends where it is


class Stops(NamedTuple):
    """Sorted by site, and within a site by falling prize."""

    words: Numbers
    prizes: Numbers
    sites: Numbers
    first: Numbers  # [site]: its best stop
    steps: NDArray[np.int8]  # [from site, to site]; the last row is from the start


def best_openings(
    buckets: Numbers, starts: Numbers, prizes: Numbers, indexes: int, least: int
) -> tuple[int, list[Numbers]] | None:
    """A total that no opening passes, and the loops of some that pass `least`; None if too large.

    The opening has so many `indexes` after it has entered one of the buckets `starts`. The total
    is exact unless it is `least` or the search was too wide.
    """
    starts = np.intersect1d(starts, buckets[buckets >= 0])
    words, positions = np.nonzero((buckets >= 0) & (prizes > 0)[:, None])
    places = buckets[words, positions]
    from_start = _steps(buckets, [starts], places, indexes)[0]
    order = np.lexsort((-prizes[words], places))
    order = order[from_start[order] < indexes]
    sites, first, site = np.unique(places[order], return_index=True, return_inverse=True)
    if not len(sites):
        return max(least, 0), []
    if len(sites) > _MOST_SITES:
        return None
    steps = _steps(buckets, [*sites[:, None], starts], sites, indexes)
    np.fill_diagonal(steps, indexes)  # a walk does not come back to a site
    stops = Stops(words[order], prizes[words[order]], site, first, steps)
    return _search(stops, _bounds(stops, indexes), indexes, least)


def _steps(buckets: Numbers, sources: list[Numbers], to: Numbers, most: int) -> NDArray[np.int8]:
    """[source, target]: the fewest steps from any of a source's buckets, or `most`.

    Every source is searched at once, as one bit of each bucket.
    """
    reached = np.zeros((buckets.max() + 2, -(-len(sources) // 64)), np.uint64)  # the last is for -1
    for bit, source in enumerate(sources):
        reached.view(np.uint8)[source, bit >> 3] |= 128 >> (bit & 7)
    words, positions = np.nonzero(buckets >= 0)
    order = buckets[words, positions].argsort()
    used, first = np.unique(buckets[words, positions][order], return_index=True)
    steps = np.full((len(to), len(sources)), most, np.uint8)
    for _ in range(most):
        steps -= np.unpackbits(reached[to].view(np.uint8), axis=1, count=len(sources))
        by_word = np.bitwise_or.reduce(reached[buckets.T], axis=0)
        reached[used] |= np.bitwise_or.reduceat(by_word[words[order]], first)
    return steps.T.astype(np.int8, order="C")


def _bounds(stops: Stops, indexes: int) -> Numbers:
    """[2, indexes left, stop]: what may still be collected after that stop, with its tag.

    These walks may repeat loops, but do not go straight back to the site that they came from. So
    the second bound is the best whose next site is not the first one's.
    """
    sites, count = np.arange(len(stops.first)), len(stops.words)
    steps, goes_on = stops.steps[:-1], np.diff(stops.sites, append=-1) == 0
    bounds = np.full((2, indexes + 1, count), _NO_SITE, np.int64)
    # [2, indexes left + `indexes`, site]: on entering it. The rows before are for a site too far.
    entering = np.zeros((2, 2 * indexes + 1, len(sites)), np.int64)
    cells = (indexes - steps.astype(np.intp)) * len(sites) + sites
    for left in range(1, indexes + 1):
        with_stop = bounds[:, left - 1] + stops.prizes * _TAG
        entering[:, indexes + left] = with_stop[:, stops.first]
        best, other = entering[:, left : left + indexes + 1]
        gains = (best // _TAG).astype(np.int32).take(cells)
        back = best % _TAG
        away = np.where(back == _NO_SITE, -1, steps[back % len(sites), sites])
        rows, columns = np.nonzero(away == indexes - np.arange(indexes + 1)[:, None])
        gains[back[rows, columns], columns] = other[rows, columns] // _TAG
        ways = [*np.roll(with_stop, -1, axis=1) * goes_on]
        for _ in range(2):
            onward = gains.argmax(axis=1)
            ways.append((gains[sites, onward].astype(np.int64) * _TAG + onward)[stops.sites])
            gains[sites, onward] = 0
        bounds[0, left] = top = np.max(ways, axis=0)
        others = np.where(np.array(ways) % _TAG == top % _TAG, _NO_SITE, ways)
        bounds[1, left] = others.max(axis=0)
    return bounds


def _search(stops: Stops, bounds: Numbers, indexes: int, least: int) -> tuple[int, list[Numbers]]:
    """Follows every walk that may pass the best so far, one stop at a time."""
    every = np.arange(len(stops.words))
    hashes = np.random.default_rng(0).integers(1 << 62, size=len(every))
    walks = np.empty((1, 0), np.int64)  # [walk, n]: its stops
    site, before, left, score = np.array([[-1], [-1], [indexes], [0]])
    best, unfollowed, found = max(least, 0), 0, []
    while len(walks):
        steps = stops.steps[site][:, stops.sites]
        steps[(site[:, None] == stops.sites) & (every > walks[:, -1:].sum(1, keepdims=True))] = 0
        rest = (left - 1).astype(np.int8)[:, None] - steps
        hopes = (bounds[0] // _TAG + stops.prizes)[rest, every]
        walk, stop = np.nonzero((rest >= 0) & (hopes > (best - score)[:, None]))
        fresh = (stops.words[walks[walk]] != stops.words[stop, None]).all(axis=1)
        walk, stop = walk[fresh], stop[fresh]
        before = np.where(stops.sites[stop] == site[walk], before[walk], site[walk])
        site, left = stops.sites[stop], rest[walk, stop].astype(np.int64)
        walks, score = np.column_stack([walks[walk], stop]), score[walk] + stops.prizes[stop]
        top, other = bounds[:, left, stop]
        hope = score + np.where(top % _TAG == before, other, top) // _TAG
        best = int(score.max(initial=best))
        leaders = (-score).argsort()[:_WALKS_GIVEN]
        found += [stops.words[walks[leader]] for leader in leaders if score[leader] > least]
        # Other orders of the same stops, to the same end in the same time, have the same future.
        keys = np.bitwise_xor.reduce(hashes[walks], axis=1) + stop * _TAG + left
        kept = np.unique(keys, return_index=True)[1]
        kept = kept[(-hope[kept]).argsort()][: np.count_nonzero(hope[kept] > best)]
        unfollowed, kept = int(hope[kept[_WIDTH:]].max(initial=unfollowed)), kept[:_WIDTH]
        walks, site, before, left, score = (a[kept] for a in (walks, site, before, left, score))
    return max(best, unfollowed), found
