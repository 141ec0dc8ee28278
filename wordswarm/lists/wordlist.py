"""A word list as read, before any puzzle's options apply."""

import hashlib
import json
import math
import warnings
import zlib
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import chain, compress, groupby, islice
from numbers import Real
from operator import itemgetter, ne, not_
from typing import Self

from wordswarm.base.limits import MAX_WORDS
from wordswarm.base.stopping import checkpoint, heeded
from wordswarm.errors import InputError, TooLargeError, WordswarmError
from wordswarm.lists.spelling import composed, excerpt, fault

_FORMAT = 1
_BATCH_WORDS = 20_000
# In Turkish, dotless i and dotted I are about as common as i and I. This leaves a wide margin.
_TURKISH_RARITY = 10
_initial = itemgetter(0)


@dataclass(frozen=True, eq=False)
class WordList:
    """Distinct words in NFC and in their own case, by length and then by code point.

    Two lists with one digest are the same list.
    """

    words: tuple[str, ...] = field(repr=False)
    counts: tuple[float, ...] | None = field(default=None, repr=False)  # more is commoner
    capitals: bool = False  # read from a file that is wholly in capitals

    @classmethod
    def of(cls, words: Iterable[str], *, strict: bool = False) -> Self:
        """The list of words that a program gives, or `InputError`.

        A mapping from words to numbers also says how common each is. Space around a word and
        blank entries are ignored. Any other entry that is not a word is skipped with a warning,
        or refused when `strict`, which is for callers whose user would see no warning.
        """
        entries = _entries(words)
        kept = [entry for entry in entries if not fault(entry)]
        if strangers := [entry for entry in entries if entry and fault(entry)]:
            first = f"'{excerpt(strangers[0])}' {fault(strangers[0])}"
            problem = f"{first}; entries that are not words: {len(strangers):,}"
            if strict or not kept:
                raise InputError(f"{problem}. A word has only letters and digits", "words")
            warnings.warn(f"words: {problem}. They were skipped", stacklevel=2)
        if not kept:
            raise InputError("the list is empty; give at least one word", "words")
        if isinstance(words, Mapping) and all(map(_is_count, words.values())):
            pairs = zip(entries, words.values(), strict=True)
            return cls.gather(kept, [float(count) for entry, count in pairs if not fault(entry)])
        return cls.gather(kept)

    @classmethod
    def gather(
        cls, words: Iterable[str], counts: Iterable[float] | None = None, capitals: bool = False
    ) -> Self:
        """The list of words already checked. A repeated word keeps its highest count."""
        if counts is None:
            return cls(_in_order(words), None, capitals)
        highest: dict[str, float] = {}
        for word, count in zip(words, counts, strict=True):
            if count > highest.get(word, -math.inf):
                highest[word] = count
        ordered = _in_order(highest)
        return cls(ordered, tuple(map(highest.__getitem__, ordered)), capitals)

    @classmethod
    def regather(cls, words: list[str], counts: Sequence[float] | None) -> Self:
        """As `gather`, but quick for a list's own words once folded, which are nearly in order.

        A word of accents alone has become empty, and is left out.
        """
        places = sorted(range(len(words)), key=words.__getitem__)
        checkpoint()
        places.sort(key=list(map(len, words)).__getitem__)
        ordered = list(map(words.__getitem__, heeded(places)))
        new = list(map(ne, ordered, chain([""], ordered)))
        if counts is None:
            return cls(tuple(compress(ordered, new)))
        highest = list(map(counts.__getitem__, heeded(places)))
        for repeat in compress(range(len(new) - 1, 0, -1), map(not_, reversed(new))):
            highest[repeat - 1] = max(highest[repeat - 1], highest[repeat])
        return cls(tuple(compress(ordered, new)), tuple(compress(highest, new)))

    def __contains__(self, word: str) -> bool:
        span = self.span(len(word))
        place = bisect_left(self.words, word, span.start, span.stop)
        return place < span.stop and self.words[place] == word

    def span(self, letters: int) -> slice:
        """Where the words of that length stand in `words` and `counts`."""
        words = self.words
        return slice(bisect_left(words, letters, key=len), bisect_right(words, letters, key=len))

    @cached_property
    def lengths(self) -> dict[int, int]:
        """How many words there are of each length, shortest first."""
        longest = len(self.words[-1]) if self.words else 0
        spans = {letters: self.span(letters) for letters in range(1, longest + 1)}
        return {n: span.stop - span.start for n, span in spans.items() if span.stop > span.start}

    @cached_property
    def turkish(self) -> bool:
        """Whether I is the capital of a dotless i. A few Turkish names do not make it so."""
        if (text := "".join(self.words)).isascii():
            return False
        own = text.count("ı") + text.count("İ")
        return own > 0 and _TURKISH_RARITY * own >= text.count("i") + text.count("I")

    @cached_property
    def digest(self) -> str:
        """32 hexadecimal digits, which are also the list's id in the service."""
        return _digest(self._json())

    def to_bytes(self) -> bytes:
        """The stored form, which every later release must read."""
        return zlib.compress(self._json(), 1)

    @classmethod
    def from_bytes(cls, data: bytes) -> Self:
        """The list that `to_bytes` stored."""
        version, *fields = json.loads(text := zlib.decompress(data))
        if version != _FORMAT:
            raise WordswarmError(f"a word list is stored in format {version}; upgrade wordswarm")
        words, counts, capitals = fields
        wordlist = cls(tuple(words), None if counts is None else tuple(counts), capitals)
        vars(wordlist)["digest"] = _digest(text)  # which saves writing the text again
        return wordlist

    def _json(self) -> bytes:
        fields = [_FORMAT, self.words, self.counts, self.capitals]
        return json.dumps(fields, ensure_ascii=False, separators=(",", ":")).encode()


