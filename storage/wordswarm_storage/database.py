"""A database, and transactions on it."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Self

from sqlalchemy import URL, Executable, Row, exc
from sqlalchemy.orm import Session as Session

from wordswarm.errors import UnavailableError
from wordswarm_storage import LEASE_SECONDS, schema
from wordswarm_storage.engines import file_identity, hold_snapshot, open_engine


class Database:
    """Connects at first use, and gives an empty database its schema.

    One that is `private` to a home is also upgraded; a shared one waits for `migrate`.

    Leases and signs of life last `lease_seconds`. They are stored as deadlines, so processes that
    differ in this never judge one another by their own measure.
    """

    def __init__(
        self, url: str | URL, lease_seconds: float = LEASE_SECONDS, *, private: bool = False
    ) -> None:
        self.lease_seconds = lease_seconds
        self.engine = open_engine(url)
        self._writer = self.engine.execution_options(writes=True, durable=True)
        self._quick_writer = self.engine.execution_options(writes=True, durable=False)
        self._private = private
        self._has_schema = False
        self._file: tuple[int, int] | None = None

    @classmethod
    def in_file(cls, path: Path, lease_seconds: float = LEASE_SECONDS) -> Self:
        """A home's private SQLite database."""
        return cls(URL.create("sqlite", database=str(path)), lease_seconds, private=True)

    @contextmanager
    def reading(self) -> Iterator[Session]:
        with self._outages():
            self._ensure_schema()
            with Session(self.engine) as session:
                yield session

    def ask(self, query: Executable, **parameters: object) -> Row[*tuple[Any, ...]] | None:
        """A statement's first row, with less ado than a reading. It is its own transaction."""
        with self._outages():
            self._ensure_schema()
            with self.engine.connect() as connection:
                return connection.execute(query, parameters).first()

    @contextmanager
    def snapshot(self) -> Iterator[Session]:
        """A reading that sees one moment throughout, and may take its time."""
        with self.reading() as session:
            hold_snapshot(session)
            yield session

    @contextmanager
    def writing(self, *, durable: bool = True, finishes: bool = False) -> Iterator[Session]:
        """A transaction that commits at the end. Unless it only `finishes` work that has begun, it
        is refused if the schema has moved on.

        One that is not `durable` does not wait for the disk, and a crash may undo it whole. That
        suits plans, leases and signs of life, which a sweep makes again.
        """
        engine = self._writer if durable else self._quick_writer
        with self._outages():
            self._ensure_schema()
            if file_identity(self.engine) != self._file:  # SQLite would go on writing to the old
                gone = f"the database {self.engine.url.database} has been deleted or replaced"
                raise UnavailableError(f"{gone}; restart the service")
            with Session(engine, autoflush=False) as session, session.begin():
                if not finishes:
                    schema.check(session.connection())
                yield session

    def check(self) -> None:
        """Raises `UnavailableError` unless the database has our schema, and takes a write."""
        with self.writing(durable=False) as session:
            schema.touch(session.connection())

    def migrate(self) -> None:
        with self._outages(), self._writer.begin() as connection:
            schema.migrate(connection, only_if_empty=False)

    def close(self) -> None:
        """Drops the idle connections. The next use makes new ones."""
        self.engine.dispose()

    def _ensure_schema(self) -> None:
        if self._has_schema:
            return
        with self.engine.connect() as connection:
            found = schema.revision_of(connection)
        if found != schema.REVISION:
            with self._writer.begin() as connection:
                schema.migrate(connection, only_if_empty=not self._private)
        self._file, self._has_schema = file_identity(self.engine), True

    @contextmanager
    def _outages(self) -> Iterator[None]:
        """Tells a database that cannot be used from a fault in what we asked of it."""
        try:
            yield
        except exc.TimeoutError as error:
            raise UnavailableError("every connection to the database is busy") from error
        except (exc.IntegrityError, exc.DataError):
            raise
        except exc.DBAPIError as error:
            if isinstance(error, exc.ProgrammingError) and self._has_schema:
                raise
            cause = str(error.orig).partition("\n")[0]
            if getattr(error.orig, "sqlite_errorname", "").startswith("SQLITE_IOERR"):
                cause += f"; is the disk under {self.engine.url.database} full?"
            raise UnavailableError(f"the database cannot be used: {cause}") from error
