"""Runs a puzzle command's search where it belongs, and shows its progress and answer."""

import signal
import uuid
from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING

from wordswarm.errors import InputError, JobFailedError, WordswarmError
from wordswarm.local import LocalRun
from wordswarm.models import Json, Request
from wordswarm.puzzles import SEARCHES
from wordswarm.search import Report, budget_fraction
from wordswarm_cli.answers import show_result
from wordswarm_cli.following import follow, raise_if_failed
from wordswarm_cli.inputs import Source, check_writable
from wordswarm_cli.output import notice, print_json, save_json, say
from wordswarm_cli.progress import ProgressBar
from wordswarm_embedded.home import running_service
from wordswarm_workers.settings import Settings

if TYPE_CHECKING:
    from wordswarm.client import Client, RemoteJob
    from wordswarm.service import Job


@dataclass(frozen=True)
class Place:
    """Where the search runs."""

    url: str | None
    local: bool
    detach: bool
    workers: int | None = None
    quick: bool = False  # too quick to be worth starting a service, or loading Numba, for


@dataclass(frozen=True)
class Display:
    """What to do with the answer."""

    as_json: bool
    whole: bool = False
    tree: str | None = None


def solve(kind: str, fields: Json, source: Source, place: Place, display: Display) -> None:
    """Bad input is refused before any service is started or any job is made."""
    if place.local and (place.url or place.detach):
        raise InputError("--local solves in this process, so it goes with no --url or --detach")
    if place.detach and display.tree:
        raise InputError("with --detach, save the strategy later: `jobs show ID --tree FILE`")
    check_writable(display.tree)
    settings = Settings.read()
    request = SEARCHES[kind].request_type.parse(fields)
    run = LocalRun(SEARCHES[kind], request, source.wordlist)
    client = None if place.local else running_service(settings, place.url)
    if client:
        if place.workers:
            notice("--workers is not used: the job runs on a service that has its own.")
        _solve_on(client, request, source, place, display)
    elif place.detach:
        raise InputError("--detach needs a running service; run `wordswarm up`, or give --url")
    elif place.quick:
        _solve_here(run, display)
    elif place.local:
        _warm_and_solve_here(run, settings, display)
    else:
        _solve_embedded(run, request, source, settings, place, display)


def _solve_embedded(
    run: LocalRun,
    request: Request,
    source: Source,
    settings: Settings,
    place: Place,
    display: Display,
) -> None:
    from wordswarm_embedded.service import CannotStartError, embedded_service

    with ExitStack() as stack:
        try:
            client, check = stack.enter_context(
                embedded_service(settings, request.kind, place.workers)
            )
        except CannotStartError as error:
            notice(f"The embedded service cannot start: {error}. Solving as with --local.")
            _warm_and_solve_here(run, settings, display)
        else:
            _solve_on(client, request, source, place, display, check)


def _warm_and_solve_here(run: LocalRun, settings: Settings, display: Display) -> None:
    from wordswarm_cli.kernels import warm

    warm(settings, [run.search.request.kind])
    _solve_here(run, display)


def _solve_here(run: LocalRun, display: Display) -> None:
    request = run.search.request

    def cancel(*_: object) -> None:
        run.cancelled.set()
        signal.signal(signal.SIGINT, signal.default_int_handler)

    def on_report(report: Report, seconds: float) -> None:
        fraction = budget_fraction(seconds, request.budget_seconds, report.fraction)
        bar.update(seconds, fraction, report.best, report.bound, report.counters)

    signal.signal(signal.SIGINT, cancel)
    try:
        with ProgressBar() as bar:
            result = run.solve(on_report)
        show_result(result, as_json=display.as_json, whole=display.whole)
        if display.tree:
            save_json(run.search.tree(run.wordlist), display.tree)
    except JobFailedError as error:
        notice(f"No answer: {error}.")
    if run.cancelled.is_set():
        raise KeyboardInterrupt


def _solve_on(
    client: "Client",
    request: Request,
    source: Source,
    place: Place,
    display: Display,
    check: Callable[[], None] = lambda: None,
) -> None:
    fields: Json = request.model_dump(mode="json", exclude_unset=True) | {"kind": request.kind}
    if source.data is not None:
        fields["wordlist"] = client.upload(
            source.data, name=source.name, encoding=source.encoding, keep=False
        )
    submit = partial(client.submit, idempotency_key=uuid.uuid4().hex, **fields)
    remote = None
    try:
        remote = submit()
        job = remote.get() if place.detach else follow(client, remote, check)
    except KeyboardInterrupt:
        client.retry_seconds = 3.0
        try:
            remote = remote or submit()  # the same key finds a job whose id we never heard
            _show_answer(remote, remote.cancel(), display)
        except WordswarmError as error:
            notice(f"No answer: {error}.")
        raise
    if not place.detach:
        _show_answer(remote, job, display)
    elif display.as_json:
        print_json(job.model_dump(mode="json"))
    else:
        say(job.id)


def _show_answer(remote: "RemoteJob", job: "Job", display: Display) -> None:
    if job.result:
        show_result(job.result, as_json=display.as_json, whole=display.whole)
        if display.tree:
            save_json(remote.tree(), display.tree)
    raise_if_failed(job)
    if job.result is None:
        raise JobFailedError(f"job {job.id} was cancelled before its first answer")
