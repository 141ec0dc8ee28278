"""Unpacks a file, and turns its bytes into text."""

import codecs
import gzip
import io
import re
import zlib
from zipfile import ZIP_DEFLATED, BadZipFile, ZipFile

from wordswarm.base.limits import MAX_LIST_BYTES
from wordswarm.errors import InputError, TooLargeError
from wordswarm.lists.spelling import excerpt

ZIP = b"PK\x03\x04"
_OF_WORKBOOKS = {"_rels/.rels", "xl/workbook.xml", "mimetype"}
_BESIDE_A_LIST = re.compile(
    r"(?i)__MACOSX/|(^|[/\\])"
    r"(\.[^/\\]*|icon\r|thumbs\.db|desktop\.ini|(read_?me|licen[cs]e|copying)(\.\w+)*|)\Z"
)
_NAMES = {"utf_8": "UTF-8", "utf_16": "UTF-16", "cp1252": "Windows-1252"}
# Python's codecs that no file is saved in. Some take quadratic time.
_NOT_FOR_FILES = {"idna", "punycode", "unicode-escape", "raw-unicode-escape", "undefined"}
_DECLARED = re.compile(rb"""\s*<\?xml[^>]{0,40}encoding=["']((?!(?i:utf))[\w-]{1,40})""")
_NEVER_ALONE = re.compile("[ªµºƒˆÂÃÐÞðþÿŸšŠžŽ]")  # as a file's only letter of Windows-1252
_BINARY = [*map(chr, range(9)), *map(chr, range(14, 26))]


def unpack(data: bytes) -> bytes:
    """The bytes, out of gzip or of a zip that is no workbook, or `InputError`."""
    try:
        for _ in range(3):  # as for a workbook in a zip in a gzip
            check_bytes(len(data))
            if data.startswith(b"\x1f\x8b"):
                data = gzip.GzipFile(fileobj=io.BytesIO(data)).read(MAX_LIST_BYTES + 1)
            elif data.startswith(ZIP):
                data = _only_file(ZipFile(io.BytesIO(data)), data)
    except InputError:
        raise
    except (OSError, EOFError, zlib.error, BadZipFile, RuntimeError, ValueError) as error:
        raise InputError(f"the file is a damaged gzip or zip ({error}); get it again") from error
    check_bytes(len(data))
    return data


def _only_file(archive: ZipFile, whole: bytes) -> bytes:
    check_bytes(sum(member.file_size for member in archive.filelist))
    if _OF_WORKBOOKS.intersection(archive.namelist()):
        return whole
    files = [it for it in archive.filelist if not _BESIDE_A_LIST.search(it.filename)]
    if len(files) != 1:
        names = excerpt(", ".join(it.filename for it in files)) or "no file"
        raise InputError(f"the zip holds {names}; unpack it, and give one file")
    if files[0].flag_bits & 1 or files[0].compress_type > ZIP_DEFLATED:  # others know no limit
        raise InputError("the zip has a password or an unusual packing; unpack it first")
    return archive.open(files[0]).read(MAX_LIST_BYTES + 1)


def check_bytes(size: int) -> None:
    """Refuses a file that is, or unpacks to, more than the limit."""
    if size > MAX_LIST_BYTES:
        limit = f"{MAX_LIST_BYTES // 2**20} MiB"
        raise TooLargeError(f"the file is larger than {limit}, packed or unpacked; shorten it")


def decode(data: bytes, encoding: str | None, way_out: str) -> tuple[str, str | None]:
    """The text, and its encoding's name if that was detected and is not UTF-8, or `InputError`."""
    if data.startswith((b"{\\rtf", b"%PDF-")):
        raise InputError("the file is an RTF or PDF document; save it as plain text")
    text, found = (_decode_as(data, encoding), None) if encoding else _detected(data, way_out)
    if strays := [place for place in map(text.find, _BINARY) if place >= 0]:
        raise _damaged(text, min(strays), way_out)
    return text, found


def _detected(data: bytes, way_out: str) -> tuple[str, str | None]:
    from charset_normalizer import from_bytes

    declared = _DECLARED.match(data)
    tried = ["utf_8", "utf_16", declared[1].decode() if declared else "cp1252"]
    matches = from_bytes(data, cp_isolation=tried, threshold=1.0, preemptive_behaviour=False)
    match = min(matches, key=lambda it: it.encoding != "utf_8", default=None)
    if match is None or match.encoding == "cp1252":
        text = data.decode(errors="replace")
        strays, accents = text.count("\ufffd"), len(text) - len(text.encode("ascii", "ignore"))
        lone = strays == 1 and _NEVER_ALONE.search(str(match))
        # Windows-1252 explains a file only if nine in ten of its accents are not UTF-8.
        if match is None or 10 * strays < 9 * accents or lone:
            raise _damaged(text, text.find("\ufffd"), way_out)
    name = _NAMES.get(match.encoding, match.encoding)
    return str(match), None if name == "UTF-8" else name


def _damaged(text: str, place: int, way_out: str) -> InputError:
    line = len((text[:place] + ".").splitlines())
    cause = "the file is damaged there, or is binary, or has another encoding"
    return InputError(f"line {line:,} has a byte that is not UTF-8 text: {cause}; {way_out}")


def _decode_as(data: bytes, encoding: str) -> str:
    try:
        if codecs.lookup(encoding).name in _NOT_FOR_FILES:
            raise LookupError(encoding)
        return data.decode(encoding)
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        message = f"byte {error.start + 1:,}, on line {line:,}, is not {encoding}; try another"
        raise InputError(message, "encoding") from error
    except (LookupError, ValueError) as error:
        message = f"'{excerpt(encoding)}' is not a text encoding; try utf-8, cp1251 or latin2"
        raise InputError(message, "encoding") from error
