"""Puts a home that a release wrote where today's service will find it."""

import gzip
import json
import sqlite3
from contextlib import closing
from pathlib import Path
from unittest.mock import patch

from sqlalchemy import MetaData, create_engine, func, make_url, select

from wordswarm_storage import schema
from wordswarm_storage.database import Database

RELEASED = Path(__file__).parent


def saved(name):
    return json.loads(gzip.decompress((RELEASED / f"{name}.json.gz").read_bytes()))


def restore(name, shell, postgres=None, edit=""):
    """Into the shell's home, or else into a new database of PostgreSQL's, which is migrated."""
    path = shell.folder / "home" / "wordswarm.db"
    path.parent.mkdir()
    with closing(sqlite3.connect(path)) as connection:
        connection.executescript(
            gzip.decompress((RELEASED / f"{name}.sql.gz").read_bytes()).decode()
        )
        connection.executescript(edit)
        ((revision,),) = connection.execute("SELECT * FROM alembic_version")
    if postgres:
        url = shell.env["WORDSWARM_DATABASE_URL"] = postgres.new_database()
        with patch.object(schema, "REVISION", revision), closing(Database(url)) as database:
            database.migrate()
        _copy(path, url)
        with closing(Database(url)) as database:
            database.migrate()


def _copy(path, url):
    source = create_engine(f"sqlite:///{path}")
    target, tables = create_engine(make_url(url).set(drivername="postgresql+psycopg")), MetaData()
    tables.reflect(target)
    with source.connect() as old, target.begin() as new:
        for table in tables.sorted_tables:
            if table.name != "alembic_version" and (rows := old.execute(select(table)).all()):
                new.execute(table.insert(), [row._asdict() for row in rows])
                if (serial := table.autoincrement_column) is not None:
                    sequence = func.pg_get_serial_sequence(table.name, serial.name)
                    new.execute(select(func.setval(sequence, func.max(serial))))
    source.dispose()
    target.dispose()
