"""`wordswarm worker`: a Celery parent process, the workers that it starts, and its sweeper."""

import itertools
import logging
import os
import secrets
import socket
import warnings
from collections.abc import Callable
from functools import cache
from typing import Any

from celery import Celery, current_app, shared_task, signals
from celery.worker.consumer import Consumer
from celery.worker.state import maybe_shutdown, requests
from kombu import Connection

from wordswarm_storage.fleet import Parent
from wordswarm_workers.broker import TASK, celery_app, queue_of
from wordswarm_workers.dispatcher import Dispatcher
from wordswarm_workers.runner import run_slice
from wordswarm_workers.settings import Settings
from wordswarm_workers.sweeper import Sweeper

log = logging.getLogger(__name__)

RECONNECT_SECONDS = 1
# A consumer only listens, so it would otherwise take two hours to miss a peer that has dropped it.
_KEEPALIVE = {"TCP_KEEPIDLE": 5, "TCP_KEEPALIVE": 5, "TCP_KEEPINTVL": 2, "TCP_KEEPCNT": 3}


class _EagerConsumer(Consumer):
    """Celery's own waits between tries grow to half a minute, and no setting shortens them."""

    def ensure_connected(self, conn: Connection) -> Connection:
        tries = itertools.count()

        def complain(error: Exception, _: object) -> None:
            if next(tries) % 60 == 0:
                log.warning("waiting for Redis: %s", error)

        return conn.ensure_connection(
            complain,
            interval_start=RECONNECT_SECONDS,
            interval_step=0,
            interval_max=RECONNECT_SECONDS,
            callback=maybe_shutdown,
        )


@cache
def _set_up_worker() -> tuple[Dispatcher, str]:
    """A worker that is spawned, not forked, inherits only the app's settings."""
    settings, kinds, parent, prepare = current_app.conf["wordswarm_worker"]
    prepare()
    return Dispatcher.open(settings, kinds), parent.worker_id(os.getpid())


signals.setup_logging.connect(lambda **_: None, weak=False)  # ours stays as it is
signals.worker_process_init.connect(lambda **_: _set_up_worker(), weak=False)


@shared_task(name=TASK)
def slice_task(slice_id: int) -> None:
    run_slice(*_set_up_worker(), slice_id)


def serve(
    settings: Settings, concurrency: int, kinds: list[str], prepare: Callable[[], None]
) -> int:
    """Runs workers until SIGTERM or Ctrl-C, lets their slices finish, and gives an exit status.

    `prepare` is called here and, pickled if need be, in each worker. It must leave the kernels
    compiled: a worker that compiles as it starts is taken for dead.
    """
    prepare()
    host = socket.gethostname()
    parent = Parent(f"{host}-{secrets.token_hex(3)}", host, settings.fleet)
    app = _worker_app(settings.redis_url or "", settings.fleet)
    app.conf.update(include=[__name__], wordswarm_worker=(settings, kinds, parent, prepare))
    warnings.filterwarnings("ignore", "(?s).*(superuser privileges|late acknowledgement enabled)")
    worker: Any = app.Worker(
        hostname=parent.id,
        concurrency=concurrency,
        queues=[queue_of(settings.fleet, kind) for kind in kinds],
        consumer_cls=_EagerConsumer,
        quiet=True,
        redirect_stdouts=False,
        without_gossip=True,
        without_mingle=True,
        without_heartbeat=True,
    )
    sweeper = _sweeper_for(worker, Dispatcher.open(settings, kinds), parent)
    log.info("starting %d workers as %s, for %s", concurrency, parent.id, ", ".join(kinds))
    try:
        worker.start()
    finally:
        sweeper.stop()
    return int(worker.exitcode or 0)


def _worker_app(redis_url: str, fleet: str) -> Celery:
    probes = {getattr(socket, name): n for name, n in _KEEPALIVE.items() if hasattr(socket, name)}
    app = celery_app(
        redis_url,
        fleet,
        socket_timeout=5,
        socket_connect_timeout=2,
        socket_keepalive=True,
        socket_keepalive_options=probes,
    )
    # Messages are acknowledged early and never held in reserve: recovery is the sweeper's.
    app.conf.update(
        task_acks_late=False,
        worker_disable_prefetch=True,
        worker_enable_remote_control=False,
        worker_enable_prefetch_count_reduction=False,
        worker_lost_wait=0.5,
        worker_proc_alive_timeout=30,
        broker_connection_retry_on_startup=True,
        broker_connection_max_retries=None,
        broker_channel_error_retry=True,
    )
    app.set_current()
    return app


def _sweeper_for(worker: Any, dispatcher: Dispatcher, parent: Parent) -> Sweeper:
    def pids() -> dict[int, bool]:
        busy = {request.worker_pid for request in list(requests.values())}
        return {pid: pid in busy for pid in worker.pool.info["processes"] if pid}

    sweeper = Sweeper(dispatcher, parent, pids)

    def before_fork() -> None:
        """An open connection must not cross a fork: SQLite would misjudge its locks."""
        sweeper.busy.acquire()
        dispatcher.database.close()

    def leave(**_: object) -> None:
        sweeper.leaving = True

    release = sweeper.busy.release
    os.register_at_fork(before=before_fork, after_in_parent=release, after_in_child=release)
    signals.worker_ready.connect(lambda **_: sweeper.start(), weak=False)
    signals.worker_shutting_down.connect(leave, weak=False)
    return sweeper
