"""The public functions, and the runner behind them."""

import pytest

import wordswarm
from rig.sleep import SleepRequest, SleepSearch
from rig.sleepers import WORDS
from wordswarm.contract.local import LocalRun

SEVEN = ["hope", "hole", "bold", "hold", "cold", "sold", "dold"]


@pytest.mark.parametrize(("end", "length"), [("hope", 4), ("nope", 0), ("HOPE", 0)])
def test_solve_ladder_takes_any_iterable(end, length):
    assert wordswarm.solve_ladder("bold", end, iter(SEVEN)).length == length


def test_solve_chain_fills_in_its_request():
    result = wordswarm.solve_chain("BOLD", SEVEN, scoring="count")
    assert (result.score, result.optimal, result.stopped_by, result.job) == (7, True, "proof", None)
    assert (result.request.start, result.request.time) == ("bold", 10)
    assert result.request.seed is not None


def test_solve_hangman_gives_its_tree_on_request():
    words = ["cat", "car", "bar"]
    assert "tree" not in wordswarm.solve_hangman(words).model_dump()
    result = wordswarm.solve_hangman(words, objective="misses", tree=True)
    assert (result.value, result.tree["guess"]) == (1, result.guess)


def test_an_unknown_option_is_named():
    with pytest.raises(wordswarm.InputError, match="colour: unknown field"):
        wordswarm.solve_chain("bold", SEVEN, colour="red")


def test_every_public_name_loads():
    assert all(getattr(wordswarm, name) for name in wordswarm.__all__)
    assert not hasattr(wordswarm, "nothing")


def test_a_local_run_out_of_time_still_gives_its_first_answer():
    request = SleepRequest(slices=9, slice_seconds=0.01, time=1e-9)
    reports = []
    result = LocalRun(SleepSearch, request, WORDS).solve(lambda report, _: reports.append(report))
    assert (result.stopped_by, [report.best for report in reports]) == ("time", [1])


def test_a_cancelled_local_run_keeps_its_answer():
    run = LocalRun(SleepSearch, SleepRequest(slices=9), WORDS)
    assert run.solve(lambda *_: run.cancelled.set()).stopped_by == "cancel"
    assert run.search.state.merges == 1
