"""Jobs that are not to be kept."""

import sqlalchemy as sa
from alembic import op

revision, down_revision = "0007", "0006"


def upgrade() -> None:
    op.add_column("jobs", sa.Column("expires_at", sa.Double()))
    op.create_index(op.f("ix_jobs_expires_at"), "jobs", ["expires_at"])
