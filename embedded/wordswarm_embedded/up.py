"""`wordswarm up`: Redis, the API and workers on this machine, each restarted if it dies."""

import logging
import signal
import time
from collections.abc import Callable
from contextlib import ExitStack

from wordswarm_api.app import listen
from wordswarm_embedded import home
from wordswarm_embedded.processes import Child, wordswarm_command
from wordswarm_embedded.service import environment, start_workers, with_redis
from wordswarm_workers.dispatcher import Dispatcher
from wordswarm_workers.settings import Settings

log = logging.getLogger(__name__)

FINISH_SECONDS = 15.0
_EVERY_ADDRESS = {"0.0.0.0": "127.0.0.1", "::": "::1"}


def run_service(
    settings: Settings, host: str, port: int, workers: int | None, on_ready: Callable[[str], None]
) -> None:
    """Runs until Ctrl-C or SIGTERM, and then lets running slices finish."""
    with ExitStack() as stack:
        stack.enter_context(home.claim(settings))
        # The socket stays ours, so a client waits out a restart of the API and is never refused.
        listener = stack.enter_context(listen(settings, host, port))
        database = Dispatcher.checked(settings).database
        database.check()
        database.close()
        settings, children = with_redis(settings, stack)
        pool = start_workers(settings, workers)
        stack.callback(pool.kill)
        command = wordswarm_command("api", f"--socket={listener.fileno()}")
        api = Child("the API", command, environment(settings), sockets=[listener.fileno()])
        stack.callback(api.kill)

        url = _url(host, listener.getsockname()[1])
        redis_url = settings.redis_url or ""
        home.publish(
            settings, home.Address(url, settings.plain_token, redis_url, settings.database_url)
        )
        signal.signal(signal.SIGTERM, signal.default_int_handler)
        try:
            on_ready(url)
            while True:
                time.sleep(0.2)
                for child in (*children, pool, api):
                    child.revive()
        except KeyboardInterrupt:
            log.warning("Stopping. Unfinished jobs go on at the next `wordswarm up`.")
            pool.finish(FINISH_SECONDS)
            api.finish(FINISH_SECONDS)


def _url(host: str, port: int) -> str:
    host = _EVERY_ADDRESS.get(host, host)
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"
