"""Describes a list: its words by length, its alphabet, and what its reader skipped."""

from pydantic import Field

from wordswarm.lists.lexicon import folded, of_length
from wordswarm.lists.options import ListOptions
from wordswarm.lists.reader import Reading, Told


class Summary(Told):
    """A list as a puzzle with the same options sees it."""

    wordlist: str = Field(description="A digest of the words as read.")
    words: int
    lengths: dict[int, int] = Field(description="How many words have each length.")
    alphabet: str
    has_counts: bool
    merged: int = Field(description="Entries that repeat a word, once case and accents are folded.")
    barred: int = Field(description="Words left out by `exclude` or `common`.")


def summarise(reading: Reading, options: ListOptions) -> Summary:
    """The summary, or `InputError` if the options do not suit the list."""
    wordlist = reading.wordlist
    distinct = folded(wordlist, options)
    lexicons = [of_length(wordlist, options, letters) for letters in distinct.lengths]
    alphabet = {letter for lexicon in lexicons for letter in set("".join(lexicon.words))}
    entries = reading.entries.count("\n") + 1 if reading.entries else len(wordlist.words)
    return Summary(
        **reading.told,
        wordlist=wordlist.digest,
        words=sum(len(lexicon.words) for lexicon in lexicons),
        lengths={lexicon.letters: len(lexicon.words) for lexicon in lexicons if lexicon.words},
        alphabet="".join(sorted(alphabet)),
        has_counts=wordlist.counts is not None,
        merged=entries - len(distinct.words),
        barred=sum(len(lexicon.barred) for lexicon in lexicons),
    )
