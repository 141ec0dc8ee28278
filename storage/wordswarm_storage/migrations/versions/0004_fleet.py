"""Deadlines for leases and signs of life, and hidden jobs."""

import sqlalchemy as sa
from alembic import op

revision, down_revision = "0004", "0003"


def upgrade() -> None:
    # The stored times lie in the past, which is right: the workers were stopped for the upgrade.
    op.alter_column("slices", "touched_at", new_column_name="due_at")
    op.alter_column("workers", "seen_at", new_column_name="live_until")
    for column, unique in (("question", False), ("making", True)):
        op.add_column("jobs", sa.Column(column, sa.Text()))
        op.create_index(op.f(f"ix_jobs_{column}"), "jobs", [column], unique=unique)
