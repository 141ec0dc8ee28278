"""A kill, a freeze, a cut from Redis and repeated messages, as in `test_faults`, on SQLite."""

import pytest

from tests.acceptance.test_faults import (  # noqa: F401
    faulty_cluster,
    test_a_worker_is_frozen_past_its_lease_and_thawed,
    test_a_worker_is_killed_between_storing_its_outcome_and_merging_it,
    test_messages_are_dropped_and_doubled,
    test_one_worker_is_killed,
    test_redis_is_killed_and_comes_back_empty,
)


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    folder = tmp_path_factory.mktemp("faults")
    yield from faulty_cluster(f"sqlite:///{folder}/jobs.db", folder)
