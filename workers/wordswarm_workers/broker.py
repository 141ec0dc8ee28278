"""Celery's settings, and sending slices through Redis."""

import inspect
import logging
import os
import re
from collections.abc import Callable, Mapping, Sequence
from typing import Any
from urllib.parse import quote, urlsplit

from celery import Celery
from kombu.exceptions import KombuError
from redis import RedisError, SSLConnection
from redis.connection import parse_url
from redis.exceptions import MovedError

from wordswarm.errors import InputError

log = logging.getLogger(__name__)

TASK = "wordswarm.slice"
TIMEOUT_SECONDS = 2
# In cluster mode, Redis takes a command on several keys only if they have the same part in braces.
KEY_PREFIX = "{wordswarm}"
SHARDED = "Redis is a cluster of several shards, and Celery can use only one"
# Those of redis-py's options that Kombu passes on to it.
_URL_OPTIONS = {
    "socket_timeout", "socket_connect_timeout", "socket_keepalive", "health_check_interval",
    "retry_on_timeout", "max_connections", "client_name",
}  # fmt: skip
_TLS_OPTIONS = inspect.signature(SSLConnection).parameters.keys() - {"kwargs"}
_OUTAGES = (KombuError, RedisError, OSError)


def celery_app(redis_url: str, fleet: str, **transport_options: object) -> Celery:
    """An app that reads JSON alone, and keeps no results."""
    for name in [name for name in os.environ if name.startswith("CELERY_")]:
        del os.environ[name]  # meant for another program, and Celery lets them beat our settings
    app = Celery("wordswarm", set_as_current=False, fixups=[])
    app.conf.update(
        _broker_settings(redis_url, transport_options),
        task_default_queue=f"wordswarm.{fleet}",
        accept_content=["json"],
        task_serializer="json",
        task_ignore_result=True,
    )
    return app


def queue_of(fleet: str, kind: str) -> str:
    """A worker listens to those of its own kinds alone."""
    return f"wordswarm.{fleet}.{kind}"


def _broker_settings(url: str, transport_options: dict[str, object]) -> dict[str, object]:
    """Reads the URL as redis-py does, since Kombu's own reading differs, and hands on the parts."""
    try:
        parts: dict[str, Any] = parse_url(url)  # type: ignore[no-untyped-call]
        scheme, _, path, *_ = urlsplit(url)
        # redis-py would take a path that is no number for database 0.
        if not re.fullmatch("/.+" if scheme == "unix" else r"/?\d*/?", path):
            raise ValueError(path)
    except ValueError:
        raise InputError(
            "the Redis URL must be redis://HOST:PORT/NUMBER, rediss://… or unix:///PATH, "
            "with any / ? or # in its password percent-encoded"
        ) from None
    parts.pop("connection_class", None)
    login = ":".join(quote(parts.pop(name, ""), safe="") for name in ("username", "password"))
    number = parts.pop("db", parts.pop("virtual_host", 0))
    if scheme == "unix":
        kombu_url = f"redis+socket://{login}@{quote(parts.pop('path'))}?virtual_host={number}"
    else:
        host, port = quote(parts.pop("host", "localhost"), safe=":"), parts.pop("port", 6379)
        kombu_url = f"redis://{login}@{f'[{host}]' if ':' in host else host}:{port}/{number}"
    tls = {}
    if scheme == "rediss":  # Kombu would trust any peer
        tls = {name: parts.pop(name) for name in list(parts) if name in _TLS_OPTIONS}
        tls["ssl_cert_reqs"] = (
            str(tls.get("ssl_cert_reqs", "required")).lower().removeprefix("cert_")
        )
    if unknown := parts.keys() - _URL_OPTIONS:
        raise InputError(f"the Redis URL's option {min(unknown)!r} cannot be used; leave it out")
    options = transport_options | parts | {"global_keyprefix": KEY_PREFIX}
    return {"broker_url": kombu_url, "broker_use_ssl": tls, "broker_transport_options": options}


class Sender:
    """Publishes slice ids, and never waits long for Redis: the sweeper sends what is lost."""

    def __init__(
        self, redis_url: str, fleet: str, kinds_of: Callable[[Sequence[int]], Mapping[int, str]]
    ) -> None:
        self._fleet, self._kinds_of = fleet, kinds_of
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
            kinds = self._kinds_of(slice_ids) if slice_ids else {}
            for slice_id in filter(kinds.__contains__, slice_ids):
                queue = queue_of(self._fleet, kinds[slice_id])
                self._app.send_task(TASK, args=(slice_id,), queue=queue, ignore_result=True)
        except _OUTAGES as error:
            log.warning("slices=%s will be sent again; Redis said: %s", list(slice_ids), error)

    def problem(self) -> str | None:
        """Why Redis cannot be used; None if it takes a write beside the queue."""
        try:
            with self._app.connection_for_write() as connection:
                channel: Any = connection.ensure_connection(max_retries=0).default_channel
                channel.client.delete("nothing")
        except MovedError as error:
            return f"{SHARDED}; name the one at {error.host}:{error.port}, or a Redis of one shard"
        except _OUTAGES as error:
            return f"Redis cannot be used: {error}"
        return None
