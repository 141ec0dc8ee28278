"""The `wordswarm` command: its commands, and what they print."""
