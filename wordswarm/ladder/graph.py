"""A word list's graph, built once for many questions."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Literal, TypeVar

from wordswarm.contract import WordList
from wordswarm.errors import InputError, check_all
from wordswarm.graph.kernels import find_places
from wordswarm.ladder.answer import answer
from wordswarm.ladder.figures import measure
from wordswarm.ladder.kernels import first_ladder
from wordswarm.ladder.models import (
    GraphFigures,
    GraphOptions,
    LadderAnswer,
    LadderRequest,
    PuzzleOrder,
    PuzzleSet,
)
from wordswarm.ladder.moves import USUAL, resizes
from wordswarm.ladder.network import Network, new_network
from wordswarm.ladder.puzzles import make_puzzles
from wordswarm.ladder.question import (
    check_lengths,
    exact_for_programs,
    in_list_case,
    prepared,
    with_case,
)
from wordswarm.lists.default import wordlist_of
from wordswarm.lists.lexicon import folded, normalise, of_length, require_counts, select
from wordswarm.lists.spelling import spelt

T = TypeVar("T")


class WordGraph:
    """Words, joined where one move leads from one to another. Threads may share one.

    `words` is any iterable of strings, or a mapping from words to how common they are; the default
    is the bundled English list. `moves` are any of change, add, remove and anagram. Each length's
    graph is built when it is first needed, or all together if a move changes the length.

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
        moves: Iterable[str] = tuple(USUAL),
        polite: bool = False,
    ) -> None:
        fields = {"case": case, "exclude": exclude, "fold_accents": fold_accents, "common": common}
        fields = exact_for_programs(words, fields | {"moves": moves, "polite": polite})
        self._wordlist = words = wordlist_of(words)
        self._given = GraphOptions.parse(fields)
        self._options = with_case(self._given, words)
        self._resizes = resizes(self._options.moves)
        self._networks: dict[int, Network] = {}
        of_length(words, self._options, 1)  # refuses options that do not suit the list

    def ladder(
        self,
        start: str,
        end: str,
        *,
        prefer: Literal["common"] | None = None,
        played: Sequence[str] = (),
    ) -> list[str]:
        """A shortest ladder, or [] if there is none: the first in word order, or the commonest.

        With `played`, it is the shortest that begins with those words.
        """
        if played:
            return self.check(start, end, played, prefer=prefer).words
        network, start, end = self._question(start, end)
        if prefer is not None:
            if prefer != "common":
                raise InputError(f"{prefer!r} is not 'common' or None", "prefer")
            require_counts(self._wordlist, "prefer")
            return self._shown(network.rungs([start], end, find_places).commonest(network.count_of))
        if self._resizes or (last := network.index.get(end)) is None:
            return self._shown(network.rungs([start], end, find_places).first())
        words, numbers = network.words, first_ladder(network.arrays, network.starts(start), last)
        ladder = [words[number] for number in numbers.tolist()]
        return self._shown(ladder if not ladder or start in network.index else [start, *ladder])

    def check(
        self,
        start: str,
        end: str,
        played: Sequence[str] = (),
        *,
        prefer: Literal["common"] | None = None,
    ) -> LadderAnswer:
        """A player's words so far: the best finish in `words`, with `par`, `over_par` and `next`.

        An illegal step raises `InputError`, with its place and the reason.
        """
        fields = {"start": start, "end": end, "played": played or [start], "prefer": prefer}
        request = prepared(LadderRequest.parse(dict(self._given) | fields), self._wordlist)
        network = self._network(len(request.start))
        return self._shown(answer(request, self._wordlist, network, find_places))

    def ladders(self, start: str, end: str) -> Iterator[list[str]]:
        """Every shortest ladder in word order, made one at a time."""
        network, start, end = self._question(start, end)
        return map(self._shown, network.rungs([start], end, find_places).each())

    def count(self, start: str, end: str) -> int:
        """How many shortest ladders there are."""
        network, start, end = self._question(start, end)
        return network.rungs([start], end, find_places).count()

    def neighbours(self, word: str) -> list[str]:
        """The list's words that are one move away, in order."""
        word = self._held(word, "word")
        return self._shown(self._network(len(word)).neighbours(word))

    def figures(self, letters: int | None = None) -> GraphFigures:
        """Pairs, components, isolated words, and the diameter with its hardest pairs."""
        if self._resizes:
            raise InputError(
                "figures are for words of one length; leave out add and remove", "moves"
            )
        letters = select(self._wordlist, self._options, letters).letters
        return self._shown(measure(self._network(letters)))

    def puzzles(
        self,
        *,
        steps: int | str | Iterable[int],
        letters: int | None = None,
        count: int = 365,
        unique: bool = False,
        seed: int | None = None,
        familiar: Iterable[str] | WordList | None = None,
        polite: bool = False,
    ) -> PuzzleSet:
        """Puzzles with no end repeated, of so many `steps`, or of several in turn, as in "3..7".

        `exclude`, `common`, `familiar` and `polite` limit only the ends and the solutions.
        """
        order = {"letters": letters, "steps": steps, "count": count, "unique": unique, "seed": seed}
        polite = polite or self._options.polite
        wanted = PuzzleOrder.parse({**order, "polite": polite, "moves": self._options.moves})
        try:
            known = None if familiar is None else wordlist_of(familiar)
        except InputError as error:
            raise InputError(error.faults[0].detail, "familiar") from error
        return make_puzzles(self._wordlist, self._options, wanted, known)

    def _question(self, start: str, end: str) -> tuple[Network, str, str]:
        # Words of the graph are normalised already, which saves a third of a query's time.
        network = self._networks.get(len(start)) if isinstance(start, str) else None
        if network is None or start not in network.index or end not in network.index:
            start, end = check_all(
                lambda: self._held(start, "start"), lambda: self._held(end, "end")
            )
            check_lengths(start, end, self._options.moves)
            network = self._network(len(start))
        return network, start, end

    def _held(self, word: str, field: str) -> str:
        word = normalise(word, self._options, field, self._wordlist)
        if self._given.case:
            return word
        return in_list_case(word, folded(self._wordlist, self._options))

    def _shown(self, value: T) -> T:
        return spelt(value, self._options.case)

    def _network(self, letters: int) -> Network:
        if letters not in self._networks:
            if self._resizes and self._networks:
                network = self._networks[min(self._networks)]
            else:
                network = new_network(self._wordlist, self._options, self._options.moves, letters)
            self._networks[letters] = network
        return self._networks[letters]


def compile_kernels() -> None:
    """A ladder's job needs none, but a `WordGraph` does."""
    graph = WordGraph(["a", "b"])
    graph.ladder("a", "b")
    graph.puzzles(steps=1, count=graph.count("a", "b"))
    graph.figures()
