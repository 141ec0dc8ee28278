"""Hangman's Numba kernels. `tables` describes the arrays that they work on."""
