"""The ways to find a chain. `run` names them all."""
