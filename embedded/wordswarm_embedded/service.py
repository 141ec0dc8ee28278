"""The embedded service: the same API and workers, for the length of one command."""

import os
import secrets
from collections.abc import Callable, Collection, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from wordswarm.contract import Request
from wordswarm.errors import UnavailableError
from wordswarm_embedded.home import running_service
from wordswarm_embedded.processes import CannotStartError, Child, wordswarm_command
from wordswarm_embedded.redis_server import private_redis, socket_folder
from wordswarm_workers.settings import PREFIX, Settings

if TYPE_CHECKING:
    from wordswarm.remote.client import Client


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


def start_workers(
    settings: Settings, count: int | None, *options: str, scratch: Path | None = None
) -> Child:
    command = wordswarm_command("worker", "--embedded", f"--concurrency={count or cores()}")
    return Child("the workers", [*command, *options], environment(settings), scratch)


@contextmanager
def embedded_service(
    settings: Settings, workers: int | None, kinds: Collection[str], request: Request | None = None
) -> Iterator[tuple["Client", Callable[[], None]]]:
    """A client, and a function to call often, which restarts any process that has died.

    That function raises `UnavailableError` once the database has become unusable.
    The service is a fleet of its own, so it runs no job but the command's.
    """
    settings.made_home()
    settings = settings.model_copy(update={"fleet": f"command-{secrets.token_hex(6)}"})
    with ExitStack() as stack:
        if settings.redis_url:
            from wordswarm_workers.broker import Sender

            if problem := Sender(settings.redis_url, settings.fleet, lambda _: {}).problem():
                raise CannotStartError(problem.rstrip("."))
        settings, children = with_redis(settings, stack)
        folder, options = (
            stack.enter_context(socket_folder()),
            ["--quiet", *(f"--kind={it}" for it in kinds)],
        )
        if request:  # so that the workers load its kernels alone
            (folder / "request").write_text(request.model_dump_json(), encoding="utf-8")
            options.append(f"--request={folder / 'request'}")
        pool = start_workers(settings, workers, *options, scratch=folder)
        stack.callback(pool.kill)

        def revive() -> None:
            for child in (*children, pool):
                child.revive()

        from wordswarm_embedded.inner_api import api_of_own_fleet  # while the workers start

        client, tend = stack.enter_context(api_of_own_fleet(settings, revive))
        stack.callback(pool.kill)  # before they leave the register, or they would join it again
        yield client, tend


@contextmanager
def any_service(url: str | None) -> Iterator["Client"]:
    """A client for the running service, or else for the home's jobs as they are stored."""
    settings = Settings.read()
    if client := running_service(settings, url):
        with client:
            yield client
    else:
        from wordswarm_embedded.inner_api import HomeClient, api_in_thread

        with api_in_thread(settings, HomeClient) as client:
            yield client
