"""The client, its connection, and the replies that it shares with the API."""
