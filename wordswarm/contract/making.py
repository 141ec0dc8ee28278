"""An artefact that takes long, and so is made only when asked for, outside any transaction."""

import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from wordswarm.base.fields import Json
from wordswarm.base.stopping import StoppedError, heeding
from wordswarm.errors import ConflictError

T = TypeVar("T")

MAX_MAKING_SECONDS = 600  # of its own thread's work, however long it pauses


@dataclass(frozen=True)
class Making(Generic[T]):
    """The service makes it on a worker, which gets it from `Search.making` by name and terms."""

    name: str
    terms: Json  # all that it depends on, beside the request's question, seed and word list
    make: Callable[[], T]  # gives JSON, and has checkpoints, where it may pause and holds no lock

    def finish(self, stopped: Callable[[], bool] = lambda: False) -> T:
        """What is made, or `StoppedError` once `stopped` says so."""
        deadline = time.thread_time() + MAX_MAKING_SECONDS
        try:
            with heeding(lambda: stopped() or time.thread_time() > deadline):
                return self.make()
        except StoppedError:
            if time.thread_time() <= deadline:
                raise
        limit = f"the limit of {MAX_MAKING_SECONDS // 60} minutes"
        raise ConflictError(f"the {self.name} was not made within {limit}; try a smaller search")


def finished(artefact: object) -> Any:
    """What `Search.artefact` gave, made here and now if need be."""
    return artefact.finish() if isinstance(artefact, Making) else artefact
