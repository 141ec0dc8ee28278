"""One storage suite, on both databases, with a schema built by the migrations."""

import pytest

from wordswarm_storage.database import Database


@pytest.fixture(params=["sqlite", "postgresql"])
def database_url(request, tmp_path):
    if request.param == "sqlite":
        return f"sqlite:///{tmp_path}/jobs.db"
    return request.getfixturevalue("postgres").new_database()


@pytest.fixture
def database(database_url):
    database = Database(database_url)
    yield database
    database.close()
