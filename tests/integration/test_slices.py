import signal
import subprocess
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from types import SimpleNamespace

import pytest

from rig.sleep import Nap, SleepSearch
from rig.sleepers import SleepFleet, submit_sleep
from rig.waiting import until
from tests.integration.steps import backdate, finish, hire, lease, plan, rows, state, take, waiting
from wordswarm.errors import InputError
from wordswarm_api import replies
from wordswarm_storage import LEASE_SECONDS, clock, demand, fleet, jobs, slices, views, withdrawals
from wordswarm_storage.database import Database
from wordswarm_storage.tables import JobRow, SliceRow, WithdrawalRow, WorkerRow
from wordswarm_workers import runner, searches, sweeper
from wordswarm_workers.dispatcher import Dispatcher
from wordswarm_workers.settings import SHARED_FLEET


@pytest.fixture
def job(database):
    hire(database, 1)
    return submit_sleep(database, slices=3, time=100)


def expire(database):
    backdate(database, SliceRow.due_at, LEASE_SECONDS + 1)
    return slices.expire(database)


def test_a_job_runs_to_its_end_and_leaves_no_slice(database, job):
    assert state(database, job) == "queued"
    for _ in range(3):
        assignment = take(database)
        assert state(database, job) == "running"
        assert finish(database, assignment)
    ended = replies.job(database, job)
    assert (ended["state"], ended["result"]["stopped_by"]) == ("succeeded", "proof")
    assert ended["result"]["merges"] == 3
    assert rows(database, SliceRow) == 0
    samples, shares = views.history(database, job)
    assert [sample.best for sample in samples] == [1, 2, 3]
    assert [(share.slices, share.counters) for share in shares] == [(3, {"naps": 3})]


def test_of_many_workers_with_one_message_one_gets_the_lease(database, job):
    (slice_id,) = plan(database)
    together = threading.Barrier(8)

    def grab(number):
        together.wait()
        return lease(database, slice_id, f"machine.{number}")

    with ThreadPoolExecutor(8) as pool:
        assert sum(map(bool, pool.map(grab, range(8)))) == 1


def test_a_slice_is_recorded_once(database, job):
    assignment = take(database)
    assert [finish(database, assignment) for _ in range(2)] == [True, False]
    assert lease(database, assignment.lease.slice_id, "machine.0") is None
    assert replies.job(database, job)["result"]["merges"] == 1


def test_an_expired_lease_cannot_record_renew_or_fail(database, job):
    first = take(database)
    assert expire(database) == [first.lease]
    assert slices.claim_unsent(database, SHARED_FLEET) == [first.lease.slice_id]
    second = lease(database, first.lease.slice_id, "machine.0")
    assert not finish(database, first)
    assert searches.renew(database, first.lease, Nap(number=2).model_dump_json()) == 0
    slices.fail(database, first.lease, "too late")
    assert slices.is_held(database, second.lease)
    assert finish(database, second)
    assert replies.job(database, job)["result"]["merges"] == 1
    assert views.history(database, job)[1][0].retries == 1


def test_a_renewed_lease_does_not_expire(database, job):
    assignment = take(database)
    backdate(database, SliceRow.due_at, LEASE_SECONDS + 1)
    assert searches.renew(database, assignment.lease) > 0
    assert slices.expire(database) == []


def test_lost_leases_never_fail_a_job(database, job):
    slice_id = take(database).lease.slice_id
    for _ in range(2 * slices.MAX_FAILURES):
        assert expire(database)
        assignment = lease(database, slice_id, "machine.0")
    assert finish(database, assignment)


def test_the_fifth_failure_fails_the_job_and_keeps_its_best_answer(database, job):
    finish(database, take(database))
    (slice_id,) = waiting(database)
    for _ in range(5):
        assert state(database, job) == "running"
        slices.fail(database, lease(database, slice_id, "machine.0").lease, "oops\0\ud800")
    failed = replies.job(database, job)
    assert failed["state"] == "failed"
    assert failed["error"] == "a slice failed 5 times; the last cause was oops?"
    assert failed["result"]["merges"] == 1


def test_a_lost_message_is_sent_again_once_it_is_overdue(database, job):
    planned = plan(database)
    assert slices.claim_unsent(database, SHARED_FLEET) == []
    backdate(database, SliceRow.due_at, LEASE_SECONDS / 2 + 1)
    assert slices.claim_unsent(database, "another") == []
    assert slices.claim_unsent(database, SHARED_FLEET) == planned
    assert slices.claim_unsent(database, SHARED_FLEET) == []


def test_a_withdrawn_slice_loses_its_lease(database, job):
    hire(database, 2)
    first, second = (lease(database, one, "machine.0") for one in plan(database))
    finish(database, first, withdraw=["1"])
    assert not slices.is_held(database, second.lease)
    assert not finish(database, second)


