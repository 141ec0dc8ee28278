"""The three kinds of slice: the opening, a scout and a subtree."""

import base64
from collections.abc import Callable
from dataclasses import dataclass, field

from wordswarm.hangman import memo
from wordswarm.hangman.models import Objective
from wordswarm.hangman.solver import Failure, Puzzle, Solver, Strategy, Subset, cached_puzzle
from wordswarm.hangman.state import Verdict
from wordswarm.models import Json
from wordswarm.search import Watch

_SHOWN_WORDS = 100
_LESSONS = 4096  # that a slice passes on
_MAX_PARTS = 32
_MAX_WIDTH = 255


def run(words: tuple[str, ...], objective: Objective, work: Json, watch: Watch) -> Json:
    """The outcome of a slice. Each of its fields is optional, and true by itself."""
    puzzle = cached_puzzle(words, objective)
    if work["kind"] == "opening":
        return _opening(words, Solver(puzzle, None, memo.table(), watch.stopped))
    solver = Solver(puzzle, puzzle.lines(watch.stopped), memo.table(), watch.stopped)
    for lessons in work["lessons"]:
        solver.learn(base64.b64decode(lessons))
    if work["kind"] == "scout":
        outcome = _scout(solver, work, puzzle.game.hits.size)
    else:
        outcome = _Split(solver, work, watch.stopped).outcome()
    lessons = base64.b64encode(solver.lessons(_LESSONS)).decode()
    return outcome | {"nodes": solver.nodes, "steps": solver.steps, "lessons": lessons}


def warm() -> None:
    """Calls every kernel once."""
    puzzle = Puzzle(("ab", "cd"), "guesses")
    solver = Solver(puzzle, puzzle.lines(lambda: False), memo.empty(2), lambda: False)
    subset = solver.subset()
    solver.greedy(subset)
    next(solver.replies(subset, solver.options(subset, 1)[0]))
    solver.record(subset, 0, None)
    solver.learn(solver.lessons(1))


def _opening(words: tuple[str, ...], solver: Solver) -> Json:
    """A first answer, with no search."""
    outcome = {"candidates": len(words), "words": words[:_SHOWN_WORDS]}
    if len(words) == 1:
        return outcome | {"upper": 0, "strategy": ""}
    strategy = solver.greedy(solver.subset())
    if isinstance(strategy, Failure):
        return {}
    lower = solver.lower_bound(solver.subset(), 0)
    return outcome | _improvement(strategy) | {"lower": lower, "nodes": solver.nodes}


def _improvement(strategy: Strategy) -> Json:
    return {"upper": strategy.cost, "strategy": strategy.guesses}


def _scout(solver: Solver, work: Json, size: int) -> Json:
    """Looks for a better strategy among the best-looking letters, ever more widely."""
    everything = solver.subset()
    lower, upper, width = (
        solver.lower_bound(everything, work["lower"]),
        work["upper"],
        work["width"],
    )
    until = max(work["steps"], 200 * size)  # enough to write out a strategy, however long the list
    outcome: Json = {}
    while lower < upper and width < _MAX_WIDTH:
        found = solver.search(everything, upper - 1, until, width)
        if isinstance(found, Strategy):
            outcome, upper = _improvement(found), found.cost
        elif found is Failure.REFUTED:
            lower = upper
        elif found is Failure.TOO_NARROW:
            width += 1
        else:
            break
    return outcome | {"lower": lower, "width": width}


@dataclass
class _Split:
    """Searches a subtree one reply at a time, so that what does not finish can be handed on.

    `work["known"]` has verdicts on replies, and `work["busy"]` the replies that others search.
    """

    solver: Solver
    work: Json
    stopped: Callable[[], bool]
    costly: dict[str, Verdict] = field(default_factory=dict)
    parts: dict[str, Json] = field(default_factory=dict)  # one open reply to each letter
    further: dict[str, Json] = field(default_factory=dict)  # the first open letter's other replies

    def outcome(self) -> Json:
        subset = self.solver.subset(self.work["guessed"], self.work["word"])
        verdict = self._verdict(subset)
        if verdict is None:
            parts = list((self.parts | self.further).items())[:_MAX_PARTS]
            return {"verdicts": self.costly, "parts": parts}
        self.solver.record(subset, self.work["within"], verdict[0] if verdict else None)
        return {"verdict": verdict}

    def _verdict(self, subset: Subset) -> Verdict | None:
        for guess in self.solver.options(subset, self.work["within"]):
            pieces: dict[int, str] = {}
            replies = self.solver.replies(subset, guess)
            for reply in replies:
                piece = self._reply_verdict(reply)
                if piece is None:
                    if not self.parts:
                        self.further = dict(map(self._part, filter(self._is_hard, replies)))
                    self.parts.update([self._part(reply)])
                    break
                if piece is False:
                    if not reply.cost:  # a subset fails with all of the cost to spend
                        return False
                    break
                pieces[reply.hit] = piece
            else:
                return guess + "".join(pieces[hit] for hit in sorted(pieces))
        return None if self.parts else False

    def _reply_verdict(self, reply: Subset) -> Verdict | None:
        if len(reply.words) == 1:
            return ""
        key, part = self._part(reply)
        known: dict[str, Verdict] = self.work["known"]
        if key in known or key in self.work["busy"]:
            return known.get(key)
        began = self.solver.steps
        found = self.solver.search(reply, part["within"], self.work["steps"])
        if found is Failure.UNFINISHED:
            return None
        verdict: Verdict = isinstance(found, Strategy) and found.guesses
        if self.solver.steps - began > self.work["steps"] // 20:
            self.costly[key] = verdict
        return verdict

    def _is_hard(self, reply: Subset) -> bool:
        key, part = self._part(reply)
        return len(reply.words) - 1 > part["within"] and key not in self.work["known"]

    def _part(self, reply: Subset) -> tuple[str, Json]:
        within = self.work["within"] - reply.cost
        key = "".join(f"{half % 2**64:016x}" for half in reply.key) + f"/{within}"
        return key, {"guessed": reply.guessed, "word": int(reply.words[0]), "within": within}
