"""A job that 33b3865 stored keeps the words that it began with, where folding has changed."""

from contextlib import closing

import httpx
from sqlalchemy import select

from tests.acceptance.test_released import copy_to_postgresql, python, release  # noqa: F401
from wordswarm_storage.database import Database
from wordswarm_storage.tables import JobRow

SUBMIT = """
import pathlib, sys
from storage import jobs
from storage.database import Database
from wordswarm.lists.wordlist import WordList
from wordswarm.runtime.registry import SEARCHES

database = Database.in_file(pathlib.Path(sys.argv[1]))
for kind, words, fields in [
    ("hangman", "KIR KİR KAR", {}),
    ("chain", "cœur sœur peur", {"start": "cœur", "fold_accents": True, "restarts": 1}),
    ("hangman", "bär tür", {"fold_accents": True}),
]:
    search, words = SEARCHES[kind], WordList.of(words.split())
    request = search.prepare(search.request_type.parse(fields), words)
    print(jobs.submit(database, request, words, fleet="shared", max_waiting=9))
"""


def marked(database):
    with database.reading() as session:
        return {row.id for row in session.scalars(select(JobRow)) if "early_folding" in row.request}


def test_old_jobs_go_on_with_their_own_words(wordswarm, release, postgres, monkeypatch):  # noqa: F811
    path = wordswarm.folder / "home" / "wordswarm.db"
    path.parent.mkdir()
    turkish, french, german = python(release, "-c", SUBMIT, path).split()
    copy_to_postgresql(path, url := postgres.new_database(), monkeypatch)
    with closing(Database(url)) as database:
        database.migrate()
        assert marked(database) == {turkish, french}

    _, client = wordswarm.up()
    assert client.job(turkish).wait(60).words == ["kar", "kir"]
    assert client.job(german).wait(60).words == ["bar", "tur"]
    chain = client.job(french).wait(60)
    assert chain.words == ["cœur", "sœur"]
    assert client.submit("hangman", words=["KIR", "KİR", "KAR"]).wait(60).candidates == 3
    assert "early_folding" not in httpx.get(f"{wordswarm.url}/v1/jobs/{french}").text

    on_list = ["--wordlist", wordswarm.write("fr.txt", ["cœur", "sœur", "peur"])]
    checked = wordswarm("verify", "-", *on_list, stdin=chain.model_dump_json().encode())
    assert "as 0.1.0 folded them" in checked.stdout
