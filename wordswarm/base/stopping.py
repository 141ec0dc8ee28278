"""Lets long set-up, however deep in the calls, heed the stop flag of the slice that needs it."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from itertools import chain, islice
from typing import TypeVar

T = TypeVar("T")

_BATCH = 10_000  # items between two looks at the flag: some milliseconds of plain Python
_stopped: ContextVar[Callable[[], bool]] = ContextVar("stopped", default=lambda: False)


class StoppedError(Exception):
    """The work was given up at a checkpoint. Whoever began `heeding` catches this."""


@contextmanager
def heeding(stopped: Callable[[], bool]) -> Iterator[None]:
    """Within this, the thread's checkpoints ask `stopped`. Elsewhere they do nothing."""
    token = _stopped.set(stopped)
    try:
        yield
    finally:
        _stopped.reset(token)


def checkpoint() -> None:
    if _stopped.get()():
        raise StoppedError


def heeded(items: Iterable[T]) -> Iterable[T]:
    """The items, with a checkpoint before each batch of them."""
    remaining = iter(items)

    def batch() -> list[T]:
        checkpoint()
        return list(islice(remaining, _BATCH))

    return chain.from_iterable(iter(batch, []))
