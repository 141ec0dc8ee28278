"""Reuse, a batch that goes on, what is recorded for webhooks, and the metrics' totals."""

import pytest
from sqlalchemy import event, update

from rig.sleepers import WORDS, submit_sleep, submit_sleeps
from tests.integration.steps import backdate, finish, hire, rows, state, take
from wordswarm.batches.preparing import prepare_all
from wordswarm.chain.models import ChainRequest
from wordswarm.contract.models import Extension
from wordswarm.errors import ConflictError
from wordswarm_api import replies
from wordswarm_storage import batches, deliveries, jobs, reopening, slices, tallies, views
from wordswarm_storage.database import Database
from wordswarm_storage.facts import StoredFacts
from wordswarm_storage.locked import locked_job
from wordswarm_storage.tables import ClaimantRow, DeliveryRow, JobRow
from wordswarm_workers import searches
from wordswarm_workers.settings import SHARED_FLEET

URL = "http://127.0.0.1/never-called"


def end(database, job_id, stopped_by="proof", seconds=2.0):
    with locked_job(database, job_id) as job:
        job.store({"merges": 7}, {"best": 7, "bound": 7, "counters": {"naps": 7}})
        StoredFacts(job.session, job_id).put({"fact": [job_id]})
        job.row.seconds, job.row.waited = seconds, 0.2
        job.end("succeeded", stopped_by) if stopped_by else job.fail("oops")
    return job_id


def source_of(database, job_id):
    return views.job(database, job_id).row.reused_from


def test_only_a_slow_proof_of_the_same_question_by_this_release_is_reused(database):
    for slices_, ending in enumerate([("proof", 0.9), ("time", 9), (None, 9)], 4):
        end(database, submit_sleep(database, slices=slices_), *ending)
        assert state(database, submit_sleep(database, slices=slices_)) == "queued"
    first = end(database, submit_sleep(database, time=5, label="first"))
    assert source_of(database, submit_sleep(database, fresh=True)) is None
    assert source_of(database, submit_sleep(database, long=True)) is None
    second = submit_sleep(database, time=9, label="second", priority="low")
    jobs.remove(database, first)
    job = replies.job(database, second)
    assert (job["state"], job["label"], job["request"]["time"]) == ("succeeded", "second", 9)
    assert (job["result"]["merges"], job["result"]["reused_from"]) == (7, first)
    with database.reading() as session:
        assert StoredFacts(session, second).get(["fact"]) == {"fact": [first]}
    third = submit_sleep(database)
    assert source_of(database, third) == second
    for job_id in (second, third):
        with locked_job(database, job_id) as job:
            job.row.answer_version = "0.0.1"
    assert source_of(database, submit_sleep(database)) is None


def test_a_seed_counts_only_if_it_was_given(database):
    def submit(seed, *, given=True):
        prepared, asked = ChainRequest(seed=seed), ChainRequest(seed=seed if given else None)
        return jobs.submit(database, prepared, WORDS, SHARED_FLEET, 99, given=asked)

    first, large = end(database, submit(0)), end(database, submit(2**63 - 1))
    seeds = [0, 2**63 - 1, 2**63 - 2]
    assert [source_of(database, submit(seed)) for seed in seeds] == [first, large, None]
    drawn = views.job(database, submit(5, given=False)).row
    assert (drawn.reused_from, drawn.request["seed"]) == (first, 0)


def test_every_way_to_end_records_one_call(database):
    def batch_of(*requests):
        prepared = prepare_all([{"kind": "sleep", **it} for it in requests], lambda _: WORDS)
        assert "webhook" not in prepared.varied
        return batches.submit(database, prepared, None, SHARED_FLEET, 99, webhook=URL)

    def told():
        due = deliveries.claim(database, 99, 600)
        return sorted((call.told["id"], call.told["state"]) for call in due)

    proven = end(database, submit_sleep(database, webhook=URL))
    assert told() == [(proven, "succeeded")]
    reused = batch_of({"webhook": URL}, {})
    its_job = batches.batch(database, reused)[1][0]
    assert told() == sorted([(reused, "succeeded"), (its_job, "succeeded")])

    batch_id = batch_of({"fresh": True, "webhook": URL}, {})
    job_id = batches.batch(database, batch_id)[1][0]
    assert (told(), replies.job(database, job_id)["webhook"]["state"]) == ([], "waiting")
    end(database, job_id, None)
    assert told() == sorted([(job_id, "failed"), (batch_id, "failed")])
    reopening.retry_batch(database, batch_id, SHARED_FLEET, None)
    batches.cancel(database, batch_id)
    assert told() == sorted([(job_id, "cancelled"), (batch_id, "cancelled")])
    batches.remove(database, batch_id)
    assert rows(database, DeliveryRow) == 3


def test_a_call_whose_sender_died_falls_due_again_and_is_settled_once(database):
    job_id = end(database, submit_sleep(database, webhook=URL))
    (lost,) = deliveries.claim(database, 9, 600)
    assert deliveries.claim(database, 9, 600) == []
    backdate(database, DeliveryRow.due_at, 601)
    (again,) = deliveries.claim(database, 9, 700)
    deliveries.settle(database, again, None, None)
    deliveries.settle(database, lost, "late news", 2)
    assert (again.id, deliveries.pending(database)) == (lost.id, (0, 0))
    status = {"state": "delivered", "attempts": 1, "error": None}
    assert replies.job(database, job_id)["webhook"] == status


