"""Hangman: the fewest guesses that identify a word when the host cheats."""
