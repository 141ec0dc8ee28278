"""The API, against two real workers."""

import gzip
import http.client as plain_http
import json
import random
import string
import subprocess
import sys
from pathlib import Path

import httpx
import pytest
from prometheus_client.parser import text_string_to_metric_families

from rig.cluster import Cluster
from rig.waiting import until
from tests.acceptance.shell import SEVEN
from wordswarm.base.limits import MAX_JSON_BYTES, MAX_LIST_BYTES

LADDER = {"kind": "ladder", "start": "bold", "end": "hope", "words": SEVEN}
HANGMAN_CASES = [
    ("aa", 0, 0),
    ("ab cd", 1, 1),
    ("cat car bar", 2, 1),
    ("aaa bbb ccc abc", 2, 2),
    ("ally beta cool deal else flew good hope ibex", 2, 2),
]


def random_strings(count):
    """Far harder to solve than a dictionary."""
    rng = random.Random(1)
    return ["".join(rng.choices(string.ascii_lowercase, k=5)) for _ in range(count)]


def run(http, **request):
    accepted = http.post("/v1/jobs", json=request)
    assert accepted.status_code == 202, accepted.text
    job = http.get(accepted.headers["Location"], params={"wait": 60}).json()
    assert job["state"] == "succeeded", job
    return job


def assert_problem(response, status, cause):
    assert response.headers["content-type"] == "application/problem+json"
    assert (response.status_code, response.json()["status"]) == (status, status), response.text
    assert cause in response.json()["detail"]


def newest(http):
    return [job["id"] for job in http.get("/v1/jobs?limit=1").json()["jobs"]]


@pytest.mark.parametrize(("end", "length"), [("hope", 4), ("nope", 0), ("HOPE", 0)])
def test_ladders(http, end, length):
    job = run(http, **LADDER | {"end": end})
    assert (job["result"]["length"], job["result"]["job"]) == (length, job["id"])
    assert "words" not in job["request"]


@pytest.mark.parametrize(("words", "guesses", "misses"), HANGMAN_CASES)
def test_small_hangman_cases(http, words, guesses, misses):
    for objective, value in (("guesses", guesses), ("misses", misses)):
        job = run(http, kind="hangman", words=words.split(), objective=objective)
        assert (job["result"]["value"], job["result"]["stopped_by"]) == (value, "proof")
        tree = http.get(f"/v1/jobs/{job['id']}/tree").json()
        assert tree == words if value == 0 else tree["guess"] == job["result"]["guess"]


@pytest.mark.parametrize(
    ("request_", "counter"),
    [
        ({"kind": "chain", "start": "moon"}, "restarts"),
        ({"kind": "hangman", "words": random_strings(1000)}, "subtrees"),
    ],
)
def test_both_workers_record_work_of_one_job(http, request_, counter):
    job = http.post("/v1/jobs", json=request_ | {"time": 600}).headers["Location"]

    def shares():
        return http.get(f"{job}/history").json()["workers"]

    until(lambda: sum(bool(w["slices"] and w["counters"].get(counter)) for w in shares()) == 2, 90)
    fleet = http.get("/v1/workers").json()["workers"]
    assert len({worker["pid"] for worker in fleet}) == 2
    assert {share["worker"] for share in shares()} == {worker["id"] for worker in fleet}


@pytest.mark.parametrize(
    ("change", "field", "cause"),
    [
        ({"end": "hopes"}, "end", "'hopes' has 5"),
        ({"colour": "red"}, "colour", "unknown field"),
        ({"kind": "sudoku"}, "kind", "chain, guess, hangman, ladder"),
        ({"words": []}, "words", "the list is empty"),
        ({"words": ["bold", "co-op"]}, "words", "'co-op'"),
        ({"words": None, "wordlist": "/etc/words"}, "wordlist", "wordlist"),
        ({"words": None, "wordlist": "abc"}, "wordlist", "upload it first"),
        ({"wordlist": "abc"}, "words", "not both"),
        ({"kind": "chain", "end": None, "start": "nope"}, "start", "'nope' is not in the list"),
        ({"kind": "chain", "end": None, "time": -1}, "time", "more than 0"),
        ({"kind": "chain", "end": None, "time": "31d"}, "time", "30 days"),
        ({"kind": "chain", "end": None, "rules": "/etc/rules.toml"}, "rules", "classic"),
        ({"kind": "hangman", "start": None, "end": None, "letters": 9}, "letters", "9 letters"),
    ],
)
def test_a_bad_request_is_named_and_makes_no_job(http, change, field, cause):
    before = newest(http)
    request = {name: value for name, value in (LADDER | change).items() if value is not None}
    refusal = http.post("/v1/jobs", json=request)
    assert_problem(refusal, 422, cause)
    assert (refusal.json()["field"], newest(http)) == (field, before)


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        (b"", "not JSON"),
        (b"\xff\xfe", "not JSON"),
        (b'{"kind": "ladder", "start": "\\ud800", "end": "a"}', "not JSON"),
        (b'{"kind": "chain", "time": NaN}', "time"),
        (b"[" * 100_000, "recursion limit"),
    ],
    ids=["empty", "binary", "surrogate", "nan", "deep"],
)
def test_a_body_that_is_no_request_is_refused(http, body, cause):
    assert_problem(http.post("/v1/jobs", content=body), 422, cause)


