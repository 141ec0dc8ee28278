"""The table of what is known about candidate sets: fixed in size, shared by every job.

A set's key is drawn from its job's candidates and objective, so jobs never read each other's
entries. `kernels.entries` has the layout, and why threads and processes need no lock.
"""

import base64
import mmap
from collections.abc import Iterable
from functools import cache

import numpy as np
from numpy.typing import NDArray

from wordswarm.errors import InputError

DEFAULT_MEGABYTES = 128
ENTRY_BYTES = 24
EFFORT, EFFORT_MASK = 45, 511  # where an entry's third word has log2 of the steps that it took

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
    entries = processes * _megabytes * 2**20 // ENTRY_BYTES
    _shared = np.frombuffer(mmap.mmap(-1, entries * ENTRY_BYTES), np.int64).reshape(entries, 3)
    table.cache_clear()


@cache
def table() -> NDArray[np.int64]:
    """The table, which is made on first use."""
    return empty(_megabytes * 2**20 // ENTRY_BYTES) if _shared is None else _shared


def empty(entries: int) -> NDArray[np.int64]:
    """A table with room for that many entries, and at least two."""
    return np.zeros((max(2, entries), 3), np.int64)


def costliest(entries: NDArray[np.int64], count: int) -> str:
    """The entries that took longest to prove, as text for other machines' tables."""
    order = np.argsort(-(entries[:, 2] >> EFFORT & EFFORT_MASK), kind="stable")
    return base64.b64encode(entries[order[:count]].astype("<i8").tobytes()).decode()


def unpacked(texts: Iterable[str]) -> NDArray[np.int64]:
    """The entries in some texts of `costliest`."""
    packed = b"".join(map(base64.b64decode, texts))
    return np.frombuffer(packed, "<i8").reshape(-1, 3).astype(np.int64)
