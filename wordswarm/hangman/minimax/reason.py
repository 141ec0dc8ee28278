"""The best lower bound that one family or one board gives, in a sentence that names its words."""

from bisect import bisect_left
from collections.abc import Sequence
from weakref import WeakKeyDictionary

import numpy as np

from wordswarm.hangman.minimax import tables
from wordswarm.hangman.minimax.covers import rate
from wordswarm.hangman.minimax.subsets import KeptGame
from wordswarm.hangman.minimax.tables import Game, Lines
from wordswarm.hangman.minimax.witnesses import family_of, line_of

Reason = tuple[int, str]  # a bound, and why it holds

# Every search pays for thinning a reason, so it gets a small part of what set-up alone takes.
_STEPS_PER_LETTER, _MOST_STEPS, _STEPS_PER_CALL = 12, 300_000, 4_000
_by_line: WeakKeyDictionary[KeptGame, Reason] = WeakKeyDictionary()


def reason_for(words: Sequence[str], kept: KeptGame, lines: Lines | None) -> Reason | None:
    """A family's, unless one of the lines gives more."""
    game = kept.game
    sizes = np.bincount(game.tie_family, minlength=1)
    bound = max(0, int(sizes.max()) - 1)
    if lines and lines.value[0] > bound:
        if kept not in _by_line:
            _by_line[kept] = _line_reason(words, game, lines)
        return _by_line[kept]
    if not bound:
        return None
    board, members = family_of(game, words, int(sizes.argmax()))
    why = f"no guess rules out more than one of these {len(members)} words like {board}"
    return bound, f"{_forced(game, bound)}, since {why}: {', '.join(sorted(members))}."


def _line_reason(words: Sequence[str], game: Game, lines: Lines) -> Reason:
    bound, (board, members) = int(lines.value[0]), line_of(game, words, lines, 0)
    needed = sorted(members[number] for number in _thinned(game, lines))
    most = bound - 1 + game.misses
    letters = "letter rules" if most == 1 else f"{most} letters rule"
    why = f"no {letters} out {'all' if game.misses else 'all but one'} of these {len(needed)} words"
    if most == 0:
        why = "it has these two words"
    held = f"{_forced(game, bound)} by replying as the board {board} does"
    return bound, f"{held}, since {why}: {', '.join(needed)}."


def _forced(game: Game, bound: int) -> str:
    return f"The host can force {bound} {'miss' if game.misses else 'guess'}{'es' * (bound != 1)}"


def _thinned(game: Game, lines: Lines) -> list[int]:
    """Few of the first line's masks that give its value, by their numbers."""
    kept = list(range(lines.size[0]))  # the smallest masks, which matter most, come first
    steps = min(_STEPS_PER_LETTER * game.hits.size, _MOST_STEPS) + 5 * _STEPS_PER_CALL
    if 4 * len(kept) ** 2 > steps:  # even a few trials would take more
        return kept
    trial, scratch = tables.no_lines(game, 1), tables.new_scratch(game)
    status, trial.free[0] = np.zeros(1, tables.STATUS), lines.free[0]

    def suffice(kept: list[int]) -> bool:
        if status["steps"][0] > steps:
            return False
        trial.masks[0, : len(kept)], trial.size[0] = lines.masks[0, kept], len(kept)
        trial.value[0] = lines.value[0] - 1
        status["steps"] += _STEPS_PER_CALL
        rate(trial, 0, game.misses, scratch, status)
        return bool(trial.value[0] >= lines.value[0])

    del kept[bisect_left(kept, True, key=lambda count: suffice(kept[:count])) :]
    for number in kept[-2::-1]:
        if suffice(fewer := [other for other in kept if other != number]):
            kept = fewer
    return kept
