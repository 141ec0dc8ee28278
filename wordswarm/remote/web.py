"""The rules of HTTP that the API and its client must agree on."""

import ipaddress

from wordswarm import errors

PROBLEM_MEDIA_TYPE = "application/problem+json"
NOT_READY = "urn:wordswarm:not-ready"  # the `type` of a `NotReadyError`'s problem
STATUS_CODES: dict[type[Exception], int] = {
    errors.NotFoundError: 404,
    errors.ConflictError: 409,
    errors.TooLargeError: 413,
    errors.InputError: 422,
    errors.BusyError: 429,
    errors.UnavailableError: 503,
}


def is_loopback(host: str | None) -> bool:
    try:
        return host == "localhost" or ipaddress.ip_address(host or "").is_loopback
    except ValueError:
        return False


def header_text(text: str, name: str) -> str:
    """The text as a header carries it, or an `InputError` that does not show it."""
    text = text.strip()
    if not (text and text.isascii() and text.isprintable()):
        raise errors.InputError("give printable ASCII characters alone", name)
    return text
