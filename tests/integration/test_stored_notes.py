from alembic.migration import MigrationContext
from alembic.operations import Operations
from alembic.script import ScriptDirectory

from rig.sleepers import submit_sleeps
from wordswarm_storage import batches, schema, views
from wordswarm_storage.locked import locked_job


def test_a_stored_table_loses_its_zeros_and_gains_its_notes(database):
    stored = [
        ("ladder", 0, {"reason": "'wram' is absent", "notice": None}),
        ("ladder", 4, {"reason": None, "notice": "'zold' is absent"}),
        ("chain", 0, {"notice": None}),
        ("hangman", 3, {"reason": "no letter parts them"}),
    ]
    batch_id = submit_sleeps(database, [{}] * len(stored))
    job_ids = batches.batch(database, batch_id)[1]
    for job_id, (kind, best, answer) in zip(job_ids, stored, strict=True):
        with locked_job(database, job_id) as job:
            job.row.kind = kind
            job.store(answer, {"best": best, "bound": best})
    migration = ScriptDirectory(str(schema.MIGRATIONS)).get_revision("0005").module
    with (
        database.writing() as session,
        Operations.context(MigrationContext.configure(session.connection())),
    ):
        migration.upgrade()
    assert [
        (row.best, row.bound, row.note) for row in batches.standings(database, batch_id)[1]
    ] == [
        (None, None, "'wram' is absent"),
        (4, 4, "'zold' is absent"),
        (0, 0, None),
        (3, 3, None),
    ]
    assert [views.history(database, job)[0][0].best for job in job_ids] == [None, 4, 0, 3]
