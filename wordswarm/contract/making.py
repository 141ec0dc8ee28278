"""An artefact that takes long, and so is made only when asked for, outside any transaction."""

import time
from collections.abc import Callable, Hashable
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from wordswarm.base.stopping import StoppedError, heeding
from wordswarm.errors import ConflictError

T = TypeVar("T")

MAX_MAKING_SECONDS = 600


@dataclass(frozen=True)
class Making(Generic[T]):
    name: str
    key: Hashable  # makings of one name and key give the same
    make: Callable[[], T]  # reads no facts, and has checkpoints

    def finish(self, stopped: Callable[[], bool] = lambda: False) -> T:
        """What is made, or `StoppedError` once `stopped` says so."""
        deadline = time.monotonic() + MAX_MAKING_SECONDS
        try:
            with heeding(lambda: stopped() or time.monotonic() > deadline):
                return self.make()
        except StoppedError:
            if time.monotonic() <= deadline:
                raise
        limit = f"the limit of {MAX_MAKING_SECONDS // 60} minutes"
        raise ConflictError(f"the {self.name} was not made within {limit}; try a smaller search")


def finished(artefact: object) -> Any:
    """What `Search.artefact` gave, made here and now if need be."""
    return artefact.finish() if isinstance(artefact, Making) else artefact
