"""One storage suite, on both databases, with a schema built by the migrations."""

import shutil
from contextlib import closing

import pytest

from wordswarm_storage.database import Database


@pytest.fixture(params=["sqlite", "postgresql"])
def database_url(request, tmp_path):
    """Empty, unless the test also takes `database`: migrating costs more than most tests."""
    migrated = "database" in request.fixturenames and request.getfixturevalue(
        f"migrated_{request.param}"
    )
    if request.param == "postgresql":
        return request.getfixturevalue("postgres").new_database(migrated or "template1")
    if migrated:
        shutil.copy(migrated, tmp_path / "jobs.db")
    return f"sqlite:///{tmp_path}/jobs.db"


@pytest.fixture(scope="session")
def migrated_sqlite(tmp_path_factory):
    with closing(Database.in_file(path := tmp_path_factory.mktemp("schema") / "jobs.db")) as empty:
        empty.check()
    return path


@pytest.fixture(scope="session")
def migrated_postgresql(postgres):
    with closing(Database(url := postgres.new_database())) as empty:
        empty.check()
    return url.rpartition("/")[2]


@pytest.fixture
def database(database_url):
    database = Database(database_url)
    yield database
    database.close()
