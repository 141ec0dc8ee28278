"""`wordswarm up`."""

from wordswarm_cli.terminal import options
from wordswarm_cli.terminal.command import command
from wordswarm_cli.terminal.output import say
from wordswarm_embedded.up import run_service
from wordswarm_workers.settings import Settings


@command("up --workers 4 --port 8000")
def up(
    workers: options.Workers = None, host: options.Host = "127.0.0.1", port: options.Port = 8000
) -> None:
    run_service(
        Settings.read(),
        host,
        port,
        workers,
        lambda url: say(f"wordswarm is up at {url} (Ctrl-C stops it)"),
    )
