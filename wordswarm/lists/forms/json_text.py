"""JSON and JSON Lines, also with comments or a trailing comma."""

import json
import re
from contextlib import suppress
from functools import partial

from wordswarm.errors import InputError
from wordswarm.lists.findings import Findings, check_size
from wordswarm.lists.forms.arrays import arrays_in, read_arrays
from wordswarm.lists.forms.file import File
from wordswarm.lists.forms.literals import literals_in

_OPENING = re.compile(r'\[\s*["\[{\]]|\[\s*\d+\s*,|\{\s*["}]')
# Numbers stay as they were written, since they may be words.
_loads = partial(json.loads, parse_int=str, parse_float=str, parse_constant=str, strict=False)


def read(file: File, findings: Findings) -> str | None:
    if not _OPENING.match("".join(line[:100] for line in file.sample[:3])):
        return None
    check_size(sum(map(file.text.count, ",[{")))
    value, form = _parsed(file.text)
    read_arrays(arrays_in([("", value)], file.column), findings, file.column)
    return form


def _parsed(text: str) -> tuple[object, str]:
    try:
        return _loads(text), "JSON"
    except (ValueError, RecursionError) as error:
        with suppress(ValueError, RecursionError):
            lines = (line.strip().removesuffix(",") for line in text.splitlines())
            return _loads(f"[{','.join(filter(None, lines))}]"), "JSON Lines"
        with suppress(InputError):
            if values := [value for _, value in literals_in(text)]:
                return values if len(values) > 1 else values[0], "JSON"
        raise InputError(f"the list begins as JSON, but is not valid JSON: {error}") from error
