"""Text whose lines are not all of one kind: headings, settings, or the fields of records."""

import re
from collections import Counter
from collections.abc import Iterator

from wordswarm.errors import InputError
from wordswarm.lists.findings import HEADING, ONE_ON_EACH_LINE
from wordswarm.lists.forms.file import File

_SETTINGS = re.compile(r"(?i)\[?(general|settings|config|meta|metadata|info|tags)[\]:]\s*")
_MEMBERS = re.compile(r"\W*+\w++(, ?\w++)*+\W*+")


def settings(file: File) -> Iterator[int]:
    """The places of the lines under a heading such as `[General]`, if other sections follow."""
    if any(map(_SETTINGS.fullmatch, file.written)) and sum(map(_opens, file.written)) > 1:
        inside = False
        for place, line in enumerate(file.raw):
            if inside := bool(_SETTINGS.fullmatch(line)) if _opens(line) else inside:
                yield place


def headings(file: File) -> list[int]:
    """The places of the names of classes, where only capitals and the layout set them apart."""
    first, *rest = file.written or [""]
    alike = str.isupper if first.isupper() else str.istitle
    below = [line for line in rest if not (line[0].isalpha() and alike(line))]
    heads = len(file.written) - len(below)
    members = sum(line.count(",") + 1 for line in below if _MEMBERS.fullmatch(line))
    named = first[:1].isupper() and first.replace(" ", "").isalpha()
    if not (named and 2 <= heads <= members / 2 and members >= len(rest) / 2):
        return []
    places = [place for place, line in enumerate(file.raw) if line[:1].isalpha() and alike(line)]
    return places if all(_stands_out(file.raw, place) for place in places) else []


def check_records(file: File) -> None:
    """Refuses a word, its hint and its class on a line each, since the class looks like a word."""
    words = Counter(filter(str.isalpha, file.written))
    classes = [word for word in words.elements() if words[word] > 2]
    hints = sum(" " in line and '"' not in line for line in file.written)
    if 5 * min(len(classes), words.total() - len(classes), hints) > max(len(file.written), 15):
        problem = f"records run over several lines, and {classes[0]:.60} may be a class"
        raise InputError(f"{problem}; {ONE_ON_EACH_LINE}")


def _opens(line: str) -> bool:
    return line[:1] != " " and any(map(str.isalpha, line)) and bool(HEADING.fullmatch(line[:300]))


def _stands_out(raw: list[str], place: int) -> bool:
    """Whether the line begins a paragraph, or stands above an indent, a bullet or a rule."""
    above, below = raw[place - 1] if place else "", "".join(raw[place + 1 : place + 2])
    return bool(below.strip()) and not (above.strip() and below[0].isalnum())
