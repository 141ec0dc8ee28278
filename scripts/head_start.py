"""Gets ready at once what a first `wordswarm COMMAND` would wait for in turn: Redis and kernels."""

import gc
import sys
from concurrent.futures import ProcessPoolExecutor

from wordswarm.runtime.registry import PUZZLES, search_of
from wordswarm_embedded.redis_server import find_redis

if __name__ == "__main__":
    gc.disable()  # it would take a twentieth of the compile
    command = sys.argv[1]
    kinds = [kind for kind in PUZZLES if command in (kind, "up", "worker", "compile")]
    with ProcessPoolExecutor(len(kinds) + 1) as pool:
        pool.submit(find_redis)
        for search in map(search_of, kinds):
            pool.submit(search.compile)
