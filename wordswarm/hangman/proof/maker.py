"""Makes the proof of a lower bound that a search has reached.

The search keeps no record, so that it costs nothing. It is asked again here, from the top down,
and only where no claim in hand and no line settles the matter. It has tables of its own, so the
same words and bound give the same proof in every process.
"""

from collections.abc import Sequence
from functools import cache
from itertools import combinations

import numpy as np

from wordswarm.contract import Json, checkpoint
from wordswarm.errors import ConflictError
from wordswarm.hangman import memo
from wordswarm.hangman.core.subsets import Subset
from wordswarm.hangman.core.tables import BITS, MISS, Array
from wordswarm.hangman.minimax import tables
from wordswarm.hangman.minimax.subsets import CostSearch, Failure, KeptGame
from wordswarm.hangman.minimax.witnesses import family_of, line_of
from wordswarm.hangman.models import Objective
from wordswarm.hangman.proof import kernels
from wordswarm.hangman.proof.checker import Line, Spelling, Words
from wordswarm.hangman.proof.claims import Claim, Claims, HeldLine, union, written

MAX_CLAIMS = 250_000  # under 20 MB of JSON
_MEMO_ENTRIES = 2**21  # 64 MB, if the words are enough to fill it
_PAIRED = 8  # words among which the closest two are sought


def make(words: tuple[str, ...], objective: Objective, bound: int) -> Json:
    """The `lines` and `claims` that prove a true bound on these words. It has checkpoints."""
    if not bound:  # as for a single word, on which no line ever ends
        return {"lines": [], "claims": [{"needs": 0, "word": words[0]}]}
    maker = _Maker(words, objective)
    return written(maker.prove(maker.everything, bound, 0), maker.spelling)


def warm() -> None:
    """Calls each of its own kernels once."""
    maker = _Maker(("ab", "cd"), "guesses")
    maker.warm(maker.everything)


def _heeded() -> bool:
    checkpoint()
    return False


