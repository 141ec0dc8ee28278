from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

from rig.sleep import SleepSearch
from rig.sleepers import submit_sleep
from rig.waiting import free_port, until
from tests.integration.steps import backdate, finish, hire, plan, state, take
from wordswarm_storage import LEASE_SECONDS, demand, fleet, jobs, slices, views
from wordswarm_storage.tables import ClaimantRow, JobRow, SliceRow, WorkerRow
from wordswarm_workers import searches
from wordswarm_workers.broker import Sender
from wordswarm_workers.dispatcher import Dispatcher
from wordswarm_workers.settings import SHARED_FLEET
from wordswarm_workers.sweeper import Sweeper


def owners(database, slice_ids):
    return [slices.lease(database, one, "machine.0").lease.job_id for one in slice_ids]


def test_the_window_follows_the_live_workers(database):
    submit_sleep(database, slices=100)
    assert plan(database) == []
    hire(database, 16)
    assert len(plan(database)) == 19
    assert plan(database) == []
    hire(database, 8, "late")
    hire(database, 8, "going", leaving=True)
    assert len(plan(database)) == 9
    hire(database, 8, "lost")
    backdate(database, WorkerRow.live_until, LEASE_SECONDS + 1, WorkerRow.parent == "lost")
    assert plan(database) == []


def test_jobs_share_the_window_and_one_takes_what_another_cannot_use(database):
    small, *large = (submit_sleep(database, slices=size) for size in (1, 100, 100))
    hire(database, 6)
    assert Counter(owners(database, plan(database))) == {small: 1, large[0]: 3, large[1]: 3}


def test_the_job_with_the_least_time_lately_goes_next(database):
    hire(database, 1)
    first, second = submit_sleep(database, slices=9), submit_sleep(database, slices=9)
    backdate(database, ClaimantRow.queued_at, 60)
    order = []
    for seconds in (7, 2, 2, 4, 1):
        assignment = take(database)
        order.append(assignment.lease.job_id)
        backdate(database, SliceRow.credited_at, seconds)
        finish(database, assignment)
    assert order == [first, second, second, second, first]
    newcomer = submit_sleep(database)
    assert take(database).lease.job_id == newcomer


def test_a_long_slice_gives_way_when_another_job_would_have_no_worker(database):
    hire(database, 1)
    submit_sleep(database, long=True)
    held = (running := take(database)).lease
    assert searches.renew(database, held) > 0
    rival = submit_sleep(database)
    assert searches.renew(database, held) == 0
    finish(database, running, number=None)
    assert take(database).lease.job_id == rival


def test_a_long_slice_stays_while_the_other_jobs_get_turns(database):
    hire(database, 2)
    submit_sleep(database, long=True, slices=1)
    held = take(database).lease
    submit_sleep(database)
    take(database, "machine.1")
    assert searches.renew(database, held) > 0
    submit_sleep(database)
    backdate(database, ClaimantRow.queued_at, 2)
    assert searches.renew(database, held) == 0


def test_a_long_slice_stops_when_its_worker_is_leaving(database):
    hire(database, 1)
    submit_sleep(database, long=True)
    held = take(database).lease
    hire(database, 1, leaving=True)
    assert searches.renew(database, held) == 0


def test_a_fleet_runs_its_own_jobs_and_the_shared_one_adopts_orphans(database):
    job = submit_sleep(database, "command")
    hire(database, 1)
    hire(database, 1, "embedded", "command")
    assert plan(database) == []
    assert fleet.adopt(database, SHARED_FLEET) == []
    fleet.forget(database, "command")
    assert fleet.adopt(database, SHARED_FLEET) == [job]
    assert take(database).lease.job_id == job


def test_a_parent_that_is_cut_off_from_redis_leaves_the_slices_to_others(database):
    hire(database, 1)
    submit_sleep(database)
    planned = plan(database)
    backdate(database, SliceRow.due_at, 60)
    sender = Sender(f"redis://127.0.0.1:{free_port()}", SHARED_FLEET, dict)
    dispatcher = Dispatcher(database, sender, SHARED_FLEET)
    sweeper = Sweeper(dispatcher, fleet.Parent("cut-off", "host", SHARED_FLEET), lambda: {1: False})
    sweeper.start()
    try:
        until(lambda: [row for row, _ in views.workers(database) if row.leaving])
    finally:
        sweeper.stop()
    assert slices.claim_unsent(database, SHARED_FLEET) + plan(database) == planned


def test_a_search_that_cannot_plan_fails_its_own_job_alone(database, monkeypatch):
    real = SleepSearch.plan
    monkeypatch.setattr(SleepSearch, "plan", lambda s, r: 1 / 0 if s.request.label else real(s, r))
    good, bad = submit_sleep(database), submit_sleep(database, label="bad")
    hire(database, 1)
    assert take(database).lease.job_id == good
    assert state(database, bad) == "failed"


def test_a_long_slice_gives_way_to_its_own_job_when_the_fleet_shrinks(database):
    hire(database, 2)
    submit_sleep(database, long=True, slices=1)
    held = (running := take(database)).lease
    assert searches.renew(database, held) > 0
    hire(database, 1)
    assert searches.renew(database, held) == 0
    finish(database, running, number=None)
    assert searches.renew(database, take(database).lease) > 0  # planned for the one worker


def test_a_free_worker_keeps_the_first_slice_that_it_plans_and_sends_the_rest(database):
    hire(database, 3)
    job, sent = submit_sleep(database, time=9), []
    dispatcher = Dispatcher(database, SimpleNamespace(send=sent.extend), SHARED_FLEET)
    taken = dispatcher.dispatch("machine.0")
    assert (state(database, job), len(sent), taken.work["number"]) == ("running", 2, 0)
    assert slices.lease(database, taken.lease.slice_id, "machine.1") is None
    assert owners(database, sent) == [job, job]
    assert finish(database, taken)


def test_the_backlog_has_every_job_that_has_no_worker_now(database):
    hire(database, 1)
    ids = [submit_sleep(database) for _ in range(3)]
    backdate(database, ClaimantRow.queued_at, 60)
    for _ in ids:  # each has had a turn, so none is queued and no slice waits
        finish(database, take(database))
    running = take(database).lease.job_id
    backdate(database, JobRow.queued_at, 30)
    backlog = demand.backlog(database)
    assert (backlog.jobs_queued, backlog.slices_waiting) == (0, 0)
    assert (backlog.busy_workers, backlog.jobs_waiting) == (1, 2)
    assert 30 <= backlog.longest_wait_seconds < 60
    assert [held.job for _, held in views.workers(database)] == [running]
    assert not views.job(database, ids[0]).no_worker

    backdate(database, WorkerRow.live_until, LEASE_SECONDS + 1)
    backdate(database, JobRow.clock_at, LEASE_SECONDS + 1)
    assert demand.backlog(database)[:2] == (0, 3)
    assert all(views.job(database, job).no_worker for job in ids)
    for job in ids:
        jobs.cancel(database, job)
    assert demand.backlog(database) == (0, 0, [], 0, 0, 0, 0, 0)


def test_of_many_who_plan_at_once_none_overfills_the_window(database):
    hire(database, 100)
    submit_sleep(database, slices=999)
    with ThreadPoolExecutor(4) as pool:
        planned = [one for ids in pool.map(plan, [database] * 4) for one in ids]
    assert 110 <= len(set(planned + plan(database))) <= 120
