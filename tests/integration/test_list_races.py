"""A list is deleted before each statement of a submission in turn."""

import itertools
from contextlib import closing, suppress

from sqlalchemy import event

from wordswarm.errors import ConflictError, InputError
from wordswarm.ladder.models import LadderRequest
from wordswarm.lists.wordlist import WordList
from wordswarm_api.incoming import wordlist_finder
from wordswarm_storage import jobs, wordlists
from wordswarm_storage.database import Database


def test_a_submission_is_taken_or_told_that_its_list_is_gone(database, database_url):
    def submit(turn, other):
        words = WordList.of(["cat", "cot", f"{database.engine.name}{turn}"])  # in no cache yet
        list_id, statements = wordlists.upload(other, words, None)["id"], itertools.count()
        request = LadderRequest(start="cat", end="cot", wordlist=list_id)

        def delete(connection, *_):
            if not connection.get_execution_options().get("writes") and next(statements) == turn:
                with suppress(ConflictError):
                    wordlists.remove(other, list_id)

        event.listen(database.engine, "after_cursor_execute", delete)
        try:
            jobs.submit(database, request, wordlist_finder(database)(request), "fleet", 9)
        except InputError as error:
            return error.field
        finally:
            event.remove(database.engine, "after_cursor_execute", delete)
        return wordlists.describe(database, list_id)["words"]

    database.check()
    with closing(Database(database_url)) as other:
        assert [submit(turn, other) for turn in range(3)] == ["wordlist", 3, 3]
