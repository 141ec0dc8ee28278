"""Runs the examples of the README and the manual, and follows their links.

`sh`, `console` and `python` blocks run, a page's in one folder, against a real service. A block
after `<!-- not run: WHY -->` does not. A console block's output must be what the command prints,
unless `<!-- output varies -->` comes before it.
"""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from rig.cluster import ROOT, WORDSWARM
from rig.forks import stand_ins
from tests.acceptance.shell import SEVEN

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
BLOCK = re.compile(r"(?:<!-- (.*) -->\n)?```(\w*)\n((?s:.*?))```")
DEFAULT_URL = "http://127.0.0.1:8000"


def examples(page):
    blocks = BLOCK.findall(page.read_text(encoding="utf-8"))
    return [block for block in blocks if not block[0].startswith("not run: ")]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_examples_run(page, service, http, wordswarm):
    wordswarm.write("words.txt", SEVEN)
    path = f"{Path(WORDSWARM).parent}{os.pathsep}{os.environ['PATH']}"
    if page.name != "README.md":  # whose commands start as a newcomer's do
        path = f"{stand_ins() / 'bin'}{os.pathsep}{path}"
    env = wordswarm.env | {"WORDSWARM_URL": service.url, "PATH": path}

    def run(program, code):
        code = code.replace(DEFAULT_URL, service.url).replace("scripts/run", "wordswarm")
        done = subprocess.run(
            [*program, "-c", code], cwd=wordswarm.folder, env=env, capture_output=True, text=True
        )
        assert done.returncode == 0, code + done.stderr
        return done.stdout

    for note, language, code in examples(page):
        assert language in ("sh", "console", "python", "toml", "json", "text"), code
        if language == "python":
            run([sys.executable], code)
        elif language == "sh":
            run(["sh", "-e"], code)
        elif language == "toml":
            wordswarm.write(re.match(r"# (\S+\.toml)", code)[1], [code])
        elif language == "console":
            for command, shown in re.findall(r"^\$ (.*)\n((?:(?!\$ ).*\n)*)", code, re.MULTILINE):
                printed = run(["sh", "-e"], command)
                assert note == "output varies" or printed.split() == shown.split()


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for target in re.findall(r"\]\((?!https?:)([^)]+)\)", page.read_text(encoding="utf-8")):
        name, _, anchor = target.partition("#")
        linked = page.parent / name if name else page
        assert linked.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", linked.read_text(encoding="utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", h).lower().replace(" ", "-") for h in headings]
