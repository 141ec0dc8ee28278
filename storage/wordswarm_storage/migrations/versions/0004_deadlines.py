"""Leases and signs of life are stored as deadlines, which each process sets by its own settings.

The times that are stored lie in the past, which is right: the workers were stopped for the upgrade.
"""

from alembic import op

revision, down_revision = "0004", "0003"


def upgrade() -> None:
    op.alter_column("slices", "touched_at", new_column_name="due_at")
    op.alter_column("workers", "seen_at", new_column_name="live_until")
