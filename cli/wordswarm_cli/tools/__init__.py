"""The commands that need no job: words, puzzles and verify."""
