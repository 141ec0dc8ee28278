"""Which words a published puzzle may show, if they must be familiar."""

from collections.abc import Mapping

from wordswarm.lists.lexicon import folded
from wordswarm.lists.options import ListOptions
from wordswarm.lists.wordlist import WordList


def familiar_counts(
    counts: Mapping[str, float], familiar: WordList, options: ListOptions
) -> dict[str, float]:
    """Those of the words that are familiar too, with the familiar list's counts if it has any.

    A list typed all in capitals, or with a capital to each word, says nothing by its case.
    """
    any_case = not any(map(str.islower, familiar.words))
    familiar = folded(familiar, options)
    words = map(str.lower, familiar.words) if any_case else familiar.words
    known = dict(zip(words, familiar.counts or [None] * len(familiar.words), strict=True))
    return {
        word: count if (own := known[spelt]) is None else own
        for word, count in counts.items()
        if (spelt := word.lower() if any_case else word) in known
    }
