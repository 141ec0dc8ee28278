"""The `wordswarm` command. Each command loads what it needs itself, so that help is quick."""

import io
import sys
from collections.abc import Callable
from typing import Annotated

from typer import Exit, Option, Typer

from wordswarm.errors import IllegalAnswerError, InputError, NotFoundError, WordswarmError
from wordswarm.version import VERSION
from wordswarm_cli import jobs, makers, puzzles, roles, verify
from wordswarm_cli.options import examples

app = Typer(
    name="wordswarm",
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
    epilog=examples("ladder cold warm", "chain moon", "hangman --letters 9"),
)

_COMMANDS: dict[str, dict[Callable[..., None], tuple[str, ...]]] = {
    "Puzzles": {
        puzzles.ladder: ("ladder cold warm", "ladder cat dog --all --wordlist words.txt"),
        puzzles.chain: (
            "chain moon --time 1m",
            "chain moon --max-words 130 --scoring scrabble",
            "chain --played moon,moan,mean --exclude meat --local --time 1",
        ),
        puzzles.hangman: (
            "hangman --letters 7 --objective misses --tree strategy.json",
            "hangman --board _a__ --missed eo",
        ),
        makers.puzzles: ("puzzles --letters 4 --steps 5 --count 365 --unique --seed 1",),
        makers.words: ("words --wordlist words.txt --letters 5",),
        verify.verify: ("verify chain.json", "verify strategy.json --wordlist words.txt"),
    },
    "Service": {
        roles.up: ("up --workers 4 --port 8000",),
        roles.api: ("api --host 0.0.0.0 --port 8000",),
        roles.worker: ("worker --concurrency 8",),
        roles.status: ("status --url http://127.0.0.1:8000",),
        roles.migrate: ("migrate",),
        roles.compile: ("compile",),
    },
}
for panel, commands in _COMMANDS.items():
    for command, uses in commands.items():
        app.command(epilog=examples(*uses), rich_help_panel=panel)(command)
app.add_typer(jobs.app, name="jobs", rich_help_panel="Service")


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
    """Hard word searches, each with a proof of how good the answer is."""


def main() -> None:
    """Exit status: 0 answered, 1 failed, 2 bad input or usage, 130 interrupted."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        app(prog_name="wordswarm")
    except WordswarmError as error:
        from wordswarm_cli.output import notice

        heading = "Wrong" if isinstance(error, IllegalAnswerError) else "Error"
        notice(f"{heading}: {error}", style="red")
        sys.exit(2 if isinstance(error, InputError | NotFoundError) else 1)
