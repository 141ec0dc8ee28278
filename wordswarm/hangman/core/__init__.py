"""What the games of hangman share. Nothing here knows one of them."""
