"""The embedded service: the same API and workers, for the length of one command."""

import os
import secrets
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from typing import TYPE_CHECKING

from wordswarm.errors import UnavailableError, WordswarmError
from wordswarm_embedded.home import running_service
from wordswarm_embedded.processes import Child, wordswarm_command
from wordswarm_embedded.redis_server import private_redis, socket_folder
from wordswarm_workers.settings import PREFIX, Settings

if TYPE_CHECKING:
    from wordswarm.client import Client


class CannotStartError(WordswarmError):
    """This machine cannot run the service."""


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def environment(settings: Settings) -> dict[str, str]:
    """The variables that put a child process in this service."""
    ours = {"REDIS_URL": settings.redis_url or "", "FLEET": settings.fleet}
    return dict(os.environ) | {PREFIX + name: value for name, value in ours.items()}


def with_redis(settings: Settings, stack: ExitStack) -> tuple[Settings, list[Child]]:
    """Settings that name a Redis: the user's, or else a private one, with its process."""
    if os.name != "posix":
        raise CannotStartError("it needs Linux or macOS")
    if settings.redis_url:
        return settings, []
    try:
        url, redis = stack.enter_context(private_redis(stack.enter_context(socket_folder())))
    except (UnavailableError, OSError) as error:
        raise CannotStartError(str(error)) from error
    return settings.model_copy(update={"redis_url": url}), [redis]


def start_workers(settings: Settings, count: int | None, *options: str) -> Child:
    command = wordswarm_command("worker", "--embedded", f"--concurrency={count or cores()}")
    return Child("the workers", [*command, *options], environment(settings))


@contextmanager
def embedded_service(
    settings: Settings, kind: str, workers: int | None
) -> Iterator[tuple["Client", Callable[[], None]]]:
    """A client, and a function to call often, which restarts any process that has died.

    The service is a fleet of its own, so it runs no job but the command's.
    """
    settings.made_home()
    settings = settings.model_copy(update={"fleet": f"command-{secrets.token_hex(6)}"})
    with ExitStack() as stack:
        settings, children = with_redis(settings, stack)
        pool = start_workers(settings, workers, "--quiet", f"--kind={kind}")
        stack.callback(pool.kill)

        def revive() -> None:
            for child in (*children, pool):
                child.revive()

        # Loaded only now, while the workers start.
        from wordswarm_storage import fleet
        from wordswarm_workers.dispatcher import open_database

        database = stack.enter_context(closing(open_database(settings)))
        database.check()
        client = stack.enter_context(api_in_thread(settings))
        try:
            # A job submitted sooner would look like an orphan, and another service could adopt it.
            while not fleet.has_workers(database, settings.fleet):
                revive()
                time.sleep(0.03)
            yield client, revive
        finally:
            pool.kill()
            with suppress(WordswarmError):
                fleet.forget(database, settings.fleet)


@contextmanager
def api_in_thread(settings: Settings) -> Iterator["Client"]:
    """A client for an API in this process, on a loopback port with a token that only it knows."""
    import httpx
    from pydantic import SecretStr

    from wordswarm.client import Client
    from wordswarm_api.app import Server, listen
    from wordswarm_workers.dispatcher import Dispatcher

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
def any_service(url: str | None) -> Iterator["Client"]:
    """A client for the running service, or else for the home's jobs as they are stored."""
    settings = Settings.read()
    with running_service(settings, url) or api_in_thread(settings) as client:
        yield client
