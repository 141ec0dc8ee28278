"""Child processes that end with this one, even when it is killed, and restart if they die."""

import logging
import os
import signal
import subprocess
import sys
import time
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path

from wordswarm.errors import WordswarmError

log = logging.getLogger(__name__)

# Becomes the command, in a process group of its own, after leaving behind a shell that reads our
# pipe. The system closes the pipe however we end; the shell then tidies up and kills the group.
_TETHER = """
watch() { trap '' TERM INT HUP; read _; [ -z "$0" ] || rm -rf "$0"; kill -KILL 0; }
{ watch <&9 >/dev/null 2>&1 & } 9<&0
exec "$@" </dev/null
"""
RESTART_SECONDS = 1.0  # the least time from one start to the next
MAX_FAILED_STARTS = 5
SETTLED_SECONDS = 10.0  # an error exit sooner than this is a failed start


class CannotStartError(WordswarmError):
    """This machine cannot run the service."""


def wordswarm_command(*arguments: str) -> list[str]:
    """A role, run as on any machine. -P keeps the current folder's modules out of the way."""
    return [sys.executable, "-P", "-m", "wordswarm_cli", *arguments]


class Child:
    """A process with all that it starts. `scratch` is a folder to remove if we are killed."""

    def __init__(
        self,
        name: str,
        command: Sequence[str],
        env: Mapping[str, str] | None = None,
        scratch: Path | None = None,
        sockets: Sequence[int] = (),
    ) -> None:
        self._name = name
        self._command = ["/bin/sh", "-c", _TETHER, str(scratch or ""), *command]
        self._env = env
        self._sockets = sockets
        self._failed_starts = 0
        self._start()

    def _start(self) -> None:
        self._started_at = time.monotonic()
        self._process = subprocess.Popen(
            self._command,
            stdin=subprocess.PIPE,
            stdout=sys.stderr.fileno(),
            env=self._env,
            pass_fds=self._sockets,
            start_new_session=True,
        )

    @property
    def running(self) -> bool:
        return self._process.poll() is None

    def revive(self) -> None:
        """Starts the process again if it has died, unless it keeps refusing to start."""
        age = time.monotonic() - self._started_at
        if self.running or age < RESTART_SECONDS:
            return
        status = self._process.returncode
        self._failed_starts = self._failed_starts + 1 if status > 0 and age < SETTLED_SECONDS else 0
        if self._failed_starts >= MAX_FAILED_STARTS:
            raise WordswarmError(f"{self._name} cannot start; its own message is above")
        log.warning("Restarting %s, which ended with status %d.", self._name, status)
        self.kill()
        self._start()

    def finish(self, seconds: float) -> None:
        """Asks the main process alone to end, since a signal to its group would kill slices."""
        self._process.terminate()
        with suppress(subprocess.TimeoutExpired):
            self._process.wait(seconds)

    def kill(self) -> None:
        """Kills the whole group. The tether's shell keeps the group's id ours until now."""
        tether = self._process.stdin
        if tether is None or tether.closed:
            return
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(self._process.pid, signal.SIGKILL)
        tether.close()
        self._process.wait()
        deadline = time.monotonic() + 0.2  # time enough to die; an unreaped one stays in the group
        with suppress(ProcessLookupError, PermissionError):
            while time.monotonic() < deadline:
                os.killpg(self._process.pid, 0)
                time.sleep(0.01)
