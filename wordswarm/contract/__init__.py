"""What a puzzle is written against: the search, its models, kernels, and the local runner."""
