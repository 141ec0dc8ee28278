from collections import Counter

import pytest

from wordswarm_storage.demand import Claimant, Load
from wordswarm_workers import scheduler

NOW = 1.8e9


def claimant(name, used=0, ago=0, open_slices=0):
    return Claimant(name, scheduler.charged(0, used, NOW - ago), open_slices, NOW)


def shares(free, *claimants, **most):
    left = Counter({c.id: most.get(c.id, free) for c in claimants})

    def plan(name, portion):
        left[name] -= (count := min(portion, left[name]))
        return [name] * count

    return Counter(scheduler.share_out(free, claimants, plan))


@pytest.mark.parametrize(("workers", "open_slices", "due"), [(2, 1, 1), (50, 55, 0), (50, 54, 6)])
def test_a_large_fleet_plans_when_half_its_spare_slices_are_gone(workers, open_slices, due):
    assert scheduler.due(Load(workers, open_slices, rivals=True)) == due


def test_use_fades_and_an_open_slice_counts_as_a_second():
    assert shares(1, claimant("now", 2), claimant("then", 9, ago=30)) == {"then": 1}
    assert shares(1, claimant("open", open_slices=1), claimant("used", 0.9)) == {"used": 1}


def test_one_job_takes_what_another_cannot_use():
    assert shares(7, *map(claimant, "abc"), a=1) == {"a": 1, "b": 3, "c": 3}


def test_long_slices_leave_a_worker_to_their_rivals():
    assert scheduler.room_for_long(Load(1, 0, rivals=False))
    assert scheduler.room_for_long(Load(2, 0, rivals=True))
    assert not scheduler.room_for_long(Load(2, 1, rivals=True, long_slices=1))
    assert not scheduler.room_for_long(Load(9, 9, rivals=True, unserved_seconds=1))
