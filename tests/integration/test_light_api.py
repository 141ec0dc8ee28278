"""The API searches nothing: its process answers every route without Numba."""

import subprocess
import sys

import httpx

from rig.sleepers import SleepFleet
from wordswarm.remote.client import Client
from wordswarm.remote.web import NOT_READY
from wordswarm_api import problems
from wordswarm_storage.database import Database
from wordswarm_workers import sweeper

EVERY_ROUTE = """
import re, sys
import httpx
from wordswarm_embedded.inner_api import api_in_thread
from wordswarm_storage import hidden
from wordswarm_workers.settings import Settings

WORDS = "bills dills fills gills hills other ether".split()
REQUESTS = [
    {"kind": "ladder", "start": "bills", "end": "hills"},
    {"kind": "chain", "start": "bills", "restarts": 1, "strategy": "random"},
    {"kind": "guess", "board": "_ills", "lives": 2},
    {"kind": "hangman", "lives": 2},
    {"kind": "hangman"},
]
submit, ordered = hidden.submit, []
hidden.submit = lambda *given: (ordered.append(given[4].name), submit(*given))
with api_in_thread(Settings(database_url=sys.argv[1])) as client:
    http = client._connection.http
    list_id = client.upload("\\n".join(WORDS).encode()).id
    jobs = [client.submit(**request, wordlist=list_id) for request in REQUESTS]
    batch = client.submit_batch([request | {"words": WORDS} for request in REQUESTS])
    for work in (*jobs, batch):
        work.wait(100)
    assert jobs[-1].proof()["bound"] == 4
    for guess in "bit":
        move = {"guess": guess, "hint": True}
        http.get(f"v1/jobs/{jobs[-1].id}/play", params=move).raise_for_status()
    assert ordered[0] == "proof" and set(ordered[1:]) == {"hint"}, ordered
    ids = {"jobs": [job.id for job in jobs], "batches": [batch.id], "wordlists": [list_id]}
    routes = http.get("openapi.json").json()["paths"]
    for method in ("get", "post", "put", "delete"):
        for path in (path for path in routes if method in routes[path]):
            for one in ids[path.split("/")[2]] if "{" in path else [""]:
                reply = http.request(method, re.sub("{.*?}", one, path), json={"time": 1})
                assert reply.status_code < 500, (method, path, reply.text)
assert not {"numba", "llvmlite", "highspy"} & sys.modules.keys()
"""


def test_no_route_loads_numba(tmp_path, monkeypatch):
    monkeypatch.setattr(sweeper, "SWEEP_SECONDS", 0.05)  # it has no Redis, so sweeps do the plans
    with SleepFleet(Database(url := f"sqlite:///{tmp_path}/jobs.db"), 1):
        subprocess.run([sys.executable, "-c", EVERY_ROUTE, url], check=True, timeout=280)


def test_the_client_waits_for_a_proof_however_short_its_patience_with_outages():
    waiting = problems.problem(503, "in the making", kind=NOT_READY)
    answers = [httpx.Response(200, json={"bound": 3})]
    answers += [httpx.Response(503, content=waiting.body, headers=waiting.headers)] * 3
    transport = httpx.MockTransport(lambda _: answers.pop())
    with Client("http://127.0.0.1", retry_seconds=0, transport=transport) as client:
        assert client.job("any").proof() == {"bound": 3}
