"""The bound. `run` starts the `solver` process, which solves the `program` in `stages`."""

DEFAULT_MEGABYTES = 230  # so that, with its worker, the solver stays under 500 MB
