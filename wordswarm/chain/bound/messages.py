"""What the solver's process is told, and what it tells. Neither Numba nor HiGHS is imported."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from wordswarm.chain.bound import DEFAULT_MEGABYTES

Numbers = NDArray[np.int64]
RAISE_IT = "raise the setting solver_mb"


@dataclass(frozen=True)
class SolverInput:
    """The best trail from the last given word. The given words before it are left out."""

    buckets: Numbers  # [word, position]; -1 for a bucket that the word cannot use
    values: Numbers  # [word]
    start: int | None
    most_words: int
    most_loops: int | None  # None if the rules set no limit that matters
    loop_stretches: int  # how many unbroken stretches of indexes allow a loop
    opening: int  # the indexes after the start that hold every loop; 0 if too many to search
    known: int  # the score of a chain that exists; only better ones matter
    stage: int  # the model to begin with
    seed: int = 0  # of HiGHS's own choices
    megabytes: int = DEFAULT_MEGABYTES  # that the process may hold


@dataclass(frozen=True)
class Update:
    """One step of the solver's progress."""

    bound: int | None = None
    stage: int | None = None  # the models before this one are solved
    # A solution: each word's two buckets, or -1s, and then the buckets at the trail's two ends.
    links: Numbers | None = None
    score: int = 0  # of the solution
    solved: bool = False  # the last model too
    failure: str | None = None  # why the solver ends short of that
    lasting: bool = False  # another try would fail in the same way
