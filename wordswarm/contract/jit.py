"""How kernels are compiled, and the cache that keeps them.

Numba's own cache notices a change to a kernel's file alone, and fails for ever on a damaged entry.
Ours names each file by all that the machine code was made from, so checkouts can share it.
"""

import hashlib
import inspect
import os
import pickle
import sys
import zlib
from collections.abc import Callable
from contextlib import suppress
from enum import EnumType
from pathlib import Path
from types import CodeType, FunctionType, ModuleType
from typing import Any, TypeVar, cast

import numba
import numpy as np
from numba.core import caching, compiler, config, serialize
from platformdirs import user_cache_path

F = TypeVar("F", bound=Callable[..., Any])

CACHE_BYTES = 64 << 20  # dozens of versions of every kernel; the least recently used go first
_UNUSABLE = OSError, RuntimeError  # the latter for a user with no home, and so no cache folder
_LIBRARIES = ("numba", "numpy", "llvmlite")  # known by their versions
# Reference counts (`_nrt`) would cost two atomic operations for each array at each call.
_OPTIONS = {"_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}
# Those of Numba's settings that change the machine code. The processor's are in `magic_tuple`.
_SETTINGS = (
    "BOUNDSCHECK", "DEBUG_ARRAY_OPT_RUNTIME", "DEBUG_JIT", "DEBUG_NRT", "DEBUG_NRT_STACK_LIMIT",
    "DEBUGINFO_DEFAULT", "ENABLE_AVX", "ENABLE_PROFILING", "EXTEND_VARIABLE_LIFETIMES",
    "JIT_COVERAGE", "LLVM_REFPRUNE_FLAGS", "LLVM_REFPRUNE_PASS", "LOOP_VECTORIZE", "OPT",
    "PARFOR_MAX_TUPLE_SIZE", "SLP_VECTORIZE", "USING_SVML",
)  # fmt: skip


def kernel(function: F, **options: bool) -> F:
    """Compiles a function that Python calls, and caches it. It cannot allocate."""
    compiled = cast(Any, numba).njit(nogil=True, **_OPTIONS | options)(function)
    compiled._cache = _Cache(compiled)
    return cast(F, compiled)


def allocating_kernel(function: F) -> F:
    """A kernel that makes arrays."""
    return kernel(function, _nrt=True)


def helper(function: F, **options: bool) -> F:
    """Lets kernels, and only kernels, call a function.

    Its integer arguments are widened, or it would be compiled anew for each mix of widths.
    """
    compiled = cast(Any, numba).njit(no_cpython_wrapper=True, **_OPTIONS | options)(function)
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


class _Cache(caching.NullCache):
    """A file for each signature. One that is damaged, or cannot be written, is compiled again."""

    def __init__(self, compiled: Any) -> None:
        self._compiled = compiled

    def _file(self, signature: object, context: Any) -> Path:
        tools = sys.implementation.cache_tag, numba.__version__, np.__version__
        target = context.codegen().magic_tuple(), [getattr(config, name) for name in _SETTINGS]
        made_from = _describe((self._compiled, signature, _widened, tools, target), [])
        folder = Path(cast(Any, config).CACHE_DIR or user_cache_path("wordswarm") / "kernels")
        key = hashlib.sha256(repr(made_from).encode()).hexdigest()[:32]
        return folder / f"{self._compiled.__name__}-{key}.kernel"

    def load_overload(self, sig: object, target_context: Any) -> Any:
        target_context.refresh()
        with suppress(*_UNUSABLE, zlib.error):  # zlib has a checksum
            file = self._file(sig, target_context)
            with suppress(OSError):
                os.utime(file)
            parts = pickle.loads(zlib.decompress(file.read_bytes()))
            return cast(Any, compiler).CompileResult._rebuild(target_context, *parts)

    def save_overload(self, sig: object, cres: Any) -> None:
        if cres.library.has_dynamic_globals:  # addresses that hold in this process alone
            return
        with suppress(*_UNUSABLE):
            file, room = self._file(sig, cres.target_context), CACHE_BYTES
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_bytes(zlib.compress(cast(Any, serialize).dumps(cres._reduce())))
            for kept in sorted(file.parent.glob("*.kernel"), key=os.path.getmtime, reverse=True):
                if (room := room - kept.stat().st_size) < 0:
                    kept.unlink()


def _describe(value: Any, seen: list[object], names: tuple[str, ...] = ()) -> object:
    """All that compiling takes from a value: its code, options, constants, callees and layouts.

    Comments, docstrings, line numbers and paths are left out. Of a module, only `names` count.
    """
    parts: list[object]
    match inspect.unwrap(value) if callable(value) else value:
        case FunctionType() | ModuleType() as known if _home(known) in _LIBRARIES:
            return known.__name__
        case FunctionType() as known if known in seen:
            return seen.index(known)
        case FunctionType(__code__=code) as function:
            seen.append(function)
            names = _names(code)
            constants = (None if it is function.__doc__ else it for it in code.co_consts)
            code = code.replace(co_consts=tuple(constants))
            parts = [function.__module__, function.__qualname__, code, function.__defaults__]
            parts += [getattr(value, "targetoptions", None), *map(function.__globals__.get, names)]
            parts += [cell.cell_contents for cell in function.__closure__ or ()]
        case CodeType() as code:
            parts = [code.co_code, code.co_names, code.co_varnames, code.co_consts]
        case ModuleType():
            found = [(name, vars(value).get(name)) for name in names]
            return [_describe(it, seen, tuple(n for n in names if n != name)) for name, it in found]
        case numba.types.Type():
            parts = [value.name, value.key]
        case np.ndarray():
            parts = [value.dtype, value.shape, value.strides, value.tobytes()]
        case tuple() | list() | EnumType():
            parts = [type(value), *value]
        case _:
            return repr(value), getattr(value, "_fields", None)
    return [_describe(part, seen, names) for part in parts]


def _home(value: FunctionType | ModuleType) -> str:
    return getattr(value, "__module__", value.__name__).partition(".")[0]


def _names(code: CodeType) -> tuple[str, ...]:
    inner = [_names(constant) for constant in code.co_consts if isinstance(constant, CodeType)]
    return sum(inner, code.co_names)