class _Maker:
    """Letters go by the checker's numbers here, and by the game's only where they meet a kernel."""

    def __init__(self, words: tuple[str, ...], objective: Objective) -> None:
        kept = KeptGame(words, objective)
        game, lines = kept.game, kept.lines(_heeded) or tables.no_lines(kept.game)
        self._game, self._words, self._lines = game, words, lines
        self._memo = memo.empty(min(_MEMO_ENTRIES, 64 * len(words) ** 2))
        self._search = CostSearch(kept, lines, self._memo, _heeded)
        everything = self._search.everything
        self.everything = everything._replace(words=everything.words.astype(np.int32))
        self.spelling = Spelling(len(words[0]), kept.alphabet)
        self._alphabet = sorted(kept.alphabet)
        self._in_game = [kept.alphabet.index(letter) for letter in self._alphabet]
        self._bits = [1 << letter % BITS for letter in self._in_game]
        self._commonest = [self.spelling.numbers[letter] for letter in kept.alphabet]
        self._claims = Claims(self.spelling, len(words[0]), game.misses)
        self._scratch, self._status = tables.new_scratch(game), np.zeros(1, tables.STATUS)
        self._tallies = np.zeros((len(game.hit_letter) + len(kept.alphabet) + 1, 3), np.int64)
        self._counts = np.zeros(len(self._scratch.families), np.int64)
        self._spelt = cache(lambda word: self.spelling.bits(words[word]))
        self._line = cache(lambda line: self._held(*line_of(game, words, lines, line)))
        self._family = cache(lambda family: self._held(*family_of(game, words, family)))

    def prove(self, subset: Subset, needs: int, wish: int) -> Claim:
        """A claim on some of a subset that truly needs that much.

        It is the more useful for each letter in `wish` that it answers.
        """
        checkpoint()
        if self._claims.count > MAX_CLAIMS:
            raise ConflictError(f"the proof would pass the limit of {MAX_CLAIMS:,} claims")
        guessed = [self.spelling.numbers[letter] for letter in subset.guessed]
        word = self._spelt(int(subset.words[0]))
        if claim := self._claims.find(guessed, word, needs, wish=wish):
            return claim
        if needs == 0:
            return self._one_word(int(subset.words[0]))
        if claim := self._by_family(subset, guessed, needs, wish):
            return claim
        if needs == 1 and not self._game.misses:
            return self._two_words(subset.words, wish)
        if claim := self._by_line(subset.aids, guessed, needs, wish):
            return claim
        return self._by_replies(subset, guessed, word, needs, wish)

    def warm(self, subset: Subset) -> None:
        self._reply(subset, 0, MISS)
        self._by_family(subset, [], 1, 0)
        self._by_line(subset.aids, [], 1, 0)
        self._known_replies(subset)

    def _by_replies(
        self, subset: Subset, guessed: list[int], word: int, needs: int, wish: int
    ) -> Claim:
        replies, splitting = self._known_replies(subset), 0
        for letter, pair in enumerate(replies):
            for hit, lower in pair:
                splitting |= (lower >= 0) << letter
                if lower >= needs:  # a part of the words needs as much as is asked of them all
                    return self.prove(self._reply(subset, letter, hit), needs, wish)
        parts: list[Claim] = []
        left = splitting
        while left:
            letter = next(letter for letter in self._commonest if left >> letter & 1)
            part = self._claims.find(guessed, word, needs - 1, letter, left)
            part = part or self._line_after(subset, guessed, letter, needs - 1, left)
            if part is None:
                reply = self._hard_reply(subset, letter, needs, replies[letter])
                part = self.prove(reply, needs - reply.cost, left if reply.cost else wish)
            if part.needs >= needs:
                return part
            parts.append(part)
            left = self._claims.splitting(union(parts)) or splitting
            for part in parts:
                left &= ~part.answers
        return self._claims.join(self._fewest(parts), needs)

    def _known_replies(self, subset: Subset) -> list[list[list[int]]]:
        """For each letter, its miss and its hardest hit, each with the memo's bound or -1."""
        known = np.empty((len(self._alphabet), 2, 2), np.int64)
        kernels.hardest_replies(self._game, subset.words, self._memo, self._tallies, known)
        return [*known[self._in_game].tolist()]

    def _fewest(self, parts: list[Claim]) -> list[Claim]:
        """Without the parts that later ones made needless."""
        for needless in parts[:-1]:
            others = [part for part in parts if part is not needless]
            if left := self._claims.splitting(union(others)):
                for part in others:
                    left &= ~part.answers
                parts = parts if left else others
        return parts

    def _hard_reply(
        self, subset: Subset, letter: int, needs: int, known: list[list[int]]
    ) -> Subset:
        """A reply to a letter after which, with its own cost, the words still need that much."""
        for hit, lower in known:
            if lower >= needs - 1 and (hit == MISS or not self._game.misses):
                return self._reply(subset, letter, hit)
        for reply in list(self._search.replies(subset, self._alphabet[letter])):
            if len(reply.words) > needs - reply.cost:
                found = self._search.search(reply, needs - reply.cost - 1, 2**62)
                if found is Failure.REFUTED:
                    return reply
        raise ConflictError("the lower bound does not hold for these words; search again")

    def _reply(self, subset: Subset, letter: int, hit: int) -> Subset:
        """As `CostSearch.replies` would give it, at a fraction of the cost."""
        words, in_game = subset.words.copy(), self._in_game[letter]
        count, key0, key1 = kernels.keep_reply(self._game, words, in_game, hit)
        lines = subset.aids[self._lines.reply[subset.aids, in_game] == hit]
        cost = hit == MISS or not self._game.misses
        guessed = subset.guessed + self._alphabet[letter]
        return Subset(words[:count], (key0, key1), guessed, hit, cost, lines)

    def _line_after(
        self, subset: Subset, guessed: list[int], letter: int, needs: int, wish: int
    ) -> Claim | None:
        among = subset.aids
        if self._game.misses:
            among = among[self._lines.reply[among, self._in_game[letter]] == MISS]
        return self._by_line(among, [*guessed, letter], needs, wish) if needs > 1 else None

    def _by_line(self, among: Array, guessed: list[int], needs: int, wish: int) -> Claim | None:
        played = sum({self._bits[letter] for letter in guessed})
        wished = np.array([self._bits[letter] for letter in self._wished_first(wish)])
        room = self._game.misses, self._scratch, self._status
        line, played = kernels.find_line(self._lines, among, played, needs, wished, *room)
        if line < 0:
            return None
        after = [letter for letter, bit in enumerate(self._bits) if played & bit]
        return self._on_line(self._line(line), after, needs)

    def _by_family(self, subset: Subset, guessed: list[int], needs: int, wish: int) -> Claim | None:
        family, size = kernels.largest_family(self._game, subset.words, self._counts)
        if size <= needs:
            return None
        line, after = self._family(family), list(guessed)
        for letter in self._wished_first(wish):
            if line.read.without([*after, letter]).bit_count() > needs:
                after.append(letter)
        return self._on_line(line, after, needs)

    def _on_line(self, line: HeldLine, after: list[int], needs: int) -> Claim:
        after = sorted({letter for letter in after if line.read.rules_out[letter]})
        words = line.read.words(line.read.without(after))
        spelt = "".join(self._alphabet[letter] for letter in after)
        return self._claims.add(Claim(needs, words, line=line, after=spelt))

    def _one_word(self, word: int) -> Claim:
        bits = self._spelt(word)
        return self._claims.add(Claim(0, Words(bits, bits), self._words[word]))

    def _two_words(self, words: Array, wish: int) -> Claim:
        def splitting(pair: tuple[int, int]) -> tuple[int, int]:
            letters = self.spelling.letters(self._spelt(pair[0]) ^ self._spelt(pair[1]))
            return (letters & wish).bit_count(), letters.bit_count()

        pair = min(combinations(words[:_PAIRED].tolist(), 2), key=splitting)
        return self._claims.join([self._one_word(word) for word in pair], 1)

    def _wished_first(self, wish: int) -> list[int]:
        return sorted(self._commonest, key=lambda letter: ~wish >> letter & 1)

    def _held(self, board: str, words: Sequence[str]) -> HeldLine:
        return HeldLine(board, words, Line(board, words, self.spelling))
