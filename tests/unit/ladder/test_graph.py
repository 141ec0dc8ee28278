import os
import random
import subprocess
import sys
from itertools import combinations, product

import networkx as nx
import pytest

from tests.shared import ROOT, shared_words
from tests.unit.ladder.reference import graph_of, random_list, shortest_ladders
from wordswarm.errors import InputError
from wordswarm.ladder.figures import measure
from wordswarm.ladder.graph import WordGraph
from wordswarm.ladder.models import MAX_HARDEST_PAIRS, PuzzleOrder
from wordswarm.ladder.network import Network
from wordswarm.ladder.pairing import pair_off
from wordswarm.ladder.puzzles import make_puzzles
from wordswarm.lists.lexicon import select
from wordswarm.lists.options import ListOptions
from wordswarm.lists.wordlist import WordList

CUBE = WordList.of(map("".join, product("abc", repeat=4)))


@pytest.mark.parametrize("seed", range(30))
def test_queries_agree_with_networkx(seed):
    counts, strings, draw = random_list(seed)
    graph = WordGraph(counts)
    for _ in range(8):
        start, end = draw.choice(strings), draw.choice(list(counts))
        peer = graph_of([start, *counts])
        ladders = shortest_ladders(peer, start, end)
        assert graph.ladder(start, end) == min(ladders, default=[])
        assert list(graph.ladders(start, end)) == ladders
        assert graph.count(start, end) == len(ladders)
        assert graph.neighbours(start) == sorted(peer[start])


@pytest.mark.parametrize("seed", range(60))
def test_figures_agree_with_networkx(seed):
    counts, _, _ = random_list(seed)
    peer, figures = graph_of(counts), WordGraph(counts).figures()
    sizes = list(map(len, nx.connected_components(peer)))
    assert (figures.words, figures.pairs) == (len(peer), peer.number_of_edges())
    assert (figures.components, figures.largest) == (len(sizes), max(sizes))
    assert figures.isolated == nx.number_of_isolates(peer)
    steps = {(a, b): n for a, row in nx.shortest_path_length(peer) for b, n in row.items() if a < b}
    assert figures.diameter == figures.diameter_bound == max(steps.values(), default=0)
    hardest = {pair for pair, n in steps.items() if n == figures.diameter}
    assert set(figures.hardest) <= hardest
    assert len(figures.hardest) == min(len(hardest), MAX_HARDEST_PAIRS)
    assert figures.all_hardest == (len(hardest) <= MAX_HARDEST_PAIRS)


@pytest.mark.parametrize(
    ("name", "letters", "known"),
    [
        ("sgb-words.txt", 5, (5757, 14135, 853, 4493, 671, 29)),
        ("enable1.txt", 4, (3903, 21002, 78, 3807, 65, 17)),
        ("enable1.txt", 5, (8636, 24912, 912, 7396, 742, 30)),
    ],
)
def test_known_figures(name, letters, known):
    f = WordGraph(shared_words(name)).figures(letters)
    assert (f.words, f.pairs, f.components, f.largest, f.isolated, f.diameter) == known


def test_a_graph_without_pairs_has_no_hardest_pair():
    figures = WordGraph(["aa", "bb"]).figures()
    assert (figures.diameter, figures.hardest, figures.isolated) == (0, [], 2)


def test_a_diameter_that_is_cut_short_is_given_as_a_range():
    figures = measure(Network(select(CUBE, ListOptions(), 4)), budget_letters=1000)
    assert figures.diameter == 4 < figures.diameter_bound
    assert not figures.all_hardest


def test_one_graph_serves_every_length_with_its_options():
    graph = WordGraph(["Bär", "bor", "tor", "bold", "cold"], case="fold", fold_accents=True)
    assert graph.ladder("BÄR", "tor") == ["bar", "bor", "tor"]
    assert graph.ladder("bold", "cold") == ["bold", "cold"]
    assert graph.ladder("ab", "cd") == graph.neighbours("ab") == []


