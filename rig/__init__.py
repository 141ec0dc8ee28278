"""Real servers and processes on loopback, for the tests and the benchmarks. Not installed."""
