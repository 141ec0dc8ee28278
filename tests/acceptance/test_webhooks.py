"""Webhooks, against a receiver on loopback that this file starts."""

import threading
from contextlib import closing
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import httpx
import pytest
from playwright.sync_api import expect
from standardwebhooks import Webhook

from rig.cluster import Cluster
from rig.waiting import until
from tests.acceptance.browser import Tab
from tests.acceptance.shell import SEVEN
from tests.integration.steps import backdate
from tests.unit.test_webhook_rules import SECRET
from wordswarm import InputError
from wordswarm_storage.database import Database
from wordswarm_storage.tables import DeliveryRow

LADDER = {"kind": "ladder", "start": "bold", "end": "hope", "words": SEVEN}


class Receiver(BaseHTTPRequestHandler):
    """Answers with the status that ends its path, once the server's gate is open."""

    def do_POST(self):
        body = self.rfile.read(int(self.headers["Content-Length"]))
        event = Webhook(SECRET).verify(body, dict(self.headers))
        self.server.heard.append(event | {"id": self.headers["webhook-id"], "path": self.path})
        self.server.gate.wait()
        self.send_response(int(self.path[-3:]))
        self.send_header("Location", "/hush-hush/moved/200")
        self.end_headers()

    def log_message(self, *_):
        pass


@pytest.fixture(scope="module")
def receiver():
    with ThreadingHTTPServer(("127.0.0.1", 0), Receiver) as server:
        server.heard, server.gate = [], threading.Event()
        server.url = f"http://127.0.0.1:{server.server_port}/hush-hush"
        server.gate.set()
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield server
        server.gate.set()
        server.shutdown()


@pytest.fixture(scope="module")
def cluster(receiver, tmp_path_factory):
    folder = tmp_path_factory.mktemp("webhooks")
    settings = {"WORDSWARM_WEBHOOK_SECRET": SECRET, "WORDSWARM_WEBHOOK_URLS": receiver.url}
    with Cluster(f"sqlite:///{folder}/jobs.db", folder, **settings) as cluster:
        cluster.add_workers(1, kind="ladder")
        yield cluster
    logs = "".join(path.read_text() for path in folder.glob("*.log"))
    assert "hush" not in logs and "Traceback" not in logs


def calls(receiver, work):
    return [event for event in receiver.heard if event["data"]["id"] == work.id]


def test_the_command_has_a_job_and_a_batch_announced(cluster, receiver, wordswarm):
    told = ("--url", cluster.url, "--webhook", f"{receiver.url}/204")
    job = cluster.client.job(wordswarm.json("ladder", "cold", "warm", *told)["job"])
    made = wordswarm.json("batch", "kind=ladder", "start=cold", "end=cord", "--label", "b", *told)
    for work, kind, label in (job, "job", None), (cluster.client.batch(made["id"]), "batch", "b"):
        until(lambda work=work: work.get().webhook.state == "delivered")
        (event,) = calls(receiver, work)
        assert event["type"] == f"{kind}.ended"
        assert (event["data"]["state"], event["data"]["label"]) == ("succeeded", label)
    shown = wordswarm("jobs", "show", job.id, "--url", cluster.url)
    assert "Webhook: delivered after 1 attempt." in shown.stderr
    assert "needs a running service" in wordswarm("ladder", "a", "b", *told[2:], status=2).stderr


def test_a_redirect_is_tried_again_and_not_followed_and_no_reply_has_the_url(cluster, receiver):
    rows = [LADDER | {"webhook": f"{receiver.url}/{status}"} for status in (307, 410)]
    batch = cluster.client.submit_batch(rows)
    moved, gone = map(cluster.client.job, batch.wait(60).jobs)
    until(lambda: moved.get().webhook.attempts > 1 and gone.get().webhook.state == "failed")
    assert moved.get().webhook.error == "the receiver answered 307"
    assert len({(event["id"], event["path"]) for event in calls(receiver, moved)}) == 1
    assert len(calls(receiver, gone)) == 1
    paths = [f"jobs/{moved.id}{tail}" for tail in ("", "/events", "/history")] + ["jobs", "batches"]
    for path in [*paths, *(f"batches/{batch.id}/results{form}" for form in ("", ".csv"))]:
        assert "hush" not in httpx.get(f"{cluster.url}/v1/{path}").raise_for_status().text
    batch.delete()


def test_the_form_takes_one_and_the_page_shows_how_it_stands(cluster, receiver, context):
    tab = Tab(context, cluster.url)
    tab.fill("Ladder", {"Webhook": f"{receiver.url}/200"})
    tab.submit()
    expect(tab.page.locator(".webhook")).to_have_text("Webhook: delivered after 1 attempt.")
    tab.page.close()
    assert tab.errors == []


def test_a_service_with_none_allowed_refuses_one_by_field_and_row(service, receiver):
    hook = {"webhook": f"{receiver.url}/200"}
    with pytest.raises(InputError, match=r"^webhook: this service calls no webhook"):
        service.client.submit(**LADDER, **hook)
    with pytest.raises(InputError, match=r"^webhook: "):
        service.client.submit_batch([LADDER], **hook)
    with pytest.raises(InputError, match=r"^row 2, webhook: "):
        service.client.submit_batch([LADDER, LADDER | hook])


def test_a_slow_receiver_holds_up_nothing_and_a_kill_loses_no_call(cluster, receiver):
    client, hook = cluster.client, {"webhook": f"{receiver.url}/200"}
    receiver.gate.clear()
    under_way = client.submit(**LADDER, **hook)
    until(lambda: calls(receiver, under_way))
    assert client.solve(**LADDER).steps == 3
    assert under_way.get().webhook.state == "pending"
    cluster.pools[0].kill()
    unfinished = client.submit_batch([LADDER], **hook)
    cluster.api.kill()

    receiver.gate.set()
    with closing(Database(cluster.database_url)) as database:
        backdate(database, DeliveryRow.due_at, 60)  # the dead process's claim runs out
    cluster.api.start()
    cluster.add_workers(1, kind="ladder")
    until(lambda: {it.get().webhook.state for it in (under_way, unfinished)} == {"delivered"}, 90)
    first, *again = calls(receiver, under_way)
    assert again and all(event == first for event in again)
    assert len(calls(receiver, unfinished)) == 1
