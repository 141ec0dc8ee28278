"""`wordswarm batch`."""

import os
import re
import time
import uuid
from collections.abc import Callable, Sequence
from contextlib import ExitStack, suppress
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument

from wordswarm.base.fields import Json
from wordswarm.batches.files import Written, is_sweep, read_requests, read_sweep
from wordswarm.batches.pace import Pace
from wordswarm.batches.preparing import prepare_all, result_names
from wordswarm.batches.table import BatchResults, PreparedBatch, Standing
from wordswarm.contract.local import LocalRun
from wordswarm.contract.models import Request, Result, State
from wordswarm.errors import Fault, InputError, JobFailedError, WordswarmError
from wordswarm.lists.default import wordlist_of
from wordswarm.lists.wordlist import WordList
from wordswarm.runtime.registry import PUZZLES, search_of
from wordswarm_cli.kinds.surfaces import SURFACES
from wordswarm_cli.running.batches import BatchDisplay, raise_unless_answered
from wordswarm_cli.running.following import say_if_stalled
from wordswarm_cli.running.places import Pool, Waiter, on_first_interrupt, running, started
from wordswarm_cli.terminal import options
from wordswarm_cli.terminal.command import command
from wordswarm_cli.terminal.inputs import Source, given, read_file, source_in
from wordswarm_cli.terminal.lists import ListChoice
from wordswarm_cli.terminal.output import notice, print_json, say
from wordswarm_cli.terminal.progress import ProgressBar
from wordswarm_workers.kernels import warm
from wordswarm_workers.settings import Settings, puzzle_settings

if TYPE_CHECKING:
    from wordswarm.remote.client import Client, RemoteBatch


@command(
    "batch kind=hangman letters=2..15 objective=guesses,misses --csv > table.csv",
    "batch kind=ladder start=cold end=warm,heat moves=change,change+anagram",
    'batch requests.csv --detach --label "start words"',
)
def batch(
    *,
    terms: Annotated[list[str], Argument(metavar="FILE | FIELD=VALUES")],
    display: BatchDisplay,
    as_json: options.AsJson = False,
    words: ListChoice,
    place: Pool,
) -> None:
    """A sweep tries every combination of its fields' values: a,b,c, or a range such as 2..15.

    A file is CSV or a workbook with request fields as its header, or JSON Lines; - is
    standard input.
    """
    place.check()
    display.check(as_json, detached=place.detach)
    Request.parse(words.fields() | given(kind="", label=place.label))  # names a bad option
    requests = _Requests(terms, words, place.fresh)
    settings = Settings.read()
    for kind in requests.kinds:
        puzzle_settings(kind)  # refuses a bad one here, and not in a worker
    added = result_names(display.fields, requests.kinds) if requests.kinds else []

    with ExitStack() as stack:
        client, tend = running(settings, place), None
        if not client:  # bad input is refused before any service is started
            prepared = requests.prepared(place)
            client, tend = started(stack, settings, place, requests.kinds)
        if not client:
            warm(requests.kinds)
            show = partial(display.show, as_json, names=requests.names)
            _solve_here(prepared, place, added, show)
        elif place.detach:
            made = requests.submitter(client, place)().get()
            print_json(made.model_dump(mode="json")) if as_json else say(made.id)
            say_if_stalled(made)
        else:
            waiter = Waiter(client, requests.submitter(client, place), tend)
            try:
                waiter.wait()
            except (KeyboardInterrupt, WordswarmError):
                with suppress(WordswarmError):  # what is done is given, if it can be had
                    if waiter.seen:
                        display.fetch(client, waiter.seen, as_json, requests.names)
                raise
            raise_unless_answered(display.fetch(client, waiter.seen, as_json, requests.names))


