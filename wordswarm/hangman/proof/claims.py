"""The claims of a proof in the making, and which of them bear on a position.

A claim bears on every position that all its words fit, and not only on the one that it was made
for. Claims name few words, so this is what keeps a proof far smaller than the search.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from wordswarm.contract import Json
from wordswarm.hangman.proof.checker import Line, Spelling, Words, ones


@dataclass(eq=False)
class HeldLine:
    """A board and its words, as the proof lists them and as the checker reads them."""

    board: str
    words: Sequence[str]
    read: Line


@dataclass(eq=False, slots=True)
class Claim:
    """Some words need at least so much. They are one word, a line's, or those of the parts."""

    needs: int
    words: Words
    word: str = ""
    line: HeldLine | None = None
    after: str = ""
    parts: Sequence["Claim"] = ()
    answers: int = 0  # the letters that have a reply which costs, and keeps all the words


@dataclass
class _Level:
    """The claims that need the same. A set of them has a bit for each."""

    claims: list[Claim] = field(default_factory=list)
    replying: dict[int, int] = field(default_factory=lambda: defaultdict(int))  # by `_reply`
    answering: dict[int, int] = field(default_factory=lambda: defaultdict(int))  # by letter


class Claims:
    def __init__(self, spelling: Spelling, length: int, misses: bool) -> None:
        self._spelling, self._misses = spelling, misses
        self._letters = len(spelling.numbers)
        self._column = sum(1 << place * self._letters for place in range(length))
        self._levels: dict[int, _Level] = defaultdict(_Level)
        self.count = 0

    def add(self, claim: Claim) -> Claim:
        level, words, everything = self._levels[claim.needs], claim.words, (1 << self._letters) - 1
        agreed, bit = everything & ~self.splitting(words), 1 << len(level.claims)
        claim.answers = everything & ~self._spelling.letters(words.some) if self._misses else agreed
        for letter in ones(agreed):
            level.replying[self._reply(letter, words.every)] |= bit
        for letter in ones(claim.answers):
            level.answering[letter] |= bit
        level.claims.append(claim)
        self.count += 1
        return claim

    def join(self, parts: Sequence[Claim], needs: int) -> Claim:
        return self.add(Claim(needs, union(parts), parts=parts))

    def splitting(self, words: Words) -> int:
        return self._spelling.letters(words.some ^ words.every)

    def find(
        self,
        guessed: Iterable[int],
        word: int,
        needs: int,
        letter: int | None = None,
        wish: int = 0,
    ) -> Claim | None:
        """A claim of at least `needs` whose words reply to some guesses as one word does.

        It answers `letter`, and as many of the letters in `wish` as a greedy choice gets.
        """
        replies = [self._reply(guess, word) for guess in guessed]
        for level in (self._levels[each] for each in (needs, needs + 1)):
            found = (1 << len(level.claims)) - 1 if letter is None else level.answering[letter]
            for reply in replies:
                found &= level.replying.get(reply, 0)
            if found:
                for wished in ones(wish):
                    found = found & level.answering[wished] or found
                return level.claims[(found & -found).bit_length() - 1]
        return None

    def _reply(self, letter: int, word: int) -> int:
        """A number for a letter together with its places in a word."""
        return (word >> letter & self._column) * self._letters + letter


def union(parts: Iterable[Claim]) -> Words:
    some, every = 0, -1
    for part in parts:
        some, every = some | part.words.some, every & part.words.every
    return Words(some, every)


def written(last: Claim, spelling: Spelling) -> Json:
    """The `lines` and `claims` of a proof: what the last claim rests on, and no more."""
    numbers: dict[Claim, int] = {}
    _number(last, numbers)
    used: dict[HeldLine, int] = defaultdict(int)
    for claim in numbers:
        if claim.line:
            used[claim.line] |= claim.line.read.without(spelling.numbers[c] for c in claim.after)
    lines = {line: number for number, line in enumerate(used)}

    def words_of(line: HeldLine) -> list[str]:
        spelt = {line.read.words(1 << word).some for word in ones(used[line])}
        return sorted(word for word in line.words if spelling.bits(word) in spelt)

    def reason(claim: Claim) -> Json:
        if claim.line:
            return {"line": lines[claim.line], "after": claim.after}
        return {"word": claim.word} if claim.word else {"from": [numbers[p] for p in claim.parts]}

    return {
        "lines": [{"board": line.board, "words": words_of(line)} for line in lines],
        "claims": [{"needs": claim.needs, **reason(claim)} for claim in numbers],
    }


def _number(claim: Claim, numbers: dict[Claim, int]) -> None:
    if claim not in numbers:
        for part in claim.parts:
            _number(part, numbers)
        numbers[claim] = len(numbers)
