"""Each worker says which puzzles it has."""

import sqlalchemy as sa
from alembic import op

revision, down_revision = "0008", "0007"


def upgrade() -> None:
    op.add_column("workers", sa.Column("kinds", sa.Text(), nullable=False, server_default=""))
