"""A bot's one call: `?wait=`, `&keep=false`, other sites' pages, and the tree's schema."""

import json
from http.client import HTTPConnection

import httpx
import jsonschema_rs
import pytest

from rig.cluster import Cluster
from rig.waiting import until
from tests.acceptance.shell import SEVEN
from wordswarm import InputError
from wordswarm_api.app import listen
from wordswarm_workers.settings import Settings

LADDER = {"kind": "ladder", "start": "bold", "end": "hope", "words": SEVEN}
ENDLESS = {"kind": "chain", "start": "moon", "time": "1h", "strategy": "random"}


def test_a_submission_waits_for_its_job_and_keeps_it_or_not(http, service):
    kept = http.post("/v1/jobs?wait=50", json=LADDER, headers={"Idempotency-Key": "one call"})
    assert (kept.status_code, kept.json()["result"]["length"]) == (200, 4)
    gone = http.post(
        "/v1/jobs?wait=50&keep=false", json=LADDER, headers={"Idempotency-Key": "one call"}
    )
    assert (gone.status_code, gone.json()["result"]["length"]) == (200, 4)
    assert http.get(f"/v1/jobs/{gone.json()['id']}").status_code == 404
    assert http.get(kept.headers["Location"]).json() == kept.json()
    assert http.post("/v1/jobs?keep=false", json=LADDER).json()["field"] == "keep"
    assert service.client.solve(**LADDER, label="solved").steps == 3
    assert not list(service.client.jobs(label="solved"))


def test_a_job_outlasts_a_short_wait_only_if_it_is_kept(http):
    kept, gone = (http.post(f"/v1/jobs?wait=0.1&keep={k}", json=ENDLESS) for k in (True, False))
    assert (kept.status_code, gone.status_code, "Location" in gone.headers) == (202, 202, False)
    assert http.get(kept.headers["Location"]).json()["ended_at"] is None
    assert http.get(f"/v1/jobs/{gone.json()['id']}").status_code == 404


def test_a_job_goes_when_its_caller_hangs_up(service):
    def stored():
        return list(service.client.jobs(label="hung up"))

    call = HTTPConnection(httpx.URL(service.url).netloc.decode())
    call.request("POST", "/v1/jobs?wait=300&keep=false", json.dumps(ENDLESS | {"label": "hung up"}))
    until(stored)
    call.close()
    until(lambda: not stored())


def test_only_the_named_origins_may_call_and_solve_says_why_it_has_no_answer(tmp_path, http):
    def asked(client, origin):
        headers = {"Origin": origin, "Access-Control-Request-Method": "POST"}
        headers["Access-Control-Request-Headers"] = "content-type, authorization"
        answers = (
            client.options("/v1/jobs", headers=headers),
            client.post("/v1/jobs", json={}, headers={"Origin": origin}),
        )
        return [(it.status_code, it.headers.get("Access-Control-Allow-Origin")) for it in answers]

    ours, origins = (
        "https://bot.test",
        {"WORDSWARM_CORS_ORIGINS": "https://BOT.test:443/, http://b"},
    )
    with (
        Cluster(f"sqlite:///{tmp_path}/jobs.db", tmp_path, **origins) as cluster,
        httpx.Client(base_url=cluster.url, timeout=60) as client,
    ):
        assert asked(client, ours) == [(200, ours), (422, ours)]
        assert asked(client, "https://bot.test.other") == [(400, None), (403, None)]
        with pytest.raises(TimeoutError, match="no worker is running"):
            cluster.client.solve(**LADDER, timeout=0.1)
    assert asked(http, ours) == [(403, None), (403, None)]


@pytest.mark.parametrize("origins", ["*", "bot.test", "https://bot.test/page", "https://*.test"])
def test_an_origin_that_would_mislead_is_refused(origins, monkeypatch):
    monkeypatch.setenv("WORDSWARM_CORS_ORIGINS", origins)
    with pytest.raises(InputError, match="WORDSWARM_CORS_ORIGINS"):
        listen(Settings.read(), "127.0.0.1", 0).close()


def test_openapi_describes_the_tree(http, service):
    document = http.get("/openapi.json").json()
    answer = document["paths"]["/v1/jobs/{job_id}/tree"]["get"]["responses"]["200"]
    schema = answer["content"]["application/json"]["schema"]
    fits = jsonschema_rs.validator_for(schema | {"components": document["components"]}).is_valid
    job = service.client.submit("hangman", words=SEVEN, lives=1)
    job.wait(60)
    assert fits(job.tree()) and fits("bold")
    assert not fits({"guess": "o", "then": {"_o__": {"guess": "l"}}})
