"""A word list's graph, built once for many questions."""

from collections.abc import Iterable, Iterator
from typing import Literal

from wordswarm.errors import InputError
from wordswarm.graph.kernels import find_places
from wordswarm.ladder.figures import measure
from wordswarm.ladder.kernels import first_ladder
from wordswarm.ladder.models import GraphFigures, PuzzleOrder, PuzzleSet
from wordswarm.ladder.network import Network, network_of
from wordswarm.ladder.puzzles import make_puzzles
from wordswarm.ladder.question import ends, with_case
from wordswarm.ladder.rungs import commonest_ladder, count_ladders, each_ladder
from wordswarm.lists.default import wordlist_of
from wordswarm.lists.lexicon import normalise, of_length, require_counts, select
from wordswarm.lists.wordlist import WordList
from wordswarm.models import ListOptions


class WordGraph:
    """Words, joined where they differ by one letter. Threads may share one.

    `words` is any iterable of strings, or a mapping from words to how common they are; the default
    is the bundled English list. Each length's graph is built when it is first needed.

    >>> WordGraph(["bold", "cold", "hold", "hole", "hope"]).ladder("bold", "hope")
    ['bold', 'hold', 'hole', 'hope']
    """

    def __init__(
        self,
        words: Iterable[str] | WordList | None = None,
        *,
        case: Literal["keep", "fold"] | None = None,
        exclude: Iterable[str] = (),
        fold_accents: bool = False,
        common: int | None = None,
    ) -> None:
        words = wordlist_of(words)
        fields = {"case": case, "exclude": exclude, "fold_accents": fold_accents, "common": common}
        self._wordlist = words
        self._options = with_case(ListOptions.parse(fields), words)
        self._networks: dict[int, Network] = {}
        of_length(words, self._options, 1)  # refuses options that do not suit the list

    def ladder(self, start: str, end: str, *, prefer: Literal["common"] | None = None) -> list[str]:
        """A shortest ladder, or [] if there is none: the first in word order, or the commonest."""
        network, start, end = self._question(start, end)
        if prefer is None:
            if (last := network.index.get(end)) is None:
                return []
            words, numbers = (
                network.words,
                first_ladder(network.arrays, network.starts(start), last),
            )
            ladder = [words[number] for number in numbers.tolist()]
            return ladder if not ladder or start in network.index else [start, *ladder]
        if prefer != "common":
            raise InputError(f"{prefer!r} is not 'common' or None", "prefer")
        require_counts(self._wordlist, "prefer")
        return commonest_ladder(network.rungs(start, end, find_places), network.count_of)

    def ladders(self, start: str, end: str) -> Iterator[list[str]]:
        """Every shortest ladder in word order, made one at a time."""
        network, start, end = self._question(start, end)
        return each_ladder(network.rungs(start, end, find_places))

    def count(self, start: str, end: str) -> int:
        """How many shortest ladders there are."""
        network, start, end = self._question(start, end)
        return count_ladders(network.rungs(start, end, find_places))

    def neighbours(self, word: str) -> list[str]:
        """The list's words that are one letter away, in order."""
        word = normalise(word, self._options, "word")
        return self._network(len(word)).neighbours(word)

    def figures(self, letters: int | None = None) -> GraphFigures:
        """Pairs, components, isolated words, and the diameter with its hardest pairs."""
        return measure(self._network(select(self._wordlist, self._options, letters).letters))

    def puzzles(
        self,
        *,
        steps: int,
        letters: int | None = None,
        count: int = 365,
        unique: bool = False,
        seed: int | None = None,
    ) -> PuzzleSet:
        """Puzzles with no end repeated. `exclude` and `common` limit the ends and the solutions."""
        order = {"letters": letters, "steps": steps, "count": count, "unique": unique, "seed": seed}
        return make_puzzles(self._wordlist, self._options, PuzzleOrder.parse(order))

    def _question(self, start: str, end: str) -> tuple[Network, str, str]:
        # Words of the graph are normalised already, which saves a third of a query's time.
        network = self._networks.get(len(start)) if isinstance(start, str) else None
        if network is None or start not in network.index or end not in network.index:
            start, end = ends(start, end, self._options)
            network = self._network(len(start))
        return network, start, end

    def _network(self, letters: int) -> Network:
        if letters not in self._networks:
            self._networks[letters] = network_of(of_length(self._wordlist, self._options, letters))
        return self._networks[letters]
