"""`python -m wordswarm_cli`, by which the service starts its own processes."""

from wordswarm_cli.main import main

main()
