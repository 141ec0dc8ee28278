"""The clever host, who picks one word as cunningly as possible, and the guesser who knows that."""