def _digest(text: bytes) -> str:
    return hashlib.sha256(text).hexdigest()[:32]


def _entries(words: object) -> list[str]:
    """A program's entries, trimmed and composed."""
    if isinstance(words, str | bytes) or not isinstance(words, Iterable):
        kind = type(words).__name__
        raise InputError(f"give a list of strings, not one {kind}", "words")
    entries = list(islice(words, MAX_WORDS + 1))
    if len(entries) > MAX_WORDS:
        raise TooLargeError(f"a list may hold at most {MAX_WORDS:,} words", "words")
    for index, entry in enumerate(entries):
        if not isinstance(entry, str):
            kind = type(entry).__name__
            raise InputError(f"entry {index} is of type {kind}; give strings", "words")
    return [composed(entry.strip()).strip() for entry in entries]


def _is_count(value: object) -> bool:
    return isinstance(value, Real) and -1e300 < float(value) < 1e300


def _in_order(words: Iterable[str]) -> tuple[str, ...]:
    """The distinct words, sorted a shelf at a time: those of one length and first letter.

    Words travel to their shelf joined as text, so each shelf's strings are made side by side and
    fit the processor's cache. Time then stays in step with the list, in whatever order it came.
    """
    shelves: defaultdict[tuple[int, str], list[str]] = defaultdict(list)
    remaining = iter(words)
    while batch := sorted(islice(remaining, _BATCH_WORDS), key=_initial):
        batch.sort(key=len)
        for letters, equal in groupby(batch, len):
            for initial, run in groupby(equal, _initial):
                shelves[letters, initial].append("\n".join(run))
    ordered: list[str] = []
    for key in sorted(shelves):
        ordered += dict.fromkeys(sorted("\n".join(shelves.pop(key)).split("\n")))
    if len(ordered) > MAX_WORDS:
        raise TooLargeError(f"the list has {len(ordered):,} words; the limit is {MAX_WORDS:,}")
    return tuple(ordered)
