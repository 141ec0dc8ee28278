"""Adds the sleeping puzzle to a copy of the library, by the steps of docs/architecture.md."""

import re
import shutil

import httpx
from playwright.sync_api import expect

from rig.cluster import ROOT
from tests.acceptance.browser import Tab


def test_a_package_and_a_registration_make_a_puzzle(wordswarm, context):
    library = shutil.copytree(ROOT / "wordswarm", wordswarm.folder / "site" / "wordswarm")
    (library / "sleep").mkdir()
    (library / "sleep" / "__init__.py").touch()
    shutil.copy(ROOT / "rig" / "sleep.py", library / "sleep" / "search.py")
    (line,) = re.findall(r'^ *"sleep": .*', (ROOT / "docs/architecture.md").read_text(), re.M)
    registry = library / "runtime" / "registry.py"
    registry.write_text(registry.read_text().replace("PUZZLES = {", f"PUZZLES = {{\n{line}"))
    wordswarm.env["PYTHONPATH"] = str(library.parent)
    wordswarm.up()

    with httpx.Client(base_url=wordswarm.url, timeout=90) as http:
        place = http.post("/v1/jobs", json={"kind": "sleep", "slices": 4}).headers["Location"]
        job = http.get(place, params={"wait": 60}).json()
        assert (job["state"], job["result"]["merges"]) == ("succeeded", 4)
        assert [each["id"] for each in http.get("/v1/jobs?kind=sleep").json()["jobs"]] == [
            job["id"]
        ]
        assert (
            http.post("/v1/jobs", json={"kind": "sleep", "slices": "4"}).json()["field"] == "slices"
        )
        assert http.get(f"{place}/tree").json()["detail"] == "a sleep job has no tree"
        assert "SleepResult" in http.get("/openapi.json").json()["components"]["schemas"]
    assert '"merges": 4' in wordswarm("jobs", "show", job["id"]).stdout

    tab = Tab(context, wordswarm.url)
    tab.open("")
    tab.page.get_by_role("link", name="A sleep job").click()
    expect(tab.page.locator(".answer pre")).to_contain_text('"merges": 4')
    assert tab.errors == []
