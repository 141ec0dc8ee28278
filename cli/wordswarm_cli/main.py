"""The `wordswarm` command. Only the module of the command that is named gets loaded."""

import atexit
import gc
import io
import os
import sys
from contextlib import suppress
from importlib import import_module
from typing import Annotated, Any, NoReturn

from typer import Exit, Option, Typer
from typer.main import get_command

from wordswarm.errors import (
    IllegalAnswerError,
    InputError,
    NotFoundError,
    UnprovenError,
    WordswarmError,
)
from wordswarm.runtime.registry import PUZZLES, summary_of
from wordswarm.version import VERSION
from wordswarm_cli.terminal.command import Group, epilog

# By the panel of the help. Each is defined in a module of its name, in `kinds/` or `commands/`.
_PANELS = {
    "Puzzles": {
        "ladder": "Find the shortest way between two words, a letter at a time.",
        "chain": "Find the best-scoring run of one-letter changes.",
        "hangman": "Find the fewest guesses when the host cheats, or the most wins with lives.",
        "guess": "Give the next letter in a real game of hangman, for any word or phrase.",
    },
    "Tools": {
        "batch": "Run many requests as one piece of work, and print a table of their answers.",
        "puzzles": "Make ladder puzzles, with no end word repeated.",
        "play": "Play hangman against a host who cheats, or one who picks a word.",
        "words": "Show what a list holds, what was skipped, and its graph's figures.",
        "verify": "Check a saved answer against the list. Exit 1 if it is wrong.",
    },
    "Service": {
        "up": "Run the whole service on this machine, with its dashboard, until Ctrl-C.",
        "api": "Serve the API and the dashboard, as one role of a larger service.",
        "worker": "Run workers, as one role of a larger service.",
        "status": "Show the database, Redis, the workers and the backlog.",
        "migrate": "Bring the database's schema up to this release's.",
        "compile": "Compile the search kernels now, so that no later command waits for them.",
        "jobs": "List, follow, cancel, extend and delete jobs and batches.",
    },
}
_PLUG_INS = [kind for kind in PUZZLES if not any(kind in panel for panel in _PANELS.values())]
_PANELS["Plug-ins"] = {kind: summary_of(kind).replace("[", r"\[") for kind in _PLUG_INS}


class _Commands(Group):
    """Holds a stand-in for each command, which is all that the help needs."""

    def resolve_command(self, ctx: Any, args: list[str]) -> tuple[str | None, Any, list[str]]:
        name, command, args = super().resolve_command(ctx, args)
        if name:
            summary, command = command and command.help, get_command(_app_of(name))
            command.help = f"{summary}\n\n{command.help or ''}"
        return name, command, args


def _app_of(name: str) -> Any:
    if name in _PLUG_INS:
        return import_module("wordswarm_cli.kinds.plain").app_of(name)
    folder = "kinds" if name in _PANELS["Puzzles"] else "commands"
    return getattr(import_module(f"wordswarm_cli.{folder}.{name}"), name)


app = Typer(
    name="wordswarm",
    cls=_Commands,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
    epilog=epilog("ladder cold warm", "chain moon", "hangman --letters 9"),
)
for _panel, _summaries in _PANELS.items():
    for _name, _summary in _summaries.items():
        app.command(_name, help=_summary, rich_help_panel=_panel)(lambda: None)


def _print_version(asked: bool) -> None:
    if asked:
        print(f"wordswarm {VERSION}")
        raise Exit


@app.callback()
def wordswarm(
    version: Annotated[
        bool, Option("--version", callback=_print_version, is_eager=True, help="Show the version.")
    ] = False,
) -> None:
    """Hard word searches, each with a bound on how good the answer is."""


def main() -> None:
    """Exit status: 0 answered, 1 failed, 2 bad input or usage, 130 interrupted."""
    atexit.register(gc.freeze)  # collecting what the libraries built would take 0.2 s
    gc.set_threshold(50_000)  # new objects; the usual 700 costs 70 ms as libraries and lists load
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # unused, its threads spin as NumPy loads
    os.environ.setdefault("PYDANTIC_DISABLE_PLUGINS", "__all__")  # looking for them takes 5 ms
    try:
        _open_streams()
        try:
            app(prog_name="wordswarm")
        finally:
            sys.stdout.flush()
    except WordswarmError as error:
        heading = "Wrong" if isinstance(error, IllegalAnswerError) else "Error"
        heading = "Not proven" if isinstance(error, UnprovenError) else heading
        faults = [f"{heading}: {fault}" for fault in getattr(error, "faults", [error])]
        _give_up(faults, 2 if isinstance(error, InputError | NotFoundError) else 1)
    except OSError as error:  # such as a full disk under standard output
        sys.stdout = None  # or Python would try, as it ends, to write what is left
        cause = f"cannot use {error.filename}" if error.filename else "cannot write the output"
        _give_up([f"Error: {cause}: {error.strerror or error}"], 1)
    except MemoryError:
        _give_up(["Error: this machine has too little memory for that"], 1)


def _open_streams() -> None:
    """Python gives None for a stream that the shell has closed."""
    sys.stdin = sys.stdin or open(os.devnull)  # noqa: SIM115
    sys.stderr = sys.stderr or open(os.devnull, "w")  # noqa: SIM115
    if sys.stdout is None:
        raise OSError("standard output is closed")
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")


def _give_up(lines: list[str], status: int) -> NoReturn:
    from wordswarm_cli.terminal.output import notice

    with suppress(OSError):
        notice("\n".join(lines), style="red")
    sys.exit(status)