class _Requests:
    """What the arguments ask for, with the options' values where a request has none of its own."""

    def __init__(self, terms: Sequence[str], words: ListChoice, fresh: bool) -> None:
        self._file = terms[0] if os.path.isfile(terms[0]) or not is_sweep(terms[0]) else None
        self._written = self._read(terms)
        self._sources: dict[str, Source] = {}  # by their lists' digests
        self._loaded: dict[tuple[str, str], object] = {}  # files that requests name
        self._words, shared = words, words.fields() | given(fresh=fresh or None)
        source = words.source()
        own_list = {} if source.data is None else {"wordlist": self._keep(source)}
        self._rows = [
            shared | ({} if "words" in fields else own_list) | self._with_files(number, fields)
            for number, (fields, _) in enumerate(self._written, 1)
        ]
        self.kinds = [kind for kind in PUZZLES if any(r.get("kind") == kind for r in self._rows)]
        self.names = {digest: source.name or digest for digest, source in self._sources.items()}

    def prepared(self, place: Pool) -> PreparedBatch:
        """For when no service is running."""
        try:
            for number, row in enumerate(self._rows, 1):
                if row.get("webhook"):
                    raise InputError.of([Fault("webhook", "it needs a running service", number)])
            return prepare_all(self._rows, self._wordlist, place.priority, strict=True)
        except InputError as error:
            raise self._placed(error.faults) from error

    def submitter(self, client: "Client", place: Pool) -> Callable[[], "RemoteBatch"]:
        """Submits the batch once, however often it is called."""
        key = uuid.uuid4().hex

        def submit() -> "RemoteBatch":
            for digest in self._sources.keys() & {str(row.get("wordlist")) for row in self._rows}:
                self._sources[digest].upload(client)
            try:
                return client.submit_batch(
                    self._rows,
                    label=place.label,
                    priority=place.priority,
                    webhook=place.webhook,
                    idempotency_key=key,
                )
            except InputError as error:
                raise self._placed(error.faults) from error

        return submit

    def _read(self, terms: Sequence[str]) -> list[Written]:
        if self._file is None:
            return read_sweep(terms)
        if len(terms) > 1:
            raise InputError("give one file, or a sweep such as kind=hangman letters=2..15")
        data = read_file(self._file)
        try:
            return read_requests(data, lambda text: notice(self._heading + text))
        except InputError as error:
            raise InputError(f"{self._heading}{error}") from error

    @property
    def _heading(self) -> str:
        return {None: "", "-": "standard input: "}.get(self._file, f"{self._file}: ")

    def _keep(self, source: Source) -> str:
        self._sources.setdefault(source.wordlist.digest, source)
        return source.wordlist.digest

    def _with_files(self, number: int, fields: Json) -> Json:
        """The fields, with what each file that they name holds."""
        surface = SURFACES.get(str(fields.get("kind")))
        readers = {"wordlist": self._read_list, **(surface.readers if surface else {})}
        for name in readers.keys() & fields.keys():
            if not isinstance(value := fields[name], str):
                continue
            try:
                if (name, value) not in self._loaded:
                    self._loaded[name, value] = readers[name](self._beside_file(value))
            except InputError as error:
                raise self._placed([Fault(name, error.faults[0].detail, number)]) from error
            fields = fields | {name: self._loaded[name, value]}
        return fields

    def _beside_file(self, name: str) -> str:
        beside = str(Path(self._file or "").parent / name)
        return beside if "." in name and os.path.isfile(beside) else name

    def _read_list(self, name: str) -> str:
        if re.fullmatch(r"[0-9a-f]{8,64}", name) and not os.path.exists(name):
            return name  # the id of an uploaded list
        return self._keep(source_in(read_file(name), name, self._words.encoding))

    def _wordlist(self, request: Request) -> WordList:
        if request.wordlist is None:
            return wordlist_of(request.words, strict=True)
        if request.words is not None:
            raise InputError("give a list or the words themselves, not both", "words")
        if request.wordlist not in self._sources:
            raise InputError("only a running service has uploaded lists; name a file", "wordlist")
        return self._sources[request.wordlist].wordlist

    def _placed(self, faults: Sequence[Fault]) -> InputError:
        """Each fault with its row and where that came from. One that repeats is told once."""
        told: dict[tuple[str | None, str], Fault] = {}
        for field, detail, row in faults:
            origin = self._written[row - 1].origin if row else ""
            place = [row and f"row {row}" + (origin and f" ({origin})"), field]
            where = ", ".join(part for part in place if part)
            sentence = f"{self._heading}{where}{where and ': '}{detail}"
            told.setdefault((field, detail), Fault(None, sentence))
        return InputError.of(told.values())


def _solve_here(
    prepared: PreparedBatch, place: Pool, added: list[str], show: Callable[..., None]
) -> None:
    """One request after another. Ctrl-C cancels the one under way and the rest."""
    size, run = len(prepared.jobs), None
    standings: list[Standing] = []
    answers: list[Result | None] = []

    def left() -> float | None:
        pace = Pace(len(standings), last_end - began, time.monotonic() - last_end)
        return pace.seconds_for(size - pace.jobs) if standings else None

    began = last_end = time.monotonic()
    with (
        on_first_interrupt(lambda: run and run.cancelled.set()) as interrupted,
        ProgressBar() as bar,
    ):
        for request, wordlist in prepared.jobs:
            standing, answer = Standing(None, "cancelled"), None
            if not interrupted.is_set():
                run = LocalRun(search_of(request.kind), request, wordlist)
                if interrupted.is_set():
                    run.cancelled.set()
                standing, answer = _solved(
                    run, lambda: bar.count(len(standings), size, left=left())
                )
            result = answer.model_dump(mode="json", include={*added}) if answer else None
            standings.append(standing._replace(result=result))
            answers.append(answer)
            last_end = time.monotonic()
    results = BatchResults.of(prepared.varied, standings, added)
    show({"label": place.label, "priority": prepared.priority}, results, answers)
    if interrupted.is_set():
        raise KeyboardInterrupt
    raise_unless_answered(results)


def _solved(run: LocalRun, tick: Callable[[], None]) -> tuple[Standing, Result | None]:
    try:
        result = run.solve(lambda *_: tick())
    except WordswarmError as error:
        if isinstance(error, JobFailedError) and run.cancelled.is_set():
            return Standing(None, "cancelled"), None
        return Standing(None, "failed", error=str(error)), None
    report = run.search.report()
    proven = result.stopped_by == "proof" or (
        report.best is not None and report.best == report.bound
    )
    state: State = "cancelled" if result.stopped_by == "cancel" else "succeeded"
    return Standing(None, state, report.best, report.bound, proven, note=report.note), result
