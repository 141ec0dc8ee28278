"""Chooses the words of one length that a puzzle may use."""

from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import compress
from operator import eq, not_
from sys import getsizeof

from wordswarm.base.caching import MB, cached
from wordswarm.base.stopping import checkpoint, heeded
from wordswarm.errors import InputError
from wordswarm.lists.options import ListOptions, PoliteOptions
from wordswarm.lists.rude import is_rude
from wordswarm.lists.spelling import Folding, composed, excerpt, fault, fold
from wordswarm.lists.wordlist import WordList

_BATCH_WORDS = 20_000
_CACHE_BYTES = 128 * MB  # of each cache: a million words with their counts, or many smaller lists


@dataclass(frozen=True, eq=False)
class Lexicon:
    """A list's words of one length, after folding, sorted and distinct.

    The usable ones are gathered at first need, since each row of a batch may bar others.
    """

    letters: int
    listed: tuple[str, ...] = field(repr=False)
    listed_counts: tuple[float, ...] | None = field(repr=False)
    excluded: frozenset[str] = field(default=frozenset(), repr=False)
    least: float | None = None  # a word with a lower count is barred

    def __contains__(self, word: str) -> bool:
        return _holds(self.listed, word) and self._allows(bisect_left(self.listed, word))

    @property
    def is_empty(self) -> bool:
        return not any(map(self._allows, range(len(self.listed))))

    @cached_property
    def words(self) -> tuple[str, ...]:
        """Those that may be used."""
        return tuple(compress(self.listed, self._usable)) if 0 in self._usable else self.listed

    @cached_property
    def barred(self) -> tuple[str, ...]:
        """Left out by `exclude`, `common` or `polite`; they count toward letter rarity."""
        return tuple(compress(self.listed, map(not_, self._usable)))

    @cached_property
    def counts(self) -> tuple[float, ...] | None:
        """Of `words`."""
        return self.listed_counts and tuple(compress(self.listed_counts, self._usable))

    @cached_property
    def nbytes(self) -> int:
        """With what is yet to be gathered: a flag and two pointers for each word."""
        held = self.listed[:1], (self.listed_counts or ())[:1]
        return len(self.listed) * (17 + sum(8 + getsizeof(*it) for it in held if it))

    def _allows(self, place: int) -> bool:
        counts, least = self.listed_counts, self.least
        rare = counts and least is not None and counts[place] < least
        return not rare and self.listed[place] not in self.excluded

    @cached_property
    def _usable(self) -> bytes:
        if not self.excluded and self.least is None:
            return b"\1" * len(self.listed)
        return bytes(map(self._allows, heeded(range(len(self.listed)))))


def folding_of(options: ListOptions, wordlist: WordList | None = None) -> Folding:
    """How the options fold the list, and whatever is typed for it. Case folds unless it is kept."""
    case = options.case != "keep"
    return Folding(case, options.fold_accents, case and wordlist is not None and wordlist.turkish)


def normalise(
    word: str, options: ListOptions, field: str | None = None, wordlist: WordList | None = None
) -> str:
    """A typed word as the list would hold it, or `InputError`. The list says how I folds."""
    if not isinstance(word, str):
        raise InputError(f"a word must be a string, not {type(word).__name__}", field)
    typed = composed(word.strip())
    folded = typed if fault(typed) else fold(typed, folding_of(options, wordlist))
    if problem := fault(folded):
        message = f"'{excerpt(word)}' {problem}; give a word of letters and digits"
        raise InputError(message, field)
    return folded


def select(wordlist: WordList, options: ListOptions, letters: int | None) -> Lexicon:
    """The words of that length, which may be None for a list of one length, or `InputError`.

    The same list and options give the same object, for as long as it is cached.
    """
    lengths = folded(wordlist, options).lengths
    if letters is None:
        if len(lengths) != 1:
            message = f"the list has words of {_ranges(lengths)} letters; choose one length"
            raise InputError(message, "letters")
        (letters,) = lengths
    if letters not in lengths:
        message = f"the list has no words of {letters} letters, only of {_ranges(lengths)}"
        raise InputError(message, "letters")
    lexicon = of_length(wordlist, options, letters)
    if lexicon.is_empty:
        message = f"no word of {letters} letters is left; exclude fewer"
        raise InputError(message, "exclude")
    return lexicon


def of_length(wordlist: WordList, options: ListOptions, letters: int) -> Lexicon:
    """As `select`, but the lexicon may be empty."""
    whole, least = unbarred(wordlist, options, letters), None
    if options.common is not None:
        require_counts(wordlist, "common")
        least = _ranked(whole)[-options.common] if options.common < len(whole.words) else None
    excluded = frozenset(word for word in _excluded(options, wordlist) if len(word) == letters)
    if isinstance(options, PoliteOptions) and options.polite:
        excluded |= _rude(whole)
    return _narrowed(whole, excluded, least) if excluded or least is not None else whole


def unbarred(wordlist: WordList, options: ListOptions, letters: int) -> Lexicon:
    """As `of_length`, with no word left out. Requests that bar different words share it."""
    return _unbarred(wordlist, folding_of(options, wordlist), letters)


def folded(wordlist: WordList, options: ListOptions) -> WordList:
    """The whole list, with case and accents as the options have them."""
    return _folded(wordlist, folding_of(options, wordlist)) or wordlist


