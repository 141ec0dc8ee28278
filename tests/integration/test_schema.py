import shutil
import subprocess
import sys

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from alembic.script import ScriptDirectory
from sqlalchemy import text

from rig.sleepers import submit_sleep
from tests.integration.steps import hire, plan
from wordswarm.errors import InputError, UnavailableError
from wordswarm_api import replies
from wordswarm_storage import schema, slices
from wordswarm_storage.database import Database
from wordswarm_storage.schema import SchemaError
from wordswarm_storage.tables import Row

NEXT_MIGRATION = """
import sqlalchemy as sa
from alembic import op
revision, down_revision = "next", {!r}
def upgrade():
    op.add_column("jobs", sa.Column("note", sa.Text()))
"""


@pytest.fixture
def next_release(tmp_path, monkeypatch):
    """Call it, and this process is a release with one more migration."""

    def upgrade():
        folder = shutil.copytree(schema.MIGRATIONS, tmp_path / "migrations")
        (folder / "versions" / "next.py").write_text(NEXT_MIGRATION.format(schema.REVISION))
        monkeypatch.setattr(schema, "MIGRATIONS", folder)
        monkeypatch.setattr(schema, "REVISION", "next")

    return upgrade


def test_the_migrations_build_the_tables_that_the_code_uses(database):
    assert ScriptDirectory(str(schema.MIGRATIONS)).get_current_head() == schema.REVISION
    with database.reading() as session:
        context = MigrationContext.configure(session.connection())
        assert compare_metadata(context, Row.metadata) == []


def test_several_processes_can_meet_an_empty_database_at_once(database_url):
    program = """
import multiprocessing, sys, alembic.command, psycopg
from wordswarm_storage.database import Database
forks = multiprocessing.get_context("fork")
together = forks.Barrier(4)
def start():
    together.wait()
    Database(sys.argv[1]).check()
starts = [forks.Process(target=start) for _ in range(4)]
for process in starts:
    process.start()
assert [process.join() or process.exitcode for process in starts] == [0] * 4
"""
    subprocess.run([sys.executable, "-c", program, database_url], check=True)


def test_a_shared_database_waits_for_migrate_and_keeps_its_jobs(
    database, database_url, next_release
):
    job = submit_sleep(database)
    next_release()
    upgraded = Database(database_url)
    with pytest.raises(SchemaError, match="wordswarm migrate"):
        upgraded.check()
    upgraded.migrate()
    assert replies.job(upgraded, job)["state"] == "queued"
    upgraded.close()


def test_a_homes_database_upgrades_itself(tmp_path, next_release):
    path = tmp_path / "odd ?#% name.db"
    job = submit_sleep(Database.in_file(path))
    next_release()
    upgraded = Database.in_file(path)
    upgraded.check()
    assert replies.job(upgraded, job)["state"] == "queued"
    assert path.exists()


def test_a_process_that_meets_an_unknown_schema_takes_no_work(database, database_url):
    hire(database, 1)
    submit_sleep(database)
    slice_id = plan(database)[0]
    with database.writing() as session:
        session.execute(text("UPDATE alembic_version SET version_num = 'future'"))
    newcomer = Database(database_url, private=True)
    for step in (
        lambda: slices.lease(database, slice_id, "machine.0"),
        lambda: submit_sleep(database),
        newcomer.check,
        newcomer.migrate,
    ):
        with pytest.raises(SchemaError, match=r"at future, which this release .* does not know"):
            step()
    newcomer.close()


@pytest.mark.parametrize("url", ["mysql://user:secret@localhost/db", "secret", "sqlite://"])
def test_an_unusable_url_is_refused_without_showing_it(url):
    with pytest.raises(InputError, match="must be sqlite") as refusal:
        Database(url)
    assert "secret" not in str(refusal.value)


def test_a_file_that_is_no_database_is_named_as_such(tmp_path):
    (tmp_path / "jobs.db").write_text("words " * 100)
    with pytest.raises(UnavailableError, match="not a database"):
        Database.in_file(tmp_path / "jobs.db").check()
