"""Ctrl-C, while a command waits for its work."""

import math
import signal
from types import SimpleNamespace

import pytest

from wordswarm_cli.running import places


def interrupt(*_):
    signal.raise_signal(signal.SIGINT)


@pytest.mark.parametrize(("echo_seconds", "seen"), [(math.inf, "cancelled"), (-1, None)])
def test_only_a_distinct_second_interrupt_stops_the_cancel_and_it_says_so(
    monkeypatch, echo_seconds, seen
):
    notices = []
    monkeypatch.setattr(places, "ECHO_SECONDS", echo_seconds)
    monkeypatch.setattr(places, "follow", interrupt)
    monkeypatch.setattr(places, "notice", notices.append)
    remote = SimpleNamespace(id="a1", cancel=lambda: interrupt() or "cancelled")
    waiter = places.Waiter(SimpleNamespace(), lambda: remote, None)
    with pytest.raises(KeyboardInterrupt):
        waiter.wait()
    assert waiter.seen == seen
    assert ["may still run" in notice for notice in notices] == ([] if seen else [True])
