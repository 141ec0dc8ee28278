"""Reuse, batches that go on, and the metrics, as their users meet them."""

import csv
import io
import os
import re
import shutil
import subprocess
from contextlib import closing

import pytest
from playwright.sync_api import expect
from prometheus_client.parser import text_string_to_metric_families

from rig.cluster import ROOT
from rig.waiting import until
from tests.acceptance.shell import SEVEN
from tests.integration.steps import backdate
from wordswarm.hangman.proof.checker import Proof
from wordswarm_storage.database import Database
from wordswarm_storage.locked import locked_job
from wordswarm_storage.tables import JobRow

LADDER = {"kind": "ladder", "start": "bold", "end": "hope", "words": SEVEN}
ENDLESS = {"kind": "chain", "start": "moon", "time": "1h", "strategy": "random"}


def test_a_reused_job_has_its_tree_and_proof_after_the_first_is_gone(service, wordswarm, tab):
    words = ["reuse", "rouse", "house", "mouse", "louse", "horse"]
    first = service.client.submit("hangman", words=words, time=50)
    value, tree = first.wait(60).value, first.tree()
    with closing(Database(service.database_url)) as database:
        backdate(database, JobRow.seconds, -1, JobRow.id == first.id)  # as if it had been slow
    command = ("hangman", "--wordlist", wordswarm.write("words.txt", words), "--url", service.url)
    assert wordswarm.json(*command, "--fresh")["reused_from"] is None
    assert f"Job {first.id} had proven this" in wordswarm(*command).stderr
    second = service.client.submit("hangman", words=words, label="again")
    first.delete()
    result = second.get().result
    assert (result.reused_from, result.job, result.value) == (first.id, second.id, value)
    assert second.tree() == tree
    proof = Proof(second.proof())
    proof.check(words)
    assert proof.bound == value
    tab.open(f"jobs/{second.id}")
    expect(tab.page.get_by_role("link", name="reused from an earlier job")).to_be_visible()


def test_a_batch_goes_on_from_the_command_and_from_its_page(service, wordswarm, tab, http):
    def fail(job_id):
        with closing(Database(service.database_url)) as db, locked_job(db, job_id) as job:
            job.fail("oops")

    wordswarm.env["WORDSWARM_URL"] = service.url
    batch = service.client.submit_batch([LADDER, ENDLESS, ENDLESS])
    ladder, short, failing = map(service.client.job, batch.get().jobs)
    ladder.wait(60)
    until(lambda: batch.get().seconds_left)
    assert " left, at its pace" in wordswarm("jobs", "show", batch.id).stdout
    fail(failing.id)
    assert batch.cancel().seconds_left is None
    assert wordswarm.json("jobs", "extend", batch.id, "--time", "1h")["ended_at"] is None
    assert [job.get().request.time for job in (short, failing)] == [7200, 3600]
    assert "failed" not in wordswarm("jobs", "retry", batch.id).stdout
    assert "has not failed" in wordswarm("jobs", "retry", failing.id, status=1).stderr
    fail(failing.id)
    assert failing.retry().error is None
    fail(failing.id)

    tab.open(f"batches/{batch.id}")
    tab.button("Retry").click()
    expect(tab.button("Retry")).to_be_hidden()
    tab.button("Extend").click()
    tab.page.get_by_role("dialog").get_by_role("button", name="Extend").click()
    expect(tab.page.get_by_role("dialog")).to_have_count(0)
    assert [job.get().request.time for job in (short, failing)] == [7260, 3660]
    tab.field("More columns").fill("words, count")
    tab.button("Show").click()
    expect(tab.page.locator(".results tbody tr").first).to_contain_text("bold hold hole hope")
    tab.page.reload()
    expect(tab.page.locator(".results tbody tr").first).to_contain_text("bold hold hole hope")
    expect(tab.page.locator(".answer")).to_contain_text("For ladder, Best is the words in a ladder")
    other = service.client.submit_batch([LADDER, ENDLESS], priority="high")
    tab.open(f"batches/{other.id}")
    expect(tab.figure("Time left")).to_be_visible()


def test_a_table_adds_fields_of_the_results(service, wordswarm, http):
    sweep = ("batch", "kind=ladder", "start=bold", "end=hope,nope", "all=yes", "--csv", "--fields")
    listed = ("--wordlist", wordswarm.write("words.txt", SEVEN))
    for place in (["--local"], ["--url", service.url]):
        table = wordswarm(*sweep, "words,ladders,job", *listed, *place).stdout
        header, found, _ = csv.reader(io.StringIO(table))
        assert header[-5:] == ["optimal", "words", "ladders", "result.job", "note"]
        assert found[-4:-2] == ["bold hold hole hope", '[["bold", "hold", "hole", "hope"]]']
    assert "--fields: 'guess' is in none" in wordswarm(*sweep, "guess", status=2).stderr
    batch = service.client.submit_batch([LADDER, {"kind": "hangman", "words": SEVEN}])
    guess = service.client.job(batch.wait(60).jobs[1]).wait().guess
    found = batch.results(["guess", "steps"]).rows
    assert [(row["guess"], row["steps"]) for row in found] == [(None, 3), (guess, None)]
    assert http.get(f"/v1/batches/{batch.id}/results?fields=gues").json()["field"] == "fields"
    assert (
        " bold hold hole hope"
        in wordswarm("jobs", "show", batch.id, "--fields", "words", "--url", service.url).stdout
    )


def test_counters_outlive_their_jobs_and_the_alerts_name_real_ones(service, http):
    def scraped():
        families = text_string_to_metric_families(http.get("/metrics").text)
        return {(s.name, *s.labels.values()): s.value for f in families for s in f.samples}

    before = scraped()
    service.client.solve(**LADDER)
    after = scraped()
    for name in (
        ("wordswarm_jobs_ended_total", "ladder", "succeeded"),
        *((f"wordswarm_job_{it}_seconds_count",) for it in ("wait", "run")),
    ):
        assert after[name] == before[name] + 1
    assert after["wordswarm_slices_recorded_total",] > before["wordswarm_slices_recorded_total",]
    assert after["wordswarm_jobs", "succeeded"] == before["wordswarm_jobs", "succeeded"]
    alerts = (ROOT / "monitoring" / "alerts.yml").read_text()
    assert set(re.findall(r"wordswarm_\w+", alerts)) <= {name for name, *_ in after}


@pytest.mark.parametrize(
    "command",
    ["check metrics", "check rules --lint-fatal alerts.yml", "test rules alerts_test.yml"],
)
def test_promtool_passes_the_metrics_and_the_alerts(http, command):
    if not shutil.which("promtool"):
        (pytest.fail if os.environ.get("CI") else pytest.skip)("needs promtool")
    place = {"cwd": ROOT / "monitoring", "input": http.get("/metrics").content}
    done = subprocess.run(["promtool", *command.split()], capture_output=True, **place)
    assert done.returncode == 0, (done.stdout + done.stderr).decode()
