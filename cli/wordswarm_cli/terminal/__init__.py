"""What a command reads and prints."""
