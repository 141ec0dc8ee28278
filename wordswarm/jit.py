"""How the kernels of chains and hangman are compiled.

None of them allocates, so all are compiled without reference counts (`_nrt=False`), which would
otherwise cost two atomic operations for each array of a NamedTuple at each call.
"""

import zlib
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any, TypeVar, cast

import numba

F = TypeVar("F", bound=Callable[..., Any])

_njit: Any = partial(cast(Any, numba.njit), _nrt=False, error_model="numpy", no_cfunc_wrapper=True)


def kernel(function: F) -> F:
    """Compiles a function that Python calls, and caches it.

    Numba's cache notices a change to the kernel's own file alone. Its entries are filed by name,
    so the name is given a checksum of the files of the helpers that the module imports.
    """
    sources = {getattr(value, "source_file", "") for value in function.__globals__.values()}
    text = b"".join(Path(source).read_bytes() for source in sorted(sources) if source)
    function.__qualname__ += f"_{zlib.crc32(text):08x}"
    return cast(F, _njit(cache=True, nogil=True)(function))


def helper(function: F, **options: bool) -> F:
    """Lets kernels, and only kernels, call a function.

    Its integer arguments are widened, or it would be compiled anew for each mix of widths.
    """
    compiled = _njit(no_cpython_wrapper=True, **options)(function)
    compiled.source_file = function.__code__.co_filename
    if typed := getattr(compiled, "get_call_template", None):  # absent when the JIT is off
        compiled.get_call_template = lambda args, keywords: typed(
            tuple(map(_widened, args)), keywords
        )
    return cast(F, compiled)


def _widened(kind: object) -> object:
    return numba.types.int64 if isinstance(kind, numba.types.Integer) else kind


def inline(function: F) -> F:
    """A helper so small, or so hot, that passing its arguments would cost as much as its work."""
    return helper(function, forceinline=True)
