"""Loads what commands need, and forks for each that `rig/forks.py` asks for.

It leaves `wordswarm_cli` to the forks, since that looks at its terminal as it loads.
"""

import atexit
import fcntl
import gc
import json
import os
import runpy
import select
import signal
import socket
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from importlib import import_module
from typing import NoReturn

from rig.forks import NUMBER_BYTES, ROLES_TOO, WORDSWARM, stand_ins
from wordswarm.lists.default import default_wordlist
from wordswarm.runtime.registry import PUZZLES, search_of

_MODULES = (
    "alembic.command", "anyio._backends._asyncio", "celery.app.amqp", "celery.apps.worker",
    "celery.concurrency.prefork", "httpcore", "kombu.transport.redis", "psycopg", "rich.progress",
    "sqlalchemy.dialects.postgresql", "sqlalchemy.dialects.sqlite", "typer.rich_utils",
    "uvicorn.protocols.http.auto", "wordswarm_embedded.inner_api", "wordswarm_embedded.up",
)  # fmt: skip
_ending: list[int] = []  # a fork's exit status, once it has one


def _load(*, kernels: bool) -> None:
    gc.disable()
    for name in _MODULES:
        import_module(name)
    default_wordlist()
    for kind in PUZZLES if kernels else ():
        search_of(kind).compile()
    if kernels:
        import_module("wordswarm.ladder.graph").compile_kernels()
    gc.freeze()  # or each fork's collections would copy all of this memory
    gc.enable()


def _serve(listener: socket.socket) -> socket.socket:
    """Returns in a new process for each caller, with the connection to it."""
    signal.signal(signal.SIGCHLD, signal.SIG_IGN)  # so that none needs reaping
    while listener in select.select([listener, sys.stdin], [], [])[0]:
        caller, _ = listener.accept()
        if not os.fork():
            signal.signal(signal.SIGCHLD, signal.SIG_DFL)
            listener.close()
            return caller
        caller.close()
    os._exit(0)


def _become(caller: socket.socket) -> list[str]:
    """Returns in a fork that is set up as asked, with its command. This process waits for it."""
    _, received, _, _ = socket.recv_fds(caller, 1, 8)
    with caller.makefile("rb") as order:
        command, env, folder, new_session, passed = json.loads(order.readline())
    if pid := os.fork():
        for descriptor in received:
            os.close(descriptor)
        _watch(caller, pid, os.killpg if new_session else os.kill)
    if new_session:
        os.setsid()
    signal.signal(signal.SIGINT, signal.default_int_handler)
    with caller:
        caller.sendall(b"%*d" % (NUMBER_BYTES, os.getpid()))
    aside = [fcntl.fcntl(it, fcntl.F_DUPFD, max([2, *passed]) + 1) for it in received]
    for descriptor in received:
        os.close(descriptor)
    for descriptor, number in zip(aside, [0, 1, 2, *passed], strict=True):
        os.dup2(descriptor, number)
        os.close(descriptor)
    os.chdir(folder)
    os.environ.clear()
    os.environ.update(env)
    return list(command)


def _watch(caller: socket.socket, pid: int, kill: Callable[[int, int], None]) -> NoReturn:
    """Tells the caller of the fork's end, or ends the fork at the caller's."""

    def follow_caller() -> None:
        with suppress(OSError):
            caller.recv(1)
        with suppress(OSError):
            kill(pid, signal.SIGKILL)

    threading.Thread(target=follow_caller).start()
    with suppress(OSError):
        status = os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])
        caller.sendall(b"%*d" % (NUMBER_BYTES, status))
    os._exit(0)


def _end_quickly() -> None:
    """The last of the exit handlers. Taking all modules apart would cost as much as a command."""
    if _ending:
        for stream in filter(None, (sys.stdout, sys.stderr)):
            stream.flush()
        os._exit(*_ending)


def main(role: str, descriptor: str) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # pytest still needs us as it tidies up
    atexit.register(_end_quickly)
    _load(kernels=role != "api")
    print("ready", flush=True)
    command = _become(_serve(socket.socket(fileno=int(descriptor))))
    sys.argv = ["wordswarm_cli", *command[1:]] if command[0] == WORDSWARM else command[2:]
    if ROLES_TOO in os.environ:
        sys.executable = str(stand_ins() / "python")
    try:
        runpy.run_module(sys.argv[0], run_name="__main__", alter_sys=True)
    except SystemExit as end:
        if isinstance(end.code, int | None):
            _ending.append(end.code or 0)
        raise


if __name__ == "__main__":
    main(*sys.argv[1:])
