"""Finds the installed puzzles, and parses a request of any kind."""
