"""Starts our commands as forks of a server that has already loaded their libraries and kernels.

Loading is most of what a short command costs. A fork is still a real process, with its own
streams, signals and exit status. The server is `rig/fork_server.py`.
"""

import json
import os
import select
import shlex
import signal
import socket
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import IO, Any

WORDSWARM = str(Path(sys.executable).with_name("wordswarm"))
NUMBER_BYTES = 12  # in which the server sends a fork's id, and then its exit status
_FOLDER = "RIG_FORK_SERVERS"  # the variable by which pytest's workers find the servers
_READ_AT_START = ("PYTHON", "NUMBA_")
# With this variable, the workers and API that a fork starts are forks too, behind stand-ins.
ROLES_TOO = "RIG_FORK_ROLES"
_STAND_IN = f"exec {shlex.quote(sys.executable)} -P -m rig.forks"
_WORDSWARM = f'#!/bin/sh\n{_STAND_IN} "$@"'
_PYTHON = f"""#!/bin/sh
[ "$1 $2 $3" = "-P -m wordswarm_cli" ] && shift 3 && {_STAND_IN} "$@"
exec {shlex.quote(sys.executable)} "$@"
"""


@contextmanager
def fork_servers() -> Iterator[None]:
    """While this lasts, `start` forks. It begins once every kernel is compiled.

    The API has a server of its own, which holds no kernel.
    """
    with ExitStack() as stack:
        folder = stack.enter_context(tempfile.TemporaryDirectory(prefix="wordswarm-", dir="/tmp"))
        for name, script in {"python": _PYTHON, "bin/wordswarm": _WORDSWARM}.items():
            (program := Path(folder, name)).parent.mkdir(exist_ok=True)
            program.write_text(script)
            program.chmod(0o755)
        for role in ("api", "any"):
            with socket.create_server(f"{folder}/{role}", family=socket.AF_UNIX) as listener:
                server = subprocess.Popen(
                    [sys.executable, "-P", "-m", "rig.fork_server", role, str(listener.fileno())],
                    stdin=subprocess.PIPE,  # it ends when this closes, however we end
                    stdout=subprocess.PIPE,
                    env=os.environ | {"OPENBLAS_NUM_THREADS": "1"},
                    pass_fds=[listener.fileno()],
                )
            stack.enter_context(server)
            stack.callback(server.kill)
        if not (server.stdout and server.stdout.readline()):
            raise OSError("the fork server did not start; its own message is above")
        os.environ[_FOLDER] = folder
        stack.callback(os.environ.pop, _FOLDER)
        yield


def start(
    command: Sequence[str], env: Mapping[str, str], *, cold: bool = False, **options: Any
) -> "subprocess.Popen[bytes] | Fork":
    """As `Popen`. A `cold` command is never forked, nor one that Python must start differently."""
    ours = command[0] == WORDSWARM or " ".join(command).startswith(f"{sys.executable} -m rig.")
    changed = env.items() ^ os.environ.items()
    cold = cold or any(name.startswith(_READ_AT_START) for name, _ in changed)
    if ours and not cold and _FOLDER in os.environ:
        return Fork(command, env, **options)
    return subprocess.Popen(command, env=env, **options)


def stand_ins() -> Path:
    """The folder of `bin/wordswarm`, which forks the command for a shell, and of `python`."""
    return Path(os.environ[_FOLDER])


class Fork:
    """What the tests use of `Popen`. A stream is `PIPE`, `DEVNULL` or a file.

    The fork is killed if this object is dropped, or its process ends.
    """

    def __init__(
        self,
        args: Sequence[str],
        env: Mapping[str, str],
        *,
        cwd: Path,
        stdin: int | IO[Any],
        stdout: int | IO[Any],
        stderr: int | IO[Any],
        start_new_session: bool = False,
        pass_fds: Sequence[int] = (),
    ) -> None:
        self.args = args
        self.returncode: int | None = None
        self._server = socket.socket(socket.AF_UNIX)
        self._server.connect(f"{os.environ[_FOLDER]}/{'api' if 'api' in args[1:2] else 'any'}")
        ends = _ends(stdin, "wb"), _ends(stdout, "rb"), _ends(stderr, "rb")
        self.stdin, self.stdout, self.stderr = (ours for ours, _ in ends)
        theirs = [descriptor for _, descriptor in ends]
        socket.send_fds(self._server, [b"."], [*theirs, *pass_fds])
        for descriptor in theirs:
            os.close(descriptor)
        order = json.dumps([list(args), dict(env), str(cwd), start_new_session, list(pass_fds)])
        self._server.sendall(f"{order}\n".encode())
        self.pid = self._next_number()

    def _next_number(self) -> int:
        return int(self._server.recv(NUMBER_BYTES, socket.MSG_WAITALL))

    def poll(self) -> int | None:
        with suppress(subprocess.TimeoutExpired):
            self.wait(0)
        return self.returncode

    def wait(self, timeout: float | None = None) -> int:
        if self.returncode is None:
            waiting = select.poll()
            waiting.register(self._server, select.POLLIN)
            if not waiting.poll(None if timeout is None else max(timeout, 0) * 1000):
                raise subprocess.TimeoutExpired(self.args, timeout or 0)
            with self._server:
                self.returncode = self._next_number()
        return self.returncode

    def communicate(self, input: bytes = b"", timeout: float | None = None) -> tuple[bytes, bytes]:
        """For a fork with three pipes. One that outlasts the timeout is killed."""

        def write() -> None:
            with suppress(BrokenPipeError), self.stdin:
                self.stdin.write(input)

        with ThreadPoolExecutor(3) as pool:
            pool.submit(write)
            out, err = (pool.submit(stream.read) for stream in (self.stdout, self.stderr))
            try:
                self.wait(timeout)
            finally:
                self.kill()
            return out.result(), err.result()

    def send_signal(self, number: int) -> None:
        if self.poll() is None:
            with suppress(ProcessLookupError):
                os.kill(self.pid, number)

    def terminate(self) -> None:
        self.send_signal(signal.SIGTERM)

    def kill(self) -> None:
        self.send_signal(signal.SIGKILL)


def _ends(stream: int | IO[Any], our_mode: str) -> tuple[Any, int]:
    """Our end of a stream, if it is a pipe, and a descriptor for the fork's."""
    if not isinstance(stream, int):
        return None, os.dup(stream.fileno())
    if stream == subprocess.DEVNULL:
        return None, os.open(os.devnull, os.O_RDWR)
    ours, theirs = os.pipe()[:: 1 if our_mode == "rb" else -1]
    return open(ours, our_mode), theirs


def _stand_in(arguments: list[str]) -> int:
    """Forks the command with this process's streams, and passes on its signals and status."""
    sockets = [int(it.partition("=")[2]) for it in arguments if it.startswith("--socket=")]
    fork = Fork(
        [WORDSWARM, *arguments],
        os.environ,
        cwd=Path.cwd(),
        stdin=sys.stdin,
        stdout=sys.stdout,
        stderr=sys.stderr,
        start_new_session=True,
        pass_fds=sockets,
    )
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda caught, _: os.kill(fork.pid, caught))
    return fork.wait()


if __name__ == "__main__":
    sys.exit(_stand_in(sys.argv[1:]))
