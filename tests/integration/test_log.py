"""A job's log, in memory and in each database."""

import multiprocessing
from concurrent.futures import ThreadPoolExecutor

import pytest
from sqlalchemy import text

from rig.sleepers import submit_sleep
from rig.waiting import until
from tests.integration.steps import finish, hire, rows, take
from wordswarm.contract import log
from wordswarm.contract.log import Bookmarks, MemoryLog
from wordswarm_storage import jobs
from wordswarm_storage.logs import StoredLog
from wordswarm_storage.tables import EntryRow, LogRow


@pytest.fixture
def logs(database):
    return MemoryLog(), StoredLog(database, submit_sleep(database))


def test_each_cache_reads_on_from_where_it_left_off(logs):
    early, late = Bookmarks(), Bookmarks()
    for one in logs:
        one.append({3: b"a", 1: b"\0b"})
        assert list(one.unread(early)) == [b"a", b"\0b"]
        one.append(dict.fromkeys(range(300), b"c"))
        next(one.unread(early))  # by a slice that stopped before it had used that
        assert list(one.unread(early)) == [b"c"] * 300
        assert (list(one.unread(early)), len(list(one.unread(late)))) == ([], 302)


def test_forked_processes_share_their_bookmarks():
    bookmarks, one = Bookmarks(), MemoryLog()
    one.append({1: b"a"})
    reader = multiprocessing.get_context("fork").Process(target=list, args=[one.unread(bookmarks)])
    reader.start()
    reader.join()
    one.append({1: b"b"})
    assert list(one.unread(bookmarks)) == [b"b"]


def test_a_full_log_keeps_its_costliest_and_goes_on_taking_cheap_ones(logs, monkeypatch):
    monkeypatch.setattr(log, "MAX_LOG_BYTES", 4 * (1 + log.ENTRY_BYTES))
    for one in logs:
        for cost, entry in zip((9, 5, 1, 5, 7, 4), b"abcdef", strict=True):
            one.append({cost: bytes([entry])})
        assert b"".join(one.unread(Bookmarks())) == b"adef"
        for _ in range(20):
            one.append({9: b"g"})
            assert 3 <= len(list(one.unread(Bookmarks()))) <= 4
        one.append({10: bytes(10_000)})
        assert sum(map(len, one.unread(Bookmarks()))) <= 4


def test_a_reader_misses_nothing_while_many_append(database):
    stored, bookmarks, read = StoredLog(database, submit_sleep(database)), Bookmarks(), []
    with ThreadPoolExecutor(4) as pool:
        appends = [pool.submit(stored.append, {1: bytes([n])}) for n in range(60)]
        while not all(append.done() for append in appends):
            read += stored.unread(bookmarks)
    assert sorted(b"".join([*read, *stored.unread(bookmarks)])) == list(range(60))


def test_it_outlives_a_cancel_but_neither_a_proof_nor_its_job(database):
    hire(database, 1)
    proven = StoredLog(database, submit_sleep(database, slices=1))
    running, cancelled = take(database), StoredLog(database, submit_sleep(database))
    for one in (proven, cancelled):
        one.append({1: b"a"})
    finish(database, running)
    jobs.cancel(database, cancelled.name)
    for one in (proven, cancelled):
        one.append({1: b"late"})
    assert [len(one.page(0)) for one in (proven, cancelled)] == [0, 2]
    jobs.remove(database, cancelled.name)
    cancelled.append({1: b"later"})
    assert rows(database, LogRow) == rows(database, EntryRow) == 0


@pytest.mark.parametrize("database_url", ["postgresql"], indirect=True)
@pytest.mark.parametrize("deleted_first", [False, True])
def test_thinning_does_not_deadlock_with_a_deletion(database, monkeypatch, deleted_first):
    stored = StoredLog(database, submit_sleep(database))
    stored.append({1: b"a"})
    jobs.cancel(database, stored.name)
    blocked = text(
        "SELECT 1 FROM pg_stat_activity "
        "WHERE datname = current_database() AND wait_event_type = 'Lock'"
    )
    owner, name = (StoredLog, "_thin") if deleted_first else (log, "thinned")
    real, deletions = getattr(owner, name), []

    def during_a_deletion(*given):
        deletions.append(pool.submit(jobs.remove, database, stored.name))
        until(lambda: database.ask(blocked))
        return real(*given)

    monkeypatch.setattr(log, "MAX_LOG_BYTES", 1)
    monkeypatch.setattr(owner, name, during_a_deletion)
    with ThreadPoolExecutor(1) as pool:
        assert stored._appended({1: b"b"})  # `append` would hide that it lost a deadlock
    assert [deletion.result() for deletion in deletions] == [None]
    assert rows(database, EntryRow) == 0
