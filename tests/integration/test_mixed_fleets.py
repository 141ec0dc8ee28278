"""Workers that have different puzzles. Here `sleep` is the rare one, and all have `ladder`."""

from rig.sleepers import WORDS, submit_sleep
from tests.integration.steps import backdate, hire, lease, plan, rows, state, store
from wordswarm.batches.preparing import prepare_all
from wordswarm_api import replies
from wordswarm_storage import batches, fleet, slices
from wordswarm_storage.tables import SliceRow
from wordswarm_workers import searches
from wordswarm_workers.dispatcher import Dispatcher
from wordswarm_workers.planner import Planner
from wordswarm_workers.settings import SHARED_FLEET

LADDER, SLEEP = {"kind": "ladder", "start": "nap", "end": "nod"}, {"kind": "sleep", "slices": 1}


def submit_batch(database, requests):
    batch = prepare_all(requests, lambda _: WORDS)
    return batches.submit(database, batch, None, SHARED_FLEET, 10**6)


def planned_kinds(database):
    return sorted(slices.kinds_of(database, plan(database)).values())


def set_aside(database):
    return fleet.set_aside(database, SHARED_FLEET, ["ladder"])


def test_a_kind_gets_as_many_places_as_it_has_workers_and_the_rest_go_to_others(database):
    hire(database, 1, "rare", kinds=["ladder", "sleep"])
    hire(database, 3, "usual", kinds=["ladder", "sleeper"])
    submit_sleep(database, slices=99, priority="high")
    assert planned_kinds(database) == ["sleep"]
    submit_batch(database, [SLEEP] * 30 + [LADDER] * 9)
    assert planned_kinds(database) == ["ladder"] * 3


def test_work_that_no_worker_can_run_waits_aside_until_one_can(database):
    hire(database, 2, "usual", kinds=["ladder"])
    lone = [submit_sleep(database, priority="high") for _ in range(40)]
    stuck, mixed = submit_batch(database, [SLEEP]), submit_batch(database, [SLEEP, LADDER])
    assert sorted(set_aside(database)) == sorted([*lone, stuck])
    assert set_aside(database) == fleet.adopt(database, SHARED_FLEET) == []
    assert planned_kinds(database) == ["ladder"]
    rare_row, usual_row = batches.batch(database, mixed)[1]
    stalled = [
        replies.job(database, job)["progress"]["stalled"] for job in (lone[0], rare_row, usual_row)
    ]
    assert [bool(why) for why in stalled] == [True, True, False]
    assert state(database, lone[0]) == "queued"

    hire(database, 1, "rare", kinds=["sleep"])
    assert set_aside(database) == []
    assert planned_kinds(database) == ["sleep"]
    assert replies.job(database, lone[0])["progress"]["stalled"] is None


def test_the_slices_of_a_kind_whose_workers_have_gone_give_up_their_places(database):
    hire(database, 1, "usual", kinds=["ladder"])
    hire(database, 2, "rare")
    submit_batch(database, [SLEEP, SLEEP, LADDER, LADDER, LADDER])
    assert planned_kinds(database) == ["ladder", "sleep", "sleep"]
    hire(database, 0, "rare")
    hire(database, 3, "usual", kinds=["ladder"])
    assert plan(database) == set_aside(database) == []
    assert planned_kinds(database) == ["ladder", "ladder"]


def test_a_process_neither_plans_nor_merges_a_kind_that_it_lacks(database):
    hire(database, 1)
    job = submit_sleep(database, slices=1)
    assert Dispatcher(database, None, SHARED_FLEET, kinds=["ladder"]).plan() == []
    store(database, lease(database, *plan(database)))
    Planner(database, ["ladder"]).merge(job)
    assert (state(database, job), rows(database, SliceRow)) == ("running", 1)
    Planner(database, ["sleep"]).merge(job)
    assert state(database, job) == "succeeded"


def test_a_long_slice_gives_way_to_a_slice_that_only_its_worker_can_run(database):
    hire(database, 1, "rare", kinds=["ladder", "sleep"])
    hire(database, 2, "usual", kinds=["sleep"])
    hire(database, 2, "more", kinds=["sleep"])
    held = {}
    for worker in "rare.0", "usual.0":
        submit_sleep(database, long=True, slices=1)
        held[worker] = lease(database, *plan(database), worker).lease
    submit_batch(database, [LADDER])
    assert planned_kinds(database) == ["ladder"]
    assert searches.renew(database, held["rare.0"]) > 0
    backdate(database, SliceRow.since, 5, SliceRow.worker.is_(None))
    assert searches.renew(database, held["rare.0"]) == 0 < searches.renew(database, held["usual.0"])
