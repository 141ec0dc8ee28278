"""The schema's version: checking it, and bringing it up to date."""

from pathlib import Path

from sqlalchemy import Connection, inspect, text

from wordswarm.errors import UnavailableError

REVISION = "0008"  # the newest migration; a constant, so that a usual start need not load Alembic
MIGRATIONS = Path(__file__).with_name("migrations")
_POSTGRES_LOCK = int.from_bytes(b"wordswrm", "big")
_SELECT_REVISION = text("SELECT version_num FROM alembic_version")


class SchemaError(UnavailableError):
    """The database's schema is not the one that this release works with."""


def revision_of(connection: Connection) -> str | None:
    """The database's revision; None if it is empty."""
    if not inspect(connection).has_table("alembic_version"):
        return None
    revision: str | None = connection.scalar(_SELECT_REVISION)
    return revision


def check(connection: Connection) -> None:
    """Raises `SchemaError` unless a database that has a schema has ours."""
    found = connection.scalar(_SELECT_REVISION)
    if found == REVISION:
        return
    if _is_ours(found):
        raise SchemaError(
            f"the database's schema is at {found} and this release needs {REVISION}; "
            "stop the service and run `wordswarm migrate`"
        )
    raise SchemaError(
        f"the database's schema is at {found}, which this release (schema {REVISION}) does not "
        "know; upgrade wordswarm, or name another database"
    )


def touch(connection: Connection) -> None:
    """A write that changes nothing, and fails on a full disk or a read-only server."""
    for change in ("version_num || '?'", "rtrim(version_num, '?')"):  # SQLite skips a plain no-op
        connection.execute(text(f"UPDATE alembic_version SET version_num = {change}"))


def migrate(connection: Connection, *, only_if_empty: bool) -> None:
    """Applies the missing migrations inside a writing transaction, one process at a time."""
    from alembic import command
    from alembic.config import Config

    if connection.dialect.name == "postgresql":
        connection.execute(text("SET LOCAL idle_in_transaction_session_timeout = 0"))
        connection.execute(text("SELECT pg_advisory_xact_lock(:id)"), {"id": _POSTGRES_LOCK})
    found = revision_of(connection)
    if found is None or (not only_if_empty and _is_ours(found)):
        config = Config(attributes={"connection": connection})
        config.set_main_option("script_location", str(MIGRATIONS).replace("%", "%%"))
        command.upgrade(config, REVISION)
    check(connection)


def _is_ours(revision: str | None) -> bool:
    from alembic.script import ScriptDirectory

    return revision in {s.revision for s in ScriptDirectory(str(MIGRATIONS)).walk_revisions()}
