"""Fixtures for tests that use the command and HTTP alone, as a user would."""

from contextlib import nullcontext
from types import SimpleNamespace

import httpx
import pytest

from rig.cluster import FAULTY_WORDSWARM, Cluster
from rig.forks import fork_servers
from tests.acceptance.browser import Tab, chromium
from tests.acceptance.shell import Shell
from wordswarm import solve_chain


@pytest.fixture(scope="session", autouse=True)
def compiled(worker_id):
    """No test's deadline should have to allow for compiling."""
    # With several workers, `pytest_xdist_setupnodes` has seen to it.
    with fork_servers() if worker_id == "master" else nullcontext():
        yield


@pytest.fixture
def wordswarm(tmp_path):
    """Runs the command in `tmp_path`, with a home of its own and no service. See `Shell`."""
    shell = Shell(tmp_path)
    yield shell
    shell.close()


@pytest.fixture(scope="session")
def service(tmp_path_factory):
    """Redis, the API and two workers on SQLite, shared by all tests: `.url`, `.client`.

    A chain that is given ten minutes or more takes little CPU there. See `rig/faulty.py`.
    """
    folder = tmp_path_factory.mktemp("service")
    with Cluster(f"sqlite:///{folder}/jobs.db", folder, RESTING="1") as cluster:
        cluster.add_workers(2, FAULTY_WORDSWARM)
        cluster.wait_for_workers(2)
        yield cluster


@pytest.fixture
def http(service):
    """An httpx client for `service`. The jobs that a test leaves running are cancelled."""
    # Plain HTTP: loading certificates takes longer than most tests.
    with httpx.Client(base_url=service.url, timeout=60, verify=False) as client:
        yield client
    for state in ("queued", "running"):
        for job in service.client.jobs(state=state):
            service.client.job(job.id).cancel()


def chain_of(start, restarts):
    """A request, and its chain from an undisturbed local run."""
    fields = {"start": start, "seed": 5, "restarts": restarts}
    return SimpleNamespace(fields=fields, words=solve_chain(**fields).words)


@pytest.fixture(scope="session")
def seeded_chain(compiled):
    """A few short slices."""
    return chain_of("cat", 8)


@pytest.fixture(scope="session")
def long_chain(compiled):
    """Long enough for a test to see it running, and then to break something."""
    return chain_of("moon", 24)


@pytest.fixture(scope="module")
def context():
    with chromium() as browser:
        yield browser.new_context()


@pytest.fixture
def tab(context, service, http):
    """Every test also promises that nothing went wrong in the page."""
    opened = Tab(context, service.url)
    yield opened
    opened.page.close()
    assert opened.errors == []
