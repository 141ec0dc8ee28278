"""The wheel and the example plug-in in a fresh environment, with every dependency at its floor."""

import gzip
import os
import subprocess
import sys
from pathlib import Path

import httpx
import pytest
from playwright.sync_api import expect

from rig.cluster import ROOT, Cluster, clean_environment
from tests.acceptance.browser import Tab
from wordswarm.runtime.registry import PUZZLES, is_ours

pytestmark = pytest.mark.skipif(not os.environ.get("CI"), reason="it installs packages; set CI=1")

UV = Path(sys.executable).with_name("uv")
SAMPLES = {
    "ladder": ({"start": "cold", "end": "warm"}, "length", 5),
    "chain": ({"start": "moon", "max_words": 3, "scoring": "count", "time": 60}, "score", 3),
    "hangman": ({"board": "_ills", "objective": "misses"}, "optimal", True),
    "guess": ({"board": "q___k"}, "guess", "u"),
}


def run(*command, **options):
    done = subprocess.run(command, capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stderr
    return done.stdout


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    """Its command. The floors of Numba and NumPy are their pins, so no kernel is compiled again."""
    folder = tmp_path_factory.mktemp("installed")
    run(sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", folder, cwd=ROOT)
    run(UV, "venv", "--python", sys.executable, folder / "venv")
    install = [UV, "pip", "install", "--python", folder / "venv" / "bin" / "python"]
    run(*install, "--resolution=lowest-direct", "-r", ROOT / "pyproject.toml")
    run(*install, *folder.glob("*.whl"))
    run(*install, ROOT / "examples" / "wordswarm-honeycomb")
    return folder / "venv" / "bin" / "wordswarm"


@pytest.fixture(scope="module")
def fresh(installed, postgres):
    """A service of that environment's, with two workers on PostgreSQL."""
    cluster = Cluster(postgres.new_database(), installed.parents[2], PYTHONDONTWRITEBYTECODE="")
    cluster.program = [str(installed)]
    with cluster:
        cluster.add_workers(2)
        cluster.wait_for_workers(2)
        yield cluster


@pytest.mark.parametrize("kind", [kind for kind, found in PUZZLES.items() if is_ours(found)])
def test_a_job_of_each_kind_runs(fresh, kind):
    fields, name, value = SAMPLES[kind]
    assert getattr(fresh.client.submit(kind, **fields).wait(200), name) == value


def test_the_other_dependencies_do_their_part(fresh):
    club = gzip.decompress((ROOT / "tests" / "unit" / "lists" / "club.xls.gz").read_bytes())
    assert fresh.client.upload(club).words > 1
    assert fresh.client.upload("café\nthé\n".encode("cp1252")).first_words == ["café", "thé"]
    for route in "/metrics", "/openapi.json", "/v1/status", "/":
        assert httpx.get(fresh.url + route).status_code == 200, route
    job = fresh.client.submit("chain", start="moon", time=2)  # time enough for the solver
    assert "ended-" in httpx.get(f"{fresh.url}/v1/jobs/{job.id}/events", timeout=100).text
    assert "fail" not in (job.get().result.bound_note or "")


def test_the_example_runs_on_two_workers_and_from_the_dashboard(
    installed, fresh, context, tmp_path
):
    place = {"env": clean_environment(tmp_path) | {"PYTHONDONTWRITEBYTECODE": ""}, "cwd": tmp_path}
    printed = run(installed, "honeycomb", "--workers", "2", **place)
    assert "as job" in printed  # and so not in the command's own process

    tab = Tab(context, fresh.url)
    tab.fill("Honeycomb", {})
    job = fresh.client.job(tab.submit())
    tab.expect_state("succeeded")
    result = job.wait()
    assert result.optimal and f"aeginrt around r gives {result.score:,} points" in printed
    expect(tab.figure("Score")).to_have_text(f"{result.score:,}")
    expect(tab.page.locator(".answer")).to_contain_text("aeginrt")
    assert len(job.history().workers) == 2
    assert tab.errors == []
    checked = run(installed, "verify", "-", input=result.model_dump_json(), **place)
    assert f"give {result.score:,} points" in checked
