"""A chain search, cut into slices: spans of restarts, and beside them the solver."""

import math
import random
from collections.abc import Collection
from functools import partial

from pydantic import BaseModel, Field, TypeAdapter

from wordswarm.base import spans
from wordswarm.chain.bound import DEFAULT_MEGABYTES
from wordswarm.chain.models import ChainExtension, ChainRequest, ChainResult, Scores
from wordswarm.chain.rules.scoring import letter_values
from wordswarm.chain.rules.verify import faults_of, levels_of, verify_chain
from wordswarm.chain.work import AnyWork, Bound, Found, Outcome, RestartsWork, SolverWork, Work
from wordswarm.contract import Extension, StoppedBy, StoppedError, WordList, heeding
from wordswarm.contract.search import Capacity, PuzzleSettings, Report, Search, Slice, Watch
from wordswarm.errors import InputError, check_all
from wordswarm.lists.lexicon import Lexicon, normalise, of_length, select, unbarred, why_absent

DEFAULT_SECONDS = 10.0
SLICE_SECONDS = 0.8  # long beside a transaction, and short enough to share a fleet
SHORTEST_SLICE_SECONDS = 0.1  # at the end of a budget of restarts, so that workers end together
SOLVER_KEY = "solver"
SOLVER_LEAST_SECONDS = 1.0  # with less, starting its process does not pay
SOLVER_SHARE_OF_ONE_WORKER = 0.35  # the chain matters more than its bound
SOLVER_SHARE_OF_RESTARTS = 0.08  # so that the restarts asked for are hardly delayed
SOLVER_TRIES = 3  # for one budget: a kill may be chance, but a third failure is not
_CHAIN_FACT, _SCORES_FACT = "chain", "scores"
_SOLVED = (
    "the solver has solved its tightest model, which is looser than the rules; "
    "more time can only raise the score"
)


class ChainSettings(PuzzleSettings):
    solver_mb: int = Field(DEFAULT_MEGABYTES, ge=1, le=2**20)

    def apply(self) -> None:
        ChainSearch.settings = self


class SolverFailures(BaseModel):
    """They count against one budget, so a job that is extended tries again."""

    budget: tuple[float | None, int | None]  # the request's time and restarts
    count: int
    last: str


class ChainState(BaseModel):
    """All but the best chain's words and the parts of its score, which are facts."""

    version: int = 1
    best: Found | None = None
    bound: Bound | None = None
    done: list[spans.Span] = []  # the restarts recorded
    restart_seconds: float = 0.0  # that they took, over all workers
    solver_seconds: float = 0.0
    solver_stage: int = 0
    solver_done: bool = False
    solver_failures: SolverFailures | None = None


