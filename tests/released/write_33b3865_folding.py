"""Writes 33b3865-folding.sql.gz: queued jobs whose words that release folded in its own way.

Run it with that commit installed: `python write_33b3865_folding.py FOLDER`.
"""

import gzip
import sqlite3
import sys
import tempfile
from pathlib import Path

from storage.database import Database
from wordswarm.puzzles import SEARCHES

from storage import jobs
from wordswarm.lists.wordlist import WordList

path = Path(tempfile.mkdtemp()) / "wordswarm.db"
french = {"start": "cœur", "exclude": ["LÆUR"], "fold_accents": True, "restarts": 1}
for label, kind, words, fields in [
    ("turkish", "hangman", "KIR KİR KAR", {}),
    ("french", "chain", "cœur sœùr peur læur lœur", french),
    ("german", "hangman", "bär tür", {"fold_accents": True}),
]:
    search, words = SEARCHES[kind], WordList.of(words.split())
    request = search.prepare(search.request_type.parse(fields | {"label": label}), words)
    jobs.submit(Database.in_file(path), request, words, fleet="shared", max_waiting=9)
dump = "\n".join(sqlite3.connect(path).iterdump()).encode()
(Path(sys.argv[1]) / "33b3865-folding.sql.gz").write_bytes(gzip.compress(dump, mtime=0))
