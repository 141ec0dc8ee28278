"""The folding under which some stored jobs and saved results were made, and alone hold.

In it I is always i, and the dotless i and the ligatures stay.
"""

import re
import unicodedata

from wordswarm.base.fields import Json
from wordswarm.lists.spelling import Folding, composed, fold
from wordswarm.lists.wordlist import WordList

_FOLDED = re.compile("[^œŒæÆĳĲı]+")


def folded_early(request: Json, wordlist: WordList) -> tuple[Json, WordList]:
    """Changes to a prepared request, and a list, that between them need no further folding."""

    def plain(words: tuple[str, ...] | list[str]) -> list[str]:
        text = fold("\n".join(words), Folding(request["case"] != "keep", accents=False))
        if request["fold_accents"]:
            text = unicodedata.normalize("NFD", text)
            text = _FOLDED.sub(lambda run: fold(run[0], Folding(False, accents=True)), text)
        return text.split("\n") if words else []

    changes = {"fold_accents": False, "exclude": plain(list(map(composed, request["exclude"])))}
    return changes, WordList.regather(plain(wordlist.words), wordlist.counts)