def test_a_cancel_during_the_last_slice_stands(database, job):
    for _ in range(2):
        finish(database, take(database))
    last = take(database)
    jobs.cancel(database, job)
    assert not finish(database, last)
    cancelled = replies.job(database, job)
    assert (cancelled["state"], cancelled["result"]["stopped_by"]) == ("cancelled", "cancel")
    assert cancelled["result"]["merges"] == 2


def seconds(database, job):
    return replies.job(database, job)["progress"]["seconds"]


def test_the_clock_counts_running_once_and_neither_queues_nor_outages(database, job):
    hire(database, 2)
    first, second = (lease(database, one, "machine.0") for one in plan(database))
    backdate(database, JobRow.clock_at, 2)
    finish(database, first)
    assert 2 <= seconds(database, job) < 3.9  # two slices ran side by side
    backdate(database, JobRow.clock_at, 3600)
    finish(database, second)
    paused = seconds(database, job)
    assert paused < 3.9
    plan(database)
    assert seconds(database, job) == paused


def test_a_job_out_of_time_ends_when_its_running_slices_are_in(database, job):
    hire(database, 2)
    finish(database, take(database))
    running = take(database)
    backdate(database, JobRow.seconds, -100)
    late = take(database, "machine.1")
    assert (late.time.seconds_left, searches.renew(database, running.lease)) == (0, 0)
    assert finish(database, late, number=None)
    assert (plan(database), state(database, job)) == ([], "running")
    assert finish(database, running)
    assert replies.job(database, job)["result"]["stopped_by"] == "time"


def test_a_job_out_of_time_goes_on_until_its_first_answer(database, job):
    backdate(database, JobRow.seconds, -100)
    assignment = take(database)
    assert assignment.time.seconds_left > 0
    finish(database, assignment)
    assert state(database, job) == "succeeded"


def test_many_workers_lose_no_update(database):
    ids = [submit_sleep(database, slices=20) for _ in range(3)]
    with SleepFleet(database, 8):
        until(lambda: all(state(database, one) == "succeeded" for one in ids), 120)
    for one in ids:
        assert replies.job(database, one)["result"]["merges"] == 20
        assert sum(share.slices for share in views.history(database, one)[1]) == 20
    assert views.workers(database) == []


def test_a_slice_that_raises_fails_its_own_job_alone(database, monkeypatch):
    monkeypatch.setattr("wordswarm_workers.sweeper.SWEEP_SECONDS", 0.02)
    run = SleepSearch.run
    faulty = lambda request, *rest: 1 / 0 if request.label else run(request, *rest)  # noqa: E731
    monkeypatch.setattr(SleepSearch, "run", faulty)
    bad, good = submit_sleep(database, label="bad"), submit_sleep(database)
    with SleepFleet(database, 2):
        until(lambda: (state(database, bad), state(database, good)) == ("failed", "succeeded"))
    assert "ZeroDivisionError" in replies.job(database, bad)["error"]


def test_a_slice_that_cannot_use_its_input_fails_its_job_at_once(database, monkeypatch):
    runs = []

    def refuse(*_):
        runs.append(1)
        raise InputError("the count is too long")

    monkeypatch.setattr(SleepSearch, "run", refuse)
    job = submit_sleep(database)
    with SleepFleet(database, 1):
        until(lambda: state(database, job) == "failed")
    assert (replies.job(database, job)["error"], runs) == ("the count is too long", [1])


def test_a_long_slice_is_credited_as_it_runs_and_counted_once(database):
    hire(database, 1)
    job = submit_sleep(database, long=True)
    for recorded in (1, 2):
        running = take(database)
        for _ in range(2):
            backdate(database, SliceRow.credited_at, 300)
            searches.renew(database, running.lease)
        finish(database, running) if recorded == 1 else jobs.cancel(database, job)
        (share,) = views.history(database, job)[1]
        assert share.slices == views.job(database, job).row.slices_recorded == recorded
        assert share.seconds // 300 == 2 * recorded


def test_a_lease_is_renewed_without_the_lock_while_others_keep_the_clock(
    database, job, monkeypatch
):
    monkeypatch.setattr(clock, "TICKING_SECONDS", 100)
    held = take(database).lease
    backdate(database, SliceRow.due_at, LEASE_SECONDS + 1)
    assert slices.touch(database, held).ticking
    assert slices.expire(database) == []
    backdate(database, JobRow.clock_at, 101)
    assert not slices.touch(database, held).ticking
    jobs.cancel(database, job)
    assert slices.touch(database, held) is None


@pytest.mark.parametrize("how", ["cancel", "expire", "merge"])
def test_a_worker_is_busy_until_its_withdrawn_slice_has_stopped(database, job, how):
    hire(database, 2)
    first, second = (lease(database, one, f"machine.{n}") for n, one in enumerate(plan(database)))
    finish(database, first, withdraw=["1"] * (how == "merge"))
    if how != "merge":
        jobs.cancel(database, job) if how == "cancel" else expire(database)
    assert [held and (held.job, held.withdrawn) for _, held in views.workers(database)] == [
        None,
        (job, True),
    ]
    assert demand.backlog(database).busy_workers == 1
    withdrawals.clear(database, "machine.1", second.lease.slice_id)
    assert demand.backlog(database).busy_workers == 0


