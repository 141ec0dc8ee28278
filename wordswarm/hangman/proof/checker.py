#!/usr/bin/env python3
"""Checks a proof that no hangman strategy does better than a bound.

    python3 checker.py WORDLIST PROOF

WORDLIST is UTF-8 text with a word on each line. The exit status is 0 if the proof holds, 1 if it
does not, and 2 if a file cannot be used.

This file stands alone, on Python 3.10 or later, and trusts nothing but the word list. A proof is a
list of claims, each "these words need at least k". More words never need less, so the last claim
bounds the whole game. docs/proofs.md has the form, and why each rule is sound.
"""

import json
import math
import sys
import time
from collections.abc import Collection, Iterable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

FORMAT, VERSION = "wordswarm-hangman-proof", 1
OBJECTIVES, BLANK = ("guesses", "misses"), "_"
MAX_LETTERS, MAX_ALPHABET = 64, 256  # in a word, and in all the words
MAX_LINE_WORDS = 1024
_REMEMBERED = 1_000_000  # answers for one line


class Unreadable(Exception):
    """This is not a proof in the form that this checker reads."""


class Invalid(Exception):
    """The proof does not show what it says."""


class Words(NamedTuple):
    """All that the rules ask about a set of words. Each has a bit for each place and letter."""

    some: int  # some word has that letter in that place
    every: int  # every word has


class Spelling:
    """Words as bits, for one length and alphabet."""

    def __init__(self, length: int, alphabet: Iterable[str]) -> None:
        self.numbers = {letter: n for n, letter in enumerate(sorted(set(alphabet) - {BLANK}))}
        self._shifts = [place * len(self.numbers) for place in range(length)]

    def bits(self, word: str) -> int:
        """Of a word, or of the letters that a board shows."""
        places = zip(word, self._shifts, strict=True)
        return sum(1 << shift + self.numbers[letter] for letter, shift in places if letter != BLANK)

    def letters(self, bits: int) -> int:
        """The letters that have a bit in any place, with one bit for each."""
        found = 0
        for shift in self._shifts:
            found |= bits >> shift
        return found & (1 << len(self.numbers)) - 1


class Line:
    """A board that the host holds to, and some words. A set of those has a bit for each.

    The host shows the board's letters in their places, and every other letter misses. A letter
    *rules out* each word that would reply otherwise.
    """

    def __init__(self, board: str, words: Iterable[str], spelling: Spelling) -> None:
        self.board = spelling.bits(board)
        spelt = {spelling.bits(word) for word in words}
        rows = [(spelling.letters(bits ^ self.board), bits) for bits in spelt]
        rows.sort(key=lambda row: (-row[0].bit_count(), row))  # the top word has fewest letters
        self.everything, self._spelt = (1 << len(rows)) - 1, [bits for _, bits in rows]
        self.rules_out = [0] * len(spelling.numbers)
        self._letters = [list(ones(letters)) for letters, _ in rows]
        for word, letters in enumerate(self._letters):
            for letter in letters:
                self.rules_out[letter] |= 1 << word
        self._apart = [
            self.without(letters) & ~(1 << word) for word, letters in enumerate(self._letters)
        ]
        self._known: dict[int, int] = {}

    def without(self, letters: Iterable[int]) -> int:
        """The words that none of these letters rules out."""
        left = self.everything
        for letter in letters:
            left &= ~self.rules_out[letter]
        return left

    def words(self, left: int) -> Words:
        some, every = 0, -1
        for word in ones(left):
            some |= self._spelt[word]
            every &= self._spelt[word]
        return Words(some, every)

    def outlasts(self, left: int, guesses: int, spare: int, deadline: float) -> bool:
        """Whether more than `spare` words (0 or 1) are left after any that many guesses."""
        apart, rest = 0, left
        while rest:  # words of which no letter rules out two, so that each takes its own guess
            rest &= self._apart[rest.bit_length() - 1]
            apart += 1
            if apart > guesses + spare:
                return True
        if guesses == 0 or left.bit_count() <= spare:
            return left.bit_count() > spare
        if self._known.get(key := 2 * left + spare, -1) >= guesses:
            return True
        if time.monotonic() > deadline:
            raise TimeoutError
        word = left.bit_length() - 1  # either one of its letters is guessed, or it is the spare
        for letter in self._letters[word]:
            if not self.outlasts(left & ~self.rules_out[letter], guesses - 1, spare, deadline):
                return False
        if spare and not self.outlasts(left ^ 1 << word, guesses, 0, deadline):
            return False
        if len(self._known) >= _REMEMBERED:
            self.forget()
        self._known[key] = guesses
        return True

    def forget(self) -> None:
        self._known.clear()


