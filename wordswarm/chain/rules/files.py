"""Reads rule files and files of letter values."""

import json
import tomllib

from wordswarm.chain.models import Rules, checked_letter_values, checked_rules
from wordswarm.contract import InputError, Json


def read_rules(data: bytes) -> Rules:
    """The rules in a TOML file, or `InputError`."""
    return checked_rules(_table(data, "rules", 'after = "cycle"'))


def read_scoring(data: bytes) -> dict[str, float]:
    """The letter values in a TOML file, or `InputError`."""
    return checked_letter_values(_table(data, "scoring", 'q = 10 or, beyond a to z, "ä" = 6'))


def _table(data: bytes, field: str, example: str) -> Json:
    try:
        # The detection is for JSON, but only tells Unicode's encodings apart, BOM or none.
        return tomllib.loads(data.decode(json.detect_encoding(data)))
    except (ValueError, RecursionError) as error:
        raise InputError(
            f"the file is not TOML in UTF-8 ({error}); write lines such as {example}", field
        ) from error
