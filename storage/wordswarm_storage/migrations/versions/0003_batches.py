"""Batches, priorities, claimants and withdrawals."""

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    _create_tables()
    # As text, since Alembic adds a foreign key on SQLite only by copying the whole table.
    op.execute(
        "ALTER TABLE jobs ADD COLUMN batch_id TEXT "
        "CONSTRAINT fk_jobs_batch_id REFERENCES batches (id)"
    )
    op.add_column("jobs", sa.Column("label", sa.Text()))
    op.add_column("jobs", sa.Column("priority", sa.Text(), nullable=False, server_default="normal"))
    for column, kind, default in (
        ("claimant", sa.Text(), ""),
        ("workers", sa.BigInteger(), "0"),
        ("credited_at", sa.Double(), "0"),
        ("counted", sa.Boolean(), sa.false()),
    ):
        op.add_column("slices", sa.Column(column, kind, nullable=False, server_default=default))
    _fill()
    op.drop_column("jobs", "fleet")
    op.drop_column("jobs", "usage_mark")
    for table, *columns in (
        ("jobs", "label", "number"),
        ("jobs", "batch_id", "state"),
        ("jobs", "batch_id", "ended_at", "number"),
        ("slices", "claimant"),
        ("claimants", "fleet", "rank", "usage_mark", "queued_at"),
        ("claimants", "fleet", "queued_at"),
        ("claimants", "fleet", "served_at"),
    ):
        op.create_index(op.f("_".join(["ix", table, *columns])), table, columns)


def _fill() -> None:
    jobs = sa.table("jobs", sa.column("label"), sa.column("request", sa.JSON()))
    label = jobs.c.request["label"].as_string()
    op.execute(jobs.update().values(label=label).where(label.is_not(None)))
    op.execute("UPDATE slices SET claimant = job_id, credited_at = since")
    op.execute(
        "INSERT INTO claimants (id, fleet, rank, jobs, usage_mark, queued_at, served_at) "
        "SELECT id, fleet, 1, 1, usage_mark, queued_at, queued_at FROM jobs "
        "WHERE state IN ('queued', 'running')"
    )


def _create_tables() -> None:
    op.create_table(
        "batches",
        sa.Column("number", sa.BigInteger().with_variant(sa.Integer(), "sqlite"), nullable=False),
        sa.Column("id", sa.Text(), nullable=False),
        sa.Column("label", sa.Text(), nullable=True),
        sa.Column("priority", sa.Text(), nullable=False),
        sa.Column("created_at", sa.Double(), nullable=False),
        sa.Column("ended_at", sa.Double(), nullable=True),
        sa.Column("varied", sa.JSON(none_as_null=True), nullable=False),
        sa.PrimaryKeyConstraint("number", name=op.f("pk_batches")),
        sqlite_autoincrement=True,
    )
    op.create_index(op.f("ix_batches_id"), "batches", ["id"], unique=True)
    op.create_table(
        "claimants",
        sa.Column("id", sa.Text(), nullable=False),
        sa.Column("fleet", sa.Text(), nullable=False),
        sa.Column("rank", sa.BigInteger(), nullable=False),
        sa.Column("jobs", sa.BigInteger(), nullable=False),
        sa.Column("usage_mark", sa.Double(), nullable=False),
        sa.Column("queued_at", sa.Double(), nullable=False),
        sa.Column("served_at", sa.Double(), nullable=False),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_claimants")),
    )
    op.create_table(
        "withdrawals",
        sa.Column("worker", sa.Text(), nullable=False),
        sa.Column("slice_id", sa.BigInteger(), nullable=False),
        sa.Column("attempt", sa.BigInteger(), nullable=False),
        sa.Column("job_id", sa.Text(), nullable=False),
        sa.Column("kind", sa.Text(), nullable=False),
        sa.Column("key", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("worker", "slice_id", "attempt", name=op.f("pk_withdrawals")),
    )
