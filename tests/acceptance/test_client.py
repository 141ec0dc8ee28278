import subprocess
import sys
import threading

import httpx
import pytest

import wordswarm
from rig.waiting import free_port, until
from tests.acceptance.shell import SEVEN


class Flaky(httpx.HTTPTransport):
    """Delivers every request, and loses the first answer to each POST."""

    def __init__(self):
        super().__init__()
        self.posts = []

    def handle_request(self, request):
        response = super().handle_request(request)
        if request.method == "POST":
            self.posts.append(request.url.path)
            if len(self.posts) % 2:
                response.close()
                raise httpx.ReadError("the answer was lost")
        return response


def test_a_job_is_submitted_followed_cancelled_and_extended(service, http):
    job = service.client.submit(kind="chain", start="moon", time=600)
    with pytest.raises(TimeoutError):
        job.wait(timeout=0.2)
    first = next(now for now in job.progress(0.1) if now.result)
    with pytest.raises(wordswarm.InputError, match="would cut this job short"):
        job.extend(restarts=10)
    assert job.cancel().state == "cancelled"
    assert job.wait().score >= first.result.score
    assert job.extend(time="1m").request.time == 660
    with pytest.raises(wordswarm.ConflictError):
        job.delete()


def test_lost_answers_make_no_second_job_upload_or_extension(service, http, tmp_path):
    (path := tmp_path / "seven.txt").write_text("\n".join(SEVEN))
    with wordswarm.Client(service.url, transport=(flaky := Flaky())) as client:
        for _ in range(2):
            job = client.submit("ladder", start="bold", end="hope", wordlist=path, label="flaky")
            assert job.wait().length == 4
        assert sum(job.label == "flaky" for job in client.jobs()) == 2
        assert flaky.posts.count("/v1/wordlists") == 2  # one upload, and its one retry
        assert client.submit("chain", start="moon", time=600).extend(time=1).request.time == 601


def test_a_waiting_client_rides_out_a_restart_of_the_api(service, http):
    job, failures = service.client.submit("chain", start="moon", time=600), []
    killer = threading.Timer(0.3, service.api.kill)

    class Restarting(httpx.HTTPTransport):
        """Kills the API under the first request, and brings it back once two have failed."""

        def handle_request(self, request):
            if killer.ident is None:
                killer.start()
            try:
                return super().handle_request(request)
            except httpx.TransportError as error:
                failures.append(error)
                if len(failures) == 2:
                    killer.join()
                    service.api.start()
                    until(lambda: job.get().result, 60)
                    job.cancel()
                raise

    with wordswarm.Client(service.url, transport=Restarting()) as client:
        assert client.job(job.id).wait(timeout=100).stopped_by == "cancel"
    assert len(failures) >= 2


def test_errors_arrive_as_their_own_kinds(service):
    with pytest.raises(wordswarm.InputError, match="not in the list") as refusal:
        service.client.submit("chain", start="zzzz")
    assert refusal.value.field == "start"
    for job_id in ("nothing", "", "..", "../workers", "a?b"):
        with pytest.raises(wordswarm.NotFoundError):
            service.client.job(job_id).get()


def test_a_list_that_was_deleted_is_sent_again(service, http, tmp_path):
    (path := tmp_path / "gone.txt").write_text("gone\ngong\n")  # no other test's job has these
    http.delete(f"/v1/wordlists/{service.client.upload(path).id}").raise_for_status()
    assert service.client.submit("hangman", wordlist=path).wait().value == 1


def test_a_proxy_is_not_asked_for_this_machines_service(service, monkeypatch):
    monkeypatch.setenv("http_proxy", f"http://127.0.0.1:{free_port()}")
    with wordswarm.Client(service.url, retry_seconds=0) as client:
        assert client.status().database


@pytest.mark.parametrize("answer", [httpx.Response(200, json={}), httpx.Response(404, html="<p>")])
def test_another_kind_of_server_is_named_as_such(answer):
    client = wordswarm.Client("localhost", transport=httpx.MockTransport(lambda _: answer))
    with pytest.raises(wordswarm.WordswarmError, match="not as this wordswarm does"):
        client.status()


def test_the_client_loads_neither_celery_nor_numba():
    program = "import sys; from wordswarm import Client; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", program], text=True).split()
    assert "wordswarm.remote.client" in loaded
    assert not {"celery", "numba", "sqlalchemy"} & set(loaded)
