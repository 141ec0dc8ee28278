"""`python -m wordswarm_cli`, by which the embedded service starts its roles."""

from wordswarm_cli.main import main

if __name__ == "__main__":
    main()
