"""A job's log: what its slices learned at a cost, for the caches of every machine.

An entry is bytes that are true whoever wrote them, so order and repeats do not matter, and a lost
one costs only time. The log goes when its job is proven, fails or is deleted.
"""

import hashlib
import mmap
import secrets
from abc import ABC, abstractmethod
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import accumulate

from wordswarm.base.caching import MB

MAX_LOG_BYTES = 32 * MB
ENTRY_BYTES = 1024  # that an entry counts for beside its own, which bounds how many there are
KEPT_SHARE = 3 / 4  # of a full log, when it is thinned
_BOOKMARKS = 1021


class Bookmarks:
    """How far some logs have been read into one cache. Make it with the cache, and drop it with it.

    Processes that are forked later share it. A race, or a log that takes another's place, costs
    only time.
    """

    def __init__(self) -> None:
        self._cells = memoryview(mmap.mmap(-1, 16 * _BOOKMARKS)).cast("Q")

    def __getitem__(self, name: str) -> int:
        cell, tag = self._place(name)
        position, check = self._cells[cell : cell + 2]
        return position if position ^ check == tag else 0

    def __setitem__(self, name: str, position: int) -> None:
        cell, tag = self._place(name)
        self._cells[cell], self._cells[cell + 1] = position, position ^ tag

    def _place(self, name: str) -> tuple[int, int]:
        tag = int.from_bytes(hashlib.blake2b(name.encode(), digest_size=8).digest())
        return 2 * (tag % _BOOKMARKS), tag


class Log(ABC):
    name: str

    @abstractmethod
    def append(self, entries: Mapping[int, bytes]) -> None:
        """Adds entries, each under its cost, from 0 up. It costs a transaction, so call it seldom.

        A full log drops its cheapest, the oldest first. It goes on taking cheap ones, which are
        the most useful while they are new.
        """

    @abstractmethod
    def page(self, after: int) -> Sequence[tuple[int, bytes]]:
        """Some of the next entries, each with its position. Positions only grow."""

    def unread(self, bookmarks: Bookmarks) -> Iterator[bytes]:
        """The entries past the bookmark, which moves on as each is used."""
        position = 0
        while page := self.page(max(position, bookmarks[self.name])):
            for position, entry in page:
                yield entry
                bookmarks[self.name] = max(position, bookmarks[self.name])


def thinned(entries: Iterable[tuple[int, int, int]]) -> tuple[tuple[int, int], int]:
    """Given each entry's cost, position and length: the greatest cost and position that a full log
    must drop, and the bytes that are then left."""
    ranked = [*sorted(entries, reverse=True), (0, 0, MAX_LOG_BYTES)]
    sums = [0, *accumulate(length + ENTRY_BYTES for *_, length in ranked)]
    kept = bisect_right(sums, KEPT_SHARE * MAX_LOG_BYTES) - 1
    return ranked[kept][:2], sums[kept]


class MemoryLog(Log):
    """A log in this process."""

    def __init__(self) -> None:
        self.name, self.size, self._last = secrets.token_hex(8), 0, 0
        self._entries: list[tuple[int, int, bytes]] = []  # position, cost and entry

    def append(self, entries: Mapping[int, bytes]) -> None:
        for cost, entry in entries.items():
            self._last += 1
            self._entries.append((self._last, cost, entry))
            self.size += len(entry) + ENTRY_BYTES
        if self.size > MAX_LOG_BYTES:
            cut, self.size = thinned((cost, at, len(entry)) for at, cost, entry in self._entries)
            self._entries = [one for one in self._entries if (one[1], one[0]) > cut]

    def page(self, after: int) -> Sequence[tuple[int, bytes]]:
        first = bisect_right(self._entries, after, key=lambda one: one[0])
        return [(position, entry) for position, _, entry in self._entries[first:]]
