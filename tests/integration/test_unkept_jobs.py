from rig.sleep import SleepRequest
from rig.sleepers import WORDS, SleepFleet
from rig.waiting import until
from tests.integration.steps import rows
from wordswarm_storage import jobs, views
from wordswarm_storage.tables import JobRow
from wordswarm_workers.settings import SHARED_FLEET


def test_a_sweep_discards_the_job_of_an_api_that_died(database):
    def submit(seconds):
        request = SleepRequest()
        return jobs.submit(database, request, WORDS, SHARED_FLEET, 9, lasting_seconds=seconds)

    _, *staying = submit(0), submit(600), submit(None)
    with SleepFleet(database, 1):
        until(lambda: rows(database, JobRow) == 2)
    assert [view.row.id for view in views.page(database, 9)] == staying[::-1]
