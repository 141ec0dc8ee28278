"""A module for each puzzle, named for its kind: its command, its display and its check."""
