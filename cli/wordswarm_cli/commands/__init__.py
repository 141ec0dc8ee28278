"""A module for each command that is not a puzzle, named for the command."""
