"""How the commands of one home find the service that `wordswarm up` runs there."""

import json
import os
import signal
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from filelock import FileLock, Timeout

from wordswarm.errors import ConflictError, InputError, UnavailableError
from wordswarm_workers.settings import Settings

if TYPE_CHECKING:
    from wordswarm.remote.client import Client

RETRY_SECONDS = 10.0


class Address(NamedTuple):
    """What another command needs to use the running service, or to add workers to it."""

    url: str
    token: str | None
    redis_url: str
    database_url: str | None


@contextmanager
def claim(settings: Settings) -> Iterator[None]:
    """Holds the home for one `up`. The system drops the lock when its holder dies."""
    home = settings.made_home()
    try:
        held = FileLock(home / "up.lock").acquire(timeout=1)
    except Timeout:
        raise ConflictError(f"`wordswarm up` is already running in {home}") from None
    with held:
        _address_file(settings).unlink(missing_ok=True)
        try:
            yield
        finally:
            _address_file(settings).unlink(missing_ok=True)


def publish(settings: Settings, address: Address) -> None:
    path = _address_file(settings)
    draft = path.with_suffix(".new")
    with open(draft, "w", opener=lambda name, flags: os.open(name, flags, 0o600)) as file:
        json.dump(address._asdict(), file)
    draft.replace(path)


def address_of_up(settings: Settings) -> Address | None:
    """None unless an `up` is running. One that was killed leaves its file, but not its lock."""
    try:
        written = (path := _address_file(settings)).read_bytes()
        with FileLock(path.with_name("up.lock"), timeout=0):
            path.unlink(missing_ok=True)
    except Timeout:
        try:
            return Address(**json.loads(written))
        except (ValueError, TypeError) as error:
            raise UnavailableError(f"{path} is damaged; restart `wordswarm up`") from error
    except (OSError, InputError):  # no such file, or no home
        pass
    return None


def end_with_up(settings: Settings, address: Address) -> None:
    """Sends this process SIGTERM once that `up` has ended, since its Redis went with it."""

    def watch() -> None:
        with suppress(UnavailableError):
            while address_of_up(settings) == address:
                time.sleep(1)
        os.kill(os.getpid(), signal.SIGTERM)

    threading.Thread(target=watch, daemon=True).start()


def running_service(settings: Settings, url: str | None) -> "Client | None":
    """A client for the service at `--url` or WORDSWARM_URL, or else for the home's `up`."""
    url, token = url or settings.url, settings.plain_token
    if not url:
        if (address := address_of_up(settings)) is None:
            return None
        url, token = address.url, address.token
    from wordswarm.remote.client import Client

    return Client(url, token, retry_seconds=RETRY_SECONDS)


def _address_file(settings: Settings) -> Path:
    return settings.home_path() / "up.json"
