"""Waits for a condition, with a deadline."""

import itertools
import os
import socket
import time
from collections.abc import Callable
from contextlib import suppress
from typing import TypeVar

T = TypeVar("T")
# A block for each process, below the ports that the system hands out. So none is taken by a test
# that runs beside this one, before its server starts or while it is down.
_PORTS = itertools.cycle(range(10_000, 32_000)[os.getpid() % 220 * 100 :][:100])


def until(condition: Callable[[], T | None], seconds: float = 30.0) -> T:
    """The condition's first true value, or `TimeoutError`."""
    began = time.monotonic()
    while not (value := condition()):
        if (waited := time.monotonic() - began) > seconds:
            raise TimeoutError(f"the condition was still false after {seconds} s")
        time.sleep(min(0.05 + waited / 20, 0.25))  # asking takes CPU from what is awaited
    return value


def free_port() -> int:
    for port in itertools.islice(_PORTS, 100):
        with suppress(OSError), socket.create_server(("127.0.0.1", port)):
            return port
    raise OSError("a hundred ports in a row are taken")


def listens(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0
