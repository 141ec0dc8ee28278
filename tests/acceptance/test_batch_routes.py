"""Batches, filters, priorities and the read token, over HTTP and through the client."""

import csv
import io
import threading

import httpx
import pytest
from pydantic import SecretStr

from wordswarm import InputError, NotFoundError
from wordswarm.base.limits import MAX_BATCH
from wordswarm_api.app import Server, listen
from wordswarm_workers.dispatcher import Dispatcher
from wordswarm_workers.settings import Settings

WORDS = ["cat", "car", "bar", "cot"]
LADDER = {"kind": "ladder", "start": "cat", "end": "bar", "words": WORDS}


@pytest.fixture
def idle(tmp_path):
    """An API in this process, with both tokens and no worker. It sends the full one."""
    settings = Settings(home=tmp_path, token="full", read_token="look")
    dispatcher = Dispatcher.open(settings)
    server, listener = Server(settings, dispatcher), listen(settings, "127.0.0.1", 0)
    (thread := threading.Thread(target=server.run, args=([listener],))).start()
    url, token = f"http://127.0.0.1:{listener.getsockname()[1]}", {"Authorization": "Bearer full"}
    with httpx.Client(base_url=url, headers=token, timeout=120, verify=False) as http:
        yield http
    server.should_exit = True
    thread.join()
    dispatcher.database.close()


def test_a_batch_runs_and_gives_its_table(service, http, tmp_path):
    (tmp_path / "words.txt").write_text("\n".join(WORDS))
    shared = {"wordlist": tmp_path / "words.txt"}
    requests = [
        {"kind": "ladder", "start": "cot", "end": "bar", "label": "=1+1", **shared},
        {"kind": "ladder", "start": " cat", "end": "bar", "label": 'café, "x"', **shared},
        {"kind": "hangman", "objective": "misses", "label": "-2", **shared},
    ]
    batch = service.client.submit_batch(requests, label="table", priority="high")
    ended = batch.wait(timeout=120)
    assert (ended.state, ended.counts["succeeded"], ended.counts["failed"]) == ("succeeded", 3, 0)
    first, second, third = ended.jobs
    assert list(csv.reader(io.StringIO(batch.csv().decode("utf-8-sig")))) == [
        ["kind", "start", "end", "label", "objective", "job", "state", "best", "bound", "optimal"],
        ["ladder", "cot", "bar", "'=1+1", "", first, "succeeded", "4", "4", "true"],
        ["ladder", "cat", "bar", 'café, "x"', "", second, "succeeded", "3", "3", "true"],
        ["hangman", "", "", "'-2", "misses", third, "succeeded", "1", "1", "true"],
    ]
    assert batch.results().rows[0]["label"] == "=1+1"
    listed = list(service.client.jobs(batch=batch.id))
    assert [(job.id, job.priority) for job in listed] == [(one, "high") for one in ended.jobs[::-1]]
    assert http.get(f"/v1/jobs/{first}").json()["request"]["priority"] == "high"
    assert [one.id for one in service.client.batches(label="table")] == [batch.id]
    batch.delete()
    for gone in (batch, service.client.job(first)):
        with pytest.raises(NotFoundError):
            gone.get()


def test_each_bad_request_is_named_by_its_row_and_field(service):
    requests = [LADDER, LADDER | {"start": "c t"}, {"kind": "sudoku"}, LADDER | {"colour": 1}]
    with pytest.raises(InputError, match=r"^row 2, start: ") as refusal:
        service.client.submit_batch(requests, label="bad")
    places = [(fault.row, fault.field) for fault in refusal.value.faults]
    assert places == [(2, "start"), (3, "kind"), (4, "colour")]
    assert list(service.client.batches(label="bad")) == []


@pytest.mark.parametrize(
    ("body", "status", "field", "row"),
    [
        ({}, 422, "requests", None),
        ({"requests": []}, 422, "requests", None),
        ({"requests": LADDER}, 422, "requests", None),
        ({"requests": [LADDER, "cat"]}, 422, None, 2),
        ({"requests": [LADDER], "priority": "urgent"}, 422, "priority", None),
        ({"requests": [LADDER | {"priority": "low"}], "priority": "high"}, 422, "priority", 1),
        ({"requests": [{}] * (MAX_BATCH + 1)}, 422, "requests", None),
    ],
)
def test_a_bad_batch_stores_nothing(idle, body, status, field, row):
    reply = idle.post("/v1/batches", json=body)
    assert (reply.status_code, reply.json()["field"], reply.json().get("row")) == (
        status,
        field,
        row,
    )
    assert idle.get("/v1/jobs").json()["jobs"] == []


