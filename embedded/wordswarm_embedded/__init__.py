"""The service on one machine: its processes, its Redis and its home."""
