"""Machines on one Linux host: network namespaces of our own, joined by links that can be cut.

They have no name and no link to the host's network, and go with their last process.
"""

import ctypes
import os
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager

_CLONE_NEWNET = 0x40000000
_THIS_THREADS = "/proc/thread-self/ns/net"


def _call(name: str, *arguments: int) -> None:
    if getattr(ctypes.CDLL(None, use_errno=True), name)(*arguments):
        raise OSError(number := ctypes.get_errno(), os.strerror(number))


class Machine:
    """Raises `OSError` where a namespace cannot be made."""

    def __init__(self) -> None:
        if sys.platform != "linux":
            raise OSError("only Linux has network namespaces")
        with open(_THIS_THREADS) as home:
            _call("unshare", _CLONE_NEWNET)
            self._namespace = os.open(_THIS_THREADS, os.O_RDONLY)
            _call("setns", home.fileno(), _CLONE_NEWNET)
        self.ip("link set lo up")

    def close(self) -> None:
        os.close(self._namespace)

    @contextmanager
    def entered(self) -> Iterator[None]:
        """The sockets that this thread opens, and the processes that it starts, are then its."""
        with open(_THIS_THREADS) as home:
            _call("setns", self._namespace, _CLONE_NEWNET)
            try:
                yield
            finally:
                _call("setns", home.fileno(), _CLONE_NEWNET)

    def ip(self, *commands: str) -> None:
        with self.entered():
            subprocess.run(["ip", "-batch", "-"], input="\n".join(commands), text=True, check=True)

    def link(self, other: "Machine", name: str, network: str) -> None:
        """Joins the other machine to this one, which is its gateway. `network` is as 10.0.1."""
        there = f"/proc/{os.getpid()}/fd/{other._namespace}"
        self.ip(
            f"link add {name} type veth peer name uplink netns {there}",
            f"address add {network}.1/24 dev {name}",
            f"link set {name} up",
        )
        other.ip(
            f"address add {network}.2/24 dev uplink",
            "link set uplink up",
            f"route add default via {network}.1",
        )
