"""Learns how a list's language spells, and so gives every string a chance of being a word.

A word is spelt by n-grams, either at once or after a head: a beginning, such as `un`, that stands
before many whole words of the list.
"""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from wordswarm.contract import WordList, heeded
from wordswarm.hangman.guess import ngrams
from wordswarm.hangman.guess.ngrams import EDGE, Array

OTHER = "?"  # stands for any letter that has no symbol of its own

_MOST_SYMBOLS = 256
_MOST_LETTERS = 3_000_000  # to learn from; a longer list gives an even sample
# The order and the most cells, at 8 bytes each. An eighth symbol adds little on held-out words.
_MODEL = 7, 12_000_000
_GUIDE = 4, 300_000  # small enough to be summed over in full at every place of a board
_LEAST_STEM, _LEAST_STEMS = 4, 3  # letters in a word after a head, and such words for each head
_HEAD_WEIGHT = 0.4  # of a head, for each time that the list has it. Found on held-out words.


class Spelling:
    """What was learnt from one list."""

    def __init__(self, wordlist: WordList) -> None:
        words = _sample(wordlist)
        text = code_points(chr(EDGE).join(words) + chr(EDGE))
        tally = np.bincount(text, minlength=ord(OTHER) + 1)
        tally[EDGE] = 0
        ranked = np.argsort(-tally, kind="stable")[: np.count_nonzero(tally)]
        own, rare = np.split(ranked, [_MOST_SYMBOLS - 2])
        self.alphabet = "".join(map(chr, ranked))  # the commonest first
        self.rare = dict(zip(map(chr, rare), tally[rare] / tally[rare].sum(), strict=True))
        self.codes = np.array([EDGE, ord(OTHER), *own], np.uint32)  # of each symbol
        self.symbols = {chr(code): symbol for symbol, code in enumerate(self.codes)}
        table = np.full(len(tally), self.symbols[OTHER], np.uint8)
        table[self.codes] = np.arange(len(self.codes))
        self.model = ngrams.count(table[text], len(self.codes), *_MODEL)
        chances, follow, start = ngrams.count(table[text], len(self.codes), *_GUIDE)
        # With a row for each symbol, since a place allows only some.
        self.guide = ngrams.Ngrams(chances.T.copy(), follow.T.astype(np.intp, order="C"), start)
        self.heads: dict[int, tuple[Array, Array]] = {}  # by length: their symbols, and weights
        for length, heads in _heads(words).items():
            spelt = table[code_points("".join(heads))].reshape(-1, length)
            self.heads[length] = spelt, _HEAD_WEIGHT / len(words) * np.array([*heads.values()])


def code_points(text: str) -> Array:
    return np.frombuffer(text.encode("utf-32-le"), "<u4")


def _sample(wordlist: WordList) -> Sequence[str]:
    words, letters = wordlist.words, sum(n * count for n, count in wordlist.lengths.items())
    if letters <= _MOST_LETTERS:
        return words
    places = np.arange(0, len(words) - 1, letters / _MOST_LETTERS).astype(np.intp)
    return [words[place] for place in heeded(places.tolist())]


def _heads(words: Sequence[str]) -> dict[int, dict[str, int]]:
    """By length, the heads, each with the number of words that it stands before."""
    stems = set(heeded(words))
    found = Counter(
        word[:cut]
        for word in heeded(words)
        for cut in range(1, len(word) - _LEAST_STEM + 1)
        if word[cut:] in stems
    )
    heads: dict[int, dict[str, int]] = {}
    for head, times in found.items():
        if times >= _LEAST_STEMS:
            heads.setdefault(len(head), {})[head] = times - 1
    return heads
