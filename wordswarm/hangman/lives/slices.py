"""The three kinds of slice of a job with lives: the opening, a scout and a subtree."""

from contextlib import suppress

from wordswarm.base.stopping import StoppedError
from wordswarm.contract.search import Watch
from wordswarm.hangman import memo
from wordswarm.hangman.core.state import (
    EXACT,
    OWN,
    SHOWN_WORDS,
    LossWork,
    OpeningWork,
    Outcome,
    ScoutWork,
    Work,
)
from wordswarm.hangman.lives.split import Split
from wordswarm.hangman.lives.subsets import LossSearch
from wordswarm.hangman.lives.tables import COMMONEST, GREEDY
from wordswarm.hangman.minimax.subsets import KeptGame, kept_game

_WRITING_WIDTH = 2  # at which a scout mends what the memo has dropped of its strategy


def run(words: tuple[str, ...], lives: int, work: Work, watch: Watch[Outcome]) -> Outcome:
    search = LossSearch(words, kept_game(words, "wins"), memo.table(), watch.stopped)
    outcome = Outcome()
    with suppress(StoppedError):
        if isinstance(work, OpeningWork):
            _open(search, lives, words, outcome)
        else:
            search.learn(memo.unpacked(work.costly_bounds))
        if isinstance(work, ScoutWork):
            _scout(search, lives, work, outcome)
        elif isinstance(work, LossWork):
            Split(search, work, outcome).run()
    if not isinstance(work, OpeningWork):
        outcome.costly_bounds = memo.costliest(search.costly_bounds, work.passing_on)
    outcome.nodes, outcome.steps = search.nodes, search.steps
    return outcome


def warm() -> None:
    """Calls every kernel once."""
    words = ("ab", "cd")
    search = LossSearch(words, KeptGame(words, "wins"), memo.empty(2), lambda: False)
    search.options(search.subset())
    search.learn(memo.unpacked([]))


def _open(search: LossSearch, lives: int, words: tuple[str, ...], outcome: Outcome) -> None:
    """A first answer: what the commonest-letter player wins."""
    loss = search.strategy(search.subset(), lives, COMMONEST)
    assert loss is not None
    outcome.candidates, outcome.words = len(words), list(words[:SHOWN_WORDS])
    outcome.losses[OWN] = loss


def _scout(search: LossSearch, lives: int, work: ScoutWork, outcome: Outcome) -> None:
    """Looks for a better strategy among the commonest letters, ever more widely."""
    everything, least = search.subset(), work.upper
    outcome.width = max(work.width, GREEDY)
    while outcome.width < EXACT and least > work.lower:
        if (found := search.scout(everything, lives, outcome.width, work.steps)) is None:
            break
        least, outcome.width = min(least, found.upper), outcome.width + 1
    if least < work.upper and (loss := search.strategy(everything, lives, _WRITING_WIDTH)):
        outcome.losses[OWN] = loss
