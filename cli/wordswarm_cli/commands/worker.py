"""`wordswarm worker`."""

import logging
from functools import partial
from pathlib import Path
from typing import Annotated

from typer import Exit, Option

from wordswarm.errors import InputError
from wordswarm.runtime.registry import search_of, searches
from wordswarm_cli.terminal.command import command
from wordswarm_cli.terminal.output import start_logging
from wordswarm_embedded.home import address_of_up, end_with_up
from wordswarm_embedded.service import cores
from wordswarm_workers.dispatcher import Dispatcher
from wordswarm_workers.kernels import CannotCompileError, warm
from wordswarm_workers.pool import serve
from wordswarm_workers.settings import Settings, puzzle_settings


@command("worker --concurrency 8", "worker --kind ladder --kind guess")
def worker(
    concurrency: Annotated[
        int | None,
        Option(metavar="N", min=1, max=1024, help="How many workers.", show_default="one a core"),
    ] = None,
    kind: Annotated[
        list[str] | None,
        Option(
            "--kind",
            metavar="KIND",
            help="Run only this puzzle; give it again for more.",
            show_default="all that are installed",
        ),
    ] = None,
    quiet: Annotated[bool, Option("--quiet", help="Log errors alone.")] = False,
    embedded: Annotated[bool, Option(hidden=True)] = False,
    request: Annotated[Path | None, Option(hidden=True, help="The one that it is for.")] = None,
) -> None:
    """SIGTERM lets running slices finish."""
    start_logging(level := logging.ERROR if quiet else logging.INFO)
    settings = Settings.read() if embedded else _with_both_urls(Settings.read())
    kinds, concurrency = list(dict.fromkeys(kind or searches())), concurrency or cores()
    Dispatcher.checked(settings, kinds).database.close()
    text = request.read_bytes() if request else None
    for name in tuple(kinds):
        puzzle_settings(name).share(concurrency)
        try:
            _prepare(level, [name], text)
        except CannotCompileError as error:
            if kind:
                raise
            logging.getLogger(__name__).error("%s", error)
            kinds.remove(name)
    raise Exit(serve(settings, concurrency, kinds, partial(_prepare, level, kinds, text)))


def _prepare(level: int, kinds: list[str], request: bytes | None) -> None:
    start_logging(level)
    warm(kinds, search_of(kinds[0]).request_type.model_validate_json(request) if request else None)


def _with_both_urls(settings: Settings) -> Settings:
    """A worker with one URL alone would quietly serve another service than the one meant."""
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
