"""The API as a thread of the command that uses it."""

import secrets
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress

import httpx
from pydantic import SecretStr

from wordswarm.client import Client
from wordswarm.errors import WordswarmError
from wordswarm_api.app import Server, listen
from wordswarm_storage import fleet
from wordswarm_workers.dispatcher import Dispatcher, open_database
from wordswarm_workers.settings import Settings


@contextmanager
def api_in_thread(settings: Settings) -> Iterator[Client]:
    """A client for an API in this process, on a loopback port with a token that only it knows."""

    settings = settings.model_copy(update={"token": SecretStr(secrets.token_hex(16))})
    dispatcher = Dispatcher.open(settings)
    server, listener = Server(settings, dispatcher), listen(settings, "127.0.0.1", 0)
    thread = threading.Thread(target=server.run, args=([listener],), daemon=True)
    url = f"http://127.0.0.1:{listener.getsockname()[1]}"
    thread.start()
    try:
        direct = httpx.HTTPTransport(verify=False)  # plain HTTP: loading certificates takes time
        with Client(url, settings.plain_token, retry_seconds=0, transport=direct) as client:
            yield client
    finally:
        server.should_exit = server.force_exit = True
        thread.join(2)
        dispatcher.database.close()


@contextmanager
def api_of_own_fleet(settings: Settings, revive: Callable[[], None]) -> Iterator[Client]:
    """The same, once the fleet has a worker. At the end its workers leave the register."""
    with closing(open_database(settings)) as database:
        database.check()
        with api_in_thread(settings) as client:
            try:
                # A job submitted sooner would look like an orphan, for another service to adopt.
                while not fleet.has_workers(database, settings.fleet):
                    revive()
                    time.sleep(0.03)
                yield client
            finally:
                with suppress(WordswarmError):
                    fleet.forget(database, settings.fleet)
