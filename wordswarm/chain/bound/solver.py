"""The solver's process: a problem comes on standard input, and updates go to standard output."""

import os
import pickle
import sys
import threading
import time
from pathlib import Path

from wordswarm.chain.bound.messages import RAISE_IT, Update
from wordswarm.chain.bound.program import SolverError
from wordswarm.chain.bound.stages import tighten

_MEMORY = Path("/proc/self/statm")


def main() -> None:
    problem = pickle.load(sys.stdin.buffer)
    output, lock = os.fdopen(os.dup(1), "wb"), threading.Lock()
    os.dup2(2, 1)  # whatever HiGHS may print must not fall among the updates

    def tell(update: Update) -> None:
        with lock:
            pickle.dump(update, output)
            output.flush()

    def end_with_parent() -> None:
        os.read(0, 1)  # returns when the pipe closes, however the parent ended
        os._exit(0)

    def end_when_too_large() -> None:
        most_pages = problem.megabytes * 2**20 // os.sysconf("SC_PAGE_SIZE")
        while int(_MEMORY.read_text().split()[1]) < most_pages:
            time.sleep(0.05)
        tell(Update(failure=f"it met its limit of {problem.megabytes:,} MB; {RAISE_IT}"))
        os._exit(0)

    threading.Thread(target=end_with_parent, daemon=True).start()
    if _MEMORY.exists():
        threading.Thread(target=end_when_too_large, daemon=True).start()
    try:
        tighten(problem, tell)
    except BrokenPipeError:
        os._exit(0)
    except (SolverError, MemoryError) as error:
        tell(Update(failure=str(error) or "the machine had no more memory for it"))


if __name__ == "__main__":
    main()
