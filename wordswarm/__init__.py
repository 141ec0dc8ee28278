"""wordswarm: hard word searches, each with a bound on how good the answer is.

The names here are the public library. Each is loaded at first use, which keeps the command quick.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from wordswarm.errors import (
    BusyError,
    ConflictError,
    InputError,
    JobFailedError,
    NotFoundError,
    UnavailableError,
    WordswarmError,
)
from wordswarm.version import VERSION as __version__

if TYPE_CHECKING:
    from wordswarm.chain.models import ChainResult
    from wordswarm.hangman.guess.models import GuessResult
    from wordswarm.hangman.models import HangmanResult
    from wordswarm.ladder.graph import WordGraph
    from wordswarm.ladder.models import LadderResult
    from wordswarm.lists.reader import read_wordlist
    from wordswarm.remote.client import Client, RemoteBatch, RemoteJob
    from wordswarm.remote.replies import Batch, Job
    from wordswarm.solve import guess_letter, solve_chain, solve_hangman, solve_ladder, solve_puzzle

_MODULES = {
    "Batch": "remote.replies",
    "ChainResult": "chain.models",
    "Client": "remote.client",
    "GuessResult": "hangman.guess.models",
    "HangmanResult": "hangman.models",
    "Job": "remote.replies",
    "LadderResult": "ladder.models",
    "RemoteBatch": "remote.client",
    "RemoteJob": "remote.client",
    "WordGraph": "ladder.graph",
    "guess_letter": "solve",
    "read_wordlist": "lists.reader",
    "solve_chain": "solve",
    "solve_hangman": "solve",
    "solve_ladder": "solve",
    "solve_puzzle": "solve",
}

__all__ = [
    "Batch",
    "BusyError",
    "ChainResult",
    "Client",
    "ConflictError",
    "GuessResult",
    "HangmanResult",
    "InputError",
    "Job",
    "JobFailedError",
    "LadderResult",
    "NotFoundError",
    "RemoteBatch",
    "RemoteJob",
    "UnavailableError",
    "WordGraph",
    "WordswarmError",
    "__version__",
    "guess_letter",
    "read_wordlist",
    "solve_chain",
    "solve_hangman",
    "solve_ladder",
    "solve_puzzle",
]


def __getattr__(name: str) -> object:
    if name not in _MODULES:
        raise AttributeError(f"module 'wordswarm' has no attribute {name!r}")
    return getattr(import_module(f"wordswarm.{_MODULES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
