"""The exceptions that wordswarm raises on purpose."""

from collections.abc import Callable, Iterable
from typing import NamedTuple, Self, TypeVar

T = TypeVar("T")


class WordswarmError(Exception):
    """The base of them all. The message names the cause and the way out."""


class Fault(NamedTuple):
    """One thing that is wrong. The sentence names no field, since each surface spells its own."""

    field: str | None
    detail: str
    row: int | None = None  # of the request in a batch, from 1

    def __str__(self) -> str:
        place = ", ".join(filter(None, [f"row {self.row}" if self.row else None, self.field]))
        return f"{place}: {self.detail}" if place else self.detail


class InputError(WordswarmError, ValueError):
    """A request or a file cannot be used. `faults` has each cause, and `field` the first's part."""

    def __init__(self, message: str, field: str | None = None) -> None:
        super().__init__(message)
        self.field, self.faults = field, [Fault(field, message)]

    def __str__(self) -> str:
        return "; ".join(map(str, self.faults))

    @classmethod
    def of(cls, faults: Iterable[Fault]) -> Self:
        first, *others = faults
        error = cls(first.detail, first.field)
        error.faults = [first, *others]
        return error


def check_all(*checks: Callable[[], T]) -> list[T]:
    """What each check gives, or one `InputError` with the faults of them all."""
    values, errors = [], []
    for check in checks:
        try:
            values.append(check())
        except InputError as error:
            errors.append(error)
    if errors:
        raise errors[0].of(dict.fromkeys(f for error in errors for f in error.faults))
    return values


class TooLargeError(InputError):
    """Input is past a stated limit of size."""


class IllegalAnswerError(WordswarmError):
    """An answer breaks a rule of its puzzle, or claims more than it achieves."""


class UnprovenError(IllegalAnswerError):
    """A proof does not show what is claimed, which may yet be true."""


class NotFoundError(WordswarmError):
    """No job, batch or word list has that id."""


class ConflictError(WordswarmError):
    """The job, batch or word list is in a state that does not allow this."""


class BusyError(WordswarmError):
    """The service holds as many waiting jobs as it allows; try later."""


class UnavailableError(WordswarmError):
    """The service or its database cannot be used just now."""


class NotReadyError(UnavailableError):
    """The service is at work on what was asked for, and goes on if it is asked again."""


class JobFailedError(WordswarmError):
    """A job ended without an answer to give."""
