"""The game against the clever host, solved by making strategies as they are needed.

Slices reply to picks, and their strategies join a pool. A linear programme over the pool gives the
guesser's mix, which is the lower bound, and new picks. A proven limit on every reply to some picks
is an upper bound.
"""

from collections import Counter
from collections.abc import Collection
from typing import Any

from pydantic import TypeAdapter

from wordswarm.contract import Capacity, Json, Making, Report, Slice, Watch, WordList, checkpoint
from wordswarm.hangman.clever.state import (
    CLOSE_ENOUGH,
    WHOLE,
    CleverState,
    Limit,
    Outcome,
    ProgrammeWork,
    ProofWork,
    ReplyWork,
    Solution,
    Work,
)
from wordswarm.hangman.core.position import candidates, next_letter
from wordswarm.hangman.core.strategy import unfold
from wordswarm.hangman.game import HangmanGame
from wordswarm.hangman.lives.game import LivesGame
from wordswarm.hangman.models import HangmanRequest
from wordswarm.lists.spelling import spelt

_PROGRAMME, _PROOF = "programme", "proof"
_REPLIES = 24  # in a slice, while the job is young and its fleet is small
_FLEET_REPLIES = 200  # in a slice of each worker's together, so a larger fleet makes better ones
# Replies made side by side do not know of each other. So up to this many workers share one slice's
# worth, and the centre moves less in each round.
_SHARERS = 4
_REPLY_SHARE = 1 / 2000  # of the job's steps so far, what one reply may take
_PROOFS_SHARE, _TRIAL_SHARE = 1 / 4, 1 / 24  # and all proofs, and one before it is given up
_LEAST_PULL, _SURPRISE = 0.15, 0.25
_UNFOLDED_AT_ONCE = 50_000  # words times strategies; a larger mix is written out by a worker


