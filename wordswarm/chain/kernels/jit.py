"""How the chain's kernels are compiled.

None of them allocates, so all are compiled without reference counts (`_nrt=False`), which would
otherwise cost two atomic operations for each array of a NamedTuple at each call.
"""

import zlib
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar, cast

from numba import njit
from numba.extending import register_jitable

F = TypeVar("F", bound=Callable[..., Any])

_OPTIONS = {"_nrt": False, "error_model": "numpy"}


def kernel(function: F) -> F:
    """Compiles a function that Python calls, and caches it.

    Numba's cache notices a change to the kernel's own file alone. Its entries are filed by name,
    so the name is given a checksum of the files of the helpers that the module imports.
    """
    sources = {getattr(value, "source_file", "") for value in function.__globals__.values()}
    text = b"".join(Path(source).read_bytes() for source in sorted(sources) if source)
    function.__qualname__ += f"_{zlib.crc32(text):08x}"
    return cast(F, njit(cache=True, nogil=True, no_cfunc_wrapper=True, **_OPTIONS)(function))


def helper(function: F, **options: bool) -> F:
    """Lets kernels call a function."""
    vars(function)["source_file"] = function.__code__.co_filename
    return cast(F, register_jitable(**_OPTIONS, **options)(function))


def inline(function: F) -> F:
    """A helper so small, or so hot, that passing its arguments would cost as much as its work."""
    return helper(function, forceinline=True)