class ChainSearch(Search[ChainRequest, ChainState, AnyWork, Outcome]):
    request_type = ChainRequest
    state_type = ChainState
    work_type = TypeAdapter(AnyWork)
    outcome_type = TypeAdapter(Outcome)
    result_type = ChainResult
    extension_type = ChainExtension
    settings_type = ChainSettings
    settings = ChainSettings()  # of this process
    check = staticmethod(verify_chain)

    @classmethod
    def prepare(cls, request: ChainRequest, wordlist: WordList) -> ChainRequest:
        request = request.model_copy(update={"case": request.case or "fold"})
        starts, played, _ = check_all(
            *(partial(_normalised, request, wordlist, it) for it in ("start", "played", "exclude"))
        )
        start = next(iter(starts + played), None)
        filled = {
            "start": start,
            "played": played,
            "seed": random.randrange(2**31) if request.seed is None else request.seed,
            "time": request.time or (None if request.restarts else DEFAULT_SECONDS),
        }
        request = request.model_copy(update=filled)
        if start:
            lexicon = of_length(wordlist, request, len(start))
        else:
            lexicon = select(wordlist, request, request.letters)
        whole = unbarred(wordlist, request, lexicon.letters)  # has the same letters to be valued
        check_all(
            lambda: _check_given(request, wordlist, lexicon),
            lambda: _check_letters(request),
            lambda: whole.words and letter_values(whole, request.scoring),
        )
        return request.model_copy(update={"letters": lexicon.letters})

    @classmethod
    def compile(cls, request: ChainRequest | None = None) -> None:
        from wordswarm.chain.strategies.run import warm

        warm()

    @classmethod
    def run(
        cls, request: ChainRequest, wordlist: WordList, work: AnyWork, watch: Watch[Outcome]
    ) -> Outcome:
        from wordswarm.chain.bound.run import run_solver
        from wordswarm.chain.record import Record
        from wordswarm.chain.strategies.run import run_restarts

        with heeding(watch.stopped):
            try:
                record = Record.of(request, wordlist, work, watch)
            except StoppedError:
                return Outcome()
            if isinstance(work, SolverWork):
                return run_solver(record, work, cls.settings.solver_mb)
            return run_restarts(record, work)

    def plan(self, capacity: Capacity) -> list[Slice[AnyWork]]:
        if capacity.slices < 1 or self._stopped_by():
            return []
        seconds = self._solver_seconds(capacity)
        wanted = self._next_spans(capacity, capacity.slices - bool(seconds))
        known = Work(best=self.state.best, bound=self.state.bound).model_dump()
        if self.request.time and self.request.strategy != "random" and (seconds or wanted):
            known["chain"] = self._chain()
        slices: list[Slice[AnyWork]] = [
            Slice("{}-{}".format(*span), RestartsWork(**known, span=span)) for span in wanted
        ]
        if seconds:
            stage = self.state.solver_stage
            work = SolverWork(**known, stage=stage, seconds=seconds, failures=self._failures)
            slices.insert(0, Slice(SOLVER_KEY, work, long=True))
        return slices

    def merge(self, key: str, outcome: Outcome, open_keys: frozenset[str]) -> Collection[str]:
        state, new = self.state, outcome
        if new.found and new.found.beats(state.best):
            state.best, scores = new.found, new.scores and new.scores.model_dump()
            self.facts.put({_CHAIN_FACT: new.chain, _SCORES_FACT: scores})
        if new.bound and (state.bound is None or new.bound.units < state.bound.units):
            state.bound = new.bound
        if new.done and (done := spans.union([*state.done, new.done])) != state.done:
            state.done = done
            state.restart_seconds += new.seconds
        if key == SOLVER_KEY:
            state.solver_seconds += new.seconds
            state.solver_stage = max(new.stage or 0, state.solver_stage)
            state.solver_done |= new.solved
            if new.failure:
                count = SOLVER_TRIES if new.lasting else self._failures + 1
                budget = self.request.time, self.request.restarts
                state.solver_failures = SolverFailures(budget=budget, count=count, last=new.failure)
        return open_keys & {SOLVER_KEY} if self._optimal else ()

    def report(self) -> Report:
        best, bound, budget = self.state.best, self.state.bound, self.request.restarts
        restarts = spans.size(self.state.done)
        counters = {"restarts": restarts}
        fraction = min(1.0, restarts / budget) if budget else None
        if best is None or bound is None:
            return Report(counters=counters, fraction=fraction)
        facts = self.facts.get([_CHAIN_FACT, _SCORES_FACT])
        words, rules = facts[_CHAIN_FACT].split(" "), self.request.rule_set
        answer = {
            "words": words,
            "score": best.score,
            "upper_bound": bound.score,
            "optimal": self._optimal,
            "bound_note": self._bound_note(),
            "strategy": best.strategy,
            "level_length": rules.level_length,
            "levels": levels_of(len(words), rules),
            **facts.get(_SCORES_FACT, Scores().model_dump()),
        }
        figures = best.score, bound.score, counters, fraction
        return Report(answer, *figures, self._stopped_by(), answer["notice"])

    def extended(self, extension: Extension, seconds_used: float, *, ended: bool) -> ChainRequest:
        """A limit that is used up, and not extended, is lifted: it would end the job at once."""
        extension = ChainExtension.parse(extension.model_dump(exclude_none=True))
        time, restarts = self.request.time, self.request.restarts
        done = spans.size(self.state.done)
        if not ended and ((extension.time and not time) or (extension.restarts and not restarts)):
            has, lacks = ("time", "restarts") if time else ("restarts", "time")
            problem = (
                f"a limit of {lacks} would cut this job short; while it runs, extend its {has}"
            )
            raise InputError(problem, lacks)
        if extension.time:
            time = max(time or 0, seconds_used) + extension.time
        elif time and seconds_used >= time:
            time = None
        if extension.restarts:
            restarts = max(restarts or 0, done) + extension.restarts
        elif restarts and done >= restarts:
            restarts = None
        return self.request.parse(self.request.model_dump() | {"time": time, "restarts": restarts})

    def _chain(self) -> str | None:
        return self.facts.get([_CHAIN_FACT]).get(_CHAIN_FACT)

    @property
    def _optimal(self) -> bool:
        best, bound = self.state.best, self.state.bound
        return best is not None and bound is not None and best.units >= bound.units

    @property
    def _failures(self) -> int:
        failures, budget = self.state.solver_failures, (self.request.time, self.request.restarts)
        return failures.count if failures and failures.budget == budget else 0

    def _bound_note(self) -> str | None:
        failures = self.state.solver_failures
        if self._optimal or not (self.state.solver_done or self._failures):
            return None
        if self.state.solver_done or failures is None:
            return _SOLVED
        if failures.count < SOLVER_TRIES:
            return f"the solver failed, and tries again if there is time ({failures.last})"
        return f"the solver has given up until the job is extended ({failures.last})"

    def _stopped_by(self) -> StoppedBy | None:
        best, done = self.state.best, self.state.done
        if best is None:
            return None
        # Without a clock the lowest restart wins a tie, so a proof waits for those below its own.
        if self._optimal and (self.request.time or spans.first_gap(done, 1)[0] >= best.restart):
            return "proof"
        if self.request.restarts and spans.size(done) >= self.request.restarts:
            return "proof" if self._optimal else "restarts"
        return None

    def _next_spans(self, capacity: Capacity, count: int) -> list[spans.Span]:
        """The lowest restarts that are neither recorded nor open, in up to `count` slices."""
        running = (key.partition("-") for key in capacity.open if key != SOLVER_KEY)
        taken = spans.union([*self.state.done, *((int(a), int(b)) for a, _, b in running)])
        last_needed = self.state.best.restart if self.state.best and self._optimal else math.inf
        wanted: list[spans.Span] = []
        while len(wanted) < count:
            left = (self.request.restarts or math.inf) - spans.size(taken)
            span = spans.first_gap(taken, self._span_size(left, capacity))
            if left <= 0 or span[0] > last_needed:
                break
            wanted.append(span)
            taken = spans.union([*taken, span])
        return wanted

    def _span_size(self, left: float, capacity: Capacity) -> int:
        """Restarts for one slice, at the pace so far. The first few may mislead, so it grows."""
        done = spans.size(self.state.done)
        pace = capacity.stretch * done / max(self.state.restart_seconds, 1e-6)
        share = max(left / (2 * max(capacity.workers, 1)), pace * SHORTEST_SLICE_SECONDS)
        return max(1, int(min(pace * SLICE_SECONDS, share, left, 1000 * done)))

    def _solver_seconds(self, capacity: Capacity) -> float:
        """How long the solver may run if it starts now; 0 if it should not."""
        state, request = self.state, self.request
        over = self._optimal or state.solver_done or self._failures >= SOLVER_TRIES
        if over or not capacity.long or SOLVER_KEY in capacity.open or not state.done:
            return 0
        seconds = request.time - capacity.seconds_used if request.time else math.inf
        if request.restarts:
            work_seconds = state.restart_seconds * request.restarts / spans.size(state.done)
            seconds = min(seconds, SOLVER_SHARE_OF_RESTARTS * work_seconds - state.solver_seconds)
        if request.time and capacity.workers <= 1:
            seconds = min(seconds, SOLVER_SHARE_OF_ONE_WORKER * request.time - state.solver_seconds)
        if request.restarts or capacity.workers <= 1:
            # The two take turns, and each of the solver's is longer, since it loses its cuts.
            # The first restarts also say too little about how long all of them will take.
            if state.restart_seconds < max(SOLVER_LEAST_SECONDS, 2 * state.solver_seconds):
                return 0
            seconds = min(seconds, 4 * state.restart_seconds)
        return seconds if seconds >= SOLVER_LEAST_SECONDS else 0


