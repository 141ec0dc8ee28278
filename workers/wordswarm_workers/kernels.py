"""Gets a process ready to run slices, and says so when that means compiling kernels."""

import sys
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from functools import cache

from wordswarm.contract import Request, Search
from wordswarm.errors import WordswarmError
from wordswarm.runtime.registry import PUZZLES, is_ours, search_of
from wordswarm_workers.settings import puzzle_settings

_COMPILING = "Compiling the search kernels. This happens once, and can take a minute."


class CannotCompileError(WordswarmError):
    """A plug-in's own hook failed."""


@cache
def _announce() -> None:
    print(_COMPILING, file=sys.stderr)


@contextmanager
def announcing_compiles() -> Iterator[None]:
    """Numba sends this event only when its cache has no such kernel."""
    from numba.core import event

    class Announcer(event.Listener):
        def on_start(self, _: event.Event) -> None:
            _announce()

        def on_end(self, _: event.Event) -> None:
            pass

    with event.install_listener("numba:compile", Announcer()):
        yield


def warm(kinds: Collection[str], request: Request | None = None) -> None:
    """For any request of those kinds, or for the one alone."""
    for kind in kinds:
        puzzle_settings(kind).apply()
        if (search := search_of(kind)).compile.__code__ is not Search.compile.__code__:
            with announcing_compiles():  # which loads Numba
                try:
                    search.compile(request)
                except Exception as error:
                    if is_ours(PUZZLES[kind]):
                        raise
                    cause = " ".join(f"{type(error).__name__}: {error}".split())[:300]
                    raise CannotCompileError(
                        f"the puzzle {kind!r} cannot be compiled ({cause})"
                    ) from error
