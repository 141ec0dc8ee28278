"""`wordswarm compile`."""

from typer import Typer

from wordswarm.ladder.graph import compile_kernels
from wordswarm.runtime.registry import PUZZLES, search_of
from wordswarm_cli.terminal.command import command
from wordswarm_workers.kernels import announcing_compiles

app = Typer(add_completion=False)


@command(app, "compile")
def compile() -> None:
    with announcing_compiles():
        for kind in PUZZLES:
            search_of(kind).compile()
        compile_kernels()