class CleverGame(HangmanGame[CleverState, Work, Outcome]):
    state_type, work_type, outcome_type = CleverState, Work, TypeAdapter(Outcome)

    @classmethod
    def warm(cls) -> None:
        LivesGame.warm()

    def plan(self, capacity: Capacity, slice_steps: int) -> list[Slice[Work]]:
        state, due = self.state, []
        if self._is_over:
            return []
        if state.owed_steps <= 0 or state.room <= 0:
            due.append(_PROGRAMME)
        has_time = state.proof_steps <= _PROOFS_SHARE * state.steps
        if state.is_proving or (has_time and state.proven_round < state.round):
            due.append(_PROOF)
        if state.round and state.room > 0:
            numbers = range(state.slices, state.slices + capacity.slices + len(capacity.open))
            due += (f"reply:{number}" for number in numbers)
        keys = [key for key in due if key not in capacity.open][: capacity.slices]
        aim, steps = keys and self._fact("aim"), int(slice_steps * capacity.stretch)
        return [Slice(key, self._work(key, aim, steps, capacity.workers)) for key in keys]

    @classmethod
    def run(
        cls, request: HangmanRequest, wordlist: WordList, work: Work, watch: Watch[Outcome]
    ) -> Outcome:
        from wordswarm.hangman.clever.slices import Slicer

        return Slicer(candidates(request, wordlist), request.lives or 0, watch.stopped).run(work)

    def merge(self, key: str, outcome: Outcome, open_keys: frozenset[str]) -> Collection[str]:
        state = self.state
        state.nodes += outcome.nodes
        state.steps += outcome.steps
        if outcome.strategies:
            self._add(outcome.strategies)
        if outcome.solution and outcome.solution.round == state.round:
            self._take(outcome.solution)
            state.owed_steps = outcome.steps + 1
        elif outcome.limit:
            self._bound(outcome.limit, outcome.steps)
        elif key not in (_PROGRAMME, _PROOF):
            state.slices = max(state.slices, int(key.removeprefix("reply:")) + 1)
            state.owed_steps -= outcome.steps
            state.width = outcome.width or state.width
        return open_keys if self._is_over else ()

    def report(self) -> Report:
        state, optimal = self.state, self._is_over
        counters = {"nodes": state.nodes, "strategies": state.replies, "rounds": state.round}
        if not state.round:
            return Report(counters=counters)
        first = state.first_letters
        answer = state.model_dump(include={"candidates", "words", "picks", "first_letters"}) | {
            "host": "clever",
            "optimal": optimal,
            "value": state.lower if optimal else None,
            "guess": first[0]["letter"] if first else next_letter(state.words[0], self.request),
            **dict.fromkeys(["lower_bound", "share"], state.lower),
            **dict.fromkeys(["upper_bound", "share_bound"], state.upper),
        }
        stopped_by = "proof" if optimal else None
        return Report(answer, state.lower, state.upper, counters, None, stopped_by)

    def tree(self, wordlist: WordList) -> object:
        mix = Counter(self._fact("mix")).most_common()
        stored = self.facts.get(f"strategy:{name}" for name, _ in mix)
        terms = [(parts / WHOLE, stored[f"strategy:{name}"]) for name, parts in mix]
        making = mix_of(self.request, wordlist, terms)
        return making if len(mix) * self.state.candidates > _UNFOLDED_AT_ONCE else making.make()

    def words(self, wordlist: WordList) -> object:
        from wordswarm.hangman.clever.arrays import PARTS, likeliest, unpacked

        parts = unpacked(self._fact("picks"), PARTS)
        return spelt(likeliest(candidates(self.request, wordlist), parts), self.request.case)

    @property
    def _is_over(self) -> bool:
        return self.state.upper - self.state.lower <= CLOSE_ENOUGH

    def _fact(self, name: str) -> Any:
        return self.facts.get([name]).get(name)

    def _work(self, key: str, aim: Any, steps: int, workers: int) -> Work:
        state, gap = self.state, self.state.upper - self.state.lower
        if key == _PROOF:
            picks = self._fact("proving" if state.is_proving else "trial")
            at = state.proven_round if state.is_proving else state.round
            return ProofWork(round=at, picks=picks, upper=state.upper, steps=steps)
        if key == _PROGRAMME:
            facts = self.facts.get(f"won:{name}" for name in self._fact("pool") or [])
            won = {name.removeprefix("won:"): facts[name] for name in sorted(facts)}
            fields = state.model_dump(include={"round", "lower", "support"})
            pull = max(state.pull, 3 / (state.round + 6))  # the first rounds are soon forgotten
            pull = pull if pull == 1 else pull / min(workers, _SHARERS) ** 0.5
            return ProgrammeWork(**fields, pull=pull, aim=aim, won=won, gap=gap)
        most = max(1, min(_REPLIES, _FLEET_REPLIES // workers))
        each = max(1, steps // most, min(int(state.steps * _REPLY_SHARE), steps))
        number = int(key.removeprefix("reply:"))
        count = max(1, steps // each // min(workers, _SHARERS))
        sizes: Json = {"width": state.width, "count": count, "steps": each}
        return ReplyWork(aim=aim, number=number, gap=gap, **sizes)

    def _add(self, strategies: dict[str, tuple[str, str]]) -> None:
        pool = self._fact("pool") or []
        new = sorted(strategies.keys() - set(pool))
        self.state.room -= len(new)
        self.state.replies += len(new)
        facts: Json = {"pool": pool + new}
        for name in new:
            facts[f"strategy:{name}"], facts[f"won:{name}"] = strategies[name]
        self.facts.put(facts)

    def _take(self, solution: Solution) -> None:
        state = self.state
        facts: Json = {"aim": solution.aim.model_dump(), "trial": solution.trial.model_dump()}
        if not state.round:
            state.candidates, state.words = solution.candidates, solution.words
            facts["picks"], state.picks = solution.trial.parts, solution.trial.likeliest
        if solution.lower > state.lower or not state.round:
            state.lower, facts["mix"], letters = solution.lower, solution.mix, Counter[str]()
            for name, parts in solution.mix.items():
                letters[name.rpartition(":")[0]] += parts
            state.first_letters = [
                {"letter": letter, "chance": parts / WHOLE}
                for letter, parts in letters.most_common()
                if letter
            ]
        unused = set(solution.unused) - set(facts.get("mix") or self._fact("mix"))
        facts["pool"] = [name for name in self._fact("pool") if name not in unused]
        dropped = [f"{kind}:{name}" for name in unused for kind in ("strategy", "won")]
        self.facts.put(facts | dict.fromkeys(dropped))
        state.round, state.room = state.round + 1, solution.room

    def _bound(self, limit: Limit, steps: int) -> None:
        """Takes a proven limit, and learns from the proof how bold the next picks may be."""
        state, picks = self.state, limit.work.picks
        state.proof_steps += steps
        if limit.upper < state.upper:
            state.upper, state.picks = limit.upper, picks.likeliest
            self.facts.put({"picks": picks.parts})
        if limit.work.round < state.proven_round:
            return
        state.trial_steps = steps + state.trial_steps * (limit.work.round == state.proven_round)
        allowed = max(limit.work.steps, _TRIAL_SHARE * state.steps)
        state.proven_round = limit.work.round
        state.is_proving = not limit.is_exact and state.trial_steps < allowed
        self.facts.put({"proving": picks.model_dump() if state.is_proving else None})
        if limit.is_exact:
            surprised = limit.upper - picks.expected > _SURPRISE * (limit.upper - state.lower)
            state.pull = min(1, max(_LEAST_PULL, state.pull * (2 / 3 if surprised else 3 / 2)))
            if 2 * state.trial_steps < allowed:
                state.support = max(state.support, picks.words * 3 // 2 + 1)
        elif not state.is_proving:
            state.support = max(2, picks.words * 3 // 4)


def mix_of(
    request: HangmanRequest, wordlist: WordList, mix: list[tuple[float, str]]
) -> Making[Json]:
    """The trees of some stored strategies, each with its chance."""

    def make() -> Json:
        words, trees = candidates(request, wordlist), []
        for chance, strategy in mix:
            checkpoint()
            trees.append({"chance": chance, "tree": unfold(strategy, words, request.lives)})
        return spelt({"mix": trees}, request.case)

    return Making("tree", {"mix": mix}, make)
