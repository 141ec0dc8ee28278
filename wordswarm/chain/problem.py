"""A request and its list as arrays: the words that a chain can reach, and the rules."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from wordswarm.chain.models import ChainRequest, Rules
from wordswarm.chain.rules.scoring import Values, letter_values, unlisted_words
from wordswarm.chain.rules.steps import BAN_FIRST, BAN_STOP, NEW_POSITION, Graph, Ints, Longs
from wordswarm.contract import MB, WordList, cached, checkpoint, heeded
from wordswarm.graph.buckets import Buckets, Flags, bucket_table, code_points, group, shared_buckets
from wordswarm.graph.kernels import find_sources
from wordswarm.lists.lexicon import select
from wordswarm.lists.options import PoliteOptions

_LONGEST_OPENING = 200  # words; a beam search cannot choose more of them well
_CAPPED_SHARE = 0.9  # of the words in reach; a looser cap seldom binds
_WALK_STEPS, _WALK_WORK = 100, 30_000_000  # enough to feel the whole graph, within half a second
_CACHE_BYTES = 64 * MB  # of each cache: dozens of ordinary jobs; anything larger is kept alone
_SETTLES_THE_WORDS = {*PoliteOptions.model_fields, "letters", "scoring"}
_SETTLES_THE_PROBLEM = _SETTLES_THE_WORDS | {"start", "played", "rules", "max_words"}


@dataclass(frozen=True, eq=False)
class Problem:
    """What every strategy works on. Nothing in it is ever changed."""

    words: NDArray[np.str_]  # sorted
    graph: Graph
    given: Ints  # the words that every chain begins with; none if the start is open
    components: Ints  # [word]: one word of its component, the same for them all
    values: Values
    scale: int  # `graph.values` times this are the units of `values`
    unlisted: tuple[str, ...]  # the played words that the list lacks

    def numbered(self, words: Sequence[str]) -> Ints:
        return _numbered(words, self.words)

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
    def remoteness(self) -> NDArray[np.float64]:
        """[word]: its rank, from 0 to 1, by how few long walks begin at it."""
        buckets, walks = self.graph.buckets.T, np.ones(len(self.words))
        for _ in range(min(_WALK_STEPS, 1 + _WALK_WORK // buckets.size)):
            checkpoint()
            in_bucket = np.bincount(buckets.ravel(), np.tile(walks, len(buckets)))
            walks = in_bucket[buckets].sum(axis=0) - (len(buckets) - 1) * walks
            walks /= walks.max()
        return (-walks).argsort(kind="stable").argsort() / len(walks)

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
        turns = self.graph.rules[max(self.opening_size, 1) : self.graph.most_words, NEW_POSITION]
        return not (self.bans_per_step or (self.loops_throughout and turns.any()))

    @cached_property
    def bans_per_step(self) -> float:
        """After the opening: the banned letters, times the places in a word that they bind."""
        graph = self.graph
        rules = graph.rules[max(self.opening_size, 1) : graph.most_words]
        bans = np.maximum(rules[:, BAN_STOP] - rules[:, BAN_FIRST], 0).sum() / max(len(rules), 1)
        return float(bans * (graph.letters.shape[1] if graph.contained else 1))

    @cached_property
    def ceilings(self) -> Longs:
        """[word]: a score that no chain through its component passes.

        It is the sum of the best words there, as many as a chain has room for. A word with
        neighbours in one bucket alone is a loop or an end, and there is room for few of those.
        """
        values, components = self.graph.values, self.components
        open_words = np.delete(np.arange(len(values)), self.given)
        ranked = open_words[np.lexsort((-values[open_words], components[open_words]))]
        checkpoint()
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


class _Words(NamedTuple):
    """All the words of the length, as jobs share them whatever their start and rules."""

    key: Hashable
    values: Values
    alphabet: Ints  # code points, sorted
    letters: Ints  # [word, position]: places in the alphabet
    units: Longs  # [word]
    buckets: Buckets

    def spelt(self, letters: Ints) -> NDArray[np.str_]:
        return self.alphabet[letters].view(f"U{letters.shape[1]}").ravel()


def _key(request: ChainRequest, wordlist: WordList, fields: set[str]) -> Hashable:
    return wordlist.digest, request.model_dump_json(include=fields)


@cached(_CACHE_BYTES, key=lambda request, wordlist: _key(request, wordlist, _SETTLES_THE_PROBLEM))
def problem_of(request: ChainRequest, wordlist: WordList) -> Problem:
    """The problem of a prepared request: its words are those that a chain can reach."""
    unlisted = unlisted_words(request, select(wordlist, request, request.letters))
    whole, rules = _words_of(request, wordlist, unlisted), request.rule_set
    most_words = min(request.max_words or rules.most_words, rules.most_words)
    given, count = _numbered(request.given, whole.spelt(whole.letters)), len(whole.units)
    sources = given[-1:] if len(given) else np.arange(count, dtype=np.int32)
    steps = most_words - len(given) if len(given) else count
    checkpoint()
    components = find_sources(whole.buckets, sources, given[:-1], steps)
    if len(given):
        components[given] = given[-1]
        keep = components >= 0
    else:
        keep = np.bincount(components)[components] > 1
        keep[whole.units.argmax()] = True  # the only lone word that might be the answer
    words, graph, scale = _part(whole, keep)
    most_words, numbers = min(most_words, len(words)), keep.cumsum(dtype=np.int32) - 1
    table, contained = _rule_table(rules, most_words + 1), rules.ban == "contained"
    graph = graph._replace(rules=table, contained=contained, most_words=most_words)
    given, components = numbers[given], numbers[components[keep]]
    problem = Problem(words, graph, given, components, whole.values, scale, unlisted)
    checkpoint()
    _ = problem.ceiling  # makes its larger arrays now, so that the cache counts them
    return problem


def _words_key(request: ChainRequest, wordlist: WordList, unlisted: tuple[str, ...]) -> Hashable:
    return _key(request, wordlist, _SETTLES_THE_WORDS), unlisted


@cached(_CACHE_BYTES, key=_words_key)
def _words_of(request: ChainRequest, wordlist: WordList, unlisted: tuple[str, ...]) -> _Words:
    lexicon = select(wordlist, request, request.letters)
    values = letter_values(lexicon, request.scoring, unlisted)
    alphabet = np.array(sorted(map(ord, values.letters)), np.int32)
    codes = code_points(sorted(lexicon.words + unlisted), lexicon.letters)
    checkpoint()
    letters = np.searchsorted(alphabet, codes).astype(np.int32)
    units = np.array([values.letters[chr(code)] for code in alphabet], np.int64)[letters].sum(1)
    buckets = shared_buckets(bucket_table(letters))
    key = _words_key(request, wordlist, unlisted)
    return _Words(key, values, alphabet, letters, units, buckets)


@cached(_CACHE_BYTES, key=lambda whole, keep: (whole.key, np.packbits(keep).tobytes()))
def _part(whole: _Words, keep: Flags) -> tuple[NDArray[np.str_], Graph, int]:
    """Those words, their graph without rules, and its scale. Most starts reach the same ones."""
    letters, units = whole.letters if keep.all() else whole.letters[keep], whole.units[keep]
    buckets, scale = bucket_table(letters), int(np.gcd.reduce(units)) or 1
    first, places = group(buckets.ravel())
    neighbours = np.zeros((len(letters), letters.shape[1] + 1), np.int32)
    checkpoint()
    np.cumsum(np.diff(first)[buckets] - 1, axis=1, out=neighbours[:, 1:])
    members, no_rules = places // letters.shape[1], np.empty((0, 3), np.int32)
    arrays = letters, buckets, first, members, neighbours, units // scale, no_rules
    return whole.spelt(letters), Graph(*arrays, len(whole.alphabet), False, 0), scale


def _numbered(words: Sequence[str], among: NDArray[np.str_]) -> Ints:
    return np.searchsorted(among, np.array(words, among.dtype)).astype(np.int32)


def _rule_table(rules: Rules, rows: int) -> Ints:
    index = np.arange(rows)
    level = index // rules.level_length
    of_level = [rules.of_level(number) for number in heeded(range(level[-1] + 1))]
    turns, bans_one, bans_all = (
        np.array([rule == name for rule in of_level])[level]
        for name in ("new-position", "ban-letter", "ban-every-letter")
    )
    source = level * rules.level_length - (rules.ban_from == "previous")
    stop = np.select([bans_one, bans_all], [np.minimum(source + 1, index), index])
    # The first word places no letter, so no ban begins before index 1.
    return np.column_stack([turns, np.maximum(source, 1), stop]).astype(np.int32)
