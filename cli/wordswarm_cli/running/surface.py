"""What a puzzle gives the command line. The fields of these classes are options."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

from rich.text import Text

from wordswarm.base.fields import Json
from wordswarm.contract.models import Result
from wordswarm.errors import InputError
from wordswarm.lists.wordlist import WordList
from wordswarm_cli.terminal.output import print_json, say
from wordswarm_cli.terminal.progress import duration

_ENDINGS = {"proof": "Proven in", "cancel": "Cancelled after", None: "Still running after"}


@dataclass(frozen=True)
class Display:
    """How a result is shown, and which of its artefacts are saved."""

    @property
    def files(self) -> dict[str, str]:
        """The file to write for each artefact that is wanted."""
        return {}

    def show(self, result: Any) -> None:
        print_json(result.model_dump(mode="json"))


@dataclass(frozen=True)
class Check:
    """How `verify` checks what was saved. It gives its findings, or `IllegalAnswerError`."""

    def result(self, result: Any, wordlist: WordList) -> list[str]:
        raise InputError(f"a {result.kind} result cannot be checked")

    def other(self, saved: object, list_options: Json, wordlist: WordList) -> list[str] | None:
        """For something saved that is no result; None unless it is this puzzle's."""
        return None


@dataclass(frozen=True)
class Budgets:
    """What `jobs extend` can add beside time."""


@dataclass(frozen=True)
class Surface:
    display: type[Display] = Display
    check: type[Check] = Check
    budgets: type[Budgets] = Budgets
    # For each field that may name a file, what turns a batch's text into the request's value.
    readers: Mapping[str, Callable[[str], object]] = field(default_factory=dict)


def show_ending(result: Result) -> None:
    ending = _ENDINGS.get(result.stopped_by, f"Out of {result.stopped_by} after")
    job = f", as job {result.job}" if result.job else ""
    say(Text(f"{ending} {duration(result.seconds)}{job}.", "dim"))
