"""Chains: the best-scoring run of one-letter changes."""
