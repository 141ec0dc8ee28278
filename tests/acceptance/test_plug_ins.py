"""Puzzles from other packages: sound, broken, twice over, and removed."""

import ast
import json
import re
import shutil

import httpx
import pytest
from playwright.sync_api import expect

from rig.cluster import ROOT, WORDSWARM, Cluster, Process
from rig.waiting import until
from tests.acceptance.browser import Tab
from tests.acceptance.shell import SEVEN, Shell
from tests.shared import shared_words
from wordswarm import InputError, contract

EXAMPLE = ROOT / "examples" / "wordswarm-honeycomb"
RICHEST = """
import time
from typing import Literal
from pydantic import Field
from wordswarm.contract import InputError, PieceRequest, PieceResult, PieceSearch, Words, usable

class Asked(PieceRequest):
    "Counts [letters] and [/more]."
    kind: Literal["richest"] = "richest"
    letter: str = Field(max_length=1, description="The letter to count.")
    times: int = Field(1, ge=1, description="What each is worth.")
    pause: float = 0
    side: Literal["both", "front"] = "both"
    negate: bool = False
    also: Words = []
    url: str | None = None
    bonus: dict[str, int] = {}

class Answered(PieceResult):
    kind: Literal["richest"] = "richest"
    request: Asked
    word: str

class Richest(PieceSearch):
    request_type, result_type = Asked, Answered
    artefacts = {"tried": "How many words were tried."}

    @classmethod
    def prepare(cls, request, wordlist):
        if not request.letter.isalpha():
            raise InputError("that is no letter", "letter")
        return super().prepare(request, wordlist)

    @classmethod
    def pieces(cls, request, wordlist):
        return usable(wordlist, request) + request.also

    @classmethod
    def attempt(cls, request, wordlist, word):
        time.sleep(request.pause)
        count = word[: 2 if request.side == "front" else None].count(request.letter)
        score = count * request.times + request.bonus.get(word, 0)
        return -score if request.negate else score, {"word": word}

    def artefact(self, name, wordlist):
        return self.report().counters["pieces"]
"""


def install(site, package, source, **kinds):
    """Leaves in `site` what pip would."""
    (about := site / f"{package}-1.0.dist-info").mkdir(parents=True)
    (about / "METADATA").write_text(f"Name: {package}\nVersion: 1.0\nSummary: The [{package}].\n")
    entries = "".join(f"{kind} = {package}:{name}\n" for kind, name in kinds.items())
    (about / "entry_points.txt").write_text(f"[wordswarm.puzzles]\n{entries}")
    (site / f"{package}.py").write_text(source)


def said(done):
    return " ".join((done.stdout + done.stderr).split())


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    install(site := tmp_path_factory.mktemp("site"), "rich_words", RICHEST, richest="Richest")
    return site


@pytest.fixture(scope="module")
def plugged(site, tmp_path_factory):
    """A service and a command that have the plug-in. This process has not."""
    folder = tmp_path_factory.mktemp("plugged")
    with Cluster(f"sqlite:///{folder}/jobs.db", folder, PYTHONPATH=str(site)) as cluster:
        cluster.add_workers(1, kind="richest")
        cluster.wait_for_workers(1)
        cluster.wordswarm = Shell(folder)
        cluster.wordswarm.env |= {"PYTHONPATH": str(site), "WORDSWARM_URL": cluster.url}
        cluster.wordswarm.write("words.txt", SEVEN)
        yield cluster


def test_a_plug_in_gets_a_command(plugged):
    wordswarm, on_list = plugged.wordswarm, ["richest", "--wordlist", "words.txt"]
    shown = said(wordswarm("richest", "--help"))
    for part in (
        "[letters] and [/more]",
        "--times N What each is worth",
        "both|front",
        "--no-negate",
        "Required.",
        "[default: (0)]",
    ):
        assert part in shown
    assert "[default: ()]" not in shown
    flags = ["--letter", "d", "--times", "1,000", "--also", "a,dodd", "--richest-url", ""]
    done = wordswarm(*on_list, *flags, "--bonus", '{"dodd": 1}', "--tried", "tried.json")
    assert "Score: 3001 Optimal: true Word: dodd Proven in" in said(done)
    assert (wordswarm.folder / "tried.json").read_text() == "9\n"
    assert next(plugged.client.jobs()).request.url == ""
    refusal = said(wordswarm(*on_list, "--letter", "7", "--times", "0", status=2))
    assert "--times: 0 is too small" in refusal and "--letter: that is no letter" in refusal


