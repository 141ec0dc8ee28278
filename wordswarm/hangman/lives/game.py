"""The game with lives. The root asks, round by round, for an ever higher bound on the loss."""

from wordswarm.base.fields import Json
from wordswarm.contract.search import Capacity, Slice
from wordswarm.hangman.core.game import SCOUTS_SHARE, TreeGame
from wordswarm.hangman.core.state import Subtree, Work
from wordswarm.hangman.lives.tables import EXACT
from wordswarm.hangman.lives.units import chances
from wordswarm.hangman.verify import word_rows
from wordswarm.lists.spelling import spelt
from wordswarm.lists.wordlist import WordList

# The bound moves when a round ends, but each round repeats some of the last. So one is meant to
# take this share of the job so far, or so many slices of each worker if that is more.
_ROUND_SHARE, _ROUND_SLICES = 1 / 6, 25
_OVERRUN, _CUT = 2, 4  # one that takes so many times as long has its stride cut to a quarter
_FIRST_STRIDE = 1 / 24  # of the upper bound
_SCOUTS_LEAD = 1 / 16  # of a slice: it takes no more to find a good limit for a small job
_SCOUTS_YOUTH = 1  # slices, in which scouts get as many steps as subtrees


class LivesGame(TreeGame):
    slices, root = "wordswarm.hangman.lives.slices", "root"

    def plan(self, capacity: Capacity, slice_steps: int) -> list[Slice[Work]]:
        if (root := self.state.subtrees.get(self.root)) and self.state.upper:
            self._pace(root, self.state.upper, max(1, slice_steps) * capacity.workers)
        return super().plan(capacity, slice_steps)

    def _pace(self, root: Subtree, upper: int, fleet_steps: int) -> None:
        """Begins the next round if this one is over, or a smaller one if it has taken too long."""
        state = self.state
        meant = max(_ROUND_SLICES * fleet_steps, _ROUND_SHARE * state.subtree_steps)
        took = max(1, state.subtree_steps - state.round_began)
        if root.within < state.lower:
            most = max(state.lower, upper * _FIRST_STRIDE)
            stride = min(most, state.stride * max(1, meant / took)) if state.stride else most
        elif took > _OVERRUN * meant:
            stride = (root.within - state.lower) / _CUT
        else:
            return
        state.stride, state.round_began = int(stride) + 1, state.subtree_steps
        root.within, root.due = min(state.lower + state.stride, upper) - 1, True

    def root_subtree(self, upper: int) -> Subtree:
        root = self.state.subtrees.get(self.root)
        root = root or Subtree(within=-1, lives=self.request.lives or 0)
        if root.within >= upper:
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
