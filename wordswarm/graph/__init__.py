"""The graph of words and their buckets, and the breadth-first search over it."""
