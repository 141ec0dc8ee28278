"""The table of what is known about candidate sets: fixed in size, shared by every job.

A set's key is drawn from its job's candidates and objective, so jobs never read each other's
entries. `core.entries` has the layout, and why threads and processes need no lock.
"""

import mmap
from collections import defaultdict
from functools import cache

import numpy as np
from numpy.typing import NDArray

from wordswarm.contract import Bookmarks
from wordswarm.errors import InputError, UnavailableError

DEFAULT_MEGABYTES = 128
ENTRY_WORDS, ENTRY_BYTES = 4, 32
PLACES = 4  # that a set may have; they are two cache lines
EFFORT, EFFORT_MASK = 26, 63  # where an entry's second word has log2 of the steps that it took

_LOGGED = b"bounds 1"  # begins an entry of a log, and changes with the layout of keys or bounds
_RANKS = (64, 512)  # at which the bounds of a slice are cut, so that a full log keeps the costliest

_megabytes = DEFAULT_MEGABYTES
_shared: NDArray[np.int64] | None = None


def configure(megabytes: int) -> None:
    """Sets the table's size. A change of size forgets what the table held."""
    global _megabytes, _shared
    if megabytes < 1:
        raise InputError(f"a memo table of {megabytes} MB is too small; give 1 or more")
    if megabytes != _megabytes:
        _megabytes, _shared = megabytes, None
        table.cache_clear()
        bookmarks.cache_clear()


def share(processes: int) -> None:
    """Makes one table, that many times the size, for the processes that this one will fork."""
    global _shared
    try:
        pages = mmap.mmap(-1, processes * _megabytes * 2**20)
    except OSError as error:
        raise _no_room(processes) from error
    _shared = np.frombuffer(pages, np.int64).reshape(-1, ENTRY_WORDS)
    table.cache_clear()
    bookmarks.cache_clear()
    bookmarks()  # now, so that they share these too


@cache
def bookmarks() -> Bookmarks:
    """How far each job's log has been read into the table."""
    return Bookmarks()


@cache
def table() -> NDArray[np.int64]:
    """The table, which is made on first use."""
    try:
        return empty(_megabytes * 2**20 // ENTRY_BYTES) if _shared is None else _shared
    except MemoryError as error:
        raise _no_room(1) from error


def empty(entries: int) -> NDArray[np.int64]:
    """A table with room for a multiple of `PLACES` entries."""
    words = np.zeros((entries + PLACES) * ENTRY_WORDS, np.int64)
    start = -words.ctypes.data % (PLACES * ENTRY_BYTES) // 8
    return words[start:][: entries * ENTRY_WORDS].reshape(-1, ENTRY_WORDS)


def _no_room(processes: int) -> UnavailableError:
    each = f" ({_megabytes:,} MB for each of {processes:,} workers)" * (processes > 1)
    return UnavailableError(
        f"there is not enough memory for hangman's memo table of {processes * _megabytes:,} MB"
        f"{each}; lower WORDSWARM_MEMO_MB, or in Python the size given to memo.configure"
    )


def packed(entries: NDArray[np.int64]) -> dict[int, bytes]:
    """Entries for a log, in a few parts, each under the effort of its costliest."""
    ranked = entries[np.argsort(-(entries[:, 1] >> EFFORT & EFFORT_MASK))].astype("<i8")
    logged: defaultdict[int, bytes] = defaultdict(lambda: _LOGGED)
    for part in filter(len, np.split(ranked, _RANKS)):
        logged[int(part[0, 1]) >> EFFORT & EFFORT_MASK] += part.tobytes()
    return logged


def unpacked(logged: bytes) -> NDArray[np.int64]:
    """The entries in a value of `packed`; none in anything else that a log holds."""
    data = logged[len(_LOGGED) :] if logged.startswith(_LOGGED) else b""
    return np.frombuffer(data, "<i8").reshape(-1, ENTRY_WORDS).astype(np.int64)
