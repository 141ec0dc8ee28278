import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from rig.sleepers import WORDS, SleepFleet, submit_sleep, submit_sleeps
from rig.waiting import until
from tests.integration.steps import backdate, finish, hire, lease, plan, rows, state, take
from wordswarm.batches.preparing import prepare_all
from wordswarm.contract.models import Extension
from wordswarm.errors import BusyError, ConflictError, InputError, NotFoundError, TooLargeError
from wordswarm_storage import batches, demand, fleet, jobs, slices, tables, views
from wordswarm_storage.jobs import IdempotencyKey
from wordswarm_workers import searches
from wordswarm_workers.settings import SHARED_FLEET


def jobs_of(database, batch):
    return batches.batch(database, batch)[1]


def counts(database, batch):
    return batches.batch(database, batch)[0].counts


def submit(database, size, max_waiting=100, key=None, in_fleet=SHARED_FLEET):
    batch = prepare_all([{"kind": "sleep"}] * size, lambda _: WORDS)
    return batches.submit(database, batch, None, in_fleet, max_waiting, key)


def test_its_jobs_start_in_order_one_for_each_worker(database):
    hire(database, 2)
    batch = submit_sleeps(database, [{"slices": 2}] * 4)
    ids = jobs_of(database, batch)
    for pair in (ids[:2], ids[:2], ids[2:], ids[2:]):
        running = [lease(database, one) for one in plan(database)]
        assert [one.lease.job_id for one in running] == pair
        assert not batches.has_ended(database, batch)
        for one in running:
            finish(database, one)
    assert (counts(database, batch), batches.has_ended(database, batch)) == ({"succeeded": 4}, True)
    assert rows(database, tables.ClaimantRow) == 0


def test_its_last_jobs_take_all_the_workers(database):
    hire(database, 4)
    ids = jobs_of(database, submit_sleeps(database, [{"slices": 9}] * 2))
    assert [lease(database, one).lease.job_id for one in plan(database)] == ids + ids


def test_it_shares_the_fleet_as_one_claimant(database):
    hire(database, 1)
    lone = submit_sleep(database, slices=99)
    submit_sleeps(database, [{"slices": 1}] * 30)
    backdate(database, tables.ClaimantRow.queued_at, 60)
    turns = []
    for _ in range(8):
        turns.append((assignment := take(database)).lease.job_id)
        backdate(database, tables.SliceRow.credited_at, 5)
        finish(database, assignment)
    assert turns.count(lone) == 4


def test_priority_goes_before_age_and_newness(database):
    low = submit_sleep(database, slices=1, priority="low")
    high = jobs_of(database, submit_sleeps(database, [{"slices": 1}] * 2, "high"))
    normal = submit_sleep(database, slices=1)
    hire(database, 1)
    for job in (*high, normal, low):
        assignment = take(database)
        assert assignment.lease.job_id == job
        finish(database, assignment)


def test_a_cancel_keeps_what_has_ended_and_stops_the_rest(database):
    hire(database, 1)
    batch = submit_sleeps(database, [{"slices": 1}, {"slices": 3, "time": 9}, {"slices": 1}])
    for _ in range(2):
        finish(database, take(database))
    running = take(database)
    backdate(database, tables.JobRow.clock_at, 2)
    for _ in range(2):
        batches.cancel(database, batch)
    assert not slices.is_held(database, running.lease)
    assert views.workers(database)[0][1].withdrawn
    assert views.job(database, running.lease.job_id).seconds >= 2
    assert [one[1:5] for one in batches.standings(database, batch)[1]] == [
        ("succeeded", 1, 1, True),
        ("cancelled", 1, 3, False),
        ("cancelled", None, None, None),
    ]
    assert (batches.has_ended(database, batch), plan(database)) == (True, [])

    searches.extend(database, running.lease.job_id, Extension(time=5), SHARED_FLEET, None)
    assert not batches.has_ended(database, batch)
    for _ in range(2):
        finish(database, take(database))
    assert batches.has_ended(database, batch)


def test_it_is_deleted_whole_and_only_once_it_has_ended(database):
    batch = submit(database, 3, key=IdempotencyKey("key", "digest"))
    with pytest.raises(ConflictError, match="cancel it first"):
        batches.remove(database, batch)
    batches.cancel(database, batch)
    with pytest.raises(ConflictError, match="delete the batch"):
        jobs.remove(database, jobs_of(database, batch)[1])
    batches.remove(database, batch)
    for table in (tables.BatchRow, tables.JobRow, tables.KeyRow, tables.ListRow):
        assert rows(database, table) == 0
    for step in (batches.remove, batches.cancel, batches.batch, batches.standings):
        with pytest.raises(NotFoundError):
            step(database, batch)


def test_one_key_makes_one_batch_even_in_a_race(database):
    database.check()
    together = threading.Barrier(4)

    def send(_):
        together.wait()
        return submit(database, 5, key=IdempotencyKey("key", "digest"))

    with ThreadPoolExecutor(4) as pool:
        assert len(set(pool.map(send, range(4)))) == 1
    assert (rows(database, tables.BatchRow), rows(database, tables.JobRow)) == (1, 5)
    with pytest.raises(InputError, match="another request"):
        submit(database, 5, key=IdempotencyKey("key", "other"))


def test_a_batch_that_does_not_fit_stores_nothing(database):
    submit(database, 3, max_waiting=5)
    with pytest.raises(BusyError):
        submit(database, 3, max_waiting=5)
    with pytest.raises(TooLargeError, match="split"):
        submit(database, 6, max_waiting=5)
    assert (rows(database, tables.BatchRow), rows(database, tables.JobRow)) == (1, 3)


def test_an_orphaned_batch_is_adopted(database):
    batch = submit(database, 2, in_fleet="command")
    hire(database, 1)
    assert batches.batch(database, batch)[0].no_worker
    assert fleet.adopt(database, SHARED_FLEET) == [batch]
    assert take(database).lease.job_id == jobs_of(database, batch)[0]


def test_a_long_batch_waits_but_is_not_stuck(database):
    hire(database, 1)
    submit(database, 5)
    take(database)
    backdate(database, tables.JobRow.queued_at, 600)
    backdate(database, tables.ClaimantRow.served_at, 600)
    backlog = demand.backlog(database)
    assert (backlog.jobs_waiting, backlog.batches) == (4, [(4, None)])
    assert (backlog.longest_wait_seconds >= 600, backlog.longest_turn_seconds) == (True, 0)


def test_many_workers_run_each_job_once_while_another_batch_is_cancelled(database):
    kept, dropped = (submit_sleeps(database, [{"slices": 2}] * size) for size in (20, 500))
    with SleepFleet(database, 6):
        until(lambda: counts(database, dropped).get("succeeded"), 120)
        batches.cancel(database, dropped)
        until(lambda: batches.has_ended(database, kept), 120)
    assert [one.best for one in batches.standings(database, kept)[1]] == [2] * 20
    assert {state(database, one) for one in jobs_of(database, dropped)[-3:]} == {"cancelled"}
    assert rows(database, tables.ClaimantRow) == 0
    assert rows(database, tables.SliceRow, tables.SliceRow.phase != "stopped") == 0
