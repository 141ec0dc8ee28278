"""Searches a subtree one part at a time, so that what does not finish can be handed on.

This is the first step of `losses.search` over again. A position's parts are its guesses and itself
with a life fewer, and a guess's parts are the positions that it leaves.
"""

from dataclasses import dataclass

from wordswarm.hangman.core.state import (
    NO_LIMIT,
    OWN,
    Outcome,
    Question,
    SubtreeWork,
    Verdict,
)
from wordswarm.hangman.core.subsets import Subset
from wordswarm.hangman.lives.subsets import LossSearch
from wordswarm.hangman.lives.tables import EXACT, FREE_HOLDERS, GREEDY, LIKELY_SHARE

_OFFERED_PARTS = 16  # to idle workers, beside the parts that have begun
# Of a greedy strategy's loss, what a free reply can show cheaply. The rest of the search has little
# use for that work, so it is done only where it is cheap.
_FREE_SHARE = 3 / 4
_COSTLY_SHARE = 1 / 200  # of a slice: a part that takes less is not stored, but worked out again


@dataclass
class Split:
    search: LossSearch
    work: SubtreeWork
    outcome: Outcome

    def run(self) -> None:
        work, search = self.work, self.search
        subset = search.subset(work.guessed, work.word)
        if work.guess:
            self._note(OWN, self._guess(subset, work))
        elif not work.verdicts and (loss := self._whole(subset, work, work.steps // 2)):
            self._note(OWN, loss)
        else:
            self._choose(subset)
            search.record(subset, work.lives, self._known(OWN))

    @property
    def _cap(self) -> int:
        """The loss from which a guess is of no use."""
        return min(self.work.within + 1, self._known(OWN).upper)

    def _choose(self, subset: Subset) -> None:
        """Finds a position's best guess, or that none stays within what was asked."""
        search, lives = self.search, self.work.lives
        self._note(OWN, Verdict(lower=search.known(subset, lives).lower))
        if search.estimate(subset, lives) < self._cap:
            self._note(OWN, search.strategy(subset, lives, GREEDY))
        if self._known(OWN).lower >= self._cap:
            return
        options = search.options(subset)
        first, held = next(iter(options.items()))
        tells = self.work.rough or held >= FREE_HOLDERS * search.weight(subset)
        if len(options) == 1 or search.is_skewed(subset) or not tells or self._tell(subset, first):
            self._try_each(subset, options)

    def _is_worth_poorer(self, subset: Subset, held: int, cap: int) -> bool:
        """Whether the loss with a life fewer looks to rule out a letter, and so all rarer ones."""
        spared = held * (1 - cap / self.search.weight(subset))  # if its hits fare like the rest
        return cap + spared <= self.search.estimate(subset, self.work.lives - 1)

    def _tell(self, subset: Subset, guess: str) -> bool:
        """Bounds a position by telling a reply for free, if that looks to be enough.

        Gives False if it must wait for that bound.
        """
        question = self._question(subset, self.work.lives, self._cap - 1, guess=guess, free=True)
        key = _key(subset, question)
        if key not in self.work.busy and self._known(key).lower <= question.within:
            replies = self.search.replies(subset, guess)
            estimate = sum(self.search.estimate(reply, question.lives) for reply in replies)
            if (
                self.work.busy and not self.work.rough
            ) or estimate * _FREE_SHARE <= question.within:
                return True
        if loss := self._ask(subset, question):
            self._note(OWN, Verdict(lower=loss.lower))
        return loss is not None

    def _try_each(self, subset: Subset, options: dict[str, int]) -> None:
        lives, floor = self.work.lives, NO_LIMIT
        poorer: Verdict | None = Verdict()  # with a life fewer; None while it is awaited
        for index, (guess, held) in enumerate(options.items()):
            cap = self._cap
            if self._known(OWN).lower >= cap:
                self.outcome.parts.clear()
                return
            if index == 1 and self._is_worth_poorer(subset, min(options.values()), cap):
                poorer = self._ask(subset, self._question(subset, lives - 1, NO_LIMIT, rough=False))
            least_miss = max(0, poorer.lower - held) if poorer else 0
            question = self._question(subset, lives, cap - 1, guess=guess, least_miss=least_miss)
            loss = Verdict(lower=least_miss)
            begun = _key(subset, question) in self.work.busy
            waits = not (poorer or begun) and self._is_worth_poorer(subset, held, cap)
            if least_miss < cap and not waits:
                loss = self._ask(subset, question) or loss
            floor = min(floor, loss.lower)
            self._note(OWN, loss.model_copy(update={"lower": 0}))
        self._note(OWN, Verdict(lower=min(floor, self._known(OWN).upper)))

    def _guess(self, subset: Subset, question: Question) -> Verdict | None:
        """The loss of a guess, which is the sum over its replies. None if some are unfinished."""
        parts = [
            (reply, question.lives - (reply.cost and not question.free))
            for reply in self.search.replies(subset, question.guess)
        ]
        known = [self.search.known(*part) for part in parts]
        lowers = [loss.lower for loss in known]
        miss = 0 if parts[0][0].cost else -1
        lowers[miss] = max(lowers[miss], question.least_miss)
        unfinished: list[int] = []
        for index, (reply, lives) in enumerate(parts):
            room = question.within - sum(lowers)
            if room < 0 or (unfinished and not self.work.guess):
                break
            if reply.cost:  # the miss need not wait for the hits: what they will add can be guessed
                likely = (self.search.estimate(*parts[hit]) * LIKELY_SHARE for hit in unfinished)
                room -= max(0, int(sum(likely)) - sum(lowers[hit] for hit in unfinished))
            if lowers[index] < known[index].upper and room >= 0:
                asked = self._question(reply, lives, lowers[index] + room)
                if loss := self._ask(reply, asked, written=False):
                    lowers[index] = max(lowers[index], loss.lower)
                else:
                    unfinished.append(index)
        if (lower := sum(lowers)) > question.within:
            if self.work.guess:
                self.outcome.parts.clear()
            return Verdict(lower=lower)
        if unfinished:
            return None
        if question.free:  # it is no way to play, so it has no strategy to write
            return Verdict(lower=lower, upper=lower, strategy="")
        return self._joined(question.guess, parts)

    def _joined(self, guess: str, parts: list[tuple[Subset, int]]) -> Verdict | None:
        """The strategy that opens with a guess, and goes on as well as can be."""
        asked = [
            self._ask(reply, self._question(reply, lives, NO_LIMIT))
            for reply, lives in sorted(parts, key=lambda part: part[0].hit)
        ]
        if len(pieces := [piece for piece in asked if piece]) < len(asked):
            return None
        loss = sum(piece.upper for piece in pieces)
        strategy = guess + "".join(piece.strategy or "" for piece in pieces)
        lost = self.search.heaviest(word for piece in pieces for word in piece.lost)
        count = sum(piece.lost_words for piece in pieces)
        return Verdict(lower=loss, upper=loss, strategy=strategy, lost=lost, lost_words=count)

    def _ask(self, subset: Subset, question: Question, *, written: bool = True) -> Verdict | None:
        """The answer, with its strategy if `written`; or None, and a part is then handed on."""
        key, work, began = _key(subset, question), self.work, self.search.steps
        known = self._known(key)
        if known.answers(question) or (known.lower == known.upper and not written):
            return known
        loss = None
        if key not in work.busy and not question.guess:
            loss = self._whole(subset, question, work.steps, written=written)
        elif key not in work.busy and began < work.steps:
            loss = self._guess(subset, question)
        if not (work.guess or question.guess or len(subset.guessed) == len(work.guessed)):
            return loss  # a part of a part
        if loss is None:
            self._hand_on(key, question)
        if self.search.steps - began > work.steps * _COSTLY_SHARE:
            self._note(key, loss)
        return loss

    def _hand_on(self, key: str, question: Question) -> None:
        busy, parts = self.work.busy, self.outcome.parts
        if key in busy or len(parts.keys() - busy) < _OFFERED_PARTS:
            parts.setdefault(key, question)

    def _whole(
        self, subset: Subset, question: Question, until: int, *, written: bool = True
    ) -> Verdict | None:
        """The kernel's answer on a position."""
        search, lives = self.search, question.lives
        loss: Verdict | None = search.known(subset, lives)
        if not len(subset.words) > lives > 0:
            until = NO_LIMIT  # there is nothing to search, and nothing smaller to hand on
        elif loss and loss.lower <= question.within and loss.lower < loss.upper:
            loss = search.loss(subset, lives, question.within, until)
        if loss is None or not written:
            return loss
        if loss.lower > question.within:
            return Verdict(lower=loss.lower)  # an upper bound is no use without its strategy
        return search.strategy(subset, lives, EXACT, until)

    def _known(self, key: str) -> Verdict:
        return self.outcome.verdicts.get(key) or self.work.verdicts.get(key) or Verdict()

    def _note(self, key: str, loss: Verdict | None) -> None:
        if loss:
            self.outcome.verdicts[key] = loss & self._known(key)

    def _question(self, subset: Subset, lives: int, within: int, **fields: str | int) -> Question:
        where = {"guessed": subset.guessed, "word": int(subset.words[0]), "rough": self.work.rough}
        return Question.model_validate(where | {"lives": lives, "within": within} | fields)


def _key(subset: Subset, question: Question) -> str:
    """Leaves out `within`, so that a subtree lives on when that changes."""
    guess = f"/{ord(question.guess)}" if question.guess else ""
    marks = "/free" * question.free + "/rough" * question.rough
    return f"{subset.name}/{question.lives}{guess}{marks}"
