"""Celery's settings, and sending slices through Redis."""

import logging
import os
import re
from collections.abc import Sequence
from urllib.parse import urlsplit

from celery import Celery
from kombu.exceptions import KombuError
from redis import RedisError

from wordswarm.errors import InputError

log = logging.getLogger(__name__)

TASK = "wordswarm.slice"
TIMEOUT_SECONDS = 2
_OUTAGES = (KombuError, RedisError, OSError)


def celery_app(redis_url: str, fleet: str, **transport_options: object) -> Celery:
    """An app on the fleet's own queue. It reads JSON alone, and keeps no results."""
    for name in [name for name in os.environ if name.startswith("CELERY_")]:
        del os.environ[name]  # meant for another program, and Celery lets them beat our settings
    app = Celery("wordswarm", set_as_current=False, fixups=[])
    app.conf.update(
        broker_url=_kombu_url(redis_url),
        broker_transport_options=transport_options,
        task_default_queue=f"wordswarm.{fleet}",
        accept_content=["json"],
        task_serializer="json",
        task_ignore_result=True,
    )
    return app


def _kombu_url(url: str) -> str:
    try:
        parts = urlsplit(url)
        scheme, _ = parts.scheme, parts.port
    except ValueError:
        scheme = ""
    if scheme == "unix":
        return "redis+socket" + url.removeprefix(scheme)
    if scheme not in ("redis", "rediss") or not re.fullmatch(r"/?\d*", parts.path):
        raise InputError(
            "the Redis URL must be redis://HOST:PORT/NUMBER, rediss://… or unix:///PATH"
        )
    if scheme == "rediss" and "ssl_cert_reqs" not in parts.query:  # Kombu would trust any peer
        return url + ("&" if parts.query else "?") + "ssl_cert_reqs=required"
    return url


class Sender:
    """Publishes slice ids, and never waits long for Redis: the sweeper sends what is lost."""

    def __init__(self, redis_url: str, fleet: str) -> None:
        self._app = celery_app(
            redis_url,
            fleet,
            max_retries=0,
            socket_timeout=TIMEOUT_SECONDS,
            socket_connect_timeout=TIMEOUT_SECONDS,
        )
        self._app.conf.task_publish_retry = False

    def send(self, slice_ids: Sequence[int]) -> None:
        try:
            for slice_id in slice_ids:
                self._app.send_task(TASK, args=(slice_id,), ignore_result=True)
        except _OUTAGES as error:
            log.warning("slices=%s will be sent again; Redis said: %s", list(slice_ids), error)

    def problem(self) -> str | None:
        """Why Redis cannot be used; None if it answers."""
        try:
            with self._app.connection_for_write() as connection:
                connection.ensure_connection(max_retries=0)
        except _OUTAGES as error:
            return f"Redis does not answer: {error}"
        return None
