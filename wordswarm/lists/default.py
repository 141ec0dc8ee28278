"""The bundled English list, which scripts/build_wordlist.py makes from SCOWL."""

import gzip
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
