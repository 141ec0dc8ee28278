"""The rules and the scoring: read from files, checked on strings, and applied by kernels."""
