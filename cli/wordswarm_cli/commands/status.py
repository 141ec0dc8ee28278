"""`wordswarm status`."""

from typer import Exit

from wordswarm_cli.terminal import options
from wordswarm_cli.terminal.command import command
from wordswarm_cli.terminal.output import print_json, say
from wordswarm_cli.terminal.progress import duration
from wordswarm_embedded.service import any_service


@command("status --url http://127.0.0.1:8000")
def status(url: options.Url = None, as_json: options.AsJson = False) -> None:
    """Exit 1 if anything is wrong."""
    with any_service(url) as client:
        client.retry_seconds = 0
        found = client.status()
    if as_json:
        print_json(found.model_dump())
    else:
        say(f"database        {'ok' if found.database else 'down'}")
        say(f"Redis           {'ok' if found.redis else 'down'}")
        say(f"workers         {found.workers:,}")
        say(f"workers wanted  {found.workers_wanted:,}")
        say(f"jobs waiting    {found.jobs_waiting:,}")
        say(f"longest wait    {duration(found.longest_wait_seconds)}")
        for problem in found.problems:
            say(f"Unwell: {problem}")
    raise Exit(1 if found.problems else 0)
