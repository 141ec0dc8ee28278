"""Gets a process ready to run slices, and says so when that means compiling kernels."""

import sys
from collections.abc import Collection, Iterator
from contextlib import contextmanager

from wordswarm.runtime.registry import search_of
from wordswarm_workers.settings import puzzle_settings

_COMPILING = "Compiling the search kernels. This happens once, and can take a minute."


@contextmanager
def announcing_compiles() -> Iterator[None]:
    """Numba sends this event only when its cache has no such kernel."""
    from numba.core import event

    class Announcer(event.Listener):
        said = False

        def on_start(self, _: event.Event) -> None:
            if not self.said:
                print(_COMPILING, file=sys.stderr)
            self.said = True

        def on_end(self, _: event.Event) -> None:
            pass

    with event.install_listener("numba:compile", Announcer()):
        yield


def warm(kinds: Collection[str], variant: str = "") -> None:
    for kind in kinds:
        puzzle_settings(kind).apply()
    if searches := [search for search in map(search_of, kinds) if search.has_kernels]:
        with announcing_compiles():
            for search in searches:
                search.warm_variant(variant) if variant else search.warm()