def unmatched(wordlist: WordList, options: ListOptions) -> list[str]:
    """The excluded words, as they were given, that are not in the list."""
    whole, folding = folded(wordlist, options), folding_of(options, wordlist)
    return [word for word in options.exclude if fold(composed(word), folding) not in whole]


def usable(wordlist: WordList, options: ListOptions) -> list[str]:
    """The words of every length that the options allow, folded as they say."""
    lengths = folded(wordlist, options).lengths
    return [word for letters in lengths for word in of_length(wordlist, options, letters).words]


def usable_in(words: Sequence[str], wordlist: WordList, options: ListOptions) -> list[str]:
    """Those of the list's own words that may be used, folded, each once and in the order given."""
    lexicons = (of_length(wordlist, options, n) for n in folded(wordlist, options).lengths)
    barred = {"", *(word for lexicon in lexicons for word in lexicon.barred)}
    plain = dict.fromkeys(_fold_all(words, folding_of(options, wordlist)))
    return [word for word in plain if word not in barred]


def require_counts(wordlist: WordList, field: str) -> None:
    """Refuses an option that needs to know how common words are, on a list that does not say."""
    if wordlist.counts is None:
        raise InputError(
            "this needs a list with counts, and this one has none; "
            "give lines such as 'cold 5200', or use the default list",
            field,
        )


def why_absent(word: str, wordlist: WordList, options: ListOptions) -> str:
    """Why a normalised word is not among the usable words, and the way out if there is one."""
    lexicon = of_length(wordlist, options, len(word))
    if _holds(lexicon.barred, word):
        if word in _excluded(options, wordlist):
            return f"{word!r} is among the excluded words"
        if isinstance(options, PoliteOptions) and options.polite and is_rude(word):
            return f"{word!r} is among the rude words, which a polite answer leaves out"
        return (
            f"{word!r} is in the list, but not among the {options.common:,} commonest words "
            "of its length; allow more of them"
        )
    for difference, change in (
        ("case", {"case": "fold"}),
        ("accents", {"fold_accents": True}),
        ("case and accents", {"case": "fold", "fold_accents": True}),
    ):
        if twin := _twin(word, lexicon, wordlist, options.model_copy(update=change)):
            return (
                f"{word!r} is not in the list, but {twin!r} is, which differs only by "
                f"{difference}; type that, or fold {difference}"
            )
    if not lexicon.words and not lexicon.barred:
        return f"{word!r} is not in the list, which has no words of {len(word)} letters"
    return f"{word!r} is not in the list"


def _excluded(options: ListOptions, wordlist: WordList) -> frozenset[str]:
    return frozenset(normalise(w, options, "exclude", wordlist) for w in heeded(options.exclude))


def _holds(ordered: Sequence[str], word: str) -> bool:
    index = bisect_left(ordered, word)
    return index < len(ordered) and ordered[index] == word


def _twin(word: str, lexicon: Lexicon, wordlist: WordList, looser: ListOptions) -> str | None:
    """The first of the usable words that the looser options fold to the same as `word`."""
    folding = folding_of(looser, wordlist)
    plain, wanted = _fold_all(lexicon.words, folding), fold(word, folding)
    return lexicon.words[plain.index(wanted)] if wanted in plain else None


def _fold_all(words: Sequence[str], folding: Folding) -> list[str]:
    """Each word folded. They go in batches, for speed and so that a stop is heeded."""
    plain: list[str] = []
    for start in range(0, len(words), _BATCH_WORDS):
        checkpoint()
        text = "\n".join(batch := words[start : start + _BATCH_WORDS])
        plain += batch if (changed := fold(text, folding)) == text else changed.split("\n")
    return plain


@cached(_CACHE_BYTES)
def _folded(wordlist: WordList, folding: Folding) -> WordList | None:
    """None if folding changes nothing, so that the cache does not keep the list alive."""
    words = _fold_all(wordlist.words, folding)
    if all(map(eq, words, wordlist.words)):
        return None
    return WordList.regather(words, wordlist.counts)


@cached(_CACHE_BYTES)
def _unbarred(wordlist: WordList, folding: Folding, letters: int) -> Lexicon:
    wordlist = _folded(wordlist, folding) or wordlist
    span = wordlist.span(letters)
    return Lexicon(letters, wordlist.words[span], wordlist.counts and wordlist.counts[span])


@cached(_CACHE_BYTES)
def _ranked(whole: Lexicon) -> list[float]:
    return sorted(whole.counts or ())


@cached(_CACHE_BYTES)
def _rude(whole: Lexicon) -> frozenset[str]:
    return frozenset(filter(is_rude, heeded(whole.words)))


@cached(_CACHE_BYTES)
def _narrowed(whole: Lexicon, excluded: frozenset[str], least: float | None) -> Lexicon:
    return replace(whole, excluded=excluded, least=least)


def _ranges(lengths: dict[int, int]) -> str:
    """Such as '2 to 15, 17'."""
    firsts = [n for n in lengths if n - 1 not in lengths]
    lasts = [n for n in lengths if n + 1 not in lengths]
    runs = zip(firsts, lasts, strict=True)
    return ", ".join(str(a) if a == b else f"{a} to {b}" for a, b in runs) or "0"
