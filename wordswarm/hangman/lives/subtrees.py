"""The open subtrees of a job with lives.

A subtree's verdicts, on its parts and on itself, are one fact that lasts as long as it does. So
what a job stores grows with its workers, and not with its time.
"""

from wordswarm.base.fields import Json
from wordswarm.contract.search import Facts
from wordswarm.hangman.core.state import (
    EXACT,
    OWN,
    HangmanState,
    Loss,
    LossWork,
    Outcome,
    Subtree,
    Work,
)
from wordswarm.hangman.core.subtrees import SCOUTS_SHARE, Subtrees

# A round doubles the lower bound or closes this share of the gap, whichever is less, but adds at
# least that share of the upper bound. The memo carries most of its work into the next.
_ROUND_SHARE, _LEAST_ROUND = 1 / 2, 1 / 24
# After this many steps, about two minutes' worth, a round adds just that least share, since a large
# one could leave the bound standing for most of an hour. It adds some 5% to a long proof.
_LONG_JOB = 20 * 10**9
_SCOUTS_LEAD = 1 / 16  # of a slice: it takes no more to find a good limit for a small job
_SCOUTS_YOUTH = 1  # slices, in which scouts get as many steps as subtrees


class LossSubtrees(Subtrees):
    """The root asks, round by round, for an ever higher lower bound on the loss."""

    def __init__(self, state: HangmanState, facts: Facts, lives: int) -> None:
        super().__init__(state, facts)
        self._lives = lives

    @property
    def root(self) -> str:
        return "root"

    def scouts_steps(self, slice_steps: int) -> int:
        steps = self.state.subtree_steps
        earned = _SCOUTS_LEAD * slice_steps + min(steps, _SCOUTS_YOUTH * slice_steps)
        owed = int(earned + SCOUTS_SHARE * steps) - self.state.scout_steps
        worthwhile = owed >= max(1, min(slice_steps, self.state.scout_steps) // 2)
        return min(owed, max(1, slice_steps)) if worthwhile and self.state.width < EXACT else 0

    def work(self, key: str, fields: Json, verdicts: Json) -> Work:
        last = self.state.upper - 1 if key == self.root and self.state.upper else None
        return LossWork(**fields, last_within=last, known=verdicts.get(f"verdict:{key}", {}))

    def merge(self, key: str, outcome: Outcome) -> None:
        subtree, loss = self.state.subtrees.get(key), outcome.losses.get(OWN, Loss())
        if key == self.root:
            self.take_bounds(outcome)
        if subtree is None:
            return
        if key != self.root and loss.answers(subtree.within):
            for parent in self._wake([key]):
                self._note(parent, {key: loss})
            return
        known = self._note(key, outcome.losses)
        parts = {
            part: question
            for part, question in outcome.parts.items()
            if not known.get(part, Loss()).answers(question.within)
        }
        if key == self.root and not outcome.parts:  # a round is over, and its parts serve the next
            subtree.due = True
            return
        self._wait(subtree, parts)
        subtree.due = not parts or len(parts) < len(outcome.parts)
        for part, question in parts.items():
            asked = self.state.subtrees[part]
            if asked.within != question.within:
                asked.within, asked.due = question.within, True

    def take_bounds(self, outcome: Outcome) -> None:
        state, loss = self.state, outcome.losses.get(OWN, Loss())
        if outcome.candidates:
            state.commonest_loss = loss.upper
        state.lower = max(state.lower, loss.lower)
        if loss.strategy is not None and self._improve(loss.upper, loss.strategy):
            state.lost = loss.lost

    def prune(self) -> None:
        before = self.state.subtrees
        super().prune()
        ended = [key for key in before.keys() - self.state.subtrees.keys() if before[key].known]
        self.facts.put({f"verdict:{key}": None for key in ended})

    def _root_subtree(self) -> Subtree:
        state = self.state
        assert state.upper is not None
        root = state.subtrees.get(self.root) or Subtree(within=-1, lives=self._lives)
        within, least = root.within, state.upper * _LEAST_ROUND
        if within < state.lower:
            gap = state.upper - state.lower
            within = state.lower + int(max(min(gap * _ROUND_SHARE, state.lower), least))
        if state.subtree_steps > _LONG_JOB:
            within = min(within, state.lower + int(least))
        if (within := min(within, state.upper - 1)) != root.within:
            root.within, root.due = within, True
        return root

    def _note(self, key: str, losses: dict[str, Loss]) -> dict[str, Loss]:
        """Adds to a subtree's verdicts, and gives them all."""
        name = f"verdict:{key}"
        known = {part: Loss(**loss) for part, loss in self.facts.get([name]).get(name, {}).items()}
        known |= {part: loss & known.get(part, Loss()) for part, loss in losses.items()}
        stored = {part: loss.model_dump(exclude_defaults=True) for part, loss in known.items()}
        self.facts.put({name: stored})
        self.state.subtrees[key].known = [key]
        return known
