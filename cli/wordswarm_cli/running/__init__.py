"""Where a job runs, following it, and how its answer is handled."""
