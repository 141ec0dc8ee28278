"""The database: its tables, its migrations and every state transition."""

LEASE_SECONDS = 10.0  # here, so that a command can read its settings without loading SQLAlchemy
