"""`wordswarm migrate`."""

from wordswarm_cli.terminal.command import command
from wordswarm_cli.terminal.output import say
from wordswarm_storage.schema import REVISION
from wordswarm_workers.dispatcher import open_database
from wordswarm_workers.settings import Settings


@command("migrate")
def migrate() -> None:
    open_database(Settings.read()).migrate()
    say(f"The database's schema is up to date, at {REVISION}.")
