"""What the puzzles' commands share: where a search runs, and how its answer is handled."""
