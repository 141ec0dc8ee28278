"""Ladders by NetworkX, on a graph made by comparing every pair of words."""

import random
from collections import Counter
from functools import cache
from itertools import combinations, product
from operator import ne

import networkx as nx

EVERY_MOVE = ["change", "add", "remove", "anagram"]
MOVE_SETS = [list(moves) for size in range(1, 5) for moves in combinations(EVERY_MOVE, size)]


def graph_of(words):
    graph = nx.Graph()
    graph.add_nodes_from(words)
    for first, second in combinations(graph, 2):
        if sum(a != b for a, b in zip(first, second, strict=True)) == 1:
            graph.add_edge(first, second)
    return graph


@cache
def moves_between(before, after):
    def is_within(short, long):
        letters = iter(long)
        return len(long) == len(short) + 1 and all(letter in letters for letter in short)

    holds = {
        "change": len(before) == len(after) and sum(map(ne, before, after)) == 1,
        "add": is_within(before, after),
        "remove": is_within(after, before),
        "anagram": before != after and Counter(before) == Counter(after),
    }
    return frozenset(move for move in holds if holds[move])


def digraph_of(words, moves, start=None):
    """No step leads to a start that is not among the words."""
    graph = nx.DiGraph()
    graph.add_nodes_from([*words, start] if start else words)
    graph.add_edges_from(
        (a, b) for a in list(graph) for b in words if moves_between(a, b) & {*moves}
    )
    return graph


def shortest_ladders(graph, start, end):
    if not nx.has_path(graph, start, end):
        return []
    return sorted(nx.all_shortest_paths(graph, start, end))


def random_list(seed):
    """Some words with counts, every string that they were drawn from, and the generator."""
    draw = random.Random(seed)
    alphabet, letters = draw.choice([("ab", 6), ("azZ", 4), ("abcéя", 3), ("abcdefghi", 2)])
    strings = ["".join(letters) for letters in product(alphabet, repeat=letters)]
    words = draw.sample(strings, round(len(strings) * draw.uniform(0.1, 0.65)))
    return {word: draw.randint(1, 6) for word in words}, strings, draw


def ragged_list(seed):
    """As `random_list`, with words of several lengths, of which one may be missing."""
    draw = random.Random(seed)
    alphabet, lengths = draw.choice(
        [("ab", [1, 2, 3, 4, 5]), ("aZя", [1, 2, 3]), ("ab", [1, 2, 4, 5])]
    )
    strings = ["".join(letters) for n in lengths for letters in product(alphabet, repeat=n)]
    words = draw.sample(strings, round(len(strings) * draw.uniform(0.4, 0.8)))
    return {word: draw.randint(1, 6) for word in words}, strings, draw
