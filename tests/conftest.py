import gc
import os
import signal
from contextlib import ExitStack

import pytest
from hypothesis import settings

from rig.forks import fork_servers

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")
# A shell's background job ignores Ctrl-C, and so would every command that the tests start.
signal.signal(signal.SIGINT, signal.default_int_handler)
os.environ["OPENBLAS_NUM_THREADS"] = "1"  # unused, its threads spin as NumPy loads
gc.set_threshold(50_000)  # as the command does; the usual 700 costs seconds as libraries load


def pytest_xdist_auto_num_workers():
    """Two more than the cores, since at any moment some tests only wait."""
    return min(os.cpu_count() + 2, 12)


def pytest_xdist_setupnodes(config):
    """Once, so that pytest's workers do not all compile the same kernels, and share the forks."""
    config.add_cleanup((stack := ExitStack()).close)
    stack.enter_context(fork_servers())


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """A file's tests run in order on one of pytest's workers, and so share its services.

    Those that only run the command go to any worker, last, so that all workers end together.
    """

    def turn(item):
        scopes = {made[-1].scope for made in item._fixtureinfo.name2fixturedefs.values()}
        if "module" in scopes:
            return 0  # the longest files
        return 2 if "wordswarm" in item.fixturenames and "service" not in item.fixturenames else 1

    items.sort(key=turn)
    for item in items:
        if turn(item) < 2:
            item.add_marker(pytest.mark.xdist_group(f"{item.path.parent.name}-{item.path.stem}"))


@pytest.fixture(scope="session")
def postgres():
    from rig.postgres import Postgres

    with Postgres() as server:
        yield server
