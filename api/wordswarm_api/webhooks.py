"""Tells receivers that jobs and batches have ended, as the Standard Webhooks specification says.

A URL may hold a secret, so no reply, stored error or log shows any part of one.
"""

import asyncio
import base64
import logging
import re
from contextlib import suppress
from datetime import UTC, datetime
from functools import cached_property
from ssl import SSLContext
from urllib.parse import unquote

import httpx
from fastapi.concurrency import run_in_threadpool
from pydantic_core import to_json

from wordswarm.errors import Fault, InputError, UnavailableError
from wordswarm.remote.web import is_loopback
from wordswarm.version import VERSION
from wordswarm_storage import deliveries
from wordswarm_storage.database import Database
from wordswarm_storage.tables import DeliveryRow
from wordswarm_workers.settings import Settings

log = logging.getLogger(__name__)

ANSWER_SECONDS = 15.0  # that a receiver has
CLAIM_SECONDS = ANSWER_SECONDS + 5  # after which the process that was sending is taken to have died
MAX_ATTEMPTS, LONGEST_PAUSE_SECONDS = 35, 3600.0  # with pauses that double from 2 s: a day
MAX_AT_ONCE = 100
_LEAST_KEY_BYTES = 24  # as the specification asks
_PORTS = {"http": 80, "https": 443}


class Webhooks:
    """One API process's rules for webhooks, and the calls that it has under way."""

    def __init__(self, settings: Settings) -> None:
        secret = settings.webhook_secret
        self._key = _key_in(secret.get_secret_value()) if secret else b""
        self._prefixes = list(map(_prefix, settings.webhook_urls))
        self._calls: set[asyncio.Task[None]] = set()

    def check(self, url: str | None, row: int | None = None) -> None:
        """Refuses a URL that may not be called. `row` is its request's in a batch."""
        if url is not None and (refusal := self._refusal(url)):
            raise InputError.of([Fault("webhook", refusal, row)])

    async def send_due(self, database: Database) -> None:
        """Begins the calls that are due, and waits for none."""
        if self._key and self._prefixes and (room := MAX_AT_ONCE - len(self._calls)):
            for due in await run_in_threadpool(deliveries.claim, database, room, CLAIM_SECONDS):
                self._calls.add(call := asyncio.create_task(self._attempt(database, due)))
                call.add_done_callback(self._calls.discard)

    def _refusal(self, text: str) -> str | None:
        if not (self._key and self._prefixes):
            needs = "WORDSWARM_WEBHOOK_SECRET and WORDSWARM_WEBHOOK_URLS"
            return f"this service calls no webhook until its operator sets {needs}"
        if not (url := _parsed(text)):
            return "give an http or https URL, with no `..` in its path"
        if not any(_is_under(url, prefix) for prefix in self._prefixes):
            return "it is under none of the prefixes in this service's WORDSWARM_WEBHOOK_URLS"
        return None

    async def _attempt(self, database: Database, due: DeliveryRow) -> None:
        attempts, status = due.status["attempts"] + 1, None
        try:
            if not (error := self._refusal(due.url)):  # the prefixes may have changed since
                status = await asyncio.wait_for(self._post(due), ANSWER_SECONDS)
                error = None if 200 <= status < 300 else f"the receiver answered {status}"
        except TimeoutError:
            error = f"the receiver gave no answer in {ANSWER_SECONDS:g} s"
        except Exception as failure:  # whose own words may name the host
            error = f"the receiver could not be reached ({type(failure).__name__})"
        again = error and attempts < MAX_ATTEMPTS and status != httpx.codes.GONE
        pause = min(2.0**attempts, LONGEST_PAUSE_SECONDS) if again else None
        if error:
            log.warning("job=%s webhook attempt=%d: %s", due.told["id"], attempts, error)
        with suppress(UnavailableError):  # the claim runs out, and it is sent again
            await run_in_threadpool(deliveries.settle, database, due, error, pause)

    async def _post(self, due: DeliveryRow) -> int:
        """The answer's status. Its body is not read, and a redirect is not followed."""
        from standardwebhooks import Webhook

        ended_at, now = datetime.fromtimestamp(due.created_at, UTC), datetime.now(UTC)
        event = "job.ended" if due.job_id else "batch.ended"
        body = to_json({"type": event, "timestamp": ended_at, "data": due.told})
        headers = {
            "Content-Type": "application/json",
            "User-Agent": f"wordswarm/{VERSION}",
            "webhook-id": due.id,
            "webhook-timestamp": str(int(now.timestamp())),
            "webhook-signature": Webhook(self._key).sign(due.id, now, body.decode()),
        }
        logging.getLogger("httpx").setLevel(logging.WARNING)  # below that, it logs each URL
        proxied = not is_loopback(httpx.URL(due.url).host)
        async with (
            httpx.AsyncClient(verify=self._certificates, timeout=None, trust_env=proxied) as client,
            client.stream("POST", due.url, content=body, headers=headers) as answer,
        ):
            return answer.status_code

    @cached_property
    def _certificates(self) -> SSLContext:
        return httpx.create_ssl_context()


def _key_in(secret: str) -> bytes:
    with suppress(ValueError):
        text = secret.strip().removeprefix("whsec_").rstrip("=")
        key = base64.b64decode(text + "=" * (-len(text) % 4), validate=True)
        if len(key) >= _LEAST_KEY_BYTES:
            return key
    raise InputError(
        f"WORDSWARM_WEBHOOK_SECRET: give whsec_ and then {_LEAST_KEY_BYTES} or more random bytes "
        "in base64, as from `openssl rand -base64 32`"
    )


def _parsed(text: str) -> httpx.URL | None:
    """As the client that calls it reads it. None if a receiver could take its path for another."""
    with suppress(httpx.InvalidURL, ValueError):
        url = httpx.URL(text)
        steps = re.split(r"[/\\;]", unquote(url.path))  # twice decoded, as behind some proxies
        if url.scheme in _PORTS and url.host and ".." not in steps:
            return url
    return None


def _prefix(text: str) -> httpx.URL:
    if (url := _parsed(text)) is None or url.query or url.userinfo or "*" in text:
        form = "a scheme, a host, and perhaps a port and a path, as in https://example.com/hooks"
        raise InputError(f"WORDSWARM_WEBHOOK_URLS: give each prefix as {form}")
    return url


def _is_under(url: httpx.URL, prefix: httpx.URL) -> bool:
    def server(it: httpx.URL) -> tuple[str, bytes, int]:
        return it.scheme, it.raw_host, _PORTS[it.scheme] if it.port is None else it.port

    path, folder = url.raw_path.partition(b"?")[0], prefix.raw_path.rstrip(b"/") + b"/"
    return server(url) == server(prefix) and (path == prefix.raw_path or path.startswith(folder))
