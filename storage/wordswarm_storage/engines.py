"""What differs between SQLite and PostgreSQL."""

import math
import os
import re
import sqlite3
import time
from contextlib import suppress
from typing import Any

from sqlalchemy import URL, Connection, Double, Engine, create_engine, event, make_url, text
from sqlalchemy.dialects import postgresql, sqlite
from sqlalchemy.exc import ArgumentError, InvalidatePoolError
from sqlalchemy.ext.compiler import compiles
from sqlalchemy.orm import Session
from sqlalchemy.pool import ConnectionPoolEntry
from sqlalchemy.sql.functions import FunctionElement
from tenacity import retry, retry_if_exception_type, stop_after_delay, wait_random

from wordswarm.errors import InputError, UnavailableError
from wordswarm_storage.tables import Row

OLDEST_SQLITE = (3, 35)  # the first with RETURNING
SQLITE_TIMEOUT_SECONDS = 30
# A frozen process must give up its job's lock well before the leases behind that lock run out.
FROZEN_TRANSACTION_SECONDS = 6
# Nothing is set for a session, which a pooler in transaction mode would hand to another client.
_FROZEN_AFTER = "SET LOCAL idle_in_transaction_session_timeout ="
RESTED_SECONDS = 0.5
_WAIT_FOR_TURN = text("SELECT pg_advisory_xact_lock(hashtextextended(:name, 0))")
_TRY_TURN = text("SELECT pg_try_advisory_xact_lock(hashtextextended(:name, 0))")
POSTGRES_DEFAULTS = {"connect_timeout": "3", "keepalives_idle": "5", "tcp_user_timeout": "10000"}


class Now(FunctionElement[float]):
    """The database's clock, in seconds since 1970."""

    type = Double()
    inherit_cache = True


@compiles(Now, "sqlite")
def _now_in_sqlite(*_: Any, **__: Any) -> str:
    return "((julianday('now') - 2440587.5) * 86400.0)"


@compiles(Now, "postgresql")
def _now_in_postgresql(*_: Any, **__: Any) -> str:
    return "date_part('epoch', clock_timestamp())"


def upsert(session: Session, table: type[Row]) -> sqlite.Insert | postgresql.Insert:
    """An insert that takes an ON CONFLICT clause."""
    on_sqlite = session.get_bind().dialect.name == "sqlite"
    return sqlite.insert(table) if on_sqlite else postgresql.insert(table)


def hold_snapshot(session: Session) -> None:
    """Makes a reading see one moment throughout. Otherwise each of its queries stands alone."""
    connection = session.connection()
    if connection.dialect.name == "postgresql":
        connection.exec_driver_sql(f"BEGIN ISOLATION LEVEL REPEATABLE READ; {_FROZEN_AFTER} 0")
    else:
        connection.exec_driver_sql("BEGIN")


def wait_for_turn(session: Session, name: str) -> None:
    """Queues before a row that many want: PostgreSQL wakes all its waiters at each commit."""
    if session.get_bind().dialect.name == "postgresql":
        session.connection().execute(_WAIT_FOR_TURN, {"name": name})


def is_first(session: Session, name: str) -> bool:
    """Whether no other open transaction has asked this. In SQLite there is no other writer."""
    on_sqlite = session.get_bind().dialect.name == "sqlite"
    return on_sqlite or bool(session.connection().scalar(_TRY_TURN, {"name": name}))


def file_identity(engine: Engine) -> tuple[int, int] | None:
    """Of the file that a SQLite database's path names now, if there is one."""
    with suppress(OSError):
        if engine.name == "sqlite":
            found = os.stat(engine.url.database or "")
            return found.st_dev, found.st_ino
    return None


def _parsed(address: str | URL) -> URL:
    try:
        url = make_url(address)
    except ArgumentError:
        return make_url("unknown://")
    except ValueError:  # SQLAlchemy reads one port alone, and libpq one for each host
        url = _parsed_by_libpq(str(address))
    if "@" in f"{url.host}{url.query.get('host')}{url.query.get('port')}":
        raise InputError("the database URL has more than one @; in a password, write it as %40")
    return url


