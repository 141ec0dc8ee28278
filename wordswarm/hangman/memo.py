"""The table of what is known about candidate sets: fixed in size, shared by every job.

A set's key is drawn from its job's candidates and objective, so jobs never read each other's
entries. `core.entries` has the layout, and why threads and processes need no lock.
"""

import base64
import mmap
from collections.abc import Iterable
from functools import cache

import numpy as np
from numpy.typing import NDArray

from wordswarm.errors import InputError, UnavailableError

DEFAULT_MEGABYTES = 128
ENTRY_WORDS, ENTRY_BYTES = 4, 32
EFFORT, EFFORT_MASK = 26, 63  # where an entry's second word has log2 of the steps that it took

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


def share(processes: int) -> None:
    """Makes one table, that many times the size, for the processes that this one will fork."""
    global _shared
    try:
        pages = mmap.mmap(-1, processes * _megabytes * 2**20)
    except OSError as error:
        raise _no_room(processes) from error
    _shared = np.frombuffer(pages, np.int64).reshape(-1, ENTRY_WORDS)
    table.cache_clear()


@cache
def table() -> NDArray[np.int64]:
    """The table, which is made on first use."""
    try:
        return empty(_megabytes * 2**20 // ENTRY_BYTES) if _shared is None else _shared
    except MemoryError as error:
        raise _no_room(1) from error


def empty(entries: int) -> NDArray[np.int64]:
    """A table with room for an even number of entries. A set's two places are one cache line."""
    words = np.zeros(entries * ENTRY_WORDS + 8, np.int64)
    return words[-words.ctypes.data % 64 // 8 :][: entries * ENTRY_WORDS].reshape(-1, ENTRY_WORDS)


def _no_room(processes: int) -> UnavailableError:
    each = f" ({_megabytes:,} MB for each of {processes:,} workers)" * (processes > 1)
    return UnavailableError(
        f"there is not enough memory for hangman's memo table of {processes * _megabytes:,} MB"
        f"{each}; lower WORDSWARM_MEMO_MB, or in Python the size given to memo.configure"
    )


def costliest(entries: NDArray[np.int64], count: int) -> str:
    """The entries that took longest to prove, as text for other machines' tables."""
    order = np.argsort(-(entries[:, 1] >> EFFORT & EFFORT_MASK), kind="stable")
    return base64.b64encode(entries[order[:count]].astype("<i8").tobytes()).decode()


def unpacked(texts: Iterable[str]) -> NDArray[np.int64]:
    """The entries in some texts of `costliest`."""
    packed = b"".join(map(base64.b64decode, texts))
    return np.frombuffer(packed, "<i8").reshape(-1, ENTRY_WORDS).astype(np.int64)
