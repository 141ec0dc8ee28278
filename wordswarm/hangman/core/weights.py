"""How often a host who goes by a list's counts picks each of its words."""

from collections.abc import Callable, Iterable

from wordswarm.contract import MB, WordList, cached, heeded
from wordswarm.lists.default import default_wordlist

# The bundled list's counts are tiers. Each weighs as its median word does in English, in a hundred
# million, by wordfreq 3.1.1.
_TIERS = {
    90.0: 3630.0,
    80.0: 575.0,
    65.0: 50.0,
    60.0: 20.0,
    50.0: 7.0,
    45.0: 6.0,
    40.0: 2.0,
    30.0: 1.0,
}


def weights_of(counts: Iterable[float], wordlist: WordList) -> tuple[float, ...]:
    """A weight above 0 for each of some counts of this list's, such as a lexicon's.

    The list is the one that was read, before any folding or choosing.
    """
    return tuple(map(_scale(wordlist), heeded(counts)))


@cached(MB)
def _scale(wordlist: WordList) -> Callable[[float], float]:
    counts = wordlist.counts or ()
    distinct = set(heeded(counts))
    if distinct == _TIERS.keys() and wordlist.digest == default_wordlist().digest:
        return _TIERS.__getitem__
    if rarest := min((count for count in distinct if count > 0), default=0.0):
        return lambda count: max(count, rarest)
    # The rest are ranks, which a list holds negated. One 0 is the first rank; more mean no rank.
    if counts.count(0.0) == 1:
        return lambda count: 1 / (1 - count)
    last = min(distinct, default=0.0) or -1.0
    return lambda count: -1 / (count or last)
