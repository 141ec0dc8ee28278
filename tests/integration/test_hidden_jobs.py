"""What takes long to make is made by workers, once, as a job that nobody sees."""

import asyncio
import threading
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import pytest

from rig.sleep import SleepSearch
from rig.sleepers import WORDS, SleepFleet, submit_sleep, submit_sleeps
from rig.waiting import until
from tests.integration.steps import backdate, finish, hire, rows, state, take, waiting
from wordswarm.base.stopping import checkpoint
from wordswarm.contract.making import Making
from wordswarm.errors import BusyError, ConflictError, NotFoundError, NotReadyError
from wordswarm_api import chores, replies
from wordswarm_storage import batches, fleet, hidden, jobs, slices, tallies, views, wordlists
from wordswarm_storage.tables import ClaimantRow, FactRow, JobRow, ListRow, SliceRow
from wordswarm_workers import artefacts, maker, runner, sweeper
from wordswarm_workers.dispatcher import Dispatcher
from wordswarm_workers.settings import SHARED_FLEET


@pytest.fixture(autouse=True)
def dreams(monkeypatch):
    """A sleep's dream. A `long` one goes on until they are `over`, and a `bad` one is refused."""
    dreams = SimpleNamespace(begun=[], over=threading.Event())

    def making(name, terms, request, wordlist):
        def make():
            dreams.begun.append(name)
            while name.startswith("long") and not dreams.over.wait(0.005):
                checkpoint()
            if name == "bad":
                raise ConflictError("the dream is past its limit")
            return [name, request.slices]

        return Making(name, terms, make)

    monkeypatch.setattr(SleepSearch, "making", making)
    monkeypatch.setattr(SleepSearch, "artefact", lambda s, name, _: making(name, {}, s.request, _))
    monkeypatch.setattr(maker, "_paused", {})
    monkeypatch.setattr(maker, "TURN_SECONDS", 0.02)
    monkeypatch.setattr(sweeper, "SWEEP_SECONDS", 0.05)
    monkeypatch.setattr(runner, "CHECK_SECONDS", 0.02)
    monkeypatch.setattr(runner, "RENEW_SECONDS", 0.02)
    yield dreams
    dreams.over.set()


def dispatcher_of(database, in_fleet=SHARED_FLEET):
    return Dispatcher(database, SimpleNamespace(send=list), in_fleet)


def ended_job(database, **fields):
    hire(database, 1)
    job = submit_sleep(database, slices=1, **fields)
    finish(database, take(database))
    hire(database, 0)
    return job


def ordered(database, job, name="dream", in_fleet=SHARED_FLEET):
    order = artefacts.artefact(database, job, name)
    order.place(dispatcher_of(database, in_fleet))
    backdate(database, SliceRow.due_at, 60, SliceRow.worker.is_(None))  # its message went nowhere
    return order


def made(database, order):
    until(lambda: order.place(dispatcher_of(database)).row.ended_at)
    return order.made(database)


def test_it_is_made_once_for_a_question_and_goes_with_the_last_job_that_asks_it(database, dreams):
    first, other = ended_job(database), ended_job(database, slice_seconds=0.001)
    second = ended_job(database, label="again", time=5, priority="low")
    with SleepFleet(database, 1):
        assert made(database, ordered(database, first)) == '["dream",1]'
        jobs.remove(database, first)
        assert made(database, ordered(database, second)) == '["dream",1]'
        assert dreams.begun == ["dream"]
        made(database, ordered(database, other))
        assert dreams.begun == ["dream"] * 2
    ordered(database, second, "unmade")
    for job in (second, other):
        jobs.remove(database, job)
    assert [rows(database, table) for table in (JobRow, FactRow, ClaimantRow)] == [0, 0, 0]
    with pytest.raises(NotFoundError):
        wordlists.describe(database, WORDS.digest)


def test_the_next_api_deletes_one_that_a_dying_api_left(database, monkeypatch):
    ordered(database, job := ended_job(database))
    with monkeypatch.context() as dying, pytest.raises(ZeroDivisionError):
        dying.setattr(hidden, "prune", lambda _: 1 / 0)
        jobs.remove(database, job)
    assert rows(database, JobRow) == rows(database, ListRow) == 1
    webhooks = SimpleNamespace(send_due=lambda _: asyncio.sleep(0))
    service = SimpleNamespace(dispatcher=dispatcher_of(database), webhooks=webhooks)

    async def serve():
        async with chores.doing_chores(SimpleNamespace(state=SimpleNamespace(context=service))):
            await asyncio.to_thread(until, lambda: rows(database, ListRow) == 0)

    with ThreadPoolExecutor(1) as own:  # a browser's tests may have a loop in this thread
        own.submit(asyncio.run, serve()).result()
    assert rows(database, JobRow) == 0


