import sys

import psutil

from rig.cluster import Cluster
from rig.waiting import until

SPAWNING = (
    "import billiard; billiard.set_start_method('spawn', force=True); "
    "from wordswarm_cli.main import main; main()"
)


def test_workers_that_are_spawned_set_themselves_up(tmp_path):
    with Cluster(f"sqlite:///{tmp_path}/jobs.db", tmp_path) as cluster:
        pool = cluster.add_workers(1, [sys.executable, "-c", SPAWNING])
        job = cluster.client.submit("hangman", words=["cat", "car", "bar"])
        assert job.wait(300).value == 2
        (worker,) = cluster.client.fleet().workers
        assert "spawn_main" in " ".join(psutil.Process(worker.pid).cmdline())
        until(lambda: f"INFO wordswarm_workers.runner job={job.id}" in pool.log.read_text())
