"""The graph that ladders run on: usable words, joined by their moves."""

from collections.abc import Callable, Hashable, Iterator, Sequence
from itertools import chain, count

import numpy as np

from wordswarm.contract import MB, WordList, cached, heeded
from wordswarm.graph.buckets import Buckets, Ints, code_points
from wordswarm.graph.search import find_places, viewed
from wordswarm.ladder.links import join
from wordswarm.ladder.moves import USUAL, Moves, resizes
from wordswarm.ladder.rungs import Rungs
from wordswarm.lists.lexicon import Lexicon, folded, of_length
from wordswarm.lists.options import ListOptions, PoliteOptions

Finder = Callable[[Buckets, Buckets, Ints, int], Ints]  # `find_places`, compiled

_CACHE_BYTES = 128 * MB  # two graphs of a whole English list with every move, or dozens of a length


class Network:
    """Answers questions about the lexicons' usable words. A ladder's start may be absent."""

    def __init__(self, *lexicons: Lexicon, moves: Moves = USUAL) -> None:
        self.moves = moves
        self._shelves = {lexicon.letters: lexicon.words for lexicon in lexicons}
        self.words = words = tuple(chain.from_iterable(self._shelves.values()))
        self._counts = tuple(chain.from_iterable(lexicon.counts or () for lexicon in lexicons))
        self.index = dict(zip(heeded(words), count()))
        self._codes = {n: code_points(shelf, n) for n, shelf in self._shelves.items()}
        codes = list(self._codes.values())
        self._alphabet = {chr(c) for each in codes for c in np.bincount(each.ravel()).nonzero()[0]}
        self.buckets, self.backward = join(codes, moves)
        self.arrays = tuple(self.buckets)
        self._numbers = np.arange(len(words), dtype=np.int32)

    def count_of(self, word: str) -> float:
        """How common one of the words is; 0 in a list without counts."""
        return self._counts[self.index[word]] if self._counts else 0.0

    def neighbours(self, word: str) -> list[str]:
        """The words one step on, in order."""
        if (number := self.index.get(word)) is None:
            return sorted({other for other in heeded(self._tried(word)) if other in self.index})
        word_start, of_word, bucket_start, members = self.buckets
        buckets = of_word[word_start[number] : word_start[number + 1]]
        shared = [members[bucket_start[bucket] : bucket_start[bucket + 1]] for bucket in buckets]
        found = np.concatenate([members[:0], *shared])
        return sorted(self.words[other] for other in found[found != number].tolist())

    def rungs(self, played: Sequence[str], end: str, kernel: Finder | None = None) -> Rungs:
        """The shortest ladders that begin with the played words, of which one is the start."""
        views = viewed(self.buckets), viewed(self.backward)
        rungs: list[list[int]] = []
        if (last := self.index.get(end)) is not None:
            graphs = (self.buckets, self.backward) if kernel else views
            place = np.asarray((kernel or find_places)(*graphs, self.starts(played[-1]), last))
            rungs = [[] for _ in range(place[last])]
            numbers = np.flatnonzero(place > 0)
            for number, at in heeded(zip(numbers.tolist(), place[numbers].tolist(), strict=True)):
                rungs[at - 1].append(number)
        for rung in rungs:
            rung.sort(key=self.words.__getitem__)
        given = played[:-1] if played[-1] in self.index else played
        return Rungs(given if rungs else [], rungs, self.words, *views)

    def starts(self, start: str) -> Ints:
        """The word's number or, if it is absent, those of its neighbours."""
        if (number := self.index.get(start)) is None:
            return np.array([self.index[word] for word in self.neighbours(start)], np.int32)
        return self._numbers[number : number + 1]

    def _tried(self, word: str) -> Iterator[str]:
        """Strings one step from an absent word, with each of its neighbours among them."""
        for i in range(len(word) + 1):
            head, tail, rest = word[:i], word[i:], word[i + 1 :]
            if "add" in self.moves:
                yield from (head + letter + tail for letter in self._alphabet)
            if "change" in self.moves and tail:
                yield from (head + letter + rest for letter in self._alphabet)
            if "remove" in self.moves and tail:
                yield head + rest
        if "anagram" in self.moves and (shelf := self._shelves.get(len(word))):
            codes, own = self._codes[len(word)], np.sort(code_points([word], len(word)))
            alike = np.flatnonzero(np.einsum("ij->i", codes) == own.sum())
            yield from (shelf[i] for i in alike[(np.sort(codes[alike]) == own).all(axis=1)])


def new_network(wordlist: WordList, options: ListOptions, moves: Moves, letters: int) -> Network:
    """The graph of all the usable words that the moves might reach from so many letters."""
    lengths = folded(wordlist, options).lengths if resizes(moves) else [letters]
    return Network(*(of_length(wordlist, options, length) for length in lengths), moves=moves)


def _key(wordlist: WordList, options: ListOptions, moves: Moves, letters: int) -> Hashable:
    chosen = options.model_dump_json(include=set(PoliteOptions.model_fields))
    return wordlist.digest, chosen, tuple(moves), None if resizes(moves) else letters


network_of = cached(_CACHE_BYTES, key=_key)(new_network)
