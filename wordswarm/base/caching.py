"""Caches that are bounded in bytes."""

import sys
from collections.abc import Callable, Collection, Hashable
from functools import wraps
from itertools import islice
from threading import Lock
from typing import Any, ParamSpec, TypeVar

import cachetools
from cachetools.keys import hashkey

MB = 2**20
_SAMPLE = 64  # members that stand for a larger collection

P = ParamSpec("P")
V = TypeVar("V")


def bytes_in(value: object) -> int:
    """About how much memory the value holds, with its members and attributes.

    Whatever has `nbytes`, as an array does, is taken at its word. So an object that fills itself
    in later should have an `nbytes` that counts what is to come.
    """
    seen: set[int] = set()

    def measure(part: object) -> int:
        if id(part) in seen:
            return 0
        seen.add(id(part))
        if isinstance(stated := getattr(part, "nbytes", None), int):
            return stated
        size = sys.getsizeof(part)
        if isinstance(part, dict):
            return size + members(part.keys()) + members(part.values())
        if isinstance(part, tuple | list | set | frozenset):
            return size + members(part)
        return size + (0 if callable(part) else members(getattr(part, "__dict__", {}).values()))

    def members(parts: Collection[object]) -> int:
        step = len(parts) // _SAMPLE or 1
        sample = parts[::step] if isinstance(parts, tuple | list) else list(islice(parts, _SAMPLE))
        return sum(map(measure, sample)) * len(parts) // (len(sample) or 1)

    return measure(value)


def _by_digests(*args: object, **kwargs: object) -> Hashable:
    return hashkey(*[getattr(it, "digest", it) for it in args], **kwargs)


def cached(
    max_bytes: int, *, key: Callable[..., Hashable] = _by_digests
) -> Callable[[Callable[P, V]], Callable[P, V]]:
    """Keeps a function's most recently used results, within `max_bytes` by `bytes_in`.

    A key is kept alive too, and so is counted. The usual one has a list's digest, not the list. A
    result past the bound is kept alone, since the job that needs it will ask again at once.
    """

    def decorate(function: Callable[P, V]) -> Callable[P, V]:
        def keyed(*args: P.args, **kwargs: P.kwargs) -> tuple[Hashable, V]:
            return key(*args, **kwargs), function(*args, **kwargs)

        cache: cachetools.LRUCache[Hashable, Any] = cachetools.LRUCache(
            max_bytes, getsizeof=lambda entry: min(bytes_in(entry), max_bytes)
        )
        remembered = cachetools.cached(cache, key, lock=Lock())(keyed)

        @wraps(function)
        def result(*args: P.args, **kwargs: P.kwargs) -> V:
            return remembered(*args, **kwargs)[1]

        return result

    return decorate
