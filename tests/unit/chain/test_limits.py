"""Every loop heeds the stop flag, and what is cached is bounded and shared."""

import gc
import time
import weakref

import pytest

from tests.unit.chain.reference import STRATEGIES, random_words
from tests.unit.chain.test_solver import Watch, problem_for
from wordswarm.chain.models import ChainRequest, Rules
from wordswarm.chain.problem import problem_of
from wordswarm.chain.search import ChainSearch
from wordswarm.chain.work import Outcome, RestartsWork, SolverWork
from wordswarm.lists.wordlist import WordList

ONE_BUCKET = ["中" + chr(0x4E00 + n) for n in range(1000)]
# Its words have few neighbours on average, which hides the large bucket from any estimate.
LOPSIDED = ["aaaa" + chr(0x4E00 + n) for n in range(3000)]
LOPSIDED += [a + word[1:] for word in LOPSIDED for a in "bcdefgh"[: ord(word[-1]) % 2]]
LASTING = Rules(levels=("ban-every-letter",), level_length=100)


@pytest.mark.parametrize("strategy", STRATEGIES)
@pytest.mark.parametrize("words", [ONE_BUCKET, LOPSIDED], ids=["one bucket", "lopsided"])
def test_no_strategy_goes_long_without_a_look_at_the_stop_flag(strategy, words):
    ChainSearch.compile()
    wordlist, looks = WordList.of(words), [time.thread_time()]
    fields = {"rules": LASTING, "strategy": strategy, "time": 60, "seed": 1}
    request = ChainSearch.prepare(ChainRequest(**fields), wordlist)

    def stop(_):
        looks.append(time.thread_time())
        return looks[-1] > looks[0] + 0.15

    ChainSearch.run(request, wordlist, RestartsWork(span=(1, 1000)), Watch(stop))
    assert time.thread_time() < looks[0] + 3  # of this thread's own work, whatever the load


@pytest.mark.parametrize("work", [RestartsWork(span=(0, 1)), SolverWork(stage=0, seconds=9)])
def test_a_slice_that_is_stopped_in_its_set_up_gives_nothing_and_spoils_nothing(work):
    wordlist = WordList.of(random_words(len(work.model_dump()), 200, 4, "mnopqr"))
    request = ChainSearch.prepare(ChainRequest(restarts=1), wordlist)
    assert ChainSearch.run(request, wordlist, work, Watch(lambda _: True)) == Outcome()
    assert ChainSearch.run(request, wordlist, RestartsWork(span=(0, 1)), Watch()).found


def test_jobs_with_other_starts_and_rules_share_one_graph():
    words = random_words(0, 256, 4)
    first = problem_for(words, ChainRequest(start=words[0]))
    second = problem_for(words, ChainRequest(played=words[1:3], rules="free"))
    assert first.graph.members is second.graph.members
    assert first.words is second.words


def test_old_problems_are_let_go_by_their_bytes():
    words = [f"{n:05}" for n in range(100_000)]
    wordlist = WordList.of(words)
    requests = (ChainRequest(start=start, letters=5, scoring="count") for start in words[:8])
    kept = [weakref.ref(problem_of(request, wordlist)) for request in requests]
    gc.collect()
    assert kept[0]() is None
    assert kept[-1]() is not None
