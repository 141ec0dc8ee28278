"""Which words a published puzzle may show: polite ones, and familiar ones."""

import codecs
from collections.abc import Mapping
from functools import cache
from importlib.resources import files

from wordswarm.lists.lexicon import folded
from wordswarm.lists.options import ListOptions
from wordswarm.lists.wordlist import WordList


def is_rude(word: str) -> bool:
    """Whether the word, in any case, is on our model-labelled English lists, which miss some."""
    return word.lower() in _rude_words()


@cache
def _rude_words() -> frozenset[str]:
    texts = (files("wordswarm") / "data" / name for name in ("slurs.txt", "rude.txt"))
    lines = (line for text in texts for line in text.read_text("ascii").splitlines())
    return frozenset(
        w for line in lines for w in codecs.decode(line.split("#")[0], "rot13").split()
    )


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
