"""The `wordswarm` command with faults built in: `python -m rig.faulty ARGS`.

A ladder labelled `raise` or `crash` does that in each slice, and one labelled `hang` never returns.
While the file named by UNRELIABLE_WHILE exists, messages are dropped and doubled. While the one
named by HELD_WHILE exists, a chain's slices wait at their start.
"""

import os
import random
import signal
import time
from collections.abc import Sequence

from wordswarm.chain import work as chain
from wordswarm.chain.models import ChainRequest
from wordswarm.chain.search import ChainSearch
from wordswarm.contract.search import Watch
from wordswarm.ladder.models import LadderRequest
from wordswarm.ladder.search import LadderSearch, LadderWork, Outcome
from wordswarm.lists.wordlist import WordList
from wordswarm.runtime.registry import PUZZLES
from wordswarm_cli.main import main
from wordswarm_workers.broker import Sender

_send = Sender.send
_fates = random.Random(1)


class FaultyLadder(LadderSearch):
    @classmethod
    def run(
        cls,
        request: LadderRequest,
        wordlist: WordList,
        work: LadderWork,
        watch: Watch[Outcome],
    ) -> Outcome:
        outcome = super().run(request, wordlist, work, watch)
        if request.label == "raise":
            raise ArithmeticError("a fault that was built in")
        if request.label == "crash":
            os.kill(os.getpid(), signal.SIGSEGV)
        if request.label == "hang":
            time.sleep(3600)
        return outcome


class HeldChain(ChainSearch):
    @classmethod
    def run(
        cls,
        request: ChainRequest,
        wordlist: WordList,
        work: chain.AnyWork,
        watch: Watch[chain.Outcome],
    ) -> chain.Outcome:
        while os.path.exists(os.environ.get("HELD_WHILE", "")) and not watch.stopped():
            time.sleep(0.01)
        return super().run(request, wordlist, work, watch)


def _send_unreliably(self: Sender, slice_ids: Sequence[int]) -> None:
    if os.path.exists(os.environ.get("UNRELIABLE_WHILE", "")):
        slice_ids = [one for one in slice_ids for _ in range(_fates.choice((0, 2, 3)))]
    _send(self, slice_ids)


if __name__ == "__main__":
    PUZZLES["ladder"] = PUZZLES["ladder"]._replace(search="__main__:FaultyLadder")
    PUZZLES["chain"] = PUZZLES["chain"]._replace(search="__main__:HeldChain")
    Sender.send = _send_unreliably  # type: ignore[method-assign]
    main()
