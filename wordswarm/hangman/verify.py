"""Checks a strategy tree against the rules, with none of the search's code."""

import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from wordswarm.base.fields import Json
from wordswarm.base.limits import MAX_LETTERS
from wordswarm.errors import IllegalAnswerError, InputError
from wordswarm.hangman.core.position import candidates, prepared, replies, weights
from wordswarm.hangman.models import HangmanRequest
from wordswarm.lists.spelling import excerpt, fault, unspelt
from wordswarm.lists.wordlist import WordList


class _Branch(NamedTuple):
    tree: object
    words: Sequence[str]
    guessed: str = ""
    misses: int = 0

    def illegal(self, problem: str) -> IllegalAnswerError:
        shown = "".join(letter if letter in self.guessed else "_" for letter in self.words[0])
        place = f"at {shown} after guessing {self.guessed}" if self.guessed else "at its start"
        return IllegalAnswerError(f"the strategy fails {place}: {problem}")


class Played(NamedTuple):
    """How a strategy fares with some lives."""

    wins: int
    lost: list[str]  # the likeliest first
    share: float  # the chance of a win


def verify_tree(tree: object, request: HangmanRequest, wordlist: WordList) -> tuple[int, int]:
    """The most guesses and the most misses that a strategy needs.

    Raises `IllegalAnswerError` unless it identifies every word that fits the position.
    """
    guesses = misses = 0
    for end in _ends(tree, request, wordlist, lives=None):
        if end.tree is None:
            raise end.illegal("it gives up, as only a strategy for a game with lives may")
        guesses, misses = max(guesses, len(end.guessed)), max(misses, end.misses)
    return guesses, misses


def verify_wins(tree: object, request: HangmanRequest, wordlist: WordList) -> Played:
    """What a strategy wins with the request's lives, or `IllegalAnswerError` if it is malformed."""
    rows = word_rows(tree, _prepared(tree, request, wordlist), wordlist)
    lost = [row["word"] for row in rows if not row["won"]]
    share = math.fsum(row["chance"] for row in rows if row["won"]) if lost else 1.0
    return Played(len(rows) - len(lost), lost, share)


def word_rows(tree: object, request: HangmanRequest, wordlist: WordList) -> list[Json]:
    """How a strategy fares on each candidate of a prepared request, the likeliest first."""
    picked = dict(zip(candidates(request, wordlist), weights(request, wordlist), strict=True))
    total = math.fsum(picked.values())
    rows: list[Json] = [
        {"word": word, "chance": picked[word] / total, "won": won, "misses": end.misses}
        for end in _ends(tree, request, wordlist, request.lives)
        for won in [end.tree is not None and end.misses != request.lives]
        for word in end.words
    ]
    return sorted(rows, key=lambda row: (-picked[row["word"]], row["word"]))


def verify_mix(mix: object, request: HangmanRequest, wordlist: WordList) -> tuple[float, str]:
    """The least chance that a mix of strategies has on any word, and that word."""
    parts = parts_in(mix)
    request = _prepared(parts[0][1], request, wordlist)
    won = dict.fromkeys(candidates(request, wordlist), 0.0)
    for chance, tree in parts:
        for end in _ends(tree, request, wordlist, request.lives):
            if end.tree is not None and end.misses != request.lives:
                won[end.words[0]] += chance
    return min((share, word) for word, share in won.items())


def parts_in(mix: object) -> list[tuple[float, object]]:
    """Each strategy of a mix after its chance, or `IllegalAnswerError`."""
    listed, parts = mix.get("mix") if isinstance(mix, dict) else None, []
    if not isinstance(listed, list):
        raise InputError('this is not a mix: give {"mix": [{"chance": …, "tree": …}]}', "tree")
    for part in listed:
        match part:
            case {"chance": int() | float() as chance, "tree": tree} if 0 <= chance <= 1:
                parts.append((float(chance), tree))
            case _:
                raise IllegalAnswerError("a part of the mix lacks a tree, or a chance from 0 to 1")
    if abs((total := math.fsum(chance for chance, _ in parts)) - 1) > 1e-6:
        raise IllegalAnswerError(f"the chances of the mix add up to {total}, not 1")
    return [(chance / total, tree) for chance, tree in parts]


def lives_in(tree: object) -> int | None:
    """The lives that a strategy was made for, if it ever gives up: its most misses on the way."""
    lives, branches = None, [(tree, 0)]
    while branches:
        match branches.pop():
            case None, misses:
                lives = max(lives or 1, misses)
            case {"guess": str(guess), "then": dict(then)}, misses:
                branches += [(on, misses + (guess not in str(reply))) for reply, on in then.items()]
    return lives


def _ends(
    tree: object, request: HangmanRequest, wordlist: WordList, lives: int | None
) -> Iterator[_Branch]:
    """Each place where the strategy names the word, gives up or has lost its last life."""
    words = candidates(_prepared(tree, request, wordlist), wordlist)
    branches = [_Branch(unspelt(tree, request.case), words)]
    while branches:
        branch = branches.pop()
        if branch.tree is None or branch.misses == lives:
            yield branch
        elif isinstance(branch.tree, str):
            _check_leaf(branch, branch.tree)
            yield branch
        else:
            branches += _branches(branch)


def _prepared(tree: object, request: HangmanRequest, wordlist: WordList) -> HangmanRequest:
    if request.letters is None and request.board is None:
        request = request.model_copy(update={"letters": _word_length(tree)})
    return prepared(request, wordlist)


def _word_length(tree: object) -> int:
    then = tree.get("then") if isinstance(tree, dict) else None
    sample = next(iter(then), None) if isinstance(then, dict) else tree
    if not isinstance(sample, str) or not 1 <= len(sample) <= MAX_LETTERS:
        raise InputError('this is not a strategy: give a word, or {"guess": …, "then": {…}}')
    return len(sample)


def _check_leaf(branch: _Branch, word: str) -> None:
    if other := next((left for left in branch.words if left != word), None):
        raise branch.illegal(f"it names '{excerpt(word)}', but the word may be {other!r}")


def _branches(branch: _Branch) -> list[_Branch]:
    match branch.tree:
        case {"guess": str(guess), "then": dict(then)}:
            pass
        case _:
            raise branch.illegal('it holds neither a word nor {"guess": …, "then": {…}}')
    if len(guess) != 1 or fault(guess):
        raise branch.illegal(f"the guess '{excerpt(guess)}' is not one letter")
    groups = replies(branch.words, guess)
    if missing := groups.keys() - then.keys():
        raise branch.illegal(f"it guesses {guess!r}, and has no answer to the reply {min(missing)}")
    if extra := then.keys() - groups.keys():
        raise branch.illegal(f"no word replies '{excerpt(min(map(str, extra)))}' to {guess!r}")
    return [
        _Branch(then[reply], words, branch.guessed + guess, branch.misses + (guess not in reply))
        for reply, words in groups.items()
    ]
