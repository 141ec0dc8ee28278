"""The policy, with no database."""

from collections import Counter

import pytest

from wordswarm_storage.demand import Backlog, BatchBacklog, Claimant, Load, Window
from wordswarm_workers import scheduler

NOW = 1.8e9
HIGH, NORMAL, LOW = range(3)


def claimant(name, used=0, ago=0, open_slices=0, rank=NORMAL, age=60):
    mark = scheduler.charged(0, used, NOW - ago) if used else 0
    return Claimant(name, rank, mark, NOW - age, NOW - (ago if used else age), open_slices, NOW)


def shares(free, *claimants, owed=None, **most):
    left = Counter({c.id: most.get(c.id, free) for c in claimants})

    def plan(name, portion):
        left[name] -= (count := min(portion, left[name]))
        return [name] * count

    return Counter(scheduler.fill(free, owed, scheduler.in_order(claimants), plan))


def on_one_worker(arrivals, seconds):
    """Runs jobs of (name, arrival, rank, slices, slice seconds). Gives their turns and ends."""
    now, since, coming, present = NOW, None, sorted(arrivals, key=lambda job: job[1]), {}
    left, turns, ends = {job[0]: job[3:] for job in arrivals}, [], {}
    while now < NOW + seconds and (coming or present):
        now = now if present else max(now, NOW + coming[0][1])
        while coming and NOW + coming[0][1] <= now:
            name, at, rank, *_ = coming.pop(0)
            present[name] = Claimant(name, rank, 0, NOW + at, NOW + at, 0, now)
        claimants = [one._replace(now=now) for one in present.values()]
        owed, since = scheduler.relief(claimants, since)
        name = owed or scheduler.in_order(claimants)[0][0]
        count, length = left[name]
        now, left[name] = now + length, (count - 1, length)
        mark = scheduler.charged(present[name].usage_mark, length, now)
        present[name] = present[name]._replace(usage_mark=mark, served_at=now)
        turns.append(name)
        if count == 1:
            ends[name] = now - present.pop(name).queued_at
    return Counter(turns), ends


@pytest.mark.parametrize(("workers", "open_slices", "due"), [(2, 1, 1), (50, 55, 0), (50, 54, 6)])
def test_a_large_fleet_plans_when_half_its_spare_slices_are_gone(workers, open_slices, due):
    assert scheduler.due(Window(workers, open_slices)) == due


def test_slices_lengthen_as_a_large_fleet_grows_but_never_past_twelve_times():
    assert list(map(scheduler.stretch, (2, 40, 100, 500, 10_000))) == [1, 1, 2.5, 12, 12]


def test_an_idle_fleet_starts_with_slices_of_many_lengths():
    lengths = []

    while most := scheduler.due(Window(500, len(lengths))):
        for count, stretch in scheduler.groups(Load(500, len(lengths)), most):
            lengths += [stretch] * count
    assert (len(lengths), sorted(set(lengths))) == (530, [n / 2 for n in range(2, 25)])


def test_use_fades_and_an_open_slice_counts_as_a_second():
    assert shares(1, claimant("now", 2), claimant("then", 9, ago=30)) == {"then": 1}
    assert shares(1, claimant("open", open_slices=1), claimant("used", 0.9)) == {"used": 1}


@pytest.mark.parametrize("order", ["abc", "cba"])
def test_one_job_takes_what_another_cannot_use(order):
    assert shares(7, *map(claimant, order), a=1) == {"a": 1, "b": 3, "c": 3}


def test_high_work_takes_all_the_places_that_it_can_use():
    high, low = claimant("high", 99, rank=HIGH), claimant("low", rank=LOW)
    assert shares(4, claimant("new", age=0), high, low) == {"high": 4}
    assert shares(4, claimant("normal"), high, low, high=1, normal=2) == {
        "high": 1,
        "normal": 2,
        "low": 1,
    }
    assert shares(12, high, low, owed="low") == {"high": 10, "low": 2}


