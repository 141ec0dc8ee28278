"""Many requests as one piece of work: reading them, preparing them, and their table."""
