"""The outside lists, test files and referee, which a test skips without."""

import importlib.util
import sys
from functools import cache
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parent.parent


def shared_path(name):
    path = ROOT.parent / "shared" / name
    if not path.exists():
        pytest.skip(f"needs ../shared/{name}")
    return path


@cache
def shared_words(name):
    return tuple(shared_path(f"lists/{name}").read_text(encoding="utf-8").split())


@cache
def referee():
    spec = importlib.util.spec_from_file_location("referee", shared_path("referee.py"))
    module = sys.modules["referee"] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module
