import os
import signal
import subprocess
import sys

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")
# A shell's background job ignores Ctrl-C, and so would every command that the tests start.
signal.signal(signal.SIGINT, signal.default_int_handler)


def pytest_xdist_auto_num_workers():
    """Two more than the cores, since at any moment some tests only wait."""
    return min(os.cpu_count() + 2, 12)


def pytest_xdist_setupnodes():
    """Once, so that pytest's workers do not all compile the same kernels."""
    subprocess.run([sys.executable, "-m", "wordswarm_cli", "compile"], check=True)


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
