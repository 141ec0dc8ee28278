"""Drives a search as the service does: a fresh object for each step, and only JSON between them."""

import json

from wordswarm.contract.local import MemoryFacts
from wordswarm.contract.log import MemoryLog
from wordswarm.contract.search import Capacity
from wordswarm.hangman.models import HangmanRequest
from wordswarm.hangman.search import HangmanSearch
from wordswarm.lists.wordlist import WordList


def stored(value):
    return json.loads(json.dumps(value, allow_nan=False))


class Watch:
    """Stops a slice once it has asked a number of times."""

    def __init__(self, log, looks=float("inf")):
        self.log, self.looks = log, looks

    def stopped(self):
        self.looks -= 1
        return self.looks < 0


class Fleet:
    def __init__(self, words, steps=HangmanSearch.slice_steps, **fields):
        self.wordlist = words if isinstance(words, WordList) else WordList.of(words)
        self.steps = steps
        self.request = HangmanSearch.prepare(HangmanRequest(**fields), self.wordlist)
        self.facts, self.state, self.open = MemoryFacts(), None, {}
        self.log = MemoryLog()

    @property
    def search(self):
        search = HangmanSearch(self.request, self.facts, self.state)
        search.slice_steps = self.steps
        return search

    @property
    def report(self):
        return self.search.report()

    def plan(self, workers):
        search = self.search
        planned = search.plan(Capacity(workers - len(self.open), workers, frozenset(self.open)))
        self.state = stored(search.state.model_dump(mode="json"))
        assert not self.open.keys() & {piece.key for piece in planned}
        self.open |= {piece.key: stored(piece.work.model_dump()) for piece in planned}
        assert 0 < len(self.open) <= workers

    def run(self, key, looks=float("inf")):
        work = HangmanSearch.work_type.validate_python(self.open[key])
        return HangmanSearch.run(self.request, self.wordlist, work, Watch(self.log, looks))

    def merge(self, key, outcome):
        self.open.pop(key, None)
        search = self.search
        for withdrawn in search.merge(key, outcome, frozenset(self.open)):
            del self.open[withdrawn]
        self.state = stored(search.state.model_dump(mode="json"))

    def step(self, workers=1):
        """Fills the workers, and finishes the oldest slice."""
        self.plan(workers)
        key = next(iter(self.open))
        self.merge(key, self.run(key))
