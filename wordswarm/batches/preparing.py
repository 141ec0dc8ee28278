"""Checks a batch of requests, and fills in their defaults."""

from collections.abc import Iterable, Sequence

from pydantic_core import to_jsonable_python

from wordswarm.base.faults import MAX_FAULTS, shown
from wordswarm.base.limits import MAX_BATCH
from wordswarm.batches.table import PreparedBatch, Varied
from wordswarm.contract.models import Priority, Request
from wordswarm.contract.search import echoed
from wordswarm.errors import Fault, InputError
from wordswarm.lists.wordlist import WordList
from wordswarm.runtime.parsing import WordListOf, parse
from wordswarm.runtime.registry import search_of

_MOST_UNCHECKED = 100  # columns that a table may add by names that cannot be checked


def prepare_all(
    rows: Sequence[object],
    wordlist_of: WordListOf,
    priority: Priority | None = None,
    *,
    strict: bool = False,
) -> PreparedBatch:
    """Every request prepared, or one `InputError` whose faults each have their row."""
    if not rows:
        raise InputError("give at least one request", "requests")
    if len(rows) > MAX_BATCH:
        problem = f"{len(rows):,} requests are over the limit of {MAX_BATCH:,}; split the batch"
        raise InputError(problem, "requests")
    given: list[Request] = []
    jobs: list[tuple[Request, WordList]] = []
    lists: dict[str, WordList] = {}  # so that equal lists are held once
    faults: list[Fault] = []
    for number, fields in enumerate(rows, 1):
        try:
            request = parse(fields, wordlist_of, strict=strict)
            priority = _one_priority(priority, request)
            wordlist = wordlist_of(request)
            wordlist = lists.setdefault(wordlist.digest, wordlist)
            jobs.append((search_of(request.kind).prepare(request, wordlist), wordlist))
            given.append(request)
        except InputError as error:
            faults += [fault._replace(row=number) for fault in error.faults]
            if len(faults) >= MAX_FAULTS:
                break
    if faults:
        raise InputError.of(faults[:MAX_FAULTS])
    names = dict.fromkeys(name for fields in rows if isinstance(fields, dict) for name in fields)
    return PreparedBatch(jobs, _varied(names, given, jobs), priority or "normal", given)


def result_names(text: str, kinds: Iterable[str]) -> list[str]:
    """The fields that a table is to add, or `InputError` if no result of these kinds has one."""
    names = list(dict.fromkeys(text.replace(",", " ").split()))
    try:
        types = [search_of(kind).result_type for kind in kinds]
    except InputError:  # a plug-in is gone or broken, and its stored results may have any field
        if len(names) > _MOST_UNCHECKED:
            raise
        return names
    known = sorted({name for result in types for name in result.model_fields})
    if unknown := [name for name in names if name not in known]:
        problem = f"{shown(unknown[0])} is in none of these results"
        raise InputError(f"{problem}; give any of {', '.join(known)}", "fields")
    return names


def _one_priority(priority: Priority | None, request: Request) -> Priority | None:
    if "priority" not in request.model_fields_set:
        return priority
    if priority not in (None, request.priority):
        problem = f"a batch has one priority, and this one's is {priority}; make another batch"
        raise InputError(problem, "priority")
    return request.priority


def _varied(
    names: Iterable[str], given: list[Request], jobs: list[tuple[Request, WordList]]
) -> Varied:
    """What the requests' author varied. A seed or a length that was only filled in is left out."""
    varied: Varied = {}
    for name in names:
        if name in ("wordlist", "words"):
            if len({wordlist.digest for _, wordlist in jobs}) > 1:
                varied["wordlist"] = [wordlist.digest for _, wordlist in jobs]
        elif name not in ("priority", "webhook"):  # which may hold a secret
            first = getattr(given[0], name, None)
            if any(getattr(request, name, None) != first for request in given):
                varied[name] = [_as_echoed(job, name) for job, _ in jobs]
    return varied


def _as_echoed(request: Request, name: str) -> object:
    """Unlike a reply, it has the field even where that is at its default."""
    value = to_jsonable_python(getattr(request, name, None))
    return echoed({"case": request.case, name: value}).get(name)