def test_jobs_with_other_seeds_do_not_share_one(database):
    asked = [artefacts.artefact(database, ended_job(database, seed=n), "dream") for n in (1, 1, 2)]
    assert asked[0].key == asked[1].key != asked[2].key


def test_it_goes_with_a_batch(database):
    hire(database, 1)
    batch = submit_sleeps(database, [{"slices": 1}])
    finish(database, assignment := take(database))
    ordered(database, assignment.lease.job_id)
    batches.remove(database, batch)
    assert [rows(database, table) for table in (JobRow, SliceRow, ClaimantRow)] == [0, 0, 0]


def test_it_is_in_no_list_or_count_of_jobs_but_wants_a_worker(database):
    job = ended_job(database)
    before, order = tallies.totals(database), ordered(database, job)
    idle = replies.fleet(database)
    assert (idle.jobs_waiting, idle.jobs_queued, idle.workers_wanted) == (0, 0, 1)
    extra = jobs.submit(database, SleepSearch.request_type(), WORDS, SHARED_FLEET, max_waiting=1)
    jobs.cancel(database, extra)
    jobs.remove(database, extra)
    hire(database, 1)
    held = take(database).lease
    assert [(s.job, s.key) for _, s in views.workers(database)] == [(job, "dream")]
    slices.fail(database, held, "a crash")
    runner.run_slice(dispatcher_of(database), "machine.0", held.slice_id)
    assert order.made(database) == '["dream",1]'
    assert [view.row.id for view in views.page(database, 9)] == [job]
    assert tallies.totals(database) == before | {"ended sleep cancelled": 1}


def test_one_that_a_fleet_left_unfinished_is_finished_by_the_next_that_is_asked(database):
    job = ended_job(database)
    hire(database, 1, "gone", "first")
    order = ordered(database, job, in_fleet="first")
    (slice_id,) = waiting(database)
    slices.lease(database, slice_id, "gone.0")
    fleet.forget(database, "first")
    backdate(database, SliceRow.due_at, 60)
    with pytest.raises(NotReadyError):
        order.made(database)
    order.place(dispatcher := dispatcher_of(database, "second"))
    slices.expire(database)
    runner.run_slice(dispatcher, "new.0", *slices.claim_unsent(database, "second"))
    assert order.made(database) == '["dream",1]'


@pytest.mark.parametrize("workers", [1, 2])
def test_neither_a_small_one_nor_a_job_waits_for_long_ones_which_lose_no_work(
    database, dreams, workers
):
    job = ended_job(database)
    with SleepFleet(database, workers):
        try:
            long = [ordered(database, job, name) for name in ("long a", "long b")]
            until(lambda: len(dreams.begun) == 2)
            assert made(database, ordered(database, job)) == '["dream",1]'
            rival = submit_sleep(database)
            until(lambda: state(database, rival) == "succeeded")
        finally:
            dreams.over.set()
        assert [made(database, order) for order in long] == ['["long a",1]', '["long b",1]']
    assert sorted(dreams.begun) == ["dream", "long a", "long b"]


def test_a_worker_keeps_few_paused_and_none_for_long(database, monkeypatch):
    job, threads = ended_job(database), threading.active_count()
    orders = [ordered(database, job, f"long {n}") for n in range(maker.MOST_PAUSED + 1)]
    monkeypatch.setattr(maker, "PAUSED_SECONDS", 1)
    for order in orders:
        request = maker.MakingRequest(**hidden.find(database, order.key).row.request)
        assert maker.MakingSearch.run(request, WORDS, maker.Turn(), None).made is None
        assert len(maker._paused) <= maker.MOST_PAUSED
    until(lambda: not maker._paused and threading.active_count() <= threads)


def test_a_refusal_is_kept_for_a_while(database, dreams):
    job = ended_job(database)
    with SleepFleet(database, 1):
        for begun in (1, 1, 2):
            if begun == 2:
                backdate(database, JobRow.ended_at, artefacts.REFUSED_SECONDS + 1)
            with pytest.raises(ConflictError, match=r"^the dream is past its limit$"):
                made(database, ordered(database, job, "bad"))
            assert len(dreams.begun) == begun


def test_only_so_many_may_be_unfinished(database, monkeypatch):
    monkeypatch.setattr(hidden, "MAX_UNFINISHED", 1)
    first = ordered(database, job := ended_job(database))
    with pytest.raises(BusyError):
        ordered(database, job, "another")
    first.withdraw(database)
    ordered(database, job, "another")
