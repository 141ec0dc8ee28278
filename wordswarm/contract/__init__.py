"""What a puzzle is written against, whether it is ours or a plug-in. See docs/plug-ins.md.

A puzzle is a `Request`, a `Result` and a `Search`, which its package names in the entry-point group
`wordswarm.puzzles`. One that only tries independent pieces and keeps the best is a `PieceSearch`.
Kernels are made with `wordswarm.contract.jit`, which is apart since it loads Numba.
"""

from wordswarm.base.caching import MB, cached
from wordswarm.base.fields import Json, Letters, Seconds, Word, Words
from wordswarm.base.stopping import StoppedError, checkpoint, heeded, heeding
from wordswarm.contract.local import LocalRun, MemoryFacts
from wordswarm.contract.log import Bookmarks, Log, MemoryLog
from wordswarm.contract.making import Making, finished
from wordswarm.contract.models import REPLY, Extension, Request, Result, StoppedBy
from wordswarm.contract.pieces import PieceRequest, PieceResult, PieceSearch
from wordswarm.contract.search import (
    AnySearch,
    Capacity,
    Facts,
    PuzzleSettings,
    Report,
    Search,
    Slice,
    Watch,
)
from wordswarm.errors import IllegalAnswerError, InputError
from wordswarm.lists.lexicon import normalise, usable
from wordswarm.lists.wordlist import WordList

__all__ = [
    "MB", "REPLY", "AnySearch", "Bookmarks", "Capacity", "Extension", "Facts", "IllegalAnswerError",
    "InputError", "Json", "Letters", "LocalRun", "Log", "Making", "MemoryFacts", "MemoryLog",
    "PieceRequest", "PieceResult", "PieceSearch", "PuzzleSettings", "Report", "Request", "Result",
    "Search", "Seconds", "Slice", "StoppedBy", "StoppedError", "Watch", "Word", "WordList", "Words",
    "cached", "checkpoint", "finished", "heeded", "heeding", "normalise", "usable",
]  # fmt: skip
