"""What a board says of its words: the list and its spelling, mixed by Bayes' rule."""

import math
import sys
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from wordswarm.contract import MB, WordList, cached, checkpoint, heeded
from wordswarm.hangman.core.position import BLANK
from wordswarm.hangman.core.weights import weights_of
from wordswarm.hangman.guess.fillings import fillings
from wordswarm.hangman.guess.models import GuessRequest
from wordswarm.hangman.guess.ngrams import Array
from wordswarm.hangman.guess.spelling import OTHER, Spelling, code_points
from wordswarm.lists.lexicon import Lexicon, folded, of_length
from wordswarm.lists.spelling import fault

_BATCH_WORDS = 50_000
_BLOCK = 128  # code points, which hold one script's letters or fewer


class Belief(NamedTuple):
    """About one word."""

    board: str
    words: list[str]  # the listed ones that fit
    weights: Array
    unlisted: float  # the chance that it is none of them
    letters: dict[str, float]  # each untried letter's chance of being in it


class _Picks(NamedTuple):
    """What a host picks from, of one length."""

    words: Sequence[str]
    codes: Array  # a row of code points for each
    weights: Array


def belief(request: GuessRequest, wordlist: WordList, part: str, tried: str) -> Belief:
    """An ending, such as `'_`, is taken from the ends of the list's words."""
    board, whole = part.lstrip("'"), folded(wordlist, request)
    if part == board:
        picks = _listed(of_length(wordlist, request, len(board)), wordlist, request.host)
    else:
        picks = _endings(whole, len(board))
    fit = _fitting(picks.codes, board, tried)
    words, weights = list(map(picks.words.__getitem__, heeded(fit.tolist()))), picks.weights[fit]
    if BLANK not in board:
        return Belief(part, words, weights, float(not words), {})
    codes, chances = _unlisted(whole, board, tried)
    if_listed = (1 - request.unlisted) * weights.sum() / picks.weights.sum() if words else 0.0
    at_first = _unlisted(whole, BLANK * len(board), "")[1].sum() or 1
    if_not = request.unlisted * chances.sum() / at_first
    unlisted = float(if_not / (if_not + if_listed)) if if_listed else 1.0
    listed, spelt = _held(picks.codes[fit], weights), _held(codes, chances)
    spelling = _learnt(whole)
    known = [it for it in dict.fromkeys([*spelling.alphabet, *listed]) if it not in tried]
    others = spelling.rare if known else _strangers(spelling.alphabet, tried)
    letters = {
        it: (1 - unlisted) * listed[it] + unlisted * (spelt[it] + spelt[OTHER] * others.get(it, 0))
        for it in known or others
    }
    return Belief(part, words, weights, unlisted, letters)


def chances_in(beliefs: Sequence[Belief]) -> dict[str, float]:
    """Each untried letter's chance of being in any of these words, the likeliest first."""
    chances: dict[str, float] = {}
    for each in beliefs:
        for letter, chance in each.letters.items():
            before = chances.get(letter, 0.0)
            chances[letter] = min(1.0, before + (1 - before) * chance)
    return dict(sorted(chances.items(), key=lambda item: -item[1]))


def likeliest(beliefs: Sequence[Belief], most: int) -> dict[str, float]:
    """The likeliest phrases of listed words, with their weights. Their words are run together."""
    phrases, weights = [""], np.ones(1)
    for each in beliefs:
        if BLANK in each.board or len(beliefs) == 1:
            top = np.argsort(-each.weights, kind="stable")[:most].tolist()
            words, own = [each.words[place] for place in top], each.weights[top]
        else:
            words, own = [each.board.lstrip("'")], np.ones(1)
        halvings = math.frexp(weights.max(initial=0))[1] - 1  # to stay in range, with no rounding
        both = np.outer(np.ldexp(weights, -halvings), own).ravel()
        best = np.argsort(-both, kind="stable")[:most].tolist()
        phrases, weights = [phrases[i // len(own)] + words[i % len(own)] for i in best], both[best]
    return dict(zip(phrases, weights.tolist(), strict=True))


@cached(128 * MB)
def _learnt(wordlist: WordList) -> Spelling:
    return Spelling(wordlist)


@cached(64 * MB, key=lambda lexicon, wordlist, host: (lexicon, host))
def _listed(lexicon: Lexicon, wordlist: WordList, host: str | None) -> _Picks:
    words, counts = lexicon.words, lexicon.counts or ()
    weights = np.array(weights_of(counts, wordlist)) if host == "counts" else np.ones(len(words))
    return _Picks(words, code_points("".join(words)).reshape(-1, lexicon.letters), weights)


@cached(16 * MB)
def _endings(wordlist: WordList, length: int) -> _Picks:
    ends = Counter(word[-length:] for word in heeded(wordlist.words) if len(word) > length)
    codes = code_points("".join(ends)).reshape(-1, length)
    return _Picks(tuple(ends), codes, np.array([*ends.values()], float))


@cached(16 * MB)
def _unlisted(wordlist: WordList, board: str, tried: str) -> tuple[Array, Array]:
    """Fillings of the board, in which a listed word weighs nothing."""
    codes, chances = fillings(_learnt(wordlist), board, tried)
    strings = codes.view(f"U{len(board)}").ravel().tolist()
    listed = set(strings).intersection(heeded(wordlist.words[wordlist.span(len(board))]))
    return codes, np.where([string in listed for string in strings], 0, chances)


def _fitting(codes: Array, board: str, tried: str) -> Array:
    """The rows with the board's letters in place, and no tried letter under a blank."""
    rows, untried = np.arange(len(codes)), np.ones(ord(max(tried, default="a")) + 2, bool)
    untried[code_points(tried)] = False
    for place, letter in sorted(enumerate(board), key=lambda shown: shown[1] == BLANK):
        checkpoint()
        there = codes[:, place][rows]
        rows = rows[untried.take(there, mode="clip") if letter == BLANK else there == ord(letter)]
    return rows


def _held(codes: Array, weights: Array) -> Counter[str]:
    """For each letter, the part of the weight that is on the rows which hold it."""
    held: Counter[str] = Counter()
    shares = weights[:, None] / (weights.sum() or 1)
    for start in range(0, len(codes), _BATCH_WORDS):
        checkpoint()
        batch = np.sort(codes[start : start + _BATCH_WORDS])
        first = np.diff(batch, prepend=np.uint32(0)) > 0
        sums = np.bincount(batch.ravel(), (first * shares[start : start + _BATCH_WORDS]).ravel())
        held.update({chr(code): sums[code].item() for code in np.flatnonzero(sums)})
    return held


def _strangers(alphabet: str, tried: str) -> dict[str, float]:
    """Once a list's own letters are all tried: those beside them in Unicode, with equal shares."""
    digits, start, letters = any(map(str.isdigit, alphabet)), ord(alphabet[0]), list[str]()
    while not letters:
        block = (chr(start - start % _BLOCK + step) for step in range(_BLOCK))
        letters = [it for it in block if not fault(it) and it == it.lower() and it not in tried]
        letters = [it for it in letters if digits or not it.isdigit()]
        start = (start + _BLOCK) % (sys.maxunicode + 1)
    return dict.fromkeys(letters, 1 / len(letters))
