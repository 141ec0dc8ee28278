"""Runs a puzzle command's search where it belongs, and shows its progress and answer."""

import math
import signal
import threading
import time
import uuid
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, Annotated, Any

from typer import Option

from wordswarm.base.fields import Json
from wordswarm.contract.local import LocalRun
from wordswarm.contract.making import finished
from wordswarm.contract.models import Priority, Request, Result
from wordswarm.contract.search import Report, budget_fraction
from wordswarm.errors import InputError, JobFailedError, WordswarmError
from wordswarm.runtime.registry import search_of
from wordswarm_cli.running.following import follow, noun_of, raise_if_failed, say_if_stalled
from wordswarm_cli.running.surface import Display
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
    from wordswarm.remote.client import Client, RemoteJob

STARTING_SECONDS = 60.0  # that the embedded workers may take, compiling included, with no notice

_option = partial(Option, rich_help_panel=options.WHERE)
Tend = Callable[[], None]  # restarts what has died of the embedded service
Deliver = Callable[[Result, Callable[[str], object]], None]  # a result, and its artefacts by name

# `timeout` and other wrappers pass on an interrupt that the whole process group has had already.
ECHO_SECONDS = 0.5


@dataclass(frozen=True)
class Place:
    """Where a search runs that is too quick to be worth starting a service for."""

    url: options.Url = None
    local: Annotated[bool, _option("--local", help="Solve in this process, with no queue.")] = False
    detach: Annotated[
        bool, _option("--detach", help="Print the job's id and return. Needs a running service.")
    ] = False
    label: Annotated[str | None, _option(metavar="TEXT", help="A name for the job.")] = None
    priority: Annotated[
        Priority | None, _option(help="High takes the next free worker.", show_default="normal")
    ] = None
    fresh: Annotated[
        bool, _option("--fresh", help="Search even if a stored job has proven the answer.")
    ] = False
    webhook: Annotated[
        str | None, _option(metavar="URL", help="Gets a POST at the end. Needs a running service.")
    ] = None

    def check(self) -> None:
        if self.local and (self.url or self.detach):
            raise InputError("--local solves in this process, so it goes with no --url or --detach")


@dataclass(frozen=True)
class Pool(Place):
    """Where a search runs that gets the embedded service if no other is there."""

    workers: options.Workers = None


def solve(
    kind: str, fields: Json, words: ListChoice, place: Place, display: Display, as_json: bool
) -> None:
    """Bad input is refused before any service is started or any job is made."""
    place.check()
    for name, file in display.files.items():
        if place.detach:
            raise InputError(
                f"with --detach, save the {name} later: give that option to `jobs show ID`"
            )
        check_writable(file)
    settings, search = Settings.read(), search_of(kind)
    puzzle_settings(kind)  # refuses a bad one here, and not in a worker
    fields = fields | words.fields() | given(label=place.label, priority=place.priority)
    fields |= given(fresh=place.fresh or None, webhook=place.webhook)
    source = words.source()
    request = search.parse(fields, lambda _: source.wordlist)
    run = LocalRun(search, request, source.wordlist)

    def deliver(result: Result, artefact: Callable[[str], object]) -> None:
        try:
            for name, file in display.files.items():
                with waiting(f"Making the {name}"):
                    save_json(finished(artefact(name)), file)
        finally:
            if result.reused_from:
                notice(f"Job {result.reused_from} had proven this; --fresh searches again.")
            print_json(result.model_dump(mode="json")) if as_json else display.show(result)

    with ExitStack() as stack:
        client, tend = running(settings, place), None
        if not client:
            client, tend = started(stack, settings, place, [kind], run.search.request)
        if not client:
            warm([kind], run.search.request)
            _solve_here(run, deliver)
        elif place.detach:
            job = _submitter(client, request, source)().get()
            print_json(job.model_dump(mode="json")) if as_json else say(job.id)
            say_if_stalled(job)
        else:
            _solve_on(Waiter(client, _submitter(client, request, source), tend), deliver)


def running(settings: Settings, place: Place) -> "Client | None":
    """A client of the service that is already there, if the work is to go to one."""
    client = None if place.local else running_service(settings, place.url)
    if client and isinstance(place, Pool) and place.workers:
        notice("--workers is not used: the job runs on a service that has its own.")
    if (place.detach or place.webhook is not None) and not client:
        option = "--detach" if place.detach else "--webhook"
        raise InputError(f"{option} needs a running service; run `wordswarm up`, or give --url")
    return client


