"""The exceptions that wordswarm raises on purpose."""


class WordswarmError(Exception):
    """The base of them all. The message names the cause and the way out."""


class InputError(WordswarmError, ValueError):
    """A request or a file cannot be used. `field` names the part of the request at fault."""

    def __init__(self, message: str, field: str | None = None) -> None:
        super().__init__(message)
        self.field = field


class TooLargeError(InputError):
    """Input is past a stated limit of size."""


class IllegalAnswerError(WordswarmError):
    """An answer breaks a rule of its puzzle, or claims more than it achieves."""


class NotFoundError(WordswarmError):
    """No job or word list has that id."""


class ConflictError(WordswarmError):
    """The job or word list is in a state that does not allow this."""


class BusyError(WordswarmError):
    """The service holds as many waiting jobs as it allows; try later."""


class UnavailableError(WordswarmError):
    """The service or its database cannot be used just now."""


class JobFailedError(WordswarmError):
    """A job ended without an answer to give."""
