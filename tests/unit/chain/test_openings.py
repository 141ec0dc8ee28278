"""The bound on an opening's loops, against every walk and every chain."""

import random
from functools import cache

import numpy as np
import pytest

from tests.unit.chain.reference import RULES, best_score, random_case, random_words
from tests.unit.chain.test_solver import final_bound, problem_for
from wordswarm.chain.bound import openings
from wordswarm.chain.bound.child import ScaledProblem
from wordswarm.chain.bound.program import Program
from wordswarm.chain.bound.stages import Bounds
from wordswarm.chain.models import Rules
from wordswarm.graph.buckets import bucket_table, code_points


def best_walk(buckets, starts, prizes, indexes):
    @cache
    def best(bucket, left, taken):
        most = 0
        for word, own in enumerate(buckets) if left else ():
            if bucket in own:
                most = max(most, *(best(other, left - 1, taken) for other in own))
                if prizes[word] and word not in taken:
                    most = max(most, prizes[word] + best(bucket, left - 1, taken | {word}))
        return most

    return max(best(start, indexes, frozenset()) for start in starts)


@pytest.mark.parametrize("width", [1, 400])
def test_the_total_is_that_of_the_best_walk_or_above_it_if_the_search_is_narrow(width, monkeypatch):
    monkeypatch.setattr(openings, "_WIDTH", width)
    for seed in range(500):
        chance = random.Random(seed)
        letters, alphabet = chance.choice([(2, "abcd"), (3, "abc")])
        words = random_words(seed, chance.randint(4, 12), letters, alphabet)
        buckets = bucket_table(code_points(words, letters)).astype(np.int64)
        prizes = [chance.choice([0, chance.randint(1, 20)]) for _ in words]
        starts, indexes = chance.choice(buckets)[: chance.randint(1, 2)], chance.randint(1, 7)
        best = best_walk(buckets.tolist(), starts.tolist(), prizes, indexes)
        total, found = openings.best_openings(buckets, starts, np.array(prizes), indexes, best - 1)
        assert total == best if width > 1 else total >= best, seed
        assert all(sum(prizes[word] for word in loops) == best for loops in found), seed


def test_priced_openings_keep_the_bound_true_under_every_rule_and_often_lower_it():
    lowered = 0
    for seed in range(150):
        chance = random.Random(seed)
        rules = Rules(
            levels=(*chance.choices(RULES, k=chance.randint(1, 2)), "new-position"),
            level_length=chance.randint(2, 4),
            ban=chance.choice(["placed", "contained"]),
        )
        words, request = random_case(seed, (8, 13), rules=rules, max_words=None)
        problem, updates = problem_for(words, request), []
        scaled = ScaledProblem(problem, 0, 0)
        if (scaled.input.buckets[scaled.input.start] < 0).all():
            continue
        core = np.random.default_rng(seed).random(scaled.input.buckets.max() + 2) < seed % 2 / 4
        core[-1] = False
        bounds, program = Bounds(scaled.input, updates.append), Program(scaled.input, core)
        bounds.solve_linear(program)
        before = bounds.lowest
        if bounds.price_openings(program):
            lowered += bounds.lowest < before
            bounds.solve_whole(program)
            assert final_bound(problem, scaled, updates) >= best_score(words, request) - 1e-9, seed
    assert lowered > 3
