"""Word lists: reading them, and choosing the words that a puzzle may use."""