def test_a_slice_that_ignores_the_end_of_its_time_is_taken_from_its_worker(
    database, job, monkeypatch
):
    def run_on(*_):
        until(lambda: views.workers(database)[0][1].withdrawn)
        return Nap(number=1)

    finish(database, take(database))
    monkeypatch.setattr(SleepSearch, "run", run_on)
    (slice_id,) = waiting(database)
    backdate(database, JobRow.seconds, -100)
    dispatcher = Dispatcher(database, SimpleNamespace(send=list), SHARED_FLEET, grace_seconds=0.1)
    runner.run_slice(dispatcher, "machine.0", slice_id)
    assert [(share.slices, share.retries) for share in views.history(database, job)[1]] == [(1, 1)]
    assert views.workers(database)[0][1] is None


def test_the_pause_in_which_a_slice_is_told_to_stop_is_no_part_of_its_grace(
    database, job, monkeypatch
):
    dispatcher = Dispatcher(database, SimpleNamespace(send=list), SHARED_FLEET, grace_seconds=1)
    watch, pauses = runner._LeaseWatch(dispatcher, take(database)), []

    def pause(seconds):
        watch._deadline = 0  # its time ends just as the first pause does
        pauses.append(seconds)

    monkeypatch.setattr(slices, "touch", lambda *_: None)
    watch._finished = SimpleNamespace(wait=pause)
    watch._keep()
    assert sum(pauses[1:-1]) < 1 <= sum(pauses[1:])
    assert rows(database, WithdrawalRow) == 1


def test_each_process_is_judged_by_its_own_lease(database, database_url):
    with closing(Database(database_url, 100)) as patient:
        hire(patient, 1, "patient")
        hire(database, 1)
        submit_sleep(database)
        first, second = plan(database)
        kept, lost = lease(patient, first, "patient.0"), lease(database, second)
        backdate(database, SliceRow.due_at, 50)
        backdate(database, WorkerRow.live_until, 50)
        assert (slices.expire(patient), slices.expire(database)) == ([lost.lease], [])
        assert [worker.id for worker, _ in views.workers(database)] == [kept.lease.worker]


def test_a_slice_that_was_frozen_past_its_time_is_not_blamed(database, job, monkeypatch):
    frozen = []

    def thaw(request, wordlist, work, watch):
        frozen.append(1000)
        assert watch.stopped()
        until(lambda: not watch.stopped())  # a renewal finds that the job has time left
        return work

    finish(database, take(database))  # its time is not over before it has an answer
    monkeypatch.setattr(SleepSearch, "run", thaw)
    late = SimpleNamespace(monotonic=lambda: time.monotonic() + sum(frozen))
    monkeypatch.setattr(runner, "time", late)
    dispatcher = Dispatcher(database, SimpleNamespace(send=list), SHARED_FLEET)
    runner.run_slice(dispatcher, "machine.0", *waiting(database))
    assert [(share.slices, share.retries) for share in views.history(database, job)[1]] == [(2, 0)]


def test_a_worker_has_its_whole_grace_after_its_machine_was_frozen(database, job, monkeypatch):
    monkeypatch.setattr(sweeper, "SWEEP_SECONDS", 0.1)
    parent = fleet.Parent("thawed", "host", SHARED_FLEET)
    dispatcher = Dispatcher(
        database, SimpleNamespace(send=list, problem=lambda: None), SHARED_FLEET, 0.35
    )
    with subprocess.Popen(["cat"], stdin=subprocess.PIPE) as worker:
        sweep = sweeper.Sweeper(dispatcher, parent, lambda: {worker.pid: True})._sweep
        take(database, parent.worker_id(worker.pid))
        jobs.cancel(database, job)
        sweep()
        time.sleep(0.5)
        for _ in range(3):
            sweep()
        assert (worker.poll(), rows(database, WithdrawalRow)) == (None, 1)
        sweep()
        assert (worker.wait(30), rows(database, WithdrawalRow)) == (-signal.SIGKILL, 0)


def test_a_slice_of_a_large_fleet_keeps_its_lease_and_learns_of_a_cancel(database, monkeypatch):
    monkeypatch.setattr(runner, "CHECK_SECONDS", 0.01)
    hire(database, 80)
    job = submit_sleep(database, slices=1, slice_seconds=600)
    dispatcher = Dispatcher(database, SimpleNamespace(send=list), SHARED_FLEET)
    with ThreadPoolExecutor(1) as pool:
        running = pool.submit(runner.run_slice, dispatcher, "machine.0", *plan(database))
        until(lambda: views.job(database, job).row.seconds > 0)  # nobody else keeps its clock
        jobs.cancel(database, job)
        running.result(timeout=60)
    assert demand.backlog(database).busy_workers == 0
