"""A word list as read, before any puzzle's options apply."""

import hashlib
import json
import unicodedata
import zlib
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Self


@dataclass(frozen=True, eq=False)
class WordList:
    """Distinct words in NFC, in their own case. Two lists with one digest are the same list."""

    words: tuple[str, ...]
    counts: tuple[float, ...] | None = None  # how common each word is; more is commoner
    capitals: bool = False  # read from a file that is wholly in capitals

    @classmethod
    def of(cls, words: Iterable[str]) -> Self:
        """The list of words that a program gives, or `InputError`."""
        return cls(tuple(sorted({unicodedata.normalize("NFC", word) for word in words})))

    @cached_property
    def digest(self) -> str:
        """32 hexadecimal digits, which are also the list's id in the service."""
        return hashlib.sha256(self._json()).hexdigest()[:32]

    def to_bytes(self) -> bytes:
        """The stored form, which every later release must read."""
        return zlib.compress(self._json(), 1)

    @classmethod
    def from_bytes(cls, data: bytes) -> Self:
        _, words, counts, capitals = json.loads(zlib.decompress(data))
        return cls(tuple(words), counts and tuple(counts), capitals)

    def _json(self) -> bytes:
        return json.dumps([1, self.words, self.counts, self.capitals]).encode()