@pytest.mark.parametrize("at", [0.31, 1, 2.5, 4.9, 5.5, 7, 10.1, 33, 100])
def test_a_small_job_ends_within_two_seconds_behind_thirty_long_ones(at):
    crowd = [(n, n / 100, NORMAL, 9999, 0.8) for n in range(30)]
    _, ends = on_one_worker([*crowd, ("small", at, NORMAL, 3, 0.1)], at + 30)
    assert ends["small"] < 1.2


def test_low_work_advances_at_a_small_cost_to_high_work():
    turns, _ = on_one_worker([(rank, 0, rank, 9999, 0.8) for rank in (HIGH, NORMAL, LOW)], 80)
    assert turns[HIGH] >= 80
    assert min(turns[NORMAL], turns[LOW]) >= 5


@pytest.mark.parametrize("rank", [HIGH, NORMAL])
def test_a_flood_of_newcomers_starves_nobody(rank):
    flood = [(n, 1 + n / 10, rank, 1, 0.1) for n in range(1200)]
    turns, _ = on_one_worker([("old", 0, LOW, 9999, 0.8), *flood], 120)
    assert turns["old"] >= 2 + 120 // 25


def test_a_backlog_of_lone_jobs_is_served_oldest_first():
    waiting = [claimant(age, age=age) for age in (20, 40, 30)]
    assert scheduler.in_order(waiting) == [[40, 30, 20]]


def test_a_caller_that_has_long_been_idle_owes_a_new_claimant_nothing():
    claimants = [claimant("high", 5, rank=HIGH), claimant("low", rank=LOW, age=1)]
    assert scheduler.relief(claimants, scheduler.Passing(NOW - 3600, True))[0] is None


def test_a_batch_starts_a_job_for_each_place_and_its_last_jobs_share_the_rest():
    idle = [["second"], ["first"]]
    planned = scheduler.fill_from_batch(
        6, lambda: idle.pop() if idle else [], lambda: ["first", "second"], lambda job, n: [job] * n
    )
    assert (planned[:2], Counter(planned)) == (["first", "second"], {"first": 3, "second": 3})
    assert [scheduler.workers_for(Load(8, 0, jobs=jobs)) for jobs in (1, 2, 99)] == [8, 4, 1]


def test_long_slices_leave_a_worker_to_their_rivals():
    assert scheduler.room_for_long(Load(1, 0))
    assert scheduler.room_for_long(Load(2, 0, rivals=True))
    assert not scheduler.room_for_long(Load(2, 1, rivals=True, long_slices=1))
    assert not scheduler.room_for_long(Load(9, 9, rivals=True, unserved_seconds=1))
    assert not scheduler.room_for_long(Load(9, 9, rivals=True, outranked=True))


@pytest.mark.parametrize(
    ("load", "planned_for", "gives_way"),
    [
        (Load(1, 1), 1, False),
        (Load(1, 1), 2, True),
        (Load(1, 2, waiting=True), 1, True),
        (Load(2, 3, waiting=True), 3, False),
    ],
)
def test_a_long_slice_does_not_keep_the_last_worker_from_its_own_job(load, planned_for, gives_way):
    assert scheduler.gives_way(load, planned_for, leaving=False) == gives_way


@pytest.mark.parametrize(
    ("busy", "waiting", "batches", "wanted"),
    [
        (0, 0, [], 0),
        (2, 28, [], 30),
        (0, 30, [(30, None)], 30),
        (2, 31, [(30, 10.0)], 8),
        (2, 30, [(30, 600.0)], 32),
        (2, 1000, [(1000, 0.01)], 3),
    ],
)
def test_workers_wanted(busy, waiting, batches, wanted):
    backlog = Backlog(busy, waiting, [BatchBacklog(*one) for one in batches], 0, 0, 0, 0)
    assert scheduler.workers_wanted(backlog) == wanted
