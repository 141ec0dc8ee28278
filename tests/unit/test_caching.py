import tracemalloc
from dataclasses import dataclass

import numpy as np

from wordswarm.base.caching import MB, bytes_in, cached


def counting(max_bytes, **options):
    made = []

    @cached(max_bytes, **options)
    def block(name, size):
        made.append(name)
        return np.zeros(size, np.uint8)

    return block, made


def test_the_least_recently_used_result_goes_when_the_bytes_run_out():
    block, made = counting(5 * MB)
    for name in "abacab":
        block(name, 2 * MB)
    assert made == list("abcb")


def test_a_result_past_the_bound_is_kept_alone():
    block, made = counting(MB)
    for name, size in [("small", 9), ("huge", 2 * MB), ("huge", 2 * MB), ("small", 9)]:
        block(name, size)
    assert made == ["small", "huge", "small"]


def test_what_a_key_keeps_alive_is_counted():
    names = ["a" * MB, "b" * MB, "a" * MB]
    for options, calls in [({}, 3), ({"key": lambda name, size: name[0]}, 2)]:
        block, made = counting(MB + MB // 2, **options)
        for name in names:
            block(name, 1)
        assert len(made) == calls


def test_the_estimate_is_close_to_what_was_allocated():
    @dataclass
    class Graph:
        words: tuple
        index: dict
        edges: np.ndarray

    tracemalloc.start()
    words = tuple(f"word{number}" for number in range(20_000))
    graph = Graph(words, {word.upper(): 0.5 * len(word) for word in words}, np.zeros(100_000))
    allocated, _ = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert 0.8 < bytes_in(graph) / allocated < 1.25
