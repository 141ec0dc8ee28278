"""A request and its list as arrays: the words that a chain can reach, and the rules."""

from bisect import bisect_left
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from wordswarm.chain.kernels.steps import (
    BAN_FIRST,
    BAN_STOP,
    NEW_POSITION,
    Flags,
    Graph,
    Ints,
    Longs,
    spread,
)
from wordswarm.chain.models import ChainRequest, Rules
from wordswarm.chain.scoring import Values, letter_values
from wordswarm.lists.lexicon import select
from wordswarm.lists.wordlist import WordList

_LONGEST_OPENING = 200
_CAPPED_SHARE = 0.9
_BOARDS_KEPT = 8
_BOARDS: dict[tuple[str, str], "Board"] = {}  # the one used last comes last
_SETTLES_THE_BOARD = {
    *("case", "exclude", "fold_accents", "common"),
    *("start", "played", "letters", "rules", "scoring", "max_words"),
}


@dataclass(frozen=True, eq=False)
class Board:
    """What every strategy works on. Nothing in it is ever changed."""

    words: tuple[str, ...]
    graph: Graph
    given: Ints  # the words that every chain begins with; none if the start is open
    components: Ints  # [word]: one word of its component, the same for them all
    values: Values
    scale: int  # `graph.values` times this are the units of `values`

    @cached_property
    def numbers(self) -> dict[str, int]:
        return {word: number for number, word in enumerate(self.words)}

    def units(self, chain: Ints) -> int:
        return int(self.graph.values[chain].sum())

    def points(self, units: int) -> float:
        return self.values.points(units * self.scale)

    @cached_property
    def mean_value(self) -> float:
        """Of the words that are worth anything."""
        values = self.graph.values
        return float(values[values > 0].mean()) if values.any() else 1.0

    @cached_property
    def shared(self) -> Flags:
        """[word, position]: whether the bucket holds another word too."""
        return np.diff(self.graph.first)[self.graph.buckets] > 1

    @cached_property
    def most_moves(self) -> int:
        """More than any word has neighbours."""
        return int(self.graph.neighbours.max()) + 1

    @cached_property
    def loop_indexes(self) -> Ints:
        """Where a word that is not given may be entered and left by the same bucket."""
        first = max(len(self.given), 1)
        turns = self.graph.rules[first + 1 : self.graph.most_words, NEW_POSITION]
        return (np.flatnonzero(turns == 0) + first).astype(np.int32)

    @property
    def capped(self) -> bool:
        """Whether a chain has room for clearly fewer words than are in reach."""
        return self.graph.most_words < _CAPPED_SHARE * len(self.words)

    @cached_property
    def loops_throughout(self) -> bool:
        """Whether the rules allow loops for longer than an opening lasts."""
        last = self.loop_indexes.max(initial=-1)
        return bool(last >= min(len(self.given) + _LONGEST_OPENING, self.graph.most_words // 2))

    @cached_property
    def opening_size(self) -> int:
        """The words before the trail: the given ones, or all up to the word after the last loop."""
        if self.loops_throughout or not len(self.loop_indexes):
            return len(self.given)
        return int(self.loop_indexes[-1]) + 2

    @cached_property
    def any_order_will_do(self) -> bool:
        """Whether, after the opening, every tour of a trail is legal."""
        rules = self.graph.rules[max(self.opening_size, 1) : self.graph.most_words]
        bans = rules[:, BAN_FIRST] < rules[:, BAN_STOP]
        return not (bans.any() or (self.loops_throughout and rules[:, NEW_POSITION].any()))

    @cached_property
    def ceilings(self) -> Longs:
        """[word]: a score that no chain through its component passes.

        It is the sum of the best words there, as many as a chain has room for. A word with
        neighbours in one bucket alone is a loop or an end, and there is room for few of those.
        """
        values, components = self.graph.values, self.components
        open_words = np.setdiff1d(np.arange(len(values)), self.given)
        ranked = open_words[np.lexsort((-values[open_words], components[open_words]))]
        hanging = self.shared[ranked].sum(axis=1) < 2
        room = len(self.loop_indexes) + (1 if len(self.given) else 2)
        ranked = ranked[~hanging | (_running_count(hanging, components[ranked]) <= room)]
        room = self.graph.most_words - len(self.given)
        ranked = ranked[_running_count(ranked >= 0, components[ranked]) <= room]
        totals = np.full(len(values), self.units(self.given), np.int64)
        np.add.at(totals, components[ranked], values[ranked])
        return totals[components]

    @cached_property
    def ceiling(self) -> int:
        """The bound that needs no search."""
        return int(self.ceilings.max())


def _running_count(counted: Flags, groups: Ints) -> NDArray[Any]:
    """How many items up to each one are counted, within its group; `groups` is sorted."""
    total = np.cumsum(counted)
    running: NDArray[Any] = total - (total - counted)[np.searchsorted(groups, groups)]
    return running


def board_of(request: ChainRequest, wordlist: WordList) -> Board:
    """The board of a prepared request. The last few are kept, without their lists."""
    key = wordlist.digest, request.model_dump_json(include=_SETTLES_THE_BOARD)
    kept = _BOARDS.pop(key, None)
    board = _BOARDS[key] = kept or _new_board(request, wordlist)
    for stale in list(_BOARDS)[:-_BOARDS_KEPT]:
        _BOARDS.pop(stale, None)
    return board


def _new_board(request: ChainRequest, wordlist: WordList) -> Board:
    lexicon = select(wordlist, request, request.letters)
    values, rules = letter_values(lexicon, request.scoring), request.rule_set
    most_words = min(request.max_words or rules.most_words, rules.most_words)
    codes = np.frombuffer("".join(lexicon.words).encode("utf-32-le"), np.int32)
    alphabet, numbered = np.unique(codes, return_inverse=True)
    letters = numbered.astype(np.int32).reshape(-1, lexicon.letters)
    units = np.array([values.letters[chr(code)] for code in alphabet], np.int64)[letters].sum(1)
    given = np.array([bisect_left(lexicon.words, word) for word in request.given], np.int32)

    kept, components = _in_reach(_graph(letters, units, rules, 0), given, most_words)
    scale = int(np.gcd.reduce(units[kept])) or 1
    graph = _graph(letters[kept], units[kept] // scale, rules, min(most_words, len(kept)))
    words = tuple(lexicon.words[number] for number in kept)
    given, components = (np.searchsorted(kept, old).astype(np.int32) for old in (given, components))
    return Board(words, graph, given, components, values, scale)


def _in_reach(graph: Graph, given: Ints, most_words: int) -> tuple[NDArray[Any], Ints]:
    """The words worth keeping, in order, and the component of each."""
    count = len(graph.values)
    found = np.full((count, 2), -1, np.int32)
    if len(given):
        found[given[:-1]] = given[-1], 0
    sources = given[-1:].copy() if len(given) else np.arange(count, dtype=np.int32)
    spread(graph, sources, found, np.empty(count, np.int32), np.zeros_like(graph.first))
    components, steps = found.T
    if len(given):
        keep = (components >= 0) & (steps <= most_words - len(given))
    else:
        keep = np.bincount(components)[components] > 1
        keep[graph.values.argmax()] = True  # the only lone word that might be the answer
    return np.flatnonzero(keep), components[keep]


def _graph(letters: Ints, values: Longs, rules: Rules, most_words: int) -> Graph:
    buckets = _buckets(letters)
    members = (np.argsort(buckets, axis=None, kind="stable") // letters.shape[1]).astype(np.int32)
    first = np.concatenate([[0], np.bincount(buckets.ravel()).cumsum()]).astype(np.int32)
    neighbours = np.zeros((len(letters), letters.shape[1] + 1), np.int32)
    neighbours[:, 1:] = (np.diff(first)[buckets] - 1).cumsum(axis=1)
    table, contained = _rule_table(rules, most_words + 1), rules.ban == "contained"
    return Graph(letters, buckets, first, members, neighbours, values, table, contained, most_words)


def _buckets(letters: Ints) -> Ints:
    """Numbers each pattern, by what comes before its gap and what comes after."""
    count, length = letters.shape

    def paired(left: NDArray[Any], right: NDArray[Any]) -> NDArray[Any]:
        return np.unique(left.astype(np.int64) << 32 | right, return_inverse=True)[1]

    after = np.zeros((length, count), np.int32)
    for position in range(length - 1, 0, -1):
        after[position - 1] = paired(after[position], letters[:, position])
    buckets, before, taken = np.empty_like(letters), np.zeros(count, np.int32), 0
    for position in range(length):
        buckets[:, position] = taken + paired(before, after[position])
        taken = buckets[:, position].max() + 1
        before = paired(before, letters[:, position])
    return buckets


def _rule_table(rules: Rules, rows: int) -> Ints:
    index = np.arange(rows)
    level = index // rules.level_length
    rule = np.array([rules.of_level(number) for number in range(level[-1] + 1)])[level]
    source = level * rules.level_length - (rules.ban_from == "previous")
    stop = np.select(
        [rule == "ban-letter", rule == "ban-every-letter"], [np.minimum(source + 1, index), index]
    )
    # The first word places no letter, so no ban begins before index 1.
    return np.column_stack([rule == "new-position", np.maximum(source, 1), stop]).astype(np.int32)