def _parsed_by_libpq(address: str) -> URL:
    from psycopg import ProgrammingError, conninfo

    with suppress(ProgrammingError):
        parts = conninfo.conninfo_to_dict(address.replace("+psycopg://", "://", 1))
        if "@" in address.partition("@")[2] or re.fullmatch("[0-9,]*", str(parts.get("port", ""))):
            return URL.create("postgresql", query={key: str(part) for key, part in parts.items()})
    return make_url("unknown://")


def open_engine(address: str | URL) -> Engine:
    """An engine for a database URL. It takes the execution options `writes` and `durable`."""
    url = _parsed(address)
    backend = url.get_backend_name()
    if backend == "sqlite" and url.database not in (None, "", ":memory:"):
        if sqlite3.sqlite_version_info < OLDEST_SQLITE:
            raise UnavailableError(
                f"this Python has SQLite {sqlite3.sqlite_version}, and wordswarm needs 3.35 or "
                "later; use a newer Python, or name a PostgreSQL in WORDSWARM_DATABASE_URL"
            )
        arguments = {"timeout": SQLITE_TIMEOUT_SECONDS, "isolation_level": None}
        engine = create_engine(url.set(drivername="sqlite"), connect_args=arguments)
        event.listen(engine, "connect", _set_up_sqlite)
        event.listen(engine, "begin", _begin_in_sqlite)
    elif backend in ("postgresql", "postgres"):
        url = url.set(drivername="postgresql+psycopg", query=POSTGRES_DEFAULTS | dict(url.query))
        # No overflow: under load, each of its connections would be made anew for one query.
        engine = create_engine(
            url, pool_size=15, max_overflow=0, pool_timeout=10, pool_use_lifo=True
        )
        event.listen(engine, "connect", _set_up_postgresql)
        event.listen(engine, "begin", _begin_in_postgresql)
        event.listen(engine, "checkin", _note_rest)
        event.listen(engine, "checkout", _ping_if_rested)
    else:
        raise InputError(
            "the database URL must be sqlite:///PATH or postgresql://USER:PASSWORD@HOST/NAME"
        )
    engine.hide_parameters = True  # in errors, which are logged: a webhook may hold a secret
    return engine


# SQLite does not wait out the lock when two processes turn a new file to WAL at once.
@retry(
    retry=retry_if_exception_type(sqlite3.OperationalError),
    stop=stop_after_delay(5),
    wait=wait_random(0.01, 0.1),
    reraise=True,
)
def _set_up_sqlite(connection: sqlite3.Connection, _: object) -> None:
    connection.execute("PRAGMA journal_mode = WAL")
    connection.execute("PRAGMA foreign_keys = ON")


def _begin_in_sqlite(connection: Connection) -> None:
    """A writer takes the lock before it reads, which stands in for FOR UPDATE."""
    options = connection.get_execution_options()
    if options.get("writes"):
        synchronous = "FULL" if options.get("durable") else "NORMAL"
        connection.exec_driver_sql(f"PRAGMA synchronous = {synchronous}")
        connection.exec_driver_sql("BEGIN IMMEDIATE")


def _begin_in_postgresql(connection: Connection) -> None:
    options = connection.get_execution_options()
    if options.get("writes"):
        quick = "" if options.get("durable") else "; SET LOCAL synchronous_commit = off"
        connection.exec_driver_sql(f"BEGIN; {_FROZEN_AFTER} '{FROZEN_TRANSACTION_SECONDS}s'{quick}")


def _set_up_postgresql(connection: Any, _: object) -> None:
    """As in SQLite, the driver begins no transaction itself, so a read takes one round trip."""
    connection.autocommit = True
    # A pooler names a process of its own making. Prepared statements would get lost behind it.
    if connection.execute("SELECT pg_backend_pid()").fetchone()[0] != connection.info.backend_pid:
        connection.prepare_threshold = None


def _note_rest(_: object, entry: ConnectionPoolEntry) -> None:
    entry.info["rests_since"] = time.monotonic()


def _ping_if_rested(connection: Any, entry: ConnectionPoolEntry, _: object) -> None:
    """Finds a restart of the server before a query does, at no cost to a busy worker."""
    if time.monotonic() - entry.info.get("rests_since", math.inf) > RESTED_SECONDS:
        try:
            connection.execute("")
        except connection.OperationalError as error:
            raise InvalidatePoolError from error
