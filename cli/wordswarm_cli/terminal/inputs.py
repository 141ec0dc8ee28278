"""Reads the files that a command names."""

import json
import os
import re
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from wordswarm.base.fields import Json
from wordswarm.base.limits import MAX_LIST_BYTES
from wordswarm.errors import InputError, TooLargeError
from wordswarm.lists.reader import Reading, read_wordlist
from wordswarm.lists.wordlist import WordList
from wordswarm_cli.terminal.output import notice

if TYPE_CHECKING:
    from wordswarm.remote.client import Client


@dataclass(frozen=True)
class Source:
    """A word list, with the file that it came from, if it is not the bundled one."""

    reading: Reading
    name: str | None = None
    data: bytes | None = None
    encoding: str | None = None
    column: str | None = None

    @property
    def wordlist(self) -> WordList:
        return self.reading.wordlist

    def upload(self, client: "Client") -> str:
        """Sends the file for the use of jobs alone, and gives its id."""
        sent = client.upload(
            self.data or b"", name=self.name, encoding=self.encoding, column=self.column, keep=False
        )
        if sent.id != self.wordlist.digest:
            raise InputError(
                f"the service reads {self.name} otherwise, so it is of another release; "
                "give it what `wordswarm words --list` prints, or use --local"
            )
        return sent.id


def read_file(name: str) -> bytes:
    """A file's bytes; `-` is standard input."""
    try:
        if name == "-":
            data = sys.stdin.buffer.read(MAX_LIST_BYTES + 1)
        else:
            with open(os.path.expanduser(name), "rb") as file:
                data = file.read(MAX_LIST_BYTES + 1)
    except OSError as error:
        raise InputError(f"cannot read {name}: {error.strerror}") from error
    if len(data) > MAX_LIST_BYTES:
        raise TooLargeError(f"{name} is over the limit of {MAX_LIST_BYTES // 2**20} MiB")
    return data


def read_json(name: str) -> Any:
    return json_in(read_file(name), name)


def json_in(data: bytes, name: str) -> Any:
    try:
        return json.loads(data)
    except (ValueError, RecursionError) as error:
        if re.match(rb"\W*?[\[{]", data[:100]):
            raise InputError(f"{name} is not the JSON that wordswarm saves: {error}") from error
        raise InputError(
            f"{name} is not the JSON that wordswarm saves. A text download, like a command's usual "
            "output, is for reading and cannot be checked; download the JSON, or save with --json"
        ) from error


def source_in(
    data: bytes, name: str, encoding: str | None = None, column: str | None = None
) -> Source:
    shown = "standard input" if name == "-" else Path(name).name
    try:
        reading = read_wordlist(data, encoding, column)
    except InputError as error:
        detail = error.faults[0].detail.replace("choose the column ", "choose the --column ")
        raise InputError(f"{shown}: {detail}", error.field) from error
    for text in reading.notices:
        notice(f"{shown}: {text}")
    return Source(reading, "".join(filter(str.isprintable, shown))[:200], data, encoding, column)


def names_file(value: str) -> bool:
    """Whether WORDS is a file's name: one that exists, or that no word could be."""
    is_file = os.path.exists(value) and not os.path.isdir(value)
    return value == "-" or is_file or bool(re.fullmatch(r"[^,]*(/[^,]*|\.\w{2,4})", value))


def read_words(value: str | None) -> list[str] | None:
    """WORDS: those of a file in their order, or words joined by commas."""
    if value is None:
        return None
    if names_file(value):
        data = read_file(value)
        return source_in(data, value).reading.in_order if data.strip() else []
    return re.findall(r"[^\s,;]+", value)


def given(**fields: object) -> Json:
    """A request's fields, without the options that were left out."""
    return {name: value for name, value in fields.items() if value is not None}


def check_writable(name: str) -> None:
    """Refuses an output file before the search, not after it."""
    path = Path(name)
    if path.is_dir() or not os.access(path if path.exists() else path.parent, os.W_OK):
        raise InputError(f"cannot write {name}; name a file in a folder that you can write to")
