"""Outcomes are stored without the job's lock, and whoever has it next merges them all, once."""

from types import SimpleNamespace

import pytest

from rig.sleep import Nap, SleepSearch
from rig.sleepers import submit_sleep, submit_sleeps
from rig.waiting import until
from tests.integration.steps import backdate, hire, lease, merge, plan, rows, state, store, take
from wordswarm.contract.models import Extension
from wordswarm_api import replies
from wordswarm_storage import batches, demand, fleet, jobs, slices, views
from wordswarm_storage.locked import locked_job
from wordswarm_storage.tables import SliceRow
from wordswarm_workers import runner, searches
from wordswarm_workers.dispatcher import Dispatcher
from wordswarm_workers.settings import SHARED_FLEET
from wordswarm_workers.sweeper import Sweeper

on_postgresql = pytest.mark.parametrize("database_url", ["postgresql"], indirect=True)


@pytest.fixture
def sent():
    return []


@pytest.fixture
def dispatcher(database, sent):
    sender = SimpleNamespace(send=sent.extend, problem=lambda: None)
    return Dispatcher(database, sender, SHARED_FLEET)


def all_running(database, workers):
    hire(database, workers)
    return [lease(database, one, f"machine.{n}") for n, one in enumerate(plan(database))]


def merges(database, job):
    return replies.job(database, job)["progress"]["counters"].get("naps", 0)


def extend(database, job):
    searches.extend(database, job, Extension(time=5), SHARED_FLEET, None)


def test_a_large_fleet_saves_up_outcomes_until_half_its_spare_slices_are_gone(
    database, dispatcher, sent
):
    job, recorded = submit_sleep(database, slices=999), []
    hire(database, 50)
    opened = plan(database)
    for number, slice_id in enumerate(opened[:49]):
        lease(database, slice_id, f"machine.{number}")
    for slice_id in opened[49:55]:
        runner.run_slice(dispatcher, "machine.49", slice_id)
        recorded.append(merges(database, job))
    assert (len(opened), recorded[:5]) == (60, [0] * 5)
    assert recorded[5] >= 6
    assert len(sent) >= 5


def test_a_sweep_merges_what_a_large_fleet_has_saved_up_only_once_it_is_old(database, dispatcher):
    job = submit_sleep(database, slices=999)
    store(database, all_running(database, 50)[0])
    sweeper = Sweeper(dispatcher, fleet.Parent("other", "host", SHARED_FLEET), dict)
    backdate(database, SliceRow.since, -60)
    sweeper._sweep()
    assert merges(database, job) == 0
    backdate(database, SliceRow.since, 62)
    sweeper._sweep()
    assert merges(database, job) == 1


def test_one_reading_of_the_state_serves_every_outcome_and_every_free_worker(
    database, dispatcher, sent, monkeypatch
):
    job, opened = submit_sleep(database, slices=99), []
    for running in all_running(database, 4)[:3]:
        assert store(database, running) == "finished"
    assert demand.backlog(database).busy_workers == 1
    init = SleepSearch.__init__
    monkeypatch.setattr(SleepSearch, "__init__", lambda *given: opened.append(init(*given)))
    dispatcher.dispatch(merging=[job])
    assert (len(opened), merges(database, job), len(sent)) == (1, 3, 3)
    shares = views.history(database, job)[1]
    assert [(share.slices, share.counters) for share in shares] == [(1, {"naps": 1})] * 3


def test_a_batchs_worker_keeps_its_place_until_its_outcome_is_merged(database, dispatcher, sent):
    submit_sleeps(database, [{"slices": 1}] * 9)
    both = all_running(database, 2)
    for running in both:
        store(database, running)
    taken = [dispatcher.dispatch(one.lease.worker, [one.lease.job_id]) for one in both]
    assert (all(taken), sent) == (True, [])


@on_postgresql
def test_a_worker_that_meets_the_lock_moves_on(database, dispatcher, sent):
    job = submit_sleep(database, slices=99)
    hire(database, 1)
    (slice_id,) = plan(database)
    with locked_job(database, job):
        runner.run_slice(dispatcher, "machine.0", slice_id)
        assert (merges(database, job), sent) == (0, [])
    assert slices.unmerged(database, [job]) == [job]


