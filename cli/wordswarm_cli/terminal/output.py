"""Standard output holds answers, and standard error all else. Text is never read as markup."""

import json
import logging
import os
import re
import secrets
import shutil
import sys
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from rich.console import Console
from rich.table import Table
from rich.text import Text

from wordswarm.errors import WordswarmError
from wordswarm.lists.sheets import write_csv

out = Console(markup=False, emoji=False, highlight=False)
err = Console(markup=False, emoji=False, highlight=False, stderr=True)

# Control codes but the newline, the marks that turn text around, and Unicode's own line breaks.
_OBEYED = re.compile(r"[\0-\t\v-\x1f\x7f-\x9f\u061c\u200e\u200f\u2028-\u202e\u2066-\u2069]")


def printable(text: str) -> str:
    """The text with an escape for each character that a terminal would obey."""
    return _OBEYED.sub(lambda found: found[0].encode("unicode_escape").decode(), text)


def say(text: str | Text = "") -> None:
    out.print(printable(text) if isinstance(text, str) else text, soft_wrap=True)


def notice(text: str, style: str = "dim") -> None:
    err.print(printable(text), style=style, soft_wrap=True)


def print_json(value: object) -> None:
    print_bytes(_json_line(value))


def print_bytes(data: bytes) -> None:
    """For another program to read, and so in UTF-8 whatever the locale."""
    sys.stdout.flush()
    sys.stdout.buffer.write(data)
    sys.stdout.buffer.flush()


def save_json(value: object, name: str) -> None:
    """Writes beside the file and then renames, so that it is either whole or as it was.

    A list of rows is written as CSV, unless the name asks for JSON.
    """
    is_table = isinstance(value, list) and not name.lower().endswith(".json")
    data, path = (_csv if is_table else _json_line)(value), Path(os.path.realpath(name))
    draft = path.with_name(f".wordswarm-{secrets.token_hex(4)}.part")
    try:
        if os.path.exists(name) and not (path.is_file() and os.access(path.parent, os.W_OK)):
            Path(name).write_bytes(data)  # such as a pipe, which no rename can replace
            return
        with draft.open("xb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        if path.exists():
            shutil.copymode(path, draft)
        draft.replace(path)
    except OSError as error:
        raise WordswarmError(f"cannot write {name}: {error.strerror}") from error
    finally:
        with suppress(OSError):
            draft.unlink()


def _csv(rows: Any) -> bytes:
    def cell(value: object) -> object:
        return ("yes" if value else "no") if isinstance(value, bool) else value

    return write_csv([rows[0], *(map(cell, row.values()) for row in rows)])


def _json_line(value: object) -> bytes:
    text = json.dumps(value, ensure_ascii=False)
    return _OBEYED.sub(lambda found: f"\\u{ord(found[0]):04x}", text).encode() + b"\n"


def counted(count: int, one: str, many: str | None = None) -> str:
    return f"{count:,} {one if count == 1 else many or one + 's'}"


def table(*headers: str) -> Table:
    return Table(*headers, box=None, pad_edge=False, header_style="bold")


def marked(word: str, before: str | None) -> Text:
    """A word with the letters marked that were changed, moved or added since the word before."""
    text, before = Text(word), before or word
    changed = [place for place, letter in enumerate(word) if letter != before[place : place + 1]]
    if len(word) != len(before):
        changed = changed[:1] if len(word) > len(before) else []
    for place in changed:
        text.stylize("bold underline cyan", place, place + 1)
    return text


def marked_words(words: Sequence[str]) -> list[Text]:
    """A ladder or chain, with each changed letter marked."""
    return [marked(word, before) for word, before in zip(words, [None, *words], strict=False)]


def start_logging(level: int = logging.INFO) -> None:
    logging.basicConfig(
        level=max(level, logging.WARNING), format="%(asctime)s %(levelname)s %(name)s %(message)s"
    )
    for package in ("wordswarm_api", "wordswarm_cli", "wordswarm_workers"):
        logging.getLogger(package).setLevel(level)
