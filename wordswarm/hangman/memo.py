"""The process's table of what is known about candidate sets: fixed in size, shared by every job.

A set's key is drawn from its job's candidates and objective, so jobs never read each other's
entries. `kernels.entries` has the layout, and why threads need no lock.
"""

from functools import cache

import numpy as np
from numpy.typing import NDArray

from wordswarm.errors import InputError

DEFAULT_MEGABYTES = 128
ENTRY_BYTES = 24

_megabytes = DEFAULT_MEGABYTES


def configure(megabytes: int) -> None:
    """Sets the table's size. A change of size forgets what the table held."""
    global _megabytes
    if megabytes < 1:
        raise InputError(f"a memo table of {megabytes} MB is too small; give 1 or more")
    if megabytes != _megabytes:
        _megabytes = megabytes
        table.cache_clear()


@cache
def table() -> NDArray[np.int64]:
    """The table, which is made on first use."""
    return empty(_megabytes * 2**20 // ENTRY_BYTES)


def empty(entries: int) -> NDArray[np.int64]:
    """A table with room for that many entries, and at least two."""
    return np.zeros((max(2, entries), 3), np.int64)
