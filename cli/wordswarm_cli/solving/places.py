"""Runs a puzzle command's search where it belongs, and shows its progress and answer."""

import signal
import uuid
from collections.abc import Callable
from contextlib import ExitStack, closing
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, Annotated

from typer import Option

from wordswarm.errors import InputError, JobFailedError, WordswarmError
from wordswarm.local import LocalRun
from wordswarm.making import finished
from wordswarm.models import Json, Request, Result
from wordswarm.puzzles import search_of
from wordswarm.search import Report, budget_fraction
from wordswarm_cli.solving.following import follow, raise_if_failed
from wordswarm_cli.solving.surface import Display
from wordswarm_cli.terminal import options
from wordswarm_cli.terminal.inputs import Source, check_writable, given
from wordswarm_cli.terminal.lists import ListChoice
from wordswarm_cli.terminal.output import notice, print_json, save_json, say
from wordswarm_cli.terminal.progress import ProgressBar, waiting
from wordswarm_embedded.home import running_service
from wordswarm_embedded.processes import CannotStartError
from wordswarm_embedded.service import embedded_service
from wordswarm_workers.kernels import warm
from wordswarm_workers.settings import Settings, puzzle_settings

if TYPE_CHECKING:
    from wordswarm.client import Client, RemoteJob

_option = partial(Option, rich_help_panel=options.WHERE)
Deliver = Callable[[Result, Callable[[str], object]], None]  # a result, and its artefacts by name


@dataclass(frozen=True)
class Place:
    """Where a search runs that is too quick to be worth starting a service for."""

    url: options.Url = None
    local: Annotated[bool, _option("--local", help="Solve in this process, with no queue.")] = False
    detach: Annotated[
        bool, _option("--detach", help="Print the job's id and return. Needs a running service.")
    ] = False
    label: Annotated[str | None, _option(metavar="TEXT", help="A name for the job.")] = None


@dataclass(frozen=True)
class Pool(Place):
    """Where a search runs that gets the embedded service if no other is there."""

    workers: options.Workers = None


def solve(
    kind: str, fields: Json, words: ListChoice, place: Place, display: Display, as_json: bool
) -> None:
    """Bad input is refused before any service is started or any job is made."""
    if place.local and (place.url or place.detach):
        raise InputError("--local solves in this process, so it goes with no --url or --detach")
    for name, file in display.files.items():
        if place.detach:
            raise InputError(f"with --detach, save the {name} later: `jobs show ID --{name} FILE`")
        check_writable(file)
    settings, search = Settings.read(), search_of(kind)
    puzzle_settings(kind)  # refuses a bad one here, and not in a worker
    fields, source = fields | words.fields() | given(label=place.label), words.source()
    request = search.parse(fields, lambda _: source.wordlist)
    run = LocalRun(search, request, source.wordlist)
    words.check_case(run.search.request, source.wordlist)
    variant = search.variant(request)

    def deliver(result: Result, artefact: Callable[[str], object]) -> None:
        try:
            for name, file in display.files.items():
                with waiting(f"Making the {name}"):
                    save_json(finished(artefact(name)), file)
        finally:
            print_json(result.model_dump(mode="json")) if as_json else display.show(result)

    with ExitStack() as stack:
        client, tend = None if place.local else running_service(settings, place.url), None
        if client and isinstance(place, Pool) and place.workers:
            notice("--workers is not used: the job runs on a service that has its own.")
        if place.detach and not client:
            raise InputError("--detach needs a running service; run `wordswarm up`, or give --url")
        if isinstance(place, Pool) and not (client or place.local):
            try:
                service = embedded_service(settings, f"{kind}/{variant}", place.workers)
                client, tend = stack.enter_context(service)
            except CannotStartError as error:
                notice(f"The embedded service cannot start: {error}. Solving as with --local.")
        if not client:
            warm([kind], variant)
            _solve_here(run, deliver)
        elif place.detach:
            job = _submitter(client, request, source)().get()
            print_json(job.model_dump(mode="json")) if as_json else say(job.id)
        else:
            _solve_on(client, _submitter(client, request, source), deliver, tend)


def _solve_here(run: LocalRun, deliver: Deliver) -> None:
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
        deliver(result, lambda name: run.search.artefact(name, run.wordlist))
    except JobFailedError as error:
        notice(f"No answer: {error}.")
    if run.cancelled.is_set():
        raise KeyboardInterrupt


def _submitter(client: "Client", request: Request, source: Source) -> Callable[[], "RemoteJob"]:
    """Submits the job once, however often it is called."""
    fields: Json = request.model_dump(mode="json", exclude_unset=True) | {"kind": request.kind}
    if source.data is not None:
        fields["wordlist"] = source.upload(client)
    return partial(client.submit, idempotency_key=uuid.uuid4().hex, **fields)


def _solve_on(
    client: "Client",
    submit: Callable[[], "RemoteJob"],
    deliver: Deliver,
    tend: Callable[[], None] | None,
) -> None:
    """However the wait ends, the best answer that was seen is given."""
    remote, job = None, None
    try:
        with closing(follow(client, remote := submit())) as polls:
            for polled in polls:
                job = polled or job
                if tend and not (job and job.ended):
                    tend()
    except KeyboardInterrupt:
        client.retry_seconds = 3.0
        try:
            remote = remote or submit()  # the same key finds a job whose id we never heard
            job = remote.cancel()
        except WordswarmError as error:
            notice(f"The job could not be cancelled: {error}.")
        if not (job and job.result):
            notice("No answer: the job was stopped before its first.")
        raise
    finally:
        if remote and job and job.result:
            deliver(job.result, remote.artefact)
    if job:
        raise_if_failed(job)
        if job.result is None:
            raise JobFailedError(f"job {job.id} was cancelled before its first answer")
