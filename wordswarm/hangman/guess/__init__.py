"""The next letter in a real game, whose word may be unlisted, or a phrase."""
