"""What HTTP's specifications ask, and the limits that keep one request from holding up the rest."""

import json

import pytest

LADDER = {"kind": "ladder", "start": "cat", "end": "cot", "words": ["cat", "cot"]}


def test_head_answers_wherever_get_does(http):
    job = http.post("/v1/jobs", json={"kind": "chain", "start": "moon", "time": 600})
    place = job.headers["Location"]
    for path in ("/healthz", "/readyz", "/", "/static/main.js", place, f"{place}/events"):
        head = http.head(path)
        assert (head.status_code, head.content) == (200, b""), path
    assert http.head("/healthz").headers["content-length"] == str(len(http.get("/healthz").content))
    assert http.head("/v1/jobs/nothing").status_code == 404


@pytest.mark.parametrize(
    ("path", "methods"),
    [
        ("/v1/jobs", "GET, HEAD, POST"),
        ("/v1/jobs/a", "GET, HEAD, DELETE"),
        ("/v1/jobs/a/cancel", "POST"),
        ("/static/main.js", "GET, HEAD"),
    ],
)
def test_allow_lists_every_method_of_the_path(http, path, methods):
    refusal = http.put(path)
    assert (refusal.status_code, refusal.headers["Allow"]) == (405, methods)


def test_an_idempotency_key_means_the_same_in_quotes(http):
    keys = ['a "key"', r'"a \"key\""', "another"]
    jobs = [http.post("/v1/jobs", json=LADDER, headers={"Idempotency-Key": key}) for key in keys]
    first, quoted, other = (job.json()["id"] for job in jobs)
    assert first == quoted != other


def test_an_event_source_stops_connecting_once_it_has_the_last_event(http, tab):
    place = http.post("/v1/jobs", json=LADDER).headers["Location"]
    tab.open("fleet")
    listen = """path => new Promise(resolve => {
        const [source, states] = [new EventSource(path), []];
        source.onmessage = event => states.push(JSON.parse(event.data).state);
        source.onerror = () => source.readyState === EventSource.CLOSED && resolve(states);
    })"""
    assert tab.page.evaluate(listen, f"{place}/events").count("succeeded") == 1
    assert "succeeded" in http.get(f"{place}/events", headers={"Last-Event-ID": "ended-1"}).text


@pytest.mark.parametrize(
    "body",
    [
        lambda: b'{"kind":"chain"' + b"".join(b',"k%d":1' % n for n in range(2_400_000)) + b"}",
        lambda: b'{"kind":"chain","played":[' + b"[]," * 9_000_000 + b"[]]}",
        lambda: b'{"kind":"chain","played":[' + b"1," * 9_000_000 + b"1]}",
    ],
    ids=["keys", "arrays", "values"],
)
def test_a_body_of_millions_of_parts_is_refused_unread(http, body):
    refusal = http.post("/v1/jobs", content=body())
    assert refusal.status_code == 413 and "500,000 fields" in refusal.json()["detail"]


@pytest.mark.parametrize("field", [None, "rules", "scoring"])
def test_many_wrong_keys_get_a_short_answer(http, field):
    keys = {f"key{number}": "x" for number in range(100_000)}
    refusal = http.post("/v1/jobs", json={"kind": "chain"} | ({field: keys} if field else keys))
    assert refusal.status_code == 422 and len(refusal.content) < 3000


def test_a_request_that_every_step_would_be_slow_to_read_is_refused(http):
    excluded = [f"w{number}" for number in range(150_000)]
    unread = [*excluded, "w" * 100]  # its last word would be a 422, if the words were read first
    refusal = http.post("/v1/jobs", content=json.dumps(LADDER | {"exclude": unread}))
    assert (refusal.status_code, refusal.json()["field"]) == (413, "exclude")
    assert http.post("/v1/jobs", json=LADDER | {"exclude": excluded[:20_000]}).status_code == 202
