"""Chooses the words of one length that a puzzle may use."""

from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import compress

from wordswarm.errors import InputError
from wordswarm.lists.spelling import composed, excerpt, fault, fold
from wordswarm.lists.wordlist import WordList
from wordswarm.models import ListOptions


@dataclass(frozen=True, eq=False)
class Lexicon:
    """A list's words of one length, after folding, sorted and distinct."""

    letters: int
    words: tuple[str, ...] = field(repr=False)  # those that may be used
    # Left out by `exclude` or `common`; they count toward letter rarity.
    barred: tuple[str, ...] = field(repr=False)
    counts: tuple[float, ...] | None = field(default=None, repr=False)  # of `words`

    def __contains__(self, word: str) -> bool:
        return _holds(self.words, word)


def normalise(word: str, options: ListOptions, field: str | None = None) -> str:
    """A typed word as the list would hold it, or `InputError`. Case folds unless it is `keep`."""
    if not isinstance(word, str):
        raise InputError(f"a word must be a string, not {type(word).__name__}", field)
    typed = composed(word.strip())
    folded = typed if fault(typed) else _fold(typed, options)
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
    if not lexicon.words:
        message = f"no word of {letters} letters is left; exclude fewer"
        raise InputError(message, "exclude")
    return lexicon


def of_length(wordlist: WordList, options: ListOptions, letters: int) -> Lexicon:
    """As `select`, but the lexicon may be empty."""
    if options.common is not None:
        require_counts(wordlist, "common")
    return _of_length(folded(wordlist, options), letters, _excluded(options), options.common)


def folded(wordlist: WordList, options: ListOptions) -> WordList:
    """The whole list, with case and accents as the options have them."""
    return _folded(wordlist, options.case != "keep", options.fold_accents)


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
        if word in _excluded(options):
            return f"{word!r} is among the excluded words"
        return (
            f"{word!r} is in the list, but not among the {options.common:,} commonest words "
            "of its length; allow more of them"
        )
    fold_case, fold_accents = options.case != "keep", options.fold_accents
    for case, accents, difference in (
        (True, fold_accents, "case"),
        (fold_case, True, "accents"),
        (True, True, "case and accents"),
    ):
        if twin := _twin(word, lexicon.words, case, accents):
            return (
                f"{word!r} is not in the list, but {twin!r} is, which differs only by "
                f"{difference}; type that, or fold {difference}"
            )
    if not lexicon.words and not lexicon.barred:
        return f"{word!r} is not in the list, which has no words of {len(word)} letters"
    return f"{word!r} is not in the list"


def _fold(text: str, options: ListOptions) -> str:
    return fold(text, case=options.case != "keep", accents=options.fold_accents)


def _excluded(options: ListOptions) -> frozenset[str]:
    return frozenset(normalise(word, options, "exclude") for word in options.exclude)


def _holds(ordered: Sequence[str], word: str) -> bool:
    index = bisect_left(ordered, word)
    return index < len(ordered) and ordered[index] == word


def _twin(word: str, words: Sequence[str], case: bool, accents: bool) -> str | None:
    """The first of the words that folds to the same as `word`."""
    plain = fold("\n".join(words), case=case, accents=accents).split("\n")
    wanted = fold(word, case=case, accents=accents)
    return words[plain.index(wanted)] if words and wanted in plain else None


@lru_cache(maxsize=4)
def _folded(wordlist: WordList, case: bool, accents: bool) -> WordList:
    text = "\n".join(wordlist.words)
    if (plain := fold(text, case=case, accents=accents)) == text:
        return wordlist
    words = plain.split("\n")  # a word of accents alone has become empty
    counts = None if wordlist.counts is None else compress(wordlist.counts, words)
    return WordList.gather(filter(None, words), counts)


@lru_cache(maxsize=8)
def _of_length(
    wordlist: WordList, letters: int, excluded: frozenset[str], common: int | None
) -> Lexicon:
    span = wordlist.span(letters)
    words, counts = wordlist.words[span], wordlist.counts and wordlist.counts[span]
    if not excluded and common is None:
        return Lexicon(letters, words, (), counts)
    usable = [word not in excluded for word in words]
    if counts and common is not None and common < len(words):
        least = sorted(counts)[-common]
        usable = [kept and count >= least for kept, count in zip(usable, counts, strict=True)]
    return Lexicon(
        letters,
        tuple(compress(words, usable)),
        tuple(word for word, kept in zip(words, usable, strict=True) if not kept),
        None if counts is None else tuple(compress(counts, usable)),
    )


def _ranges(lengths: dict[int, int]) -> str:
    """Such as '2 to 15, 17'."""
    firsts = [n for n in lengths if n - 1 not in lengths]
    lasts = [n for n in lengths if n + 1 not in lengths]
    runs = zip(firsts, lasts, strict=True)
    return ", ".join(str(a) if a == b else f"{a} to {b}" for a, b in runs) or "0"
