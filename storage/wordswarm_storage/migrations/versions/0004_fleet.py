"""Deadlines for leases and signs of life, hidden jobs, stored outcomes, and logs."""

import sqlalchemy as sa
from alembic import op

revision, down_revision = "0004", "0003"


def upgrade() -> None:
    # The stored times lie in the past, which is right: the workers were stopped for the upgrade.
    op.alter_column("slices", "touched_at", new_column_name="due_at")
    op.alter_column("workers", "seen_at", new_column_name="live_until")
    for column in ("question", "making"):
        op.add_column("jobs", sa.Column(column, sa.Text()))
    op.create_index(op.f("ix_jobs_question"), "jobs", ["question"])
    hidden = sa.text("making IS NOT NULL")
    op.create_index(op.f("ix_jobs_making"), "jobs", ["making"], unique=True, sqlite_where=hidden)
    op.add_column("slices", sa.Column("phase", sa.Text(), nullable=False, server_default="open"))
    op.add_column("slices", sa.Column("outcome", sa.Text()))
    op.create_index(op.f("ix_slices_phase"), "slices", ["phase"])
    op.create_table(
        "logs",
        sa.Column("job_id", sa.Text(), primary_key=True),
        sa.Column("size", sa.BigInteger(), nullable=False),
        sa.ForeignKeyConstraint(["job_id"], ["jobs.id"], "fk_logs_job_id", ondelete="CASCADE"),
    )
    op.create_table(
        "entries",
        sa.Column("position", sa.BigInteger().with_variant(sa.Integer, "sqlite"), primary_key=True),
        sa.Column("job_id", sa.Text(), nullable=False),
        sa.Column("cost", sa.BigInteger(), nullable=False),
        sa.Column("data", sa.LargeBinary(), nullable=False),
        sa.ForeignKeyConstraint(
            ["job_id"], ["logs.job_id"], "fk_entries_job_id", ondelete="CASCADE"
        ),
        sa.Index("ix_entries_job_id_position", "job_id", "position"),
        sqlite_autoincrement=True,
    )
