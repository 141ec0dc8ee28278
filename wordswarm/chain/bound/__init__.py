"""The bound. `run` starts the `solver` process, which solves the `program` in `stages`."""