def test_it_gets_the_routes_and_sweeps_and_a_client_needs_no_copy(plugged):
    job = plugged.client.submit("richest", letter="d", words=SEVEN)
    result = job.wait(60)
    assert (result.word, result.score, result.request.letter) == ("dold", 2, "d")
    assert job.artefact("tried") == 7
    schemas = httpx.get(f"{plugged.url}/openapi.json").json()["components"]["schemas"]
    assert "word" in schemas["Answered"]["properties"]
    with pytest.raises(InputError, match=r"give one of .*richest"):
        plugged.client.submit("rich_words:Richest", letter="d")
    sweep = ["kind=richest", "letter=d", "times=1..3", "--wordlist", "words.txt"]
    assert [row["best"] for row in plugged.wordswarm.json("batch", *sweep)["rows"]] == [2, 4, 6]


def test_it_gets_a_form_a_view_and_the_chart(plugged, context):
    tab = Tab(context, plugged.url)
    tab.fill("Richest", {"Letter": "7", "Times": "0", "Pause": "soon", "Bonus": "{"})
    tab.button("Start the search").click()
    expect(tab.error_beside("Times")).to_contain_text("too small")
    expect(tab.error_beside("Letter")).to_have_text("That is no letter.")
    expect(tab.error_beside("Pause")).to_contain_text("not a number")
    expect(tab.error_beside("Bonus")).to_contain_text("not an object")
    tab.allow("422")
    typed = {"Letter": "a", "Times": "2", "Pause": "0.01", "Time": "1", "Bonus": '{"a": 1}'}
    for label, value in typed.items():
        tab.field(label).fill(value)
    tab.field("Side").select_option("front")
    tab.field("Negate").check()
    request = plugged.client.job(tab.submit()).get().request
    assert (request.side, request.negate, request.bonus) == ("front", True, {"a": 1})
    tab.expect_state("succeeded")
    expect(tab.page.locator(".answer dl")).to_contain_text("Optimalno")
    expect(tab.page.locator(".answer dt")).to_have_text(["Score", "Optimal", "Word"])
    assert int(tab.download("Tried")) > 0
    expect(tab.page.locator(".chart circle")).to_have_count(1)  # there is no bound
    expect(tab.button("Extend")).to_be_visible()
    tab.page.get_by_role("link", name="Run again with changes").click()
    expect(tab.field("Bonus")).to_have_value('{"a":1}')
    expect(tab.field("Side")).to_have_value("front")
    assert tab.errors == []


def test_its_jobs_are_listed_shown_and_deleted_after_it_is_removed(plugged, wordswarm, context):
    job = plugged.client.submit("richest", letter="d", words=SEVEN)
    batch = plugged.client.submit_batch([{"kind": "richest", "letter": "d", "words": SEVEN}])
    job.wait(60), batch.wait(60)
    wordswarm.env["WORDSWARM_DATABASE_URL"] = plugged.database_url
    assert "dold" in wordswarm("jobs", "show", batch.id, "--fields", "word").stdout
    assert job.id in wordswarm("jobs", "list", "--kind", "richest").stdout
    assert "Word: dold" in wordswarm("jobs", "show", job.id).stdout
    saved = wordswarm("jobs", "show", job.id, "--json").stdout.encode()
    assert "is not installed" in said(wordswarm("verify", "-", stdin=saved, status=2))
    assert "give one of" in said(wordswarm("jobs", "list", "--kind", "poorest", status=2))

    with Cluster(plugged.database_url, wordswarm.folder) as without:
        tab = Tab(context, without.url)
        tab.open("")
        tab.page.locator(f"a[href$='{job.id}']").click()
        expect(tab.page.locator(".answer dl")).to_contain_text("Worddold")
        assert tab.errors == []
        tab.page.close()
    assert wordswarm.json("jobs", "delete", job.id) == {"deleted": [job.id]}


def test_a_worker_takes_only_its_kinds_and_other_jobs_say_why_they_wait(plugged, site, tmp_path):
    client, ends = plugged.client, {"start": "hope", "end": "cold", "words": SEVEN}
    assert [worker.kinds for worker in client.fleet().workers] == [["richest"]]
    lone = client.submit("ladder", priority="high", **ends)
    batch = client.submit_batch(
        [{"kind": "ladder", **ends}, {"kind": "richest", "letter": "o", "words": SEVEN}]
    )
    assert client.job(batch.get().jobs[1]).wait(60).score == 1
    until(lambda: batch.get().stalled == "no running worker has the puzzle of any unfinished job")
    assert (lone.get().state, lone.get().stalled) == (
        "queued",
        "no running worker has the puzzle 'ladder'",
    )

    # The next machine has the plug-in too, but it fails there.
    site = shutil.copytree(site, tmp_path / "site")
    with (site / "rich_words.py").open("a") as module:
        module.write("    compile = classmethod(lambda *_: 1 / 0)")
    env, log = plugged.env | {"PYTHONPATH": str(site)}, tmp_path / "log"
    plugged.pools.append(pool := Process([WORDSWARM, "worker", "--concurrency=1"], env, log))
    assert (lone.wait(100).length, batch.wait(60).counts["succeeded"]) == (4, 2)
    assert ["richest" in worker.kinds for worker in client.fleet().workers].count(False) == 1
    assert log.read_text().count("the puzzle 'richest' cannot be compiled (ZeroDivisionError") == 1
    assert "Traceback" not in log.read_text()
    pool.kill()


