import pytest

from wordswarm.hangman import memo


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
    monkeypatch.setattr("wordswarm.hangman.search._SCOUTS_LEAD", 0)
    monkeypatch.setattr("wordswarm.hangman.search._SCOUTS_SHARE", 0)
