"""Gets the Numba kernels ready, and says so when that means compiling them."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from numba.core import event

from wordswarm.hangman import memo
from wordswarm.puzzles import SEARCHES
from wordswarm_cli.output import notice
from wordswarm_workers.settings import Settings


class _Announcer(event.Listener):
    said = False  # by any listener of this process

    def on_start(self, _: event.Event) -> None:
        if not self.said:
            notice("Compiling the search kernels. This happens once, and can take a minute.")
        _Announcer.said = True

    def on_end(self, _: event.Event) -> None:
        pass


@contextmanager
def announcing_compiles() -> Iterator[None]:
    """Numba sends this event only when its cache has no such kernel."""
    with event.install_listener("numba:compile", _Announcer()):
        yield


def warm(settings: Settings, kinds: Iterable[str] = SEARCHES) -> None:
    if settings.memo_mb:
        memo.configure(settings.memo_mb)
    with announcing_compiles():
        for kind in kinds:
            SEARCHES[kind].warm()


def warm_all(settings: Settings) -> None:
    """Also the graph's kernels, which no job uses."""
    from wordswarm.ladder.graph import WordGraph

    with announcing_compiles():
        graph = WordGraph(["a", "b"])
        graph.ladder("a", "b")
        graph.puzzles(steps=1, count=graph.count("a", "b"))
        graph.figures()
        warm(settings)
