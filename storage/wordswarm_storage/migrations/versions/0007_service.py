"""Jobs that are not to be kept, reused answers, webhooks, and the metrics' tallies."""

import sqlalchemy as sa
from alembic import op

revision, down_revision = "0007", "0006"


def upgrade() -> None:
    op.add_column("jobs", sa.Column("expires_at", sa.Double()))
    op.create_index(op.f("ix_jobs_expires_at"), "jobs", ["expires_at"])
    op.add_column("jobs", sa.Column("reused_from", sa.Text()))
    op.add_column("jobs", sa.Column("waited", sa.Double()))
    op.add_column(
        "jobs", sa.Column("tallied", sa.Boolean(), nullable=False, server_default=sa.false())
    )
    op.create_index(op.f("ix_jobs_tallied_state"), "jobs", ["tallied", "state"])
    op.create_table(
        "tallies",
        sa.Column("name", sa.Text(), primary_key=True),
        sa.Column("value", sa.Double(), nullable=False),
    )
    for table in ("jobs", "batches"):
        op.add_column(table, sa.Column("webhook", sa.Text()))
    op.create_table(
        "deliveries",
        sa.Column("number", sa.BigInteger().with_variant(sa.Integer, "sqlite"), primary_key=True),
        sa.Column("id", sa.Text(), nullable=False),
        *(sa.Column(name, sa.Text()) for name in ("job_id", "batch_id")),
        sa.Column("url", sa.Text(), nullable=False),
        *(sa.Column(name, sa.JSON(), nullable=False) for name in ("told", "status")),
        sa.Column("created_at", sa.Double(), nullable=False),
        sa.Column("due_at", sa.Double()),
        *(
            sa.ForeignKeyConstraint([name], [key], f"fk_deliveries_{name}", ondelete="CASCADE")
            for name, key in (("job_id", "jobs.id"), ("batch_id", "batches.id"))
        ),
        *(sa.Index(f"ix_deliveries_{name}", name) for name in ("job_id", "batch_id", "due_at")),
        sqlite_autoincrement=True,
    )