def started(
    stack: ExitStack,
    settings: Settings,
    place: Place,
    kinds: list[str],
    request: Request | None = None,
) -> "tuple[Client, Tend] | tuple[None, None]":
    """The embedded service, if the work is to have it and it can start."""
    if isinstance(place, Pool) and not place.local:
        try:
            return stack.enter_context(embedded_service(settings, place.workers, kinds, request))
        except CannotStartError as error:
            notice(f"The embedded service cannot start: {error}. Solving as with --local.")
    return None, None


@contextmanager
def on_first_interrupt(cancel: Callable[[], object]) -> Iterator[threading.Event]:
    """The first Ctrl-C sets the event and calls `cancel`; a second one interrupts as usual."""
    interrupted, first_at = threading.Event(), math.inf

    def handle(*_: object) -> None:
        nonlocal first_at
        if first_at == math.inf:
            first_at = time.monotonic()
            interrupted.set()
            cancel()
        elif time.monotonic() - first_at > ECHO_SECONDS:
            raise KeyboardInterrupt

    if (before := signal.getsignal(signal.SIGINT)) != signal.SIG_IGN:  # as in a background job
        signal.signal(signal.SIGINT, handle)
    try:
        yield interrupted
    finally:
        signal.signal(signal.SIGINT, before)


def _solve_here(run: LocalRun, deliver: Deliver) -> None:
    request = run.search.request

    def on_report(report: Report, seconds: float) -> None:
        fraction = budget_fraction(seconds, request.budget_seconds, report.fraction)
        bar.update(seconds, fraction, report.best, report.bound, report.counters)

    try:
        with on_first_interrupt(run.cancelled.set), ProgressBar() as bar:
            result = run.solve(on_report)
        deliver(result, lambda name: run.search.artefact(name, run.wordlist))
    except JobFailedError as error:
        notice(f"No answer: {error}.")
    if run.cancelled.is_set():
        raise KeyboardInterrupt


def _submitter(client: "Client", request: Request, source: Source) -> Callable[[], "RemoteJob"]:
    """Submits the job once, however often it is called."""
    fields: Json = request.model_dump(mode="json", exclude_unset=True) | {"kind": request.kind}
    fields |= given(webhook=request.webhook)
    if source.data is not None:
        fields["wordlist"] = source.upload(client)
    return partial(client.submit, idempotency_key=uuid.uuid4().hex, **fields)


@dataclass
class Waiter:
    """Submits a job or a batch and waits for its end. Ctrl-C cancels it."""

    client: "Client"
    submit: Callable[[], Any]  # makes it once, however often it is called
    tend: Tend | None
    seen: Any = None  # the job or batch as it last was, however the wait ends

    def wait(self) -> None:
        with on_first_interrupt(partial(signal.default_int_handler, signal.SIGINT, None)):
            self._wait()

    def _wait(self) -> None:
        remote, starting = None, STARTING_SECONDS if self.tend else 0.0
        try:
            with closing(follow(self.client, remote := self.submit(), starting)) as polls:
                for polled in polls:
                    self.seen = polled or self.seen
                    if self.tend and not (self.seen and self.seen.ended):
                        self.tend()
        except KeyboardInterrupt:
            self.client.retry_seconds = 3.0
            try:
                remote = remote or self.submit()  # the same key finds one whose id we never heard
                self.seen = remote.cancel()
            except (WordswarmError, KeyboardInterrupt) as error:
                noun = noun_of(remote.id) if remote else "work"
                cause = str(error) or "a second Ctrl-C came first, so it may still run"
                notice(f"The {noun} could not be cancelled: {cause}.")
            raise


def _solve_on(waiter: Waiter, deliver: Deliver) -> None:
    """However the wait ends, the best answer that was seen is given."""
    try:
        waiter.wait()
    except KeyboardInterrupt:
        if not (waiter.seen and waiter.seen.result):
            notice("No answer: the job was stopped before its first.")
        raise
    finally:
        if (job := waiter.seen) and job.result:
            deliver(job.result, waiter.client.job(job.id).artefact)
    raise_if_failed(job)
    if job.result is None:
        raise JobFailedError(f"job {job.id} was cancelled before its first answer")
