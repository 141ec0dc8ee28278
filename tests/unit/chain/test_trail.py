"""The trail's kernels keep a real trail, and its true score, whatever they are given."""

from collections import Counter
from itertools import pairwise

import numpy as np
import pytest

from tests.unit.chain.reference import changed, random_words
from wordswarm.chain.models import ChainRequest
from wordswarm.chain.problem import problem_of
from wordswarm.chain.search import ChainSearch
from wordswarm.chain.strategies.restart import Restart
from wordswarm.chain.trail.search import TrailSearch
from wordswarm.lists.wordlist import WordList


def assert_is_a_trail(search):
    links = [tuple(pair) for pair in search.trail.links.tolist() if pair[0] >= 0]
    degrees = Counter(bucket for pair in links for bucket in pair)
    assert all(degree % 2 == 0 for degree in degrees.values())
    reached = {links[-1][0]}
    while more := {b for pair in links if reached & set(pair) for b in pair} - reached:
        reached |= more
    assert reached == degrees.keys()
    tour = search.random_tour()
    words = [search.problem.words[number] for number in tour]
    assert len(set(words)) == len(words)
    assert all(changed(a, b) is not None for a, b in pairwise(words))
    assert search.score == search.problem.units(tour)


@pytest.mark.parametrize("rules", ["new-position", "free"])
@pytest.mark.parametrize("seed", range(10))
def test_mending_and_annealing_leave_a_connected_trail_with_its_score(rules, seed):
    words = random_words(seed, 100 + 20 * seed, 4, "abcdefg")
    wordlist = WordList.of(words)
    request = ChainRequest(start=words[50] if seed % 2 else None, rules=rules)
    problem = problem_of(ChainSearch.prepare(request, wordlist), wordlist)
    search, chance = (
        TrailSearch(Restart.of(problem, seed, 0, print), problem.given),
        np.random.default_rng(seed),
    )
    anyhow = chance.permuted(problem.graph.buckets, axis=1)[:, :2]
    search.take(problem.given, np.concatenate([anyhow, anyhow[:1]]))
    assert_is_a_trail(search)
    for temperature in (2, 0.5, 0.1, 0):
        before = search.score
        about = chance.integers(len(problem.words), size=3000, dtype=np.int32)
        search.anneal(about, temperature)
        assert_is_a_trail(search)
    assert search.score >= before
