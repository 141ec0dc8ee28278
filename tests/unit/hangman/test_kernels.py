import os
import random
import subprocess
import sys

import pytest

from tests.shared import ROOT
from tests.unit.hangman.reference import line_value, minimax, random_words, replies, tree_cost
from wordswarm.contract.log import MemoryLog
from wordswarm.hangman import memo
from wordswarm.hangman.core.state import OpeningWork
from wordswarm.hangman.core.strategy import unfold
from wordswarm.hangman.core.tables import MISS
from wordswarm.hangman.minimax import subsets
from wordswarm.hangman.minimax.subsets import CostSearch, Failure, KeptGame, Strategy
from wordswarm.hangman.search import HangmanSearch


def never():
    return False


def new_search(words, objective, entries=2**14):
    kept = KeptGame(words, objective)
    return CostSearch(kept, kept.lines(never), memo.empty(entries), never)


def check_positions(seed, objective, entries=2**14, most=150):
    """At the start and along a random game, the value is met and one less is refuted."""
    words, rng = random_words(seed, most), random.Random(seed)
    searcher = new_search(words, objective, entries)
    letters = sorted(set("".join(words)))
    rng.shuffle(letters)
    word = rng.randrange(len(words))
    for count in reversed(range(4)):
        subset = searcher.subset("".join(letters[:count]), word)
        left = [words[index] for index in sorted(subset.words)]
        if len(left) == 1:
            continue
        value = minimax(frozenset(left), objective)
        assert searcher.lower_bound(subset, 0) <= value
        if value:
            assert searcher.search(subset, value - 1, 2**62) is Failure.REFUTED
        guesses, cost = searcher.search(subset, value, 2**62)
        assert cost == tree_cost(unfold(guesses, left), left, objective) == value


@pytest.mark.parametrize("entries", [memo.PLACES, 2**14])
def test_every_verdict_agrees_with_plain_minimax(objective, entries):
    for seed in range(70):
        check_positions(seed, objective, entries)


def test_a_search_that_pauses_after_every_node_gives_the_same_verdicts(objective, monkeypatch):
    monkeypatch.setattr(subsets, "STEPS_BETWEEN_LOOKS", 1)
    for seed in range(30):
        check_positions(seed, objective)


def test_no_guess_that_succeeds_is_struck_out(objective):
    for seed in range(70):
        words = random_words(seed)
        value = minimax(frozenset(words), objective)
        searcher = new_search(words, objective)
        best = {
            letter
            for letter in set("".join(words))
            for groups in [replies(words, letter)]
            if len(groups) > 1
            and all(
                minimax(left, objective) + (objective == "guesses" or letter not in reply) <= value
                for reply, left in groups.items()
            )
        }
        options = set(searcher.options(searcher.everything, value))
        # One letter is offered alone when it is sure to do as well as any.
        assert best <= options or (len(options) == 1 and options <= best)


def test_a_lines_value_is_that_of_its_board_and_never_above_the_games(objective):
    tight = 0
    for seed in range(25):
        words = random_words(seed, 40)
        kept = KeptGame(words, objective)
        lines, hits = kept.lines(never), kept.game.hits.tolist()
        for value, reply in zip(lines.value[:6], lines.reply, strict=False):
            shown = {kept.alphabet[letter]: hit for letter, hit in enumerate(reply) if hit != MISS}
            word = next(
                w for w, row in zip(words, hits, strict=True) if {*shown.values()} <= {*row}
            )
            board = "".join(letter if letter in shown else "_" for letter in word)
            assert value == line_value(words, board, objective)
        assert lines.value[0] <= minimax(frozenset(words), objective)
        tight += lines.value[0] == minimax(frozenset(words), objective)
    assert tight > 5


def test_a_narrow_search_that_fails_proves_nothing(objective):
    narrow = 0
    for seed in range(70):
        words = random_words(seed)
        value = minimax(frozenset(words), objective)
        searcher = CostSearch(KeptGame(words, objective), None, memo.empty(2**14), never)
        found = searcher.search(searcher.everything, value, 2**62, width=0)
        assert found is not Failure.REFUTED
        narrow += found is Failure.TOO_NARROW
        assert isinstance(searcher.search(searcher.everything, value, 2**62), Strategy)
    assert narrow


def test_costly_bounds_spare_another_process_the_proof():
    words = random_words(3, 60)
    value = minimax(frozenset(words), "guesses")
    teacher, pupil = new_search(words, "guesses"), new_search(words, "guesses")
    with teacher.doing(OpeningWork(costly_steps=10), log := MemoryLog()):
        teacher.record(teacher.everything, value - 1, None)
    with pupil.doing(OpeningWork(costly_steps=10), log) as learnt:
        assert pupil.search(pupil.everything, value - 1, 2**62) is Failure.REFUTED
    assert learnt.nodes == 0


@pytest.mark.parametrize("bits", [63, 3])
def test_the_kernels_hold_without_the_jit_and_when_letters_share_bits(bits):
    program = f"""
from wordswarm.hangman.core import tables
tables.BITS = {bits}
from tests.unit.hangman.test_kernels import check_positions
for seed in range({bits}, {bits} + 6):
    for objective in ("guesses", "misses"):
        check_positions(seed, objective, most=30)
"""
    command = [sys.executable, "-W", "error", "-c", program]
    subprocess.run(command, check=True, cwd=ROOT, env=os.environ | {"NUMBA_DISABLE_JIT": "1"})


def test_a_new_process_loads_every_kernel_from_the_cache_and_needs_no_other():
    program = """
from numba.core import event
from wordswarm.hangman.search import HangmanSearch
from tests.unit.hangman.fleet import Fleet
from tests.unit.hangman.reference import random_words
with event.install_recorder("numba:compile") as compiles:
    HangmanSearch.compile()
    for objective in ("guesses", "misses"):
        fleet = Fleet(random_words(1), steps=1000, objective=objective)
        while not fleet.report.stopped_by:
            fleet.step(2)
assert not compiles.buffer
"""
    HangmanSearch.compile()
    subprocess.run([sys.executable, "-c", program], check=True, cwd=ROOT)
