"""One small reader for each form of word list. `reader.FORMS` gives the order they are tried in.

Each `read(file, findings)` either puts what it finds in `findings` and returns the form's name, or
returns None and has touched nothing.
"""