class Claim(NamedTuple):
    """These words need at least so many guesses, or misses."""

    needs: int
    words: Words
    parts: tuple["Claim", ...] = ()  # the earlier claims whose words these are
    line: Line | None = None
    left: int = 0  # which of the line's words these are


class Proof:
    """A proof as read, and not yet checked."""

    def __init__(self, saved: Any) -> None:
        if not isinstance(saved, dict) or saved.get("format") != FORMAT:
            raise Unreadable("this is not a hangman proof")
        if saved.get("version") != VERSION:
            raise Unreadable(f"this checker reads proofs of version {VERSION} alone")
        self.objective: str = _field(saved, "objective", str)
        self.board: str = _field(saved, "board", str)
        self.missed: str = _field(saved, "missed", str)
        self.bound: int = _field(saved, "bound", int)
        self.case = "keep" if saved.get("case") == "keep" else "fold"
        if self.objective not in OBJECTIVES:
            raise Unreadable("the proof's objective is neither guesses nor misses")
        claims = _items(saved, "claims", dict)
        lines = [
            (_field(line, "board", str), _items(line, "words", str))
            for line in _items(saved, "lines", dict)
        ]
        self.words: set[str] = {word for _, words in lines for word in words}
        self.words |= {_field(claim, "word", str) for claim in claims if "word" in claim}
        texts = [self.board, *self.words, *(board for board, _ in lines)]
        if {len(text) for text in texts} != {len(self.board)}:
            raise Unreadable("the proof's words and boards are not all of one length")
        if len(self.board) > MAX_LETTERS or len(set("".join(texts)) - {BLANK}) > MAX_ALPHABET:
            raise Unreadable(f"words may have {MAX_LETTERS} letters, of {MAX_ALPHABET} kinds")
        if any(len(words) > MAX_LINE_WORDS for _, words in lines):
            raise Unreadable(f"a line may have {MAX_LINE_WORDS:,} words")
        self.spelling = Spelling(len(self.board), "".join(texts))
        self.lines = [Line(board, words, self.spelling) for board, words in lines]
        self.claims: list[Claim] = []
        for claim in claims:
            self.claims.append(self._claim(claim))

    def _claim(self, saved: dict[str, Any]) -> Claim:
        needs = _field(saved, "needs", int)
        if "word" in saved:
            bits = self.spelling.bits(saved["word"])
            return Claim(needs, Words(bits, bits))
        if "line" in saved:
            line, numbers = _pick(self.lines, _field(saved, "line", int)), self.spelling.numbers
            left = line.without(numbers[c] for c in _field(saved, "after", str) if c in numbers)
            return Claim(needs, line.words(left), (), line, left)
        parts = tuple(_pick(self.claims, number) for number in _items(saved, "from", int))
        some, every = 0, -1
        for part in parts:
            some, every = some | part.words.some, every & part.words.every
        return Claim(needs, Words(some, every), parts)

    def check(self, words: Collection[str], seconds: float = math.inf) -> None:
        """Raises `Invalid` unless the bound holds on this list, or `TimeoutError`."""
        deadline = time.monotonic() + seconds
        if missing := sorted(self.words.difference(words)):
            named = ", ".join(map(repr, missing[:5])) + ", ..." * (len(missing) > 5)
            raise Invalid(f"the list lacks {len(missing):,} of the proof's words: {named}")
        guessed = set(self.board + self.missed) - {BLANK}
        for word in sorted(self.words):
            shown = "".join(letter if letter in guessed else BLANK for letter in word)
            if shown != self.board or BLANK in word or set(word) & set(self.missed):
                raise Invalid(f"{word!r} does not fit the proof's board and missed letters")
        if not self.claims or self.claims[-1].needs < self.bound:
            raise Invalid(f"the proof's last claim does not reach its bound, {self.bound}")
        # A claim may be checked before its parts: they are earlier, so there is no circle.
        last = None
        for number, claim in sorted(enumerate(self.claims), key=lambda each: id(each[1].line)):
            if last and last is not claim.line:
                last.forget()
            last = claim.line
            if not self._holds(claim, deadline):
                raise Invalid(f"claim {number} does not show that its words need {claim.needs}")

    def _holds(self, claim: Claim, deadline: float) -> bool:
        letters, words = self.spelling.letters, claim.words
        if claim.needs <= 0 or not words.some:
            return claim.needs == 0 and bool(words.some)
        splitting = letters(words.some ^ words.every)
        if not splitting or claim.needs > MAX_ALPHABET:  # one word, or more than all the letters
            return False
        if claim.line is None:
            for part in claim.parts:
                if part.needs >= claim.needs - 1:
                    splitting &= self._unanswered(part.words)
            return not splitting
        if self.objective == "guesses":
            return claim.line.outlasts(claim.left, claim.needs - 1, 1, deadline)
        # A letter of the board would cost nothing, so it must rule out nothing.
        if any(claim.left & claim.line.rules_out[c] for c in ones(letters(claim.line.board))):
            return False
        return claim.line.outlasts(claim.left, claim.needs, 0, deadline)

    def _unanswered(self, words: Words) -> int:
        """The letters to which the host has no reply that both costs and keeps all the words."""
        misses = self.objective == "misses"
        return self.spelling.letters(words.some if misses else words.some ^ words.every)


