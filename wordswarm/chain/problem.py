"""A request and its list as arrays: the words that a chain can reach, and the rules."""

from bisect import bisect_left
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from wordswarm.chain.models import ChainRequest, Rules
from wordswarm.chain.rules.scoring import Values, letter_values
from wordswarm.chain.rules.steps import BAN_FIRST, BAN_STOP, NEW_POSITION, Graph, Ints, Longs
from wordswarm.graph.buckets import Flags, bucket_table, code_points, group, shared_buckets
from wordswarm.graph.kernels import find_sources
from wordswarm.lists.lexicon import select
from wordswarm.lists.wordlist import WordList

_LONGEST_OPENING = 200  # words; a beam search cannot choose more of them well
_CAPPED_SHARE = 0.9  # of the words in reach; a looser cap seldom binds
_PROBLEMS_KEPT = 8  # one for each job that a worker may be taking turns on
_PROBLEMS: dict[tuple[str, str], "Problem"] = {}  # the one used last comes last
_SETTLES_THE_PROBLEM = {
    *("case", "exclude", "fold_accents", "common", "early_folding"),
    *("start", "played", "letters", "rules", "scoring", "max_words"),
}


@dataclass(frozen=True, eq=False)
class Problem:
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


def problem_of(request: ChainRequest, wordlist: WordList) -> Problem:
    """The problem of a prepared request. The last few are kept, without their lists."""
    key = wordlist.digest, request.model_dump_json(include=_SETTLES_THE_PROBLEM)
    kept = _PROBLEMS.pop(key, None)
    problem = _PROBLEMS[key] = kept or _new_problem(request, wordlist)
    for stale in list(_PROBLEMS)[:-_PROBLEMS_KEPT]:
        _PROBLEMS.pop(stale, None)
    return problem


def _new_problem(request: ChainRequest, wordlist: WordList) -> Problem:
    lexicon = select(wordlist, request, request.letters)
    values, rules = letter_values(lexicon, request.scoring), request.rule_set
    most_words = min(request.max_words or rules.most_words, rules.most_words)
    codes = code_points(lexicon.words, lexicon.letters)
    alphabet, numbered = np.unique(codes, return_inverse=True)
    letters = numbered.astype(np.int32).reshape(codes.shape)
    units = np.array([values.letters[chr(code)] for code in alphabet], np.int64)[letters].sum(1)
    given = np.array([bisect_left(lexicon.words, word) for word in request.given], np.int32)

    sources = given[-1:] if len(given) else np.arange(len(units), dtype=np.int32)
    steps = most_words - len(given) if len(given) else len(units)
    components = find_sources(shared_buckets(bucket_table(letters)), sources, given[:-1], steps)
    components[given] = given[-1:]
    keep = components >= 0 if len(given) else np.bincount(components)[components] > 1
    keep[given if len(given) else units.argmax()] = True  # the only lone word that might win
    kept = np.flatnonzero(keep)
    scale = int(np.gcd.reduce(units[kept])) or 1
    graph = _graph(letters[kept], units[kept] // scale, rules, min(most_words, len(kept)))
    words, numbers = tuple(lexicon.words[word] for word in kept), keep.cumsum(dtype=np.int32) - 1
    return Problem(words, graph, numbers[given], numbers[components[kept]], values, scale)


def _graph(letters: Ints, values: Longs, rules: Rules, most_words: int) -> Graph:
    buckets = bucket_table(letters)
    first, places = group(buckets.ravel())
    members = places // letters.shape[1]
    neighbours = np.zeros((len(letters), letters.shape[1] + 1), np.int32)
    neighbours[:, 1:] = (np.diff(first)[buckets] - 1).cumsum(axis=1)
    table, contained = _rule_table(rules, most_words + 1), rules.ban == "contained"
    return Graph(letters, buckets, first, members, neighbours, values, table, contained, most_words)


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
