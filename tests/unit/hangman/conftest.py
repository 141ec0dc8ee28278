import pytest

from wordswarm.hangman import memo
from wordswarm.hangman.minimax.subsets import KeptGame
from wordswarm.hangman.proof import maker


@pytest.fixture(params=["guesses", "misses"])
def objective(request):
    return request.param


@pytest.fixture
def tiny_memo(monkeypatch):
    table = memo.empty(4)
    monkeypatch.setattr(memo, "table", lambda: table)


@pytest.fixture
def no_scouts(monkeypatch):
    """Leaves every bound to the subtrees."""
    monkeypatch.setattr("wordswarm.hangman.minimax.game.MinimaxGame.scouts_steps", lambda *_: 0)
    monkeypatch.setattr("wordswarm.hangman.lives.game.LivesGame.scouts_steps", lambda *_: 0)


@pytest.fixture
def weak_lines(monkeypatch):
    """One line settles most small lists, which would leave the rest of a proof's maker untried."""

    class Weakened(KeptGame):
        def lines(self, stopped):
            lines = super().lines(stopped)
            return type(lines)(*(part[len(self.game.hits) % 8 :] for part in lines))

    monkeypatch.setattr(maker, "KeptGame", Weakened)
