"""The proof of a lower bound: its making, its checking, and a host who follows it."""
