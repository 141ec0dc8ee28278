"""Writes ea3ea65.sql.gz and ea3ea65.json.gz: a home, and what that release said of all in it.

Run it with that commit installed: `python write_ea3ea65.py FOLDER`. Its slices are stepped by hand,
so that jobs are left in mid-search, with slices that wait and slices whose workers are gone.
"""

import gzip
import json
import sqlite3
import sys
import tempfile
from pathlib import Path

from fastapi.testclient import TestClient

from wordswarm import read_wordlist, solve_chain, solve_hangman
from wordswarm.hangman import subtrees
from wordswarm.hangman.search import HangmanSearch
from wordswarm.lists.default import default_wordlist
from wordswarm_api.app import create_app
from wordswarm_storage import fleet, slices
from wordswarm_storage.database import Database
from wordswarm_workers import runner, searches
from wordswarm_workers.dispatcher import Dispatcher, _NoRedis
from wordswarm_workers.settings import Settings

folder, path = Path(sys.argv[1]), Path(tempfile.mkdtemp()) / "wordswarm.db"
english = default_wordlist()
counted = sorted(zip(english.counts, english.words, strict=True), reverse=True)
lines = [[f"{word} {count:.0f}" for count, word in counted if len(word) == n] for n in (4, 6)]
text = "\n".join(lines[0][:700] + lines[1][:1500])

listed = read_wordlist(text.encode()).wordlist
SEEDED = {"start": "cold", "restarts": 600, "seed": 2, "strategy": "random"}
USUAL_STEPS, subtrees._SCOUTS_LEAD, subtrees.SCOUTS_SHARE = HangmanSearch.slice_steps, 0, 0
runner.RUN_ON_SECONDS = 0
database = Database.in_file(path)
dispatcher = Dispatcher(database, _NoRedis(), "shared")
http = TestClient(create_app(Settings(), dispatcher), base_url="http://localhost")
words = http.post("/v1/wordlists?name=words.txt", content=text).json()["id"]
sql = sqlite3.connect(path)


def post(route, label, **fields):
    body, key = {"label": label, **fields}, {"Idempotency-Key": label}
    return http.post(route, json=body, headers=key).raise_for_status().json()["id"]


def submit(label, **fields):
    return post("/v1/jobs", label, **{"wordlist": words, **fields})


def submit_batch(label, *requests):
    return post("/v1/batches", label, requests=[{"wordlist": words, **it} for it in requests])


def plan(job):
    ((open_slices,),) = sql.execute("SELECT count(*) FROM slices WHERE job_id = ?", [job])
    searches.Planner(database).of_job(job, 3 - open_slices)


def jobs_of(batch):
    return http.get(f"/v1/batches/{batch}").json()["jobs"]


def step(job, times=1000, where="true"):
    """Runs the job's oldest waiting slice that fits, so many times."""
    for _ in range(times):
        fleet.register(database, fleet.Parent("gone", "host", "shared"), range(40))
        plan(job)
        waiting = f"SELECT min(id) FROM slices WHERE worker IS NULL AND job_id = ? AND {where}"
        if not (slice_id := sql.execute(waiting, [job]).fetchall()[0][0]):
            return
        runner.run_slice(dispatcher, "gone.0", slice_id)
        plan(job)


def ladder(start, end, **more):
    return {"kind": "ladder", "start": start, "end": end, **more}


step(submit("finished ladder", **ladder("cold", "warm", all=True)))
step(submit("finished ladder with moves", **ladder("stop", "cold", moves="change,anagram")))
step(submit("no ladder", **ladder("cold", "wram")))
step(submit("no ladder in this case", **ladder("Cold", "Warm")))
step(submit("inline ladder", **ladder("cat", "bar", wordlist=None, words=["cat", "car", "bar"])))
step(submit("finished chain", kind="chain", start="cold", restarts=2, seed=1, priority="high"))
step(submit("finished hangman", kind="hangman", board="_a__", missed="e", objective="misses"))
step(submit("finished lives", kind="hangman", board="_a__", missed="e", lives=3))
ends_of_rows = [("cold", "warm"), ("Cold", "Warm"), ("cold", "wram")]
for job in jobs_of(submit_batch("finished batch", *(ladder(*row) for row in ends_of_rows))):
    step(job)
HangmanSearch.slice_steps = 400_000
step(job := submit("cancelled hangman", kind="hangman", letters=4, lives=4), 5)
http.post(f"/v1/jobs/{job}/cancel")

step(job := submit("unfinished chain with a solver", kind="chain", start="cold", time=2.5), 1)
step(job, 1, "long")
step(job)
http.post(f"/v1/jobs/{job}/extend", json={"time": 1.5}).raise_for_status()
plan(job)
step(submit("unfinished hangman", kind="hangman", time="1h", letters=6), 6)
step(submit("unfinished lives", kind="hangman", time="1h", letters=4, lives=5), 20)
step(submit("unfinished chain", kind="chain", **SEEDED), 2)
rows = [ladder("cold", end) for end in ("warm", "word", "wram", "card")]
rows.append({"kind": "hangman", "board": "_o__", "lives": 2})
first, second, *_ = jobs_of(submit_batch("unfinished batch", *rows))
step(first)
plan(second)
for (slice_id,) in sql.execute("SELECT min(id) FROM slices GROUP BY job_id LIMIT 3").fetchall():
    slices.lease(database, slice_id, f"gone.{slice_id % 40}")
submit("unfinished ladder", **ladder("cold", "warm"))

said = {"/v1/wordlists": http.get("/v1/wordlists").json()}
for name, routes in [("jobs", ["", "/history"]), ("batches", ["", "/results"])]:
    for it in http.get(f"/v1/{name}").json()[name]:
        more = ["/tree"] * (it.get("kind") == "hangman" and it["progress"]["best"] is not None)
        for route in routes + more + ["/proof"] * (it["label"] == "finished hangman"):
            url = f"/v1/{name}/{it['id']}{route}"
            said[url] = http.get(url).raise_for_status().json()
HangmanSearch.slice_steps = USUAL_STEPS
ends = {
    "unfinished hangman": {"value": solve_hangman(listed, letters=6).value},
    "unfinished lives": {"value": solve_hangman(listed, letters=4, lives=5).value},
    "unfinished chain": {"words": solve_chain(words=listed, **SEEDED).words},
    "cancelled hangman": {"value": solve_hangman(listed, letters=4, lives=4).value},
}
kept = {"said": said, "ends": ends, "words.txt": text}
(folder / "ea3ea65.json.gz").write_bytes(gzip.compress(json.dumps(kept).encode(), mtime=0))
dump = "\n".join(sql.iterdump()).encode()
(folder / "ea3ea65.sql.gz").write_bytes(gzip.compress(dump, mtime=0))
