"""The installed puzzles, ours and plug-ins alike. Kinds, routes and commands are derived from them.

Naming them loads none, so that a command pays only for its own puzzle.
"""

import logging
import re
from functools import cache
from importlib.metadata import EntryPoint, entry_points
from inspect import isabstract
from keyword import iskeyword
from typing import TYPE_CHECKING, get_args

from wordswarm.errors import InputError

if TYPE_CHECKING:
    from wordswarm.contract.search import AnySearch

GROUP = "wordswarm.puzzles"


def is_ours(point: EntryPoint) -> bool:
    return point.value.startswith("wordswarm.")


_POINTS = sorted(entry_points(group=GROUP), key=lambda point: not is_ours(point))
# By kind, ours first. No plug-in can take a name of ours.
PUZZLES = {point.name: next(p for p in _POINTS if p.name == point.name) for point in _POINTS}


def search_of(kind: str) -> "type[AnySearch]":
    """The kind's search, or an `InputError` that says why there is none."""
    if kind not in PUZZLES:
        raise InputError(f"the puzzle {kind!r} is not installed here", "kind")
    if isinstance(found := _loaded(PUZZLES[kind]), str):
        raise InputError(found, "kind")
    return found


def searches() -> "dict[str, type[AnySearch]]":
    """Loads them all, and gives those that work. Each of the others is logged, once."""
    for point in _POINTS:
        if isinstance(found := _loaded(point), str):
            _warn(found)
    loaded = {kind: _loaded(point) for kind, point in PUZZLES.items()}
    return {kind: found for kind, found in loaded.items() if not isinstance(found, str)}


def summary_of(kind: str) -> str:
    """That of the kind's package, for which nothing is loaded."""
    package = PUZZLES[kind].dist
    return str((package and package.metadata.json.get("summary")) or f"Solve a {kind} puzzle.")


_warn = cache(logging.getLogger(__name__).warning)


@cache
def _loaded(point: EntryPoint) -> "type[AnySearch] | str":
    """The search, or one line on why it cannot be used."""
    rivals = [other for other in _POINTS if other.name == point.name]
    if len(rivals) > 1 and point in rivals and not is_ours(point):
        packages = " and ".join(sorted(map(_package, rivals)))
        return f"{packages} each have a puzzle named {point.name!r}; uninstall all but one"
    try:
        return _checked(point)
    except (Exception, SystemExit) as error:
        if is_ours(point):
            raise
        cause = " ".join(f"{type(error).__name__}: {error}".split())[:300]
        return f"the puzzle {point.name!r} of {_package(point)} cannot be used ({cause})"


def _checked(point: EntryPoint) -> "type[AnySearch]":
    from wordswarm.contract.search import Search

    search = point.load()
    if not (isinstance(search, type) and issubclass(search, Search)) or isabstract(search):
        raise TypeError(f"{point.value} is not a Search with all of its steps")
    for name in (point.name, *search.artefacts):
        if not re.fullmatch("[a-z][a-z0-9_]{0,39}", name) or iskeyword(name):
            raise ValueError(f"{name!r} must be a name in lower case, as of a Python variable")
    for model in (search.request_type, search.result_type):
        if get_args(model.model_fields["kind"].annotation) != (point.name,):
            raise TypeError(f"{model.__name__} needs the field `kind: Literal[{point.name!r}]`")
        if not is_ours(point):  # for ours the tests do so, and spare each command the time
            model.model_json_schema()
    return search


def _package(point: EntryPoint) -> str:
    return point.dist.name if point.dist else point.module
