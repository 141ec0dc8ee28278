"""Standard output holds answers, and standard error all else. Text is never read as markup."""

import json
import logging
import sys
from collections.abc import Sequence
from pathlib import Path

from rich.console import Console
from rich.table import Table
from rich.text import Text

from wordswarm.errors import InputError

out = Console(markup=False, emoji=False, highlight=False)
err = Console(markup=False, emoji=False, highlight=False, stderr=True)

_CONTROLS = {code: f"\\x{code:02x}" for code in (*range(32), *range(127, 160)) if code != 10}


def printable(text: str) -> str:
    """The text with no character that a terminal would obey."""
    return text.translate(_CONTROLS)


def say(text: str | Text = "") -> None:
    out.print(printable(text) if isinstance(text, str) else text, soft_wrap=True)


def notice(text: str, style: str = "dim") -> None:
    err.print(printable(text), style=style, soft_wrap=True)


def print_json(value: object) -> None:
    """One JSON value, in UTF-8 whatever the locale."""
    sys.stdout.flush()
    sys.stdout.buffer.write(_json_line(value))
    sys.stdout.buffer.flush()


def save_json(value: object, name: str) -> None:
    try:
        Path(name).write_bytes(_json_line(value))
    except OSError as error:
        raise InputError(f"cannot write {name}: {error.strerror}") from error


def _json_line(value: object) -> bytes:
    return json.dumps(value, ensure_ascii=False).encode() + b"\n"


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