@pytest.mark.parametrize(
    ("path", "limit"), [("jobs", MAX_JSON_BYTES), ("wordlists", MAX_LIST_BYTES)]
)
def test_a_body_past_the_limit_is_refused_before_it_is_sent(http, path, limit):
    connection = plain_http.HTTPConnection(http.base_url.host, http.base_url.port, timeout=30)
    connection.request("POST", f"/v1/{path}", headers={"Content-Length": limit + 1})
    assert connection.getresponse().status == 413
    connection.close()


def test_a_body_of_unstated_length_meets_the_limit_too(http):
    chunks = (b" " * 2**20 for _ in range(MAX_JSON_BYTES // 2**20 + 1))
    assert_problem(http.post("/v1/jobs", content=chunks), 413, "over the limit")


def test_an_idempotency_key_makes_one_job_and_refuses_another_body(http):
    key, request = {"Idempotency-Key": "once"}, {"kind": "chain", "words": SEVEN}
    first = http.post("/v1/jobs", json=request, headers=key)
    again = http.post("/v1/jobs", json=dict(reversed(request.items())), headers=key)
    assert (again.status_code, again.json()["id"]) == (202, first.json()["id"])
    other = http.post("/v1/jobs", json=request | {"words": SEVEN[1:]}, headers=key)
    assert_problem(other, 422, "another request")


def test_a_word_list_is_uploaded_used_and_deleted(http):
    file = b"pat\npit\npot\n"
    stored = http.post("/v1/wordlists?name=pets", content=file).json()
    assert http.post("/v1/wordlists", content=gzip.compress(file)).json()["id"] == stored["id"]
    assert "pets" in [one["name"] for one in http.get("/v1/wordlists").json()["wordlists"]]
    job = run(http, kind="chain", wordlist=stored["id"], scoring="count")
    assert (job["result"]["score"], job["result"]["wordlist"]) == (3, stored["id"])

    place = f"/v1/wordlists/{stored['id']}"
    assert_problem(http.delete(place), 409, "jobs still use")
    assert [http.delete(p).status_code for p in (f"/v1/jobs/{job['id']}", place)] == [204, 204]
    assert_problem(http.get(place), 404, "no word list")
    assert (
        http.post("/v1/jobs", json={"kind": "chain", "wordlist": stored["id"]}).status_code == 422
    )


def test_events_follow_a_job_through_cancel_and_extend_goes_on(http):
    job = http.post("/v1/jobs", json={"kind": "chain", "start": "moon", "time": "1h"})
    job = job.headers["Location"]
    assert http.get(job, params={"wait": 0.1}).json()["state"] in ("queued", "running")
    assert_problem(http.delete(job), 409, "cancel it first")
    events = []
    with http.stream("GET", f"{job}/events") as stream:
        assert stream.headers["content-type"].startswith("text/event-stream")
        for line in (line for line in stream.iter_lines() if line.startswith("data: ")):
            events.append(json.loads(line.removeprefix("data: ")))
            if events[-1]["progress"]["best"]:
                http.post(f"{job}/cancel")
    assert ["result" in event for event in events] == [False] * (len(events) - 1) + [True]
    best = events[-1]["result"]
    assert (events[-1]["state"], best["stopped_by"]) == ("cancelled", "cancel")
    until(lambda: not any(w["slice"] for w in http.get("/v1/workers").json()["workers"]))

    assert_problem(http.post(f"{job}/extend", json={}), 422, "time or the restarts")
    assert_problem(http.get(f"{job}/tree"), 422, "has no tree")
    assert http.post(f"{job}/extend", json={"time": 60}).json()["request"]["time"] == 3660
    until(lambda: http.get(job).json()["progress"]["slices"] > events[-1]["progress"]["slices"])
    assert http.get(job).json()["result"]["score"] >= best["score"]


def test_restarts_extended_give_the_chain_of_one_longer_run(http, seeded_chain):
    half = seeded_chain.fields["restarts"] // 2
    job = run(http, kind="chain", **seeded_chain.fields | {"restarts": half})
    http.post(f"/v1/jobs/{job['id']}/extend", json={"restarts": half})
    result = http.get(f"/v1/jobs/{job['id']}?wait=60").json()["result"]
    assert (result["words"], result["stopped_by"]) == (seeded_chain.words, "restarts")


def test_a_small_job_passes_five_long_ones(http):
    long = {"kind": "chain", "start": "moon", "time": "9m"}  # so that none rests
    ids = [http.post("/v1/jobs", json=long).json()["id"]]
    until(lambda: '"key":"solver"' in http.get("/v1/workers").text, 60)
    ids += [http.post("/v1/jobs", json=long).json()["id"] for _ in range(4)]
    assert run(http, **LADDER)["result"]["length"] == 4
    until(lambda: all(http.get(f"/v1/jobs/{one}").json()["result"] for one in ids), 60)
    page = http.get("/v1/jobs", params={"state": "running", "kind": "chain", "limit": 3}).json()
    rest = http.get("/v1/jobs", params={"state": "running", "before": page["next"]}).json()
    assert [job["id"] for job in page["jobs"] + rest["jobs"]] == ids[::-1]
    assert "result" not in page["jobs"][0]


def test_metrics_and_probes(http):
    run(http, **LADDER)
    families = text_string_to_metric_families(http.get("/metrics").text)
    values = {(s.name, *s.labels.values()): s.value for f in families for s in f.samples}
    assert values["wordswarm_workers",] == 2
    assert values["wordswarm_jobs", "succeeded"] >= 1
    assert {http.get(path).status_code for path in ("/healthz", "/readyz", "/docs", "/")} == {200}
    assert_problem(http.get("/v1/nothing"), 404, "Not Found")
    assert_problem(http.get("/v1/jobs?limit=0"), 422, "limit")


@pytest.mark.parametrize(
    "headers",
    [
        {"Host": "other.example"},
        {"Host": "localhost.other.example"},
        {"Origin": "http://other.example"},
        {"Origin": "http://127.0.0.1:1"},
        {"Origin": "null"},
    ],
)
def test_other_sites_cannot_drive_a_tokenless_api(http, service, headers):
    assert_problem(http.post("/v1/jobs", json=LADDER, headers=headers), 403, "without a token")
    assert http.get("/v1/jobs", headers={"Origin": service.url}).status_code == 200


def test_a_token_guards_all_data_and_is_never_logged(tmp_path):
    settings = {"WORDSWARM_TOKEN": "s3cret", "WORDSWARM_MAX_WAITING_JOBS": "1"}
    with (
        Cluster(f"sqlite:///{tmp_path}/jobs.db", tmp_path, **settings) as cluster,
        httpx.Client(base_url=cluster.url, timeout=60) as http,
    ):
        for path, methods in http.get("/openapi.json").json()["paths"].items():
            for method in methods:
                status = http.request(method, path).status_code
                assert status == (200 if path in ("/healthz", "/readyz") else 401)
        wrong = http.get("/v1/jobs", headers={"Authorization": "Bearer sécret".encode()})
        assert_problem(wrong, 401, "needs its token")

        http.headers.update({"Authorization": "Bearer s3cret", "Host": "words.example"})
        assert http.post("/v1/jobs", json=LADDER).status_code == 202
        full = http.post("/v1/jobs", json=LADDER)
        assert_problem(full, 429, "which is the limit")
        assert int(full.headers["Retry-After"]) > 0
    assert "s3cret" not in cluster.api.log.read_text()


def test_schemathesis_finds_no_fault_and_no_breach_of_the_schema(postgres, tmp_path):
    checks = (
        "not_a_server_error,status_code_conformance,content_type_conformance,"
        "response_headers_conformance,response_schema_conformance,negative_data_rejection"
    )
    with Cluster(postgres.new_database(), tmp_path) as cluster:
        command = [Path(sys.executable).with_name("schemathesis"), "run"]
        command += [f"{cluster.url}/openapi.json", "--checks", checks, "--seed", "1", "-n", "15"]
        # With no worker no job ends, and so neither would its events or a wait for it.
        (tmp_path / "schemathesis.toml").write_text('[parameters]\n"query.wait" = 0\n')
        command += ["--exclude-path-regex", "events$", "--no-color"]
        done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout[-6000:]