def test_a_batch_extends_what_it_can_once_for_a_key_and_retries_what_failed(database):
    def extend(key):
        def more(*job):
            return searches.extended(Extension(time=10), *job)

        key = jobs.IdempotencyKey(key, "same")
        reopening.extend_batch(database, batch_id, more, SHARED_FLEET, key)

    def standing():
        found = (views.job(database, job_id).row for job_id in job_ids)
        return [(row.state, row.budget_seconds, row.error) for row in found]

    batch_id = submit_sleeps(database, [{"time": 1}] * 4 + [{}])
    job_ids = batches.batch(database, batch_id)[1]
    for job_id, stopped_by in zip(job_ids, ["proof", None, "time"], strict=False):
        end(database, job_id, stopped_by)
    extend("a"), extend("a")
    ended = [("succeeded", 1, None), ("failed", 1, "oops")]
    assert standing() == [*ended, *(("queued", budget, None) for budget in (12, 11, None))]
    reopening.retry_batch(database, batch_id, SHARED_FLEET, None)
    assert standing()[1] == ("queued", 1, None)
    with pytest.raises(ConflictError, match="has failed, so there is none"):
        reopening.retry_batch(database, batch_id, SHARED_FLEET, None)
    with pytest.raises(ConflictError, match="has not failed"):
        reopening.retry_job(database, job_ids[0], SHARED_FLEET, None)
    for job_id in job_ids[1:]:
        assert not batches.has_ended(database, batch_id)
        end(database, job_id)
    assert batches.has_ended(database, batch_id)
    with pytest.raises(ConflictError, match="each has proven its answer"):
        extend("b")


def test_a_batch_has_a_pace_once_a_job_has_run(database):
    batch_id = submit_sleeps(database, [{"fresh": True}] * 6)
    view, job_ids = batches.batch(database, batch_id)
    assert view.pace is None
    backdate(database, ClaimantRow.queued_at, 9000)  # a wait for its turn is no part of its pace
    for job_id in job_ids[:2]:
        end(database, job_id, seconds=1000)
    assert batches.batch(database, batch_id)[0].pace.seconds_for(4) == pytest.approx(2000, rel=0.05)


@pytest.mark.parametrize("gathering", [False, True])
def test_totals_only_rise_whether_or_not_they_have_been_gathered(database, gathering):
    def totals():
        if gathering:
            tallies.gather(database)
        found = tallies.totals(database)
        names = "ended sleep failed", "ended sleep succeeded", "recorded", "retried"
        counts = (sum(found[f"{it} {b}"] for b in tallies.BUCKETS) for it in ("wait", "run"))
        stored = {name[7:]: n for name, n in found.items() if name.startswith("stored") and n}
        return [*map(found.__getitem__, names), *counts], stored

    hire(database, 1)
    job_id = submit_sleep(database, slices=2)
    backdate(database, JobRow.queued_at, 100)
    assert totals() == ([0, 0, 0, 0, 0, 0], {"queued": 1})
    finish(database, take(database))
    slices.fail(database, take(database).lease, "once")
    assert totals() == ([0, 0, 1, 1, 1, 0], {"running": 1})
    slices.refuse(database, take(database).lease, "for good")
    assert totals() == ([1, 0, 1, 1, 1, 1], {"failed": 1})
    reopening.retry_job(database, job_id, SHARED_FLEET, None)
    assert totals() == ([1, 0, 1, 1, 1, 1], {"queued": 1})
    finish(database, take(database))
    assert replies.job(database, job_id)["result"]["merges"] == 2
    assert totals() == ([1, 1, 2, 1, 2, 2], {"succeeded": 1})
    assert views.job(database, job_id).row.tallied == gathering
    jobs.remove(database, job_id)
    assert totals() == ([1, 1, 2, 1, 2, 2], {})
    found = tallies.totals(database)
    assert (found["wait 300"], found["deleted recorded"], found["deleted retried"]) == (1, 2, 1)


def test_stored_jobs_add_no_work_to_a_scrape_a_submission_or_a_deletion(tmp_path):
    """It counts the steps of SQLite's own machine, which no load changes."""

    def steps_with(stored):
        batches.cancel(database, submit_sleeps(database, [{"slices": 9}] * stored))
        with database.writing() as session:
            session.execute(update(JobRow).values(state="succeeded"))
        tallies.gather(database)
        waiting = submit_sleeps(database, [{}])
        steps.clear()
        tallies.gather(database), jobs.discard_expired(database)
        tallies.totals(database), replies.fleet(database), deliveries.pending(database)
        jobs.discard(database, submit_sleep(database))
        taken = len(steps)
        batches.cancel(database, waiting)
        return taken

    def count_steps(connection, _):
        connection.set_progress_handler(lambda: steps.append(1), 1)

    steps, database = [], Database.in_file(tmp_path / "jobs.db")
    event.listen(database.engine, "connect", count_steps)
    steps_with(1)
    few, many = steps_with(1), steps_with(500)
    database.close()
    assert few > 0 and many < few + 500
