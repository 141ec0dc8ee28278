"""The game of fewest guesses or misses. The root asks whether the lower bound can be met."""

from wordswarm.contract import Capacity, Json, Slice
from wordswarm.hangman.core.game import LINES, SCOUTS_SHARE, TreeGame
from wordswarm.hangman.core.state import NO_LIMIT, OpeningWork, Subtree, Work

_SCOUTS_LEAD = 1.2  # slices' worth of steps that scouts get before subtrees get any


class MinimaxGame(TreeGame):
    slices = "wordswarm.hangman.minimax.slices"

    @property
    def root(self) -> str:
        return f"root/{self.state.lower}"

    def plan(self, capacity: Capacity, slice_steps: int) -> list[Slice[Work]]:
        """While one worker finds the first answer, another finds the lines for them all."""
        planned = super().plan(capacity, slice_steps)
        wanted = self.state.upper is None and not self.state.lined and LINES not in capacity.open
        if wanted and capacity.workers > 1 and len(planned) < capacity.slices:
            planned.append(Slice(LINES, OpeningWork(kind="lines", costly_steps=NO_LIMIT)))
        return planned

    def root_subtree(self, upper: int) -> Subtree:
        return self.state.subtrees.get(self.root) or Subtree(within=self.state.lower)

    def scouts_steps(self, slice_steps: int) -> int:
        earned = _SCOUTS_LEAD * slice_steps + SCOUTS_SHARE * self.state.subtree_steps
        return max(1, slice_steps) if self.state.scout_steps < earned else 0

    def answer(self, upper: int) -> tuple[Json, float, float]:
        lower, (shown, why) = self.state.lower, self.state.reason or (None, None)
        reason = why if shown == lower else None
        return {"lower_bound": lower, "upper_bound": upper, "reason": reason}, upper, lower
