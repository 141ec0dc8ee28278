"""The game of fewest guesses or misses. The root asks whether the lower bound can be met."""

from wordswarm.base.fields import Json
from wordswarm.hangman.core.game import SCOUTS_SHARE, TreeGame
from wordswarm.hangman.core.state import Subtree

_SCOUTS_LEAD = 1.2  # slices' worth of steps that scouts get before subtrees get any


class MinimaxGame(TreeGame):
    slices = "wordswarm.hangman.minimax.slices"

    @property
    def root(self) -> str:
        return f"root/{self.state.lower}"

    def root_subtree(self, upper: int) -> Subtree:
        return self.state.subtrees.get(self.root) or Subtree(within=self.state.lower)

    def scouts_steps(self, slice_steps: int) -> int:
        earned = _SCOUTS_LEAD * slice_steps + SCOUTS_SHARE * self.state.subtree_steps
        return max(1, slice_steps) if self.state.scout_steps < earned else 0

    def answer(self, upper: int) -> tuple[Json, float, float]:
        lower, (shown, why) = self.state.lower, self.state.reason or (None, None)
        reason = why if shown == lower else None
        return {"lower_bound": lower, "upper_bound": upper, "reason": reason}, upper, lower
