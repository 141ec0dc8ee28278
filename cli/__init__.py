"""The `wordswarm` command and the embedded service."""