def test_the_holder_looks_again_for_what_was_stored_meanwhile(
    database, dispatcher, sent, monkeypatch
):
    job = submit_sleep(database, slices=2)
    first, *late = all_running(database, 2)
    store(database, first)
    dispatcher.sender.send = lambda _: late and store(database, late.pop())
    dispatcher.dispatch(merging=[job])
    assert (state(database, job), merges(database, job)) == ("succeeded", 2)


@on_postgresql
def test_a_place_does_not_go_to_a_lower_priority_while_the_higher_is_locked(database):
    hire(database, 1)
    high, _ = submit_sleep(database, priority="high"), submit_sleep(database, priority="low")
    with locked_job(database, high):
        assert plan(database) == []
    assert take(database).lease.job_id == high


@on_postgresql
def test_an_early_outcome_that_meets_the_lock_is_merged_later(database, dispatcher):
    job = submit_sleep(database)
    with runner._LeaseWatch(dispatcher, *all_running(database, 1)) as watch:
        with locked_job(database, job):
            watch.report(Nap(number=2))
        assert not watch.stopped()
        until(lambda: merges(database, job) == 1)


def test_a_sweep_merges_what_a_dead_worker_stored_and_does_not_run_it_again(database, dispatcher):
    job = submit_sleep(database, slices=1)
    (running,) = all_running(database, 1)
    assert [store(database, running) for _ in range(2)] == ["finished", None]
    backdate(database, SliceRow.due_at, 60)
    assert lease(database, running.lease.slice_id, "other.0") is None
    Sweeper(dispatcher, fleet.Parent("machine", "host", SHARED_FLEET), dict)._sweep()
    assert (state(database, job), merges(database, job)) == ("succeeded", 1)
    assert [(share.slices, share.retries) for share in views.history(database, job)[1]] == [(1, 0)]


def test_an_outcome_that_an_earlier_one_withdraws_is_not_merged(database):
    job = submit_sleep(database)
    first, second, third = all_running(database, 3)
    store(database, second)
    store(database, first, withdraw=["1", "2"])
    merge(database, job)
    assert (store(database, third), merges(database, job), rows(database, SliceRow)) == (None, 1, 0)


def test_a_merge_that_raises_costs_its_own_outcome_alone(database, monkeypatch):
    job = submit_sleep(database)
    for running in (three := all_running(database, 3)):
        store(database, running)
    real = SleepSearch.merge

    def raising(search, key, *rest):
        return real(search, key, *rest) if key != "1" else 1 / 0

    monkeypatch.setattr(SleepSearch, "merge", raising)
    for _ in range(slices.MAX_FAILURES - 1):
        merge(database, job)
        assert (state(database, job), merges(database, job)) == ("running", 2)
        store(database, lease(database, three[1].lease.slice_id))
    merge(database, job)
    assert "failed 5 times; the last cause was ZeroDivision" in replies.job(database, job)["error"]


def test_a_plan_that_raises_keeps_the_outcome_before_it(database, dispatcher, monkeypatch):
    job = submit_sleep(database)
    store(database, *all_running(database, 1))
    monkeypatch.setattr(SleepSearch, "plan", lambda *_: 1 / 0)
    dispatcher.dispatch(merging=[job])
    failed = replies.job(database, job)
    assert (failed["state"], failed["result"]["merges"]) == ("failed", 1)
    assert "could not be planned: ZeroDivisionError" in failed["error"]


@pytest.mark.parametrize("in_batch", [False, True])
def test_what_cancelled_slices_bring_is_kept_for_an_extension(database, in_batch):
    fields = {"slices": 9, "time": 100}
    work = submit_sleeps(database, [fields]) if in_batch else submit_sleep(database, **fields)
    before, after, too_late = all_running(database, 3)
    job = before.lease.job_id
    store(database, before)
    (batches if in_batch else jobs).cancel(database, work)
    cancelled = replies.job(database, job)
    assert not slices.is_held(database, after.lease)
    assert [store(database, after) for _ in range(2)] == ["stopped", None]
    backdate(database, SliceRow.due_at, 60)
    merge(database, job)
    assert (slices.expire(database), replies.job(database, job)) == ([], cancelled)
    extend(database, job)
    assert store(database, too_late) is None
    assert (take(database).work["number"], merges(database, job)) == (2, 2)
