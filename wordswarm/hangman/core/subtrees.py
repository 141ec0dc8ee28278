"""The open subtrees of a job: which wait for which, and which are most worth a slice.

A subtree's verdicts, on its parts and on itself, are one fact that lasts as long as it does. So
what a job stores grows with its workers, and not with its time.
"""

from dataclasses import dataclass
from heapq import heappop, heappush

from wordswarm.contract.search import Facts
from wordswarm.hangman.core.state import OWN, Outcome, Subtree, TreeState, Verdict


@dataclass
class Subtrees:
    """Only schedules: a verdict comes from a slice, run again when one of its parts is settled."""

    state: TreeState
    facts: Facts
    root: str  # the key of the subtree that has all the candidates

    def ranked(self, open_keys: frozenset[str]) -> list[str]:
        """The subtrees that are due, the least speculative first.

        A subtree's first part and those that have begun are as much needed as it is. Starting any
        other is a bet that it will be needed. While the subtree itself is being searched from the
        front, bets are taken from the back.
        """
        ranked, seen = [], set()
        heap = [(0, 0, 0, self.root)]
        while heap:
            bets, _, depth, key = heappop(heap)
            if key in seen:
                continue
            seen.add(key)
            subtree = self.state.subtrees[key]
            if subtree.due:
                ranked.append(key)
            for index, part in enumerate(subtree.parts[:: -1 if subtree.due else 1]):
                needed = self._has_begun(part, open_keys) or not (index or subtree.due)
                heappush(heap, (bets + (not needed), index + subtree.due, depth + 1, part))
        return ranked

    def busy(self, key: str, open_keys: frozenset[str]) -> list[str]:
        """A subtree's parts that other slices search."""
        return [part for part in self.state.subtrees[key].parts if self._has_begun(part, open_keys)]

    def merge(self, key: str, outcome: Outcome) -> None:
        """Folds in what a subtree's slice found."""
        subtrees, verdict = self.state.subtrees, outcome.verdicts.get(OWN, Verdict())
        if not (subtree := subtrees.get(key)) or not (outcome.verdicts or outcome.parts):
            return
        if key != self.root and verdict.answers(subtree):
            for name, parent in subtrees.items():
                if key in parent.parts:
                    parent.parts.remove(key)
                    parent.due = True
                    self._note(name, {key: verdict})
            return
        known = self._note(key, outcome.verdicts)
        if key == self.root and not outcome.parts:  # a round is over, and its parts serve the next
            subtree.due = True
            return
        subtree.parts = []
        for part, question in outcome.parts.items():
            if not known.get(part, Verdict()).answers(question):
                subtree.parts.append(part)
                asked = subtrees.setdefault(part, Subtree(**dict(question)))
                if asked.within != question.within:
                    asked.within, asked.due = question.within, True
        subtree.due = not subtree.parts or len(subtree.parts) < len(outcome.parts)

    def prune(self, root: Subtree | None) -> None:
        """Keeps this root, and the subtrees that it still needs."""
        before, kept = self.state.subtrees, {}
        keys = [self.root] if root else []
        while keys:
            if (key := keys.pop()) not in kept:
                kept[key] = root if root and key == self.root else before[key]
                keys += kept[key].parts
        self.state.subtrees = kept
        self.facts.put(
            {f"verdict:{key}": None for key in before.keys() - kept if before[key].known}
        )

    def _has_begun(self, key: str, open_keys: frozenset[str]) -> bool:
        subtree = self.state.subtrees[key]
        return key in open_keys or bool(subtree.parts or subtree.known)

    def _note(self, key: str, found: dict[str, Verdict]) -> dict[str, Verdict]:
        """Adds to a subtree's verdicts, and gives them all."""
        name = f"verdict:{key}"
        known = {part: Verdict(**it) for part, it in self.facts.get([name]).get(name, {}).items()}
        if found:
            known |= {part: it & known.get(part, Verdict()) for part, it in found.items()}
            stored = {part: it.model_dump(exclude_defaults=True) for part, it in known.items()}
            self.facts.put({name: stored})
            self.state.subtrees[key].known = [key]
        return known