def test_a_command_loads_its_own_puzzle_alone_and_the_help_none(site, wordswarm):
    def loaded(*arguments):
        done = wordswarm(*arguments, PYTHONPATH=str(site), PYTHONVERBOSE="1")
        printed.append(" ".join(done.stdout.split()))
        return set(re.findall(r"^import '([\w.]+)'", done.stderr, re.MULTILINE))

    printed, watched = (
        [],
        {"rich_words", "wordswarm.ladder", "wordswarm.chain", "wordswarm.hangman"},
    )
    watched |= {"sqlalchemy", "pydantic"}
    assert loaded("ladder", "cold", "warm") & watched == {"wordswarm.ladder", "pydantic"}
    assert loaded("--help") & watched == set()
    assert "richest The [rich_words]." in printed[-1]


def test_each_unusable_plug_in_gets_one_line_and_the_rest_work(site, wordswarm):
    site = shutil.copytree(site, wordswarm.folder / "site")
    install(site, "crashes", "raise ImportError('no such\\nlibrary')", crash="Search")
    install(site, "misnamed", RICHEST, other="Richest", model="Asked", ladder="Richest")
    install(site, "first", RICHEST.replace("richest", "twin"), twin="Richest")
    install(site, "second", RICHEST.replace("richest", "twin"), twin="Richest")
    spaced = RICHEST.replace("richest", "spaced").replace('"tried"', '"a b"')
    install(site, "spacing", spaced, spaced="Richest")
    wordswarm.env["PYTHONPATH"] = str(site)
    crash = "the puzzle 'crash' of crashes cannot be used (ImportError: no such library)"
    assert wordswarm("crash", status=2).stderr == f"Error: kind: {crash}\n"
    assert wordswarm("ladder", "cold", "warm").stderr == ""

    rows = ["kind,start,end,letter", "ladder,hope,cold,", "richest,,,d"]
    on_list = ["--wordlist", wordswarm.write("words.txt", SEVEN), "--local", "--json"]
    done = wordswarm("batch", wordswarm.write("rows.csv", rows), *on_list)
    assert [row["best"] for row in json.loads(done.stdout)["rows"]] == [4, 2]
    assert sorted(done.stderr.splitlines()) == [
        "first and second each have a puzzle named 'twin'; uninstall all but one",
        "misnamed and wordswarm each have a puzzle named 'ladder'; uninstall all but one",
        crash,
        "the puzzle 'model' of misnamed cannot be used "
        "(TypeError: misnamed:Asked is not a Search with all of its steps)",
        "the puzzle 'other' of misnamed cannot be used "
        "(TypeError: Asked needs the field `kind: Literal['other']`)",
        "the puzzle 'spaced' of spacing cannot be used "
        "(ValueError: 'a b' must be a name in lower case, as of a Python variable)",
    ]


def test_the_example_keeps_the_contract_and_solves_enable(monkeypatch):
    monkeypatch.syspath_prepend(EXAMPLE)
    from test_honeycomb import HoneycombSearch, test_it_keeps_the_contract_and_finds_the_best

    test_it_keeps_the_contract_and_finds_the_best()
    request = HoneycombSearch.request_type()
    result = contract.LocalRun(
        HoneycombSearch, request, contract.WordList.of(shared_words("enable1.txt"))
    ).solve()
    assert (result.letters, result.centre, result.score) == ("aeginrt", "r", 3898)


def test_the_manual_shows_the_example_s_own_code():
    page = (ROOT / "docs" / "plug-ins.md").read_text()
    blocks = re.findall(r"finds it in the example -->\n```\w+\n(.*?)```", page, re.DOTALL)
    code = "".join(file.read_text() for file in EXAMPLE.glob("*.*") if file.is_file())
    assert len(blocks) == 5 and all(block in code for block in blocks)


def test_our_puzzles_take_only_public_names_from_the_contract():
    files = [
        file
        for kind in ("ladder", "chain", "hangman")
        for file in (ROOT / "wordswarm" / kind).rglob("*.py")
    ]
    taken = {
        name.name
        for file in files
        for node in ast.walk(ast.parse(file.read_text()))
        if isinstance(node, ast.ImportFrom)
        and re.match(r"wordswarm\.contract(?!\.jit)", node.module)
        for name in node.names
    }
    for_typing = {"search", "StateT", "WorkT", "OutcomeT"}
    assert "Search" in taken and taken - for_typing - set(contract.__all__) == set()