def test_the_default_graph_prefers_familiar_words():
    assert WordGraph().ladder("head", "tail", prefer="common") != WordGraph().ladder("head", "tail")


@pytest.mark.parametrize(
    "ask",
    [
        lambda graph: graph.ladder("ab", "abc"),
        lambda graph: graph.ladder(None, "ab"),
        lambda graph: graph.ladder("ab", "ab", prefer="common"),
        lambda graph: graph.ladder("ab", "ab", prefer="rare"),
        lambda graph: graph.figures(),
        lambda graph: graph.puzzles(steps=0, letters=2),
    ],
)
def test_a_bad_question_is_refused(ask):
    with pytest.raises(InputError):
        ask(WordGraph(["ab", "abc"]))


@pytest.mark.parametrize("seed", range(40))
def test_puzzles_are_fair_on_the_whole_list_and_as_many_as_exist(seed):
    counts, _, draw = random_list(seed)
    steps, unique = draw.randint(1, 4), draw.random() < 0.5
    exclude = draw.sample(list(counts), len(counts) // 4)
    peer = graph_of(counts)
    possible = nx.Graph()
    for start, end in combinations(counts, 2):
        if nx.has_path(peer, start, end) and nx.shortest_path_length(peer, start, end) == steps:
            ladders = shortest_ladders(peer, start, end)
            usable = any(set(exclude).isdisjoint(ladder) for ladder in ladders)
            if usable and (len(ladders) == 1 or not unique):
                possible.add_edge(start, end)
    made = WordGraph(counts, exclude=exclude).puzzles(steps=steps, unique=unique, seed=seed)
    assert len(made.puzzles) == len(nx.max_weight_matching(possible))
    assert f"Only {len(made.puzzles)} of the 365 puzzles exist" in made.notice
    ends = [end for puzzle in made.puzzles for end in (puzzle.start, puzzle.end)]
    assert len(set(ends)) == len(ends)
    for puzzle in made.puzzles:
        ladders = shortest_ladders(peer, puzzle.start, puzzle.end)
        assert possible.has_edge(puzzle.start, puzzle.end)
        assert puzzle.words in ladders and set(exclude).isdisjoint(puzzle.words)
        assert puzzle.count == len(ladders)


def test_pairing_is_as_large_as_any():
    for seed in range(400):
        draw = random.Random(seed)
        size = draw.randint(2, 40)
        graph = nx.gnm_random_graph(size, draw.randint(size, 2 * size), seed)
        pairs = pair_off(list(graph), lambda word, graph=graph: list(graph[word]), size, draw)
        assert nx.is_matching(graph, set(pairs))
        assert len(pairs) == len(nx.max_weight_matching(graph))


def test_a_seed_fixes_the_puzzles_and_is_reported():
    graph = WordGraph(common=2000)
    made = graph.puzzles(letters=4, steps=4)
    assert (len(made.puzzles), made.notice) == (365, None)
    assert graph.puzzles(letters=4, steps=4, seed=made.seed) == made
    assert graph.puzzles(letters=4, steps=4, seed=made.seed + 1).puzzles != made.puzzles


def test_a_search_that_is_cut_short_does_not_claim_that_no_more_puzzles_exist():
    made = make_puzzles(CUBE, ListOptions(), PuzzleOrder(steps=2, count=30), budget_letters=1000)
    assert 0 < len(made.puzzles) < 30
    assert "reached its limit" in made.notice


def test_the_kernels_stay_in_bounds_as_plain_python():
    chosen = "(agree_with_networkx or fair_on_the_whole_list) and 7 and not test_search"
    command = [sys.executable, "-m", "pytest", "-q", os.path.dirname(__file__), "-k", chosen]
    subprocess.run(command, check=True, cwd=ROOT, env=os.environ | {"NUMBA_DISABLE_JIT": "1"})