def _normalised(request: ChainRequest, wordlist: WordList, field: str) -> list[str]:
    typed = [request.start] if field == "start" and request.start else getattr(request, field)
    return [normalise(word, request, field, wordlist) for word in typed or ()]


def _check_letters(request: ChainRequest) -> None:
    if (start := request.start) and request.letters not in (None, len(start)):
        message = f"{start!r} has {len(start)} letters, not {request.letters}; leave the length out"
        raise InputError(message, "letters")


def _check_given(request: ChainRequest, wordlist: WordList, lexicon: Lexicon) -> None:
    """Refuses a start, or played words, that no chain can begin with."""
    field, given, start = "played" if request.played else "start", request.given, request.start
    if given and given[0] != start:
        message = f"the played words begin with {given[0]!r}, not the start {start!r}"
        raise InputError(f"{message}; give the game from its first word", field)
    excluded = set(request.played and _normalised(request, wordlist, "exclude"))
    for word in given:
        if len(word) != lexicon.letters:
            message = f"{word!r} has {len(word)} letters and {start!r} has {lexicon.letters}"
            raise InputError(f"{message}; a chain's words are of equal length", field)
        # The game's own dictionary is unknown, so a played word that the list lacks is taken.
        if word == start and word not in lexicon:
            raise InputError(why_absent(word, wordlist, request), field)
        if word in excluded:
            raise InputError(f"{word!r} is played, but is among the excluded words", field)
    if given and (fault := next(faults_of(given, request), None)):
        raise InputError(f"the played words break the rules: {fault}", field)
