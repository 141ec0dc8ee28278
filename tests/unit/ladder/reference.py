"""Ladders by NetworkX, on a graph made by comparing every pair of words."""

import random
from itertools import combinations, product

import networkx as nx


def graph_of(words):
    graph = nx.Graph()
    graph.add_nodes_from(words)
    for first, second in combinations(graph, 2):
        if sum(a != b for a, b in zip(first, second, strict=True)) == 1:
            graph.add_edge(first, second)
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
