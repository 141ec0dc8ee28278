import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from rig.sleepers import WORDS, SleepRequest, submit_sleep
from tests.integration.steps import backdate, finish, hire, rows, state, take
from wordswarm.contract.models import Extension
from wordswarm.errors import BusyError, ConflictError, InputError, NotFoundError
from wordswarm.lists.wordlist import WordList
from wordswarm_api import replies
from wordswarm_storage import jobs, views, wordlists
from wordswarm_storage.facts import StoredFacts
from wordswarm_storage.jobs import IdempotencyKey
from wordswarm_storage.tables import FactRow, JobRow, KeyRow, ListRow, SampleRow, ShareRow
from wordswarm_workers import searches
from wordswarm_workers.settings import SHARED_FLEET


def submit(database, key=None, max_waiting=100):
    request = SleepRequest()
    return jobs.submit(
        database, request, WORDS, fleet=SHARED_FLEET, max_waiting=max_waiting, key=key
    )


def extend(database, job, seconds, key=None):
    searches.extend(database, job, Extension(time=seconds), SHARED_FLEET, key)
    return replies.job(database, job)["request"]["time"]


def test_one_key_makes_one_job_even_in_a_race(database):
    database.check()
    together = threading.Barrier(6)

    def send(_):
        together.wait()
        return submit(database, IdempotencyKey("key", "digest"))

    with ThreadPoolExecutor(6) as pool:
        assert len(set(pool.map(send, range(6)))) == 1
    assert rows(database, JobRow) == 1
    with pytest.raises(InputError, match="another request"):
        submit(database, IdempotencyKey("key", "other"))


def test_waiting_jobs_have_a_limit_that_a_repeat_does_not_meet(database):
    first = submit(database, IdempotencyKey("key", "digest"), max_waiting=1)
    assert submit(database, IdempotencyKey("key", "digest"), max_waiting=1) == first
    with pytest.raises(BusyError):
        submit(database, max_waiting=1)
    jobs.cancel(database, first)
    assert submit(database, max_waiting=1) != first


def test_extend_goes_on_from_where_the_job_stopped(database):
    hire(database, 1)
    job = submit_sleep(database, time=10)
    backdate(database, JobRow.seconds, -10)
    finish(database, take(database))
    assert state(database, job) == "succeeded"
    assert 15 <= extend(database, job, 5) < 18
    resumed = replies.job(database, job)
    assert resumed["state"] == "queued"
    assert resumed["ended_at"] is resumed["result"]["stopped_by"] is None
    assert take(database).work["number"] == 1


def test_a_repeated_extension_counts_once(database):
    job = submit_sleep(database, time=10)
    assert [extend(database, job, 5, IdempotencyKey(key, "five")) for key in "aab"] == [15, 15, 20]


def test_a_proven_job_is_neither_extended_nor_cancelled(database):
    hire(database, 1)
    job = submit_sleep(database, slices=1, time=10)
    finish(database, take(database))
    with pytest.raises(ConflictError, match="proven"):
        extend(database, job, 5)
    jobs.cancel(database, job)
    assert state(database, job) == "succeeded"


def test_delete_takes_all_that_a_job_stored_but_not_a_running_job(database):
    hire(database, 1)
    job = submit(database, IdempotencyKey("key", "digest"))
    finish(database, take(database), cargo="a fact")
    tables = (JobRow, FactRow, SampleRow, ShareRow, KeyRow, ListRow)
    with pytest.raises(ConflictError, match="cancel it first"):
        jobs.remove(database, job)
    assert [rows(database, table) for table in tables] == [1] * 6
    jobs.cancel(database, job)
    jobs.remove(database, job)
    assert [rows(database, table) for table in tables] == [0] * 6
    with pytest.raises(NotFoundError):
        replies.job(database, job)


def test_an_uploaded_list_outlives_its_jobs_and_cannot_go_before_them(database):
    job = submit(database)
    wordlists.upload(database, WORDS, "for one job", keep=False)
    assert wordlists.kept(database) == []
    stored = wordlists.upload(database, WORDS, "naps")
    assert wordlists.upload(database, WordList.of(WORDS.words), None, keep=False) == stored
    with pytest.raises(ConflictError):
        wordlists.remove(database, stored["id"])
    jobs.cancel(database, job)
    jobs.remove(database, job)
    assert wordlists.load(database, stored["id"]).words == WORDS.words
    wordlists.remove(database, stored["id"])
    assert rows(database, ListRow) == 0


def test_pages_are_newest_first_and_miss_nothing_as_jobs_arrive(database):
    ids = [submit(database) for _ in range(5)]
    jobs.cancel(database, ids[1])
    first = views.page(database, 3)
    submit(database)
    second = views.page(database, 3, before=first[-1].row.number)
    assert [job.row.id for job in first + second] == ids[::-1]
    assert [job.row.id for job in views.page(database, 9, state="cancelled")] == [ids[1]]
    assert views.page(database, 9, kind="chain") == []


def test_facts_keep_any_json_and_any_number_of_keys(database):
    job = submit(database)
    many = {f"ключ {n}": n for n in range(40_000)}
    odd = {
        "text": "007",
        "nul": "a\0b",
        "huge": 2**100,
        "real": 0.1 + 0.2,
        "whole": 2.0,
        "no": False,
    }
    with database.writing() as session:
        StoredFacts(session, job).put(many | odd | {"gone": 1})
        StoredFacts(session, job).put({"gone": None, "ключ 0": [1]})
    with database.reading() as session:
        found = StoredFacts(session, job).get([*many, *odd, "gone"])
    assert found == many | odd | {"ключ 0": [1]}
    assert [type(found[key]) for key in odd] == [type(value) for value in odd.values()]
