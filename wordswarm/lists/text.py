"""Turns a word list's bytes into text."""

import codecs
import gzip
import io
import re
import zlib

from wordswarm.base.limits import MAX_LIST_BYTES
from wordswarm.errors import InputError, TooLargeError
from wordswarm.lists.spelling import excerpt

_NAMES = {"utf_8": "UTF-8", "utf_16": "UTF-16", "cp1252": "Windows-1252"}
# Python's codecs that no file is saved in. Some take quadratic time.
_NOT_FOR_FILES = {"idna", "punycode", "unicode-escape", "raw-unicode-escape", "undefined"}
_BINARY = re.compile("[\x00-\x08\x0e-\x19]")
_NOT_TEXT = (
    "the list is a binary file, or text in an encoding other than UTF-8, UTF-16 with a byte-order "
    "mark, or Windows-1252; save it as plain text or CSV, or name its encoding"
)


def unpack(data: bytes) -> bytes:
    """The bytes, out of gzip if they are in it, or `TooLargeError`."""
    if len(data) <= MAX_LIST_BYTES and data.startswith(b"\x1f\x8b"):
        try:
            data = gzip.GzipFile(fileobj=io.BytesIO(data)).read(MAX_LIST_BYTES + 1)
        except (OSError, EOFError, zlib.error) as error:
            raise InputError(f"the list is a damaged gzip file ({error}); get it again") from error
    check_bytes(len(data))
    return data


def check_bytes(size: int) -> None:
    """Refuses a file that is, or unpacks to, more than the limit."""
    if size > MAX_LIST_BYTES:
        limit = f"{MAX_LIST_BYTES // 2**20} MiB"
        raise TooLargeError(f"the list is larger than {limit}, packed or unpacked; shorten it")


def decode(data: bytes, encoding: str | None) -> tuple[str, str]:
    """The text, and the name of the encoding that it was read in, or `InputError`."""
    if data.startswith((b"{\\rtf", b"%PDF-")):
        raise InputError("the list is an RTF or PDF document; save it as plain text")
    if encoding is None:
        from charset_normalizer import from_bytes

        match = from_bytes(data, cp_isolation=list(_NAMES), threshold=1.0).best()
        if match is None:
            raise InputError(_NOT_TEXT)
        text, encoding = str(match), _NAMES.get(match.encoding, match.encoding)
    else:
        text = _decode_as(data, encoding)
    if _BINARY.search(text):
        raise InputError(_NOT_TEXT)
    return text, encoding


def _decode_as(data: bytes, encoding: str) -> str:
    try:
        if codecs.lookup(encoding).name in _NOT_FOR_FILES:
            raise LookupError(encoding)
        return data.decode(encoding)
    except UnicodeDecodeError as error:
        message = f"byte {error.start + 1:,} of the list is not {encoding}; try another encoding"
        raise InputError(message, "encoding") from error
    except (LookupError, ValueError) as error:
        message = f"'{excerpt(encoding)}' is not a text encoding; try utf-8, cp1251 or latin2"
        raise InputError(message, "encoding") from error
