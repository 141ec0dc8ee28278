"""The API as a thread of the command that uses it."""

import json
import logging
import secrets
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from typing import Any

import httpx
from pydantic import SecretStr

from wordswarm.errors import NotReadyError, UnavailableError, WordswarmError
from wordswarm.remote.client import Client, RemoteJob
from wordswarm_api.app import Server, listen
from wordswarm_embedded.processes import CannotStartError
from wordswarm_storage import fleet
from wordswarm_storage.database import Database
from wordswarm_workers.artefacts import Order, artefact
from wordswarm_workers.dispatcher import Dispatcher, open_database
from wordswarm_workers.settings import Settings

log = logging.getLogger(__name__)

START_SECONDS = 600.0  # for the workers, which may have to compile on a slow machine
NOTICE_SECONDS = 30.0
CHECK_SECONDS = 2.0
# How long the database may be unusable. A server may be restarting; a file has no such excuse.
PATIENCE_SECONDS = {"sqlite": 3.0, "postgresql": 120.0}


class _HomeJob(RemoteJob):
    def artefact(self, name: str) -> Any:
        with closing(open_database(Settings.read())) as database:
            if not isinstance(value := artefact(database, self.id, name), Order):
                return value
            with suppress(NotReadyError):
                return json.loads(value.made(database))
        return value.making.finish()


class HomeClient(Client):
    """For a home in which no service runs. The command itself makes what is not stored."""

    def job(self, job_id: str) -> RemoteJob:
        return _HomeJob(self._connection, job_id)


@contextmanager
def api_in_thread(settings: Settings, kind: type[Client] = Client) -> Iterator[Client]:
    """A client for an API in this process, on a loopback port with a token that only it knows."""
    settings = settings.model_copy(update={"token": SecretStr(secrets.token_hex(16))})
    dispatcher = Dispatcher.open(settings)
    server, listener = Server(settings, dispatcher), listen(settings, "127.0.0.1", 0)
    thread = threading.Thread(target=server.run, args=([listener],), daemon=True)
    url = f"http://127.0.0.1:{listener.getsockname()[1]}"
    thread.start()
    try:
        direct = httpx.HTTPTransport(verify=False)  # plain HTTP: loading certificates takes time
        with kind(url, settings.plain_token, retry_seconds=0, transport=direct) as client:
            yield client
    finally:
        server.should_exit = server.force_exit = True
        thread.join(2)
        dispatcher.database.close()


@contextmanager
def api_of_own_fleet(
    settings: Settings, revive: Callable[[], None]
) -> Iterator[tuple[Client, Callable[[], None]]]:
    """The same, once the fleet has a worker, with `revive` made to look at the database too.

    At the end the fleet's workers leave the register.
    """
    with closing(open_database(settings)) as database, api_in_thread(settings) as client:
        database.check()
        checked_at = well_at = time.monotonic()

        def tend() -> None:
            nonlocal checked_at, well_at
            revive()
            if (now := time.monotonic()) - checked_at > CHECK_SECONDS:
                checked_at = now
                try:
                    database.check()
                    well_at = now
                except UnavailableError:
                    if now - well_at > PATIENCE_SECONDS[database.engine.name]:
                        raise

        try:
            _await_worker(database, settings.fleet, tend, client)
            yield client, tend
        finally:
            with suppress(WordswarmError):
                fleet.forget(database, settings.fleet)


def _await_worker(database: Database, name: str, tend: Callable[[], None], client: Client) -> None:
    """A job submitted sooner would look like an orphan, for another service to adopt."""
    began = said_at = time.monotonic()
    while not fleet.has_workers(database, name):
        tend()
        time.sleep(0.03)
        if (now := time.monotonic()) - said_at > NOTICE_SECONDS:
            said_at, status = now, client.status()
            if not status.redis or now - began > START_SECONDS:
                raise CannotStartError(status.problems[0] if status.problems else "it is too slow")
            log.warning("Still waiting for the workers to start, after %.0f s.", now - began)
