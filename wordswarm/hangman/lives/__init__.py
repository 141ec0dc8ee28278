"""Hangman with lives, the objective `wins`. The search counts *losses*: the words not won."""