def ones(bits: int) -> Iterator[int]:
    """The numbers of the bits that are set."""
    while bits:
        yield (number := bits.bit_length() - 1)
        bits ^= 1 << number


def _field(saved: dict[str, Any], name: str, kind: type) -> Any:
    if type(saved.get(name)) is not kind:
        raise Unreadable(f"the proof lacks a field {name!r} of type {kind.__name__}")
    return saved[name]


def _items(saved: dict[str, Any], name: str, kind: type) -> list[Any]:
    items: list[Any] = _field(saved, name, list)
    if any(type(item) is not kind for item in items):
        raise Unreadable(f"the proof's {name!r} are not all of type {kind.__name__}")
    return items


def _pick(items: list[Any], number: int) -> Any:
    if not 0 <= number < len(items):
        raise Invalid(f"a claim rests on number {number}, which does not come before it")
    return items[number]


def main(arguments: list[str]) -> int:
    if len(arguments) != 2:
        print(__doc__, file=sys.stderr)
        return 2
    try:
        text = Path(arguments[0]).read_text(encoding="utf-8-sig")
        proof = Proof(json.loads(Path(arguments[1]).read_bytes()))
        proof.check((text.lower().replace("ς", "σ") if proof.case == "fold" else text).split())
    except Invalid as error:
        print(f"Not proven: {error}.")
        return 1
    except (OSError, ValueError, RecursionError, Unreadable) as error:
        print(f"Error: {error}.", file=sys.stderr)
        return 2
    position = proof.board + (f", with {proof.missed} missed" if proof.missed else "")
    print(f"Proven: from {position}, the host can force {proof.bound} {proof.objective}.")
    return 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
