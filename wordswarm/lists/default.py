"""The bundled English list, which scripts/build_wordlist.py makes from SCOWL."""

import gzip
from collections.abc import Iterable
from functools import cache
from importlib.resources import files

from wordswarm.lists.wordlist import WordList


@cache
def default_wordlist() -> WordList:
    """The list that is used when none is given."""
    packed = files("wordswarm").joinpath("data", "english.txt.gz").read_bytes()
    cells = gzip.decompress(packed).decode("ascii").split()
    # The script writes the words in a WordList's own order, so nothing is checked or sorted here.
    return WordList(tuple(cells[::2]), tuple(map(float, cells[1::2])))


def wordlist_of(words: Iterable[str] | WordList | None, *, strict: bool = False) -> WordList:
    """The list that a program gives, as for `WordList.of`; the bundled one if it gives none."""
    if isinstance(words, WordList):
        return words
    return default_wordlist() if words is None else WordList.of(words, strict=strict)
