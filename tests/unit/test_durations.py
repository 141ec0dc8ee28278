"""Durations, as people type and read them."""

import pytest

from wordswarm.base.fields import parse_duration
from wordswarm.errors import InputError
from wordswarm_cli.terminal.progress import duration

TYPED = {
    "1.5": 1.5,
    "1,5": 1.5,
    "10m": 600,
    " 48H": 172_800,
    "10 min": 600,
    "30 seconds": 30,
    "1h30m": 5400,
    "1 hour and 30 mins.": 5400,
    "2 days, 1 sec": 172_801,
    "1,5 h": 5400,
    ".5m": 30,
    "0:02:32": 152,
}
SHOWN = {
    2.54: "2.5 s",
    59.97: "1 min",
    152: "2 min 32 s",
    600: "10 min",
    3599.7: "1 h",
    5400: "1 h 30 min",
    172_800: "48 h",
}


def test_durations_are_read_as_people_type_them():
    assert {text: parse_duration(text) for text in TYPED} == TYPED
    assert parse_duration("1e3s") == 1000


@pytest.mark.parametrize("text", ["", "soon", "m", "1h30", "1,500", "1:30", "5 ms", "3 months"])
def test_a_duration_in_doubt_is_refused(text):
    with pytest.raises(InputError, match="such as 10 min"):
        parse_duration(text)


def test_durations_are_shown_in_their_two_largest_units():
    assert {seconds: duration(seconds) for seconds in SHOWN} == SHOWN
