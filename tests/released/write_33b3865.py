"""Writes 33b3865.sql.gz and 33b3865.json.gz: a home, and what that release said of its jobs.

Run it with that commit installed: `python write_33b3865.py FOLDER`. Its slices are stepped by hand,
so that jobs are left in mid-search, with slices that wait and slices whose workers are gone.
"""

import gzip
import json
import sqlite3
import sys
import tempfile
from pathlib import Path
from types import SimpleNamespace

from api.app import create_app
from fastapi.testclient import TestClient
from storage.database import Database
from workers.dispatcher import Dispatcher
from workers.runner import run_slice
from workers.settings import Settings

from storage import dispatch, fleet, slices
from wordswarm.hangman import search
from wordswarm.lists.default import default_wordlist

search.HangmanSearch.slice_steps, search._SCOUTS_LEAD, search._SCOUTS_SHARE = 20_000, 0, 0
folder, path = Path(sys.argv[1]), Path(tempfile.mkdtemp()) / "wordswarm.db"
database, sent = Database.in_file(path), []
dispatcher = Dispatcher(database, SimpleNamespace(send=sent.extend), "shared")
http = TestClient(create_app(Settings(), dispatcher), base_url="http://localhost")
english = default_wordlist()
counted = sorted(zip(english.counts, english.words, strict=True), reverse=True)
lines = [f"{word} {count:.0f}" for count, word in counted if len(word) == 4][:700]
words = http.post("/v1/wordlists?name=four.txt", content="\n".join(lines)).json()["id"]
start, end = "cold", "warm"


def submit(label, **fields):
    request, key = {"label": label, "wordlist": words, **fields}, {"Idempotency-Key": label}
    return http.post("/v1/jobs", json=request, headers=key).raise_for_status().json()["id"]


def step(times):
    for _ in range(times):
        fleet.register(database, fleet.Parent("gone", "host", "shared"), range(3))
        sent.extend(dispatch.plan(database, "shared"))
        if sent:
            run_slice(dispatcher, "gone.0", sent.pop(0))


submit("finished ladder", kind="ladder", start=start, end=end, all=True)
submit("finished chain", kind="chain", start=start, restarts=2, seed=1, rules={"level_length": 7})
submit("finished hangman", kind="hangman", board="_a__", missed="e", objective="misses")
step(400)
cancelled = submit("cancelled hangman", kind="hangman", objective="misses")
step(3)
http.post(f"/v1/jobs/{cancelled}/cancel")
submit("unfinished hangman", kind="hangman", time="1h")
step(9)
submit("unfinished chain", kind="chain", start=start, restarts=9000, seed=2, strategy="random")
submit("unfinished timed chain", kind="chain", start=start, time=3, strategy="random")
step(5)
slices.lease(database, sent[0], "gone.1")
fleet.register(database, fleet.Parent("gone", "host", "shared"), range(12))
submit("unfinished ladder", kind="ladder", start=start, end=end)

said = {}
for job in http.get("/v1/jobs").json()["jobs"]:
    routes = ["", "/history", *["/tree"] * (job["kind"] == "hangman")]
    said[job["label"]] = {r: http.get(f"/v1/jobs/{job['id']}{r}").json() for r in routes}
(folder / "33b3865.json.gz").write_bytes(gzip.compress(json.dumps(said).encode(), mtime=0))
dump = "\n".join(sqlite3.connect(path).iterdump()).encode()
(folder / "33b3865.sql.gz").write_bytes(gzip.compress(dump, mtime=0))
