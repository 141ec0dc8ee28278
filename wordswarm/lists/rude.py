"""The words that a polite answer does not show."""

import codecs
from functools import cache
from importlib.resources import files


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
