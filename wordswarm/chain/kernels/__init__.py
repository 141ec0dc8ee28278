"""The chain's hot loops. Importing any module here imports Numba."""
