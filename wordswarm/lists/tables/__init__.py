"""Finds the words and counts in rows of cells, whichever form of file they came from."""
