"""`wordswarm compile`."""

from wordswarm.ladder.graph import compile_kernels
from wordswarm.runtime.registry import searches
from wordswarm_cli.terminal.command import command
from wordswarm_workers.kernels import announcing_compiles, warm


@command("compile")
def compile() -> None:
    with announcing_compiles():
        compile_kernels()
    warm(searches())
