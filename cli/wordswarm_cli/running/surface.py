"""What a puzzle gives the command line. The fields of these classes are options."""

import json
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

from rich.text import Text

from wordswarm.base.fields import Json
from wordswarm.contract.models import Result
from wordswarm.errors import InputError
from wordswarm.lists.wordlist import WordList
from wordswarm.runtime.registry import search_of, searches
from wordswarm_cli.terminal.output import say
from wordswarm_cli.terminal.progress import duration

_ENDINGS = {"proof": "Proven in", "cancel": "Cancelled after", None: "Still running after"}


@dataclass(frozen=True)
class Display:
    """How a result is shown, and which of its artefacts are saved."""

    @property
    def files(self) -> dict[str, str]:
        """The file to write for each artefact that is wanted. No other option is text."""
        return {name: file for name, file in vars(self).items() if isinstance(file, str)}

    def show(self, result: Any) -> None:
        """As the puzzle's search would have it, or else a field a line."""
        search = searches().get(result.kind)
        text = search.show(result) if search and isinstance(result, search.result_type) else None
        own = result.model_dump(mode="json", exclude=set(Result.model_fields))
        lines = (f"{name.replace('_', ' ').capitalize()}: {_plain(own[name])}" for name in own)
        say(text or "\n".join(lines))
        show_ending(result)


def _plain(value: object) -> str:
    if isinstance(value, list) and all(isinstance(item, str) for item in value):
        return " ".join(value)
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)


@dataclass(frozen=True)
class Check:
    """How `verify` checks what was saved. It gives its findings, or `IllegalAnswerError`."""

    def result(self, result: Any, wordlist: WordList) -> list[str]:
        if (findings := search_of(result.kind).check(result, wordlist)) is None:
            raise InputError(f"a {result.kind} result cannot be checked")
        return findings

    def other(self, saved: object, list_options: Json, wordlist: WordList) -> list[str] | None:
        """For something saved that is no result; None unless it is this puzzle's."""
        return None


@dataclass(frozen=True)
class Surface:
    display: type[Display] = Display
    check: type[Check] = Check
    # For each field that may name a file, what turns a batch's text into the request's value.
    readers: Mapping[str, Callable[[str], object]] = field(default_factory=dict)


def show_ending(result: Result) -> None:
    ending = _ENDINGS.get(result.stopped_by, f"Out of {result.stopped_by} after")
    job = f", as job {result.job}" if result.job else ""
    say(Text(f"{ending} {duration(result.seconds)}{job}.", "dim"))
