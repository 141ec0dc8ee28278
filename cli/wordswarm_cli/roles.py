"""The commands of whoever runs the service: up, api, worker, status and migrate."""

import logging
import socket
from typing import TYPE_CHECKING, Annotated

from typer import Exit, Option

from wordswarm.errors import InputError, UnavailableError
from wordswarm_cli import options

if TYPE_CHECKING:
    from wordswarm_workers.dispatcher import Dispatcher
    from wordswarm_workers.settings import Settings

log = logging.getLogger(__name__)

Host = Annotated[str, Option(metavar="H", help="Any address but loopback needs WORDSWARM_TOKEN.")]
Port = Annotated[int, Option(metavar="N", min=0, max=65535, help="0 takes any free port.")]


def up(workers: options.Workers = None, host: Host = "127.0.0.1", port: Port = 8000) -> None:
    """Run the whole service on this machine, with its dashboard, until Ctrl-C."""
    from wordswarm_embedded.up import run_service
    from wordswarm_workers.settings import Settings

    run_service(Settings.read(), host, port, workers)


def api(
    host: Host = "127.0.0.1",
    port: Port = 8000,
    descriptor: Annotated[int | None, Option("--socket", hidden=True)] = None,
) -> None:
    """Serve the API and the dashboard, as one role of a larger service."""
    from wordswarm_api.app import Server, listen
    from wordswarm_workers.settings import Settings

    _start_logging()
    settings = Settings.read()
    listener = socket.socket(fileno=descriptor) if descriptor else listen(settings, host, port)
    server = Server(settings, _checked(settings))
    log.info("the API listens on %s port %d", *listener.getsockname()[:2])
    server.run([listener])


def worker(
    concurrency: Annotated[
        int | None,
        Option(metavar="N", min=1, max=1024, help="How many workers.", show_default="one a core"),
    ] = None,
    quiet: Annotated[bool, Option("--quiet", help="Log errors alone.")] = False,
    embedded: Annotated[bool, Option(hidden=True)] = False,
    kind: Annotated[str | None, Option(hidden=True)] = None,
) -> None:
    """Run workers, as one role of a larger service. SIGTERM lets running slices finish."""
    from wordswarm.puzzles import SEARCHES
    from wordswarm_cli.kernels import warm
    from wordswarm_embedded.service import cores
    from wordswarm_workers.pool import serve
    from wordswarm_workers.settings import Settings

    _start_logging(logging.ERROR if quiet else logging.INFO)
    settings = Settings.read() if embedded else _with_both_urls(Settings.read())
    _checked(settings).database.close()
    warm(settings, [kind] if kind else SEARCHES)
    raise Exit(serve(settings, concurrency or cores()))


def status(url: options.Url = None, as_json: options.AsJson = False) -> None:
    """Show the database, Redis, the workers and the longest wait. Exit 1 if anything is wrong."""
    from wordswarm_cli.output import print_json, say
    from wordswarm_embedded.service import any_service

    with any_service(url) as client:
        client.retry_seconds = 0
        found = client.status()
    if as_json:
        print_json(found.model_dump())
    else:
        say(f"database      {'ok' if found.database else 'down'}")
        say(f"Redis         {'ok' if found.redis else 'down'}")
        say(f"workers       {found.workers}")
        say(f"longest wait  {found.longest_wait_seconds:.1f} s")
        for problem in found.problems:
            say(f"Unwell: {problem}")
    raise Exit(1 if found.problems else 0)


def migrate() -> None:
    """Bring the database's schema up to this release's."""
    from wordswarm_cli.output import say
    from wordswarm_storage.schema import REVISION
    from wordswarm_workers.dispatcher import open_database
    from wordswarm_workers.settings import Settings

    open_database(Settings.read()).migrate()
    say(f"The database's schema is up to date, at {REVISION}.")


def compile() -> None:
    """Compile the search kernels now, so that no later command waits for them."""
    from wordswarm_cli.kernels import warm_all
    from wordswarm_workers.settings import Settings

    warm_all(Settings.read())


def _with_both_urls(settings: "Settings") -> "Settings":
    """A worker with one URL alone would quietly serve another service than the one meant."""
    from wordswarm_embedded.home import address_of_up, end_with_up

    if settings.database_url and settings.redis_url:
        return settings
    if settings.database_url or settings.redis_url:
        missing = "REDIS" if settings.database_url else "DATABASE"
        raise InputError(
            f"WORDSWARM_{missing}_URL is not set; "
            "a worker needs both WORDSWARM_DATABASE_URL and WORDSWARM_REDIS_URL, or neither"
        )
    if (address := address_of_up(settings)) is None:
        raise InputError(
            "there is no service to join; run `wordswarm up` in this home first, "
            "or set WORDSWARM_DATABASE_URL and WORDSWARM_REDIS_URL"
        )
    end_with_up(settings, address)
    urls = {"redis_url": address.redis_url, "database_url": address.database_url}
    return settings.model_copy(update=urls)


def _checked(settings: "Settings") -> "Dispatcher":
    """A wrong schema ends the process. A database that is away may yet come."""
    from wordswarm_storage.schema import SchemaError
    from wordswarm_workers.dispatcher import Dispatcher

    dispatcher = Dispatcher.open(settings)
    try:
        dispatcher.database.check()
    except SchemaError:
        raise
    except UnavailableError as error:
        log.warning("starting all the same: %s", error)
    return dispatcher


def _start_logging(level: int = logging.INFO) -> None:
    logging.basicConfig(
        level=max(level, logging.WARNING), format="%(asctime)s %(levelname)s %(name)s %(message)s"
    )
    for package in ("wordswarm_api", "wordswarm_cli", "wordswarm_workers"):
        logging.getLogger(package).setLevel(level)
