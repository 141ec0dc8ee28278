"""`python -m cli`, by which the service starts its own processes."""

from cli.main import main

main()
