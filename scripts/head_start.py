"""Gets ready at once what a first `wordswarm COMMAND` would wait for in turn: Redis and kernels."""

import gc
import sys
import tomllib
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from pkgutil import resolve_name

from wordswarm_embedded.redis_server import find_redis

WITH_REDIS = ("chain", "hangman", "batch", "up", "compile")  # the tests begin with the last

if __name__ == "__main__":
    gc.disable()  # it would take a twentieth of the compile
    command = sys.argv[1]
    # The project's install, and so its entry points, may not be there yet.
    project = tomllib.loads(Path("pyproject.toml").read_text())["project"]
    puzzles = project["entry-points"]["wordswarm.puzzles"]
    kinds = [kind for kind in puzzles if command in (kind, "up", "worker", "compile")]
    with ProcessPoolExecutor(len(kinds) + 1) as pool:
        if command in WITH_REDIS:
            pool.submit(find_redis)
        for kind in kinds:
            pool.submit(resolve_name(puzzles[kind]).compile)
