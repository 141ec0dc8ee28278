"""The three kinds of slice of a job with lives: the opening, a scout and a subtree."""

from wordswarm.contract import MB, Watch, WordList, cached
from wordswarm.hangman import memo
from wordswarm.hangman.core.position import candidates, weights
from wordswarm.hangman.core.state import (
    NO_LIMIT,
    OWN,
    OpeningWork,
    Outcome,
    ScoutWork,
    SubtreeWork,
    Work,
)
from wordswarm.hangman.core.tables import Array
from wordswarm.hangman.lives.split import Split
from wordswarm.hangman.lives.subsets import LossSearch
from wordswarm.hangman.lives.tables import COMMONEST, EXACT, GREEDY
from wordswarm.hangman.lives.units import units_of
from wordswarm.hangman.models import HangmanRequest

_WRITING_WIDTH = 2  # at which a scout mends what the memo has dropped of its strategy


def run(request: HangmanRequest, wordlist: WordList, work: Work, watch: Watch[Outcome]) -> Outcome:
    units, slack = _units(request, wordlist) if request.host == "counts" else (None, 0)
    search = LossSearch(candidates(request, wordlist), units, memo.table(), watch.stopped)
    lives = request.lives or 0
    with search.doing(work, watch.log) as outcome:
        if isinstance(work, ScoutWork):
            _scout(search, lives, work, outcome)
        elif isinstance(work, SubtreeWork):
            Split(search, work, outcome).run()
        elif first := search.strategy(search.everything, lives, COMMONEST):
            outcome.verdicts[OWN] = first
            outcome.weight = None if units is None else (int(units.sum()), slack)
    return outcome


@cached(32 * MB, key=lambda request, wordlist: (request.model_dump_json(), wordlist.digest))
def _units(request: HangmanRequest, wordlist: WordList) -> tuple[Array, int]:
    return units_of(weights(request, wordlist))


def warm() -> None:
    """Calls every kernel once."""
    search = LossSearch(("ab", "cd"), None, memo.empty(memo.PLACES), lambda: False)
    with search.doing(OpeningWork()):
        search.options(search.everything)


def _scout(search: LossSearch, lives: int, work: ScoutWork, outcome: Outcome) -> None:
    """Looks for a better strategy among the commonest letters, ever more widely."""
    everything, least = search.everything, work.upper
    outcome.width = max(work.width, GREEDY)
    while outcome.width < EXACT and least > work.lower:
        if (found := search.loss(everything, lives, NO_LIMIT, work.steps, outcome.width)) is None:
            break
        least, outcome.width = min(least, found.upper), outcome.width + 1
    if least < work.upper and (loss := search.strategy(everything, lives, _WRITING_WIDTH)):
        outcome.verdicts[OWN] = loss
