"""The game with lives.

The root asks for the least loss, which shows nothing until the end. So beside it *rounds* ask for
an ever higher bound on that loss. Their subtrees are *rough*, and kept apart from the root's.
"""

import math
from collections.abc import Collection

from wordswarm.base.fields import Json
from wordswarm.contract.search import Capacity, Slice
from wordswarm.hangman.core.game import ROUND, SCOUTS_SHARE, TreeGame
from wordswarm.hangman.core.state import Outcome, Subtree, Work
from wordswarm.hangman.lives.tables import EXACT
from wordswarm.hangman.lives.units import chances
from wordswarm.hangman.verify import word_rows
from wordswarm.lists.spelling import spelt
from wordswarm.lists.wordlist import WordList

_ROUNDS_SHARE = 3 / 4  # of the steps, at most. The proof has use for most of what they learn.
# The bound moves when a round ends, so one is meant to take this share of all the rounds so far.
_ROUND_SHARE = 1 / 8
_OVERRUN, _CUT = 3, 4  # one that takes so many times as long has its stride cut to a quarter
_MOST_STRIDE = 1 / 6  # of the gap
_SCOUTS_LEAD = 1 / 16  # of a slice: it takes no more to find a good limit for a small job
_SCOUTS_YOUTH = 1  # slices, in which scouts get as many steps as subtrees


class LivesGame(TreeGame):
    slices, root = "wordswarm.hangman.lives.slices", "root"

    def plan(self, capacity: Capacity, slice_steps: int) -> list[Slice[Work]]:
        if self.state.subtrees and self.state.upper:
            self._pace(self.state.upper - self.state.lower, max(1, slice_steps) * capacity.workers)
        return super().plan(capacity, slice_steps)

    def _pace(self, gap: int, fleet_steps: int) -> None:
        """Begins the next round if this one is over, or a smaller one if it has taken too long."""
        state, lives, most = self.state, self.request.lives or 0, gap * _MOST_STRIDE
        asked = state.subtrees.setdefault(ROUND, Subtree(within=-1, lives=lives, rough=True))
        meant = _ROUND_SHARE * state.rough_steps + fleet_steps / 2
        took = max(1, state.rough_steps - state.rough_before)
        if asked.within < state.lower:
            stride = state.stride * min(2, meant / took) if state.stride else most
        elif took > _OVERRUN * meant:
            stride = (asked.within - state.lower) / _CUT
        else:
            return
        state.stride, state.rough_before = int(min(most, stride)) + 1, state.rough_steps
        asked.within, asked.due = state.lower + state.stride - 1, True

    def due(self, capacity: Capacity) -> list[str]:
        state, proof = self.state, super().due(capacity)
        if state.rough_steps >= _ROUNDS_SHARE * (state.rough_steps + state.proof_steps):
            return proof
        rounds = self._subtrees.ranked(ROUND, capacity.open)
        return rounds[: math.ceil(_ROUNDS_SHARE * capacity.workers)] + proof

    def merge(self, key: str, outcome: Outcome, open_keys: frozenset[str]) -> Collection[str]:
        if (subtree := self.state.subtrees.get(key)) and subtree.rough:
            self.state.rough_steps += outcome.steps
        elif subtree:
            self.state.proof_steps += outcome.steps
        return super().merge(key, outcome, open_keys)

    def root_subtree(self, upper: int) -> Subtree:
        root = self.state.subtrees.get(self.root)
        root = root or Subtree(within=-1, lives=self.request.lives or 0)
        if root.within != upper - 1:
            root.within, root.due = upper - 1, True
        return root

    def scouts_steps(self, slice_steps: int) -> int:
        steps = self.state.subtree_steps
        earned = _SCOUTS_LEAD * slice_steps + min(steps, _SCOUTS_YOUTH * slice_steps)
        owed = int(earned + SCOUTS_SHARE * steps) - self.state.scout_steps
        worthwhile = owed >= max(1, min(slice_steps, self.state.scout_steps) // 2)
        return min(owed, max(1, slice_steps)) if worthwhile and self.state.width < EXACT else 0

    def answer(self, upper: int) -> tuple[Json, float, float]:
        state, words = self.state, self.state.candidates
        weight = state.weight or (words, 0)
        share, share_bound = chances(*weight, state.lower, upper)
        lost, commonest_lost = state.lost_words, state.commonest_lost_words
        if not state.weight:
            lost, commonest_lost = upper, state.commonest_loss
        best, bound = (share, share_bound) if state.weight else (words - upper, words - state.lower)
        answer = {
            "lower_bound": best,
            "upper_bound": bound,
            "reason": None,
            "host": self.request.host or "even",
            "share": share,
            "share_bound": share_bound,
            "words_won": words - lost,
            "commonest_wins": words - commonest_lost,
            "commonest_share": chances(*weight, 0, state.commonest_loss)[0],
            "lost": state.lost,
        }
        return answer, best, bound

    def words(self, wordlist: WordList) -> object:
        hosted = self.request.model_copy(update={"host": self.request.host or "even"})
        return spelt(word_rows(self.tree(wordlist), hosted, wordlist), hosted.case)