def test_the_largest_batch_is_stored_once_and_leaves_room_for_other_jobs(idle):
    body, key = {"requests": [LADDER] * MAX_BATCH}, {"Idempotency-Key": "large"}
    batch = idle.post("/v1/batches", json=body, headers=key).json()
    assert (batch["state"], len(set(batch["jobs"]))) == ("queued", MAX_BATCH)
    assert idle.post("/v1/batches", json=body, headers=key).json()["id"] == batch["id"]
    assert idle.post("/v1/batches", json={"requests": [LADDER]}, headers=key).status_code == 422
    assert idle.post("/v1/jobs", json=LADDER).status_code == 202
    assert f"wordswarm_jobs_waiting {MAX_BATCH + 1}.0" in idle.get("/metrics").text
    path = f"/v1/batches/{batch['id']}"
    assert idle.delete(path).status_code == 409
    assert idle.post(f"{path}/cancel").json()["counts"]["cancelled"] == MAX_BATCH
    assert idle.get(f"{path}?wait=300").json()["state"] == "cancelled"
    assert idle.get(f"{path}/results.csv").text.count(",cancelled,,,\r\n") == MAX_BATCH
    assert idle.get("/v1/status").json()["workers_wanted"] == 1


def test_a_filter_is_never_ignored(idle):
    ids = [
        idle.post("/v1/jobs", json=LADDER | {"label": n}).json()["id"] for n in ("a", "ab", None)
    ]

    def listed(query):
        return [job["id"] for job in idle.get(f"/v1/jobs?{query}").json()["jobs"]]

    assert (listed("label=a"), listed("label="), listed("batch=none")) == (ids[:1], [], [])
    assert listed("_=1") == ids[::-1]
    for route in ("jobs", "batches"):
        assert idle.get(f"/v1/{route}?lable=a").json()["field"] == "lable"
        assert idle.get(f"/v1/{route}?label=a&label=b").json()["field"] == "label"


def test_work_that_cannot_move_says_why(idle):
    job = idle.post("/v1/jobs", json=LADDER).json()
    batch = idle.post("/v1/batches", json={"requests": [LADDER]}).json()
    assert "no Redis" in job["progress"]["stalled"] == batch["stalled"]
    assert idle.post(f"/v1/jobs/{job['id']}/cancel").json()["progress"]["stalled"] is None


def test_the_read_token_may_make_every_get_and_nothing_else(idle):
    job = idle.post("/v1/jobs", json=LADDER).json()["id"]
    batch = idle.post("/v1/batches", json={"requests": [LADDER]}).json()["id"]
    idle.post(f"/v1/jobs/{job}/cancel")  # so that its stream of events ends
    ids = {"job_id": job, "batch_id": batch, "list_id": "0"}
    look, seen = {"Authorization": "Bearer look"}, set()
    for path, methods in idle.get("/openapi.json").json()["paths"].items():
        for method in methods:
            status = idle.request(method, path.format(**ids), headers=look).status_code
            assert status in ((200, 404, 409, 422) if method == "get" else (403,)), (method, path)
            seen.add((method, path, status))
    assert {("get", "/metrics", 200), ("delete", "/v1/jobs/{job_id}", 403)} <= seen
    assert idle.get(f"/v1/batches/{batch}").json()["state"] == "queued"
    assert idle.get("/v1/status", headers=look).json()["read_only"]
    assert not idle.get("/v1/status").json()["read_only"]
    assert idle.get("/v1/jobs", headers={"Authorization": "Bearer loo"}).status_code == 401


@pytest.mark.parametrize("token", [None, SecretStr("look")])
def test_a_read_token_that_would_guard_nothing_is_refused(token):
    with pytest.raises(InputError, match="WORDSWARM_READ_TOKEN"):
        listen(Settings(token=token, read_token="look"), "127.0.0.1", 0)
