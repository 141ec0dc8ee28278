"""A reader for each form of word list. It gives the form's name, or None and touches nothing."""
