"""The fewest guesses or misses that identify a word, against a host who cheats."""
