"""The kernel cache, on a toy kernel. Each `run` imports it anew, as a new process would."""

import resource
import sys
import time

import numba
import pytest

from wordswarm.contract import jit

TABLES = """
from typing import NamedTuple
import numpy as np
from wordswarm.contract.jit import helper
SIZE, OTHER, UNUSED = 1, 20, 5
WEIGHTS = np.array([300] * 2000 + [4000] + [300] * 2000)
ROW = np.dtype([("low", np.int64), ("high", np.int64)])
class Pair(NamedTuple):
    first: int
    second: int
@helper
def scaled(number, by=1):
    "Scales."
    return number * by + WEIGHTS[2000]
"""
KERNELS = """
import numpy as np
import toy_tables
from toy_tables import ROW, SIZE, Pair, scaled
from wordswarm.contract.jit import kernel
@kernel
def total(pair, rows):
    return scaled(pair.first) + SIZE + toy_tables.OTHER + rows[0].high
answer = total(Pair(50_000, 60_000), np.array([100_000, 200_000]).view(ROW))
"""
ANSWER = 254_021


@pytest.fixture
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path / "kernels"))
    numba.config.reload_config()
    yield tmp_path / "kernels"
    monkeypatch.undo()
    numba.config.reload_config()


@pytest.fixture
def run(cache, monkeypatch):
    def run(old="", new=""):
        """The toy's answer after an edit to its tables, and whether it was compiled."""
        for name, source in ("toy_tables", TABLES.replace(old, new)), ("toy_kernels", KERNELS):
            monkeypatch.setitem(sys.modules, name, module := type(sys)(name))
            exec(source, vars(module))
        return module.answer, not module.total._cache_hits

    return run


def test_a_change_to_anything_baked_in_compiles_again_and_no_other_does(run, monkeypatch):
    assert run() == (ANSWER, True)
    for old, new, change in [
        ("= 1, 20", "= 2, 20", 1),
        ("= 1, 20", "= 1, 30", 10),
        ("[4000]", "[5000]", 1000),
        ("by=1", "by=2", 50_000),
        ("by + W", "by - W", -8000),
        ("first: int\n    second", "second: int\n    first", 10_000),
        ('"low", np.int64), ("high"', '"high", np.int64), ("low"', -100_000),
        ("import helper", "import inline as helper", 0),
    ]:
        assert run(old, new) == (ANSWER + change, True), new
    for old, new in ("20, 5", "20, 6"), ("Scales", "Grows"), ("@helper", "# Moved.\n@helper"):
        assert run(old, new) == (ANSWER, False), new
    monkeypatch.setitem(jit._OPTIONS, "error_model", "python")
    assert run() == (ANSWER, True)


@pytest.mark.parametrize(("name", "value"), [("OPT", 0), ("OPT", "max"), ("DEBUGINFO", 1)])
def test_code_made_under_other_settings_is_kept_apart(run, monkeypatch, name, value):
    assert run() == (ANSWER, True)
    monkeypatch.setenv(f"NUMBA_{name}", str(value))
    numba.config.reload_config()
    assert run() == (ANSWER, True)
    monkeypatch.delenv(f"NUMBA_{name}")
    numba.config.reload_config()
    assert run() == (ANSWER, False)


def test_a_user_with_no_home_compiles_each_time(run, monkeypatch):
    for name in "HOME", "XDG_CACHE_HOME", "NUMBA_CACHE_DIR":
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setattr("pwd.getpwuid", {}.__getitem__)
    numba.config.reload_config()
    assert [run(), run()] == [(ANSWER, True), (ANSWER, True)]


def test_a_damaged_file_is_rebuilt(run, cache):
    run()
    [file] = cache.iterdir()
    whole = file.read_bytes()
    for damaged in b"", whole[:-9], whole[:999] + bytes(50) + whole[1049:]:
        file.write_bytes(damaged)
        assert [run(), run()] == [(ANSWER, True), (ANSWER, False)]


def test_a_full_disk_or_a_folder_that_cannot_be_made_costs_only_the_caching(run, cache):
    cache.touch()
    assert run() == (ANSWER, True)
    cache.unlink()
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (100, limits[1]))
    try:
        on_a_full_disk = run()
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert [on_a_full_disk, run(), run()] == [(ANSWER, True), (ANSWER, True), (ANSWER, False)]


def test_the_least_recently_used_files_make_room(run, cache, monkeypatch):
    run()
    monkeypatch.setattr(jit, "CACHE_BYTES", 2.5 * next(cache.iterdir()).stat().st_size)
    compiled = []
    for edit in "2, 20", "1, 20", "3, 20", "1, 20", "2, 20":
        time.sleep(0.05)  # file times tick only every few milliseconds
        compiled.append(run("1, 20", edit)[1])
    assert compiled == [True, False, True, False, True]
    assert len(list(cache.iterdir())) == 2
