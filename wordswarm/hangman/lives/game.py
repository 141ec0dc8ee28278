"""The game with lives. The root asks, round by round, for an ever higher bound on the loss."""

from wordswarm.base.fields import Json
from wordswarm.hangman.core.game import SCOUTS_SHARE, TreeGame
from wordswarm.hangman.core.state import Subtree
from wordswarm.hangman.lives.tables import EXACT
from wordswarm.hangman.lives.units import chances

# A round doubles the lower bound or closes this share of the gap, whichever is less, but adds at
# least that share of the upper bound. The memo carries most of its work into the next.
_ROUND_SHARE, _LEAST_ROUND = 1 / 2, 1 / 24
# After this many steps, about two minutes' worth, a round adds just that least share, since a large
# one could leave the bound standing for most of an hour. It adds some 5% to a long proof.
_LONG_JOB = 20 * 10**9
_SCOUTS_LEAD = 1 / 16  # of a slice: it takes no more to find a good limit for a small job
_SCOUTS_YOUTH = 1  # slices, in which scouts get as many steps as subtrees


class LivesGame(TreeGame):
    slices, root = "wordswarm.hangman.lives.slices", "root"

    def root_subtree(self, upper: int) -> Subtree:
        state = self.state
        root = state.subtrees.get(self.root) or Subtree(within=-1, lives=self.request.lives or 0)
        within, least = root.within, upper * _LEAST_ROUND
        if within < state.lower:
            gap = upper - state.lower
            within = state.lower + int(max(min(gap * _ROUND_SHARE, state.lower), least))
        if state.subtree_steps > _LONG_JOB:
            within = min(within, state.lower + int(least))
        if (within := min(within, upper - 1)) != root.within:
            root.within, root.due = within, True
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
