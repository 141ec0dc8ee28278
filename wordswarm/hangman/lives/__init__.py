"""Hangman with lives, the objective `wins`. A *loss* is the weight of the words not won."""
