"""The open subtrees of a job: which wait for which, and which are most worth a slice.

A subtree's verdicts, on its parts and on itself, are one fact that lasts as long as it does. So
what a job stores grows with its workers, and not with its time.
"""

from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property
from heapq import heappop, heappush

from wordswarm.contract import Facts
from wordswarm.hangman.core.state import OWN, Outcome, Subtree, TreeState, Verdict

_POORER_LEAD = 100  # in bets


@dataclass
class Subtrees:
    """Only schedules: a verdict comes from a slice, run again when one of its parts is settled."""

    state: TreeState
    facts: Facts

    def ranked(self, root: str, open_keys: frozenset[str]) -> list[str]:
        """The subtrees that are due, the least speculative first, and then in one worker's order.

        A subtree's first part and those that have begun are as much needed as it is. Starting any
        other is a bet that it will be needed. While the subtree itself is being searched from the
        front, bets are taken from the back. The same words with a life fewer come before all the
        rest, since what is learned of them cuts the rest short.
        """
        subtrees, ranked, seen = self.state.subtrees, [], set()
        heap: list[tuple[int, tuple[int, ...], str]] = [(0, (), root)]
        while heap:
            bets, path, key = place = heappop(heap)
            if key in seen:
                continue
            seen.add(key)
            subtree = subtrees[key]
            if subtree.due:
                ranked.append(place)
            for index, part in enumerate(subtree.parts[:: -1 if subtree.due else 1]):
                needed = self._has_begun(part, open_keys) or not (index or subtree.due)
                poorer = not subtree.guess and subtrees[part].lives < subtree.lives
                more = -_POORER_LEAD if poorer else not needed
                heappush(heap, (bets + more, (*path, index), part))
        return [key for *_, key in sorted(ranked)]

    def busy(self, key: str, open_keys: frozenset[str]) -> list[str]:
        """A subtree's parts that other slices search."""
        return [part for part in self.state.subtrees[key].parts if self._has_begun(part, open_keys)]

    def merge(self, key: str, outcome: Outcome) -> None:
        """Folds in what a subtree's slice found. It touches only that subtree's kin."""
        subtrees, verdict = self.state.subtrees, outcome.verdicts.get(OWN, Verdict())
        if not (subtree := subtrees.get(key)) or not (outcome.verdicts or outcome.parts):
            return
        if (parents := self._parents[key]) and verdict.answers(subtree):
            for name in sorted(parents):
                subtrees[name].due = True
                self._note(name, {key: verdict})
                self._set_parts(name, [part for part in subtrees[name].parts if part != key])
            return
        known, parts = self._note(key, outcome.verdicts), []
        for part, question in outcome.parts.items():
            if not known.get(part, Verdict()).answers(question):
                parts.append(part)
                asked = subtrees.setdefault(part, Subtree(**dict(question)))
                if asked.within != question.within:
                    asked.within, asked.due = question.within, True
                asked.least_miss = question.least_miss
        subtree.due = outcome.stopped or not parts or len(parts) < len(outcome.parts)
        if outcome.stopped:  # before it had named all its parts
            parts = list(dict.fromkeys(parts + subtree.parts))
        self._set_parts(key, parts)

    def clear(self) -> None:
        subtrees, self.state.subtrees = self.state.subtrees, {}
        self._parents.clear()
        self.facts.put({f"verdict:{key}": None for key in subtrees if subtrees[key].known})

    @cached_property
    def _parents(self) -> defaultdict[str, set[str]]:
        parents = defaultdict(set)
        for key, subtree in self.state.subtrees.items():
            for part in subtree.parts:
                parents[part].add(key)
        return parents

    def _set_parts(self, key: str, parts: list[str]) -> None:
        """Also drops the subtrees that none then needs."""
        subtrees, parents, gone = self.state.subtrees, self._parents, []
        for part in parts:
            parents[part].add(key)
        cut = [(key, part) for part in subtrees[key].parts if part not in parts]
        subtrees[key].parts = parts
        while cut:
            parent, part = cut.pop()
            parents[part].remove(parent)
            if not parents[part]:
                dropped = subtrees.pop(part)
                cut += [(part, below) for below in dropped.parts]
                gone += [f"verdict:{part}"] * bool(dropped.known)
        self.facts.put(dict.fromkeys(gone))

    def _has_begun(self, key: str, open_keys: frozenset[str]) -> bool:
        subtree = self.state.subtrees[key]
        return key in open_keys or bool(subtree.parts or subtree.known)

    def _note(self, key: str, found: dict[str, Verdict]) -> dict[str, Verdict]:
        """Adds to a subtree's verdicts, and gives them all."""
        name = f"verdict:{key}"
        stored = self.facts.get([name]).get(name, {}) if self.state.subtrees[key].known else {}
        known = {part: Verdict(**it) for part, it in stored.items()}
        if found:
            known |= {part: it & known.get(part, Verdict()) for part, it in found.items()}
            stored = {part: it.model_dump(exclude_defaults=True) for part, it in known.items()}
            self.facts.put({name: stored})
            self.state.subtrees[key].known = [key]
        return known
