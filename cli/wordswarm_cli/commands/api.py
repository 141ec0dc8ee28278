"""`wordswarm api`."""

import logging
import socket
from typing import Annotated

from typer import Option

from wordswarm_api.app import Server, listen
from wordswarm_cli.terminal import options
from wordswarm_cli.terminal.command import command
from wordswarm_cli.terminal.output import start_logging
from wordswarm_workers.dispatcher import Dispatcher
from wordswarm_workers.settings import Settings


@command("api --host 0.0.0.0 --port 8000")
def api(
    host: options.Host = "127.0.0.1",
    port: options.Port = 8000,
    descriptor: Annotated[int | None, Option("--socket", hidden=True)] = None,
) -> None:
    start_logging()
    settings = Settings.read()
    listener = socket.socket(fileno=descriptor) if descriptor else listen(settings, host, port)
    server = Server(settings, Dispatcher.checked(settings), chores=True)
    logging.getLogger(__name__).info("the API listens on %s port %d", *listener.getsockname()[:2])
    server.run([listener])
