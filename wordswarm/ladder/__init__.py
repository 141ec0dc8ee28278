"""Ladders: the shortest way between two words, a letter at a time."""
