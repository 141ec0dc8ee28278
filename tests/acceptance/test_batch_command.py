"""`wordswarm batch`, and batches in the commands that manage jobs."""

import csv
import io
import signal

from rig.cluster import Cluster
from rig.waiting import until
from tests.acceptance.shell import SEVEN, finished

SHEET = """Start words;;;
Kind;Start;End;Time;Rules
ladder;hope;cold;;
ladder;bold;sold;;
chain;bold;;1 min;free.toml
"""


def rows_in(output):
    return list(csv.DictReader(io.StringIO(output)))


def test_a_sheet_gives_one_table_here_and_on_the_embedded_service(wordswarm):
    wordswarm.write("words.txt", SEVEN)
    wordswarm.write("free.toml", ['levels = ["free"]'])
    wordswarm.write("requests.csv", [SHEET])
    arguments = ("batch", "requests.csv", "--wordlist", "words.txt")
    here = wordswarm.json(*arguments, "--local", "--answers")
    assert here["rows"][0]["result"]["words"] == ["hope", "hole", "hold", "cold"]
    assert here["rows"][2]["result"]["request"]["rules"]["levels"] == ["free"]
    assert (here["id"], here["counts"]["succeeded"], wordswarm.stored_jobs()) == (None, 3, [])

    done = wordswarm(*arguments, "--csv", "--workers", 1, "--priority", "high")
    rows = rows_in(done.stdout)
    assert list(rows[0]) == here["fields"]
    assert here["fields"][-5:] == ["job", "state", "best", "bound", "optimal"]
    assert [(row["start"], float(row["best"]), row["optimal"]) for row in rows] == [
        (row["start"], row["best"], "true") for row in here["rows"]
    ]
    stored = {job["id"]: job["priority"] for job in wordswarm.stored_jobs()}
    assert stored == {row["job"]: "high" for row in rows}
    assert "cannot move" not in done.stderr


def test_a_bad_request_is_named_by_row_and_field_and_nothing_runs(wordswarm, service):
    wordswarm.write("bad.csv", ["kind,start,time", "chain,moon,5", "", "chain,star,soon"])
    refusal = wordswarm("batch", "bad.csv", status=2)
    assert "bad.csv: row 2 (line 4), time: 'soon' is not seconds" in refusal.stderr
    assert (refusal.stdout, wordswarm.stored_jobs()) == ("", [])

    sweep = ("kind=hangman", "letters=4,99", "objective=guesses,misses", "--label", "refused")
    refusal = wordswarm("batch", *sweep, "--url", service.url, status=2)
    (line,) = refusal.stderr.splitlines()  # the same fault in row 4 is not told again
    assert line.startswith("Error: row 3 (letters=99 objective=guesses), letters: 99 is too large")
    assert not list(service.client.batches(label="refused"))


def test_a_detached_batch_is_listed_watched_and_deleted_by_its_id(wordswarm, service):
    wordswarm.env["WORDSWARM_URL"] = service.url
    wordswarm.write("all.txt", SEVEN)
    wordswarm.write("few.txt", ["hope", "cold"])
    sweep = ("kind=ladder", "start=hope", "end=cold", "wordlist=all.txt,few.txt")
    batch_id = wordswarm("batch", *sweep, "--detach", "--label", "two lists").stdout.strip()
    header, first, second, total = wordswarm("jobs", "watch", batch_id).stdout.splitlines()
    assert header.split() == ["wordlist", "job", "state", "best", "bound", "optimal", "note"]
    assert first.split()[2:] == ["succeeded", "4", "4", "yes"]
    assert second.split(None, 4)[2:] == [
        *("succeeded", "yes"),
        "'hope' is isolated: it has no neighbour in the list",
    ]
    assert total == f"{batch_id} (two lists): 2 requests, 2 succeeded."

    remote = service.client.batch(batch_id)
    assert wordswarm("jobs", "show", batch_id, "--csv").stdout == remote.csv().decode()
    listed = wordswarm.json("jobs", "list", "--batch", batch_id)
    assert [job["id"] for job in reversed(listed)] == remote.get().jobs
    assert batch_id in wordswarm("jobs", "list", "--batches", "--label", "two lists").stdout
    assert wordswarm("jobs", "delete", batch_id).stdout == "Deleted 1 batch.\n"
    assert not list(service.client.batches(label="two lists"))


def test_ctrl_c_cancels_a_batch_and_prints_what_is_done(wordswarm, service, http):
    rows = ["kind,start,end,time", "ladder,cold,warm,", *["chain,moon,,1h"] * 9]
    arguments = ("batch", wordswarm.write("long.csv", rows), "--csv", "--label", "interrupted")

    def interrupt(process):
        process.send_signal(signal.SIGINT)
        table = rows_in(finished(process, 130).stdout)
        assert [row["state"] for row in table] == ["succeeded"] + ["cancelled"] * 9
        assert table[0]["best"] == "5"
        assert table[-1]["best"] == ""

    def first_is_done():
        return any(it.counts["succeeded"] for it in service.client.batches(label="interrupted"))

    process = wordswarm.start(*arguments, "--url", service.url)
    until(first_is_done, 120)
    interrupt(process)

    process = wordswarm.start(*arguments, "--local")
    next(line for line in process.stderr if b"1 of 10 ended" in line)
    interrupt(process)


def test_work_that_cannot_move_says_why_and_status_shows_the_backlog(wordswarm, tmp_path):
    with Cluster(f"sqlite:///{tmp_path}/jobs.db", tmp_path) as cluster:
        wordswarm.env["WORDSWARM_URL"] = cluster.url
        job = wordswarm.start("ladder", "cold", "warm", "--priority", "low")
        assert b"The job cannot move: no worker is running" in job.stderr.readline()
        detached = wordswarm("batch", "kind=ladder", "start=cold", "end=warm,cord", "--detach")
        assert "The batch cannot move: no worker is running" in detached.stderr
        status = [line.split() for line in wordswarm("status", status=1).stdout.splitlines()]
        assert ["jobs", "waiting", "3"] in status
        assert ["workers", "wanted", str(cluster.client.status().workers_wanted)] in status

        cancelled = wordswarm.json("jobs", "cancel", detached.stdout.strip())
        assert [row["state"] for row in cancelled["rows"]] == ["cancelled"] * 2
        assert "has no unit" in wordswarm("jobs", "delete", "--older-than", 30, status=2).stderr
        # The batch goes whole, and the lone job, which has not ended, stays.
        deleted = wordswarm.json("jobs", "delete", "--older-than", 0)
        assert deleted == {"deleted": [cancelled["id"]]}
        assert [job.priority for job in cluster.client.jobs()] == ["low"]
