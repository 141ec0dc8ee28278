"""The `wordswarm` command with faults built in: `python -m rig.faulty ARGS`.

A ladder labelled `raise` or `crash` does that in each slice, and one labelled `hang` never returns.
While the file named by UNRELIABLE_WHILE exists, messages are dropped and doubled, and the log says
which. While the one named by HELD_WHILE exists, a chain's slices wait at their start. A worker that
finds the one named by KILLED_IF, just after it has stored an outcome, removes it and is killed.
With RESTING set, a chain that is given ten minutes or more, as by a test that only needs a running
job, mostly rests once it has an answer.
"""

import itertools
import os
import signal
import sys
import time
from collections.abc import Sequence
from contextlib import suppress
from importlib.metadata import EntryPoint

from wordswarm.chain import work as chain
from wordswarm.chain.models import ChainRequest
from wordswarm.chain.search import ChainSearch
from wordswarm.contract.search import Watch
from wordswarm.ladder.models import LadderRequest
from wordswarm.ladder.search import LadderSearch, LadderWork, Outcome
from wordswarm.lists.wordlist import WordList
from wordswarm.runtime.registry import GROUP, PUZZLES
from wordswarm_cli.main import main
from wordswarm_storage import slices
from wordswarm_storage.database import Database
from wordswarm_workers.broker import Sender

_send, _finish = Sender.send, slices.finish
_copies = itertools.cycle((0, 2, 3))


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
        if "RESTING" in os.environ and (request.time or 0) >= 600 and work.best:
            if isinstance(work, chain.RestartsWork):
                work = work.model_copy(update={"span": (work.span[0], work.span[0] + 1)})
            wake_at = time.monotonic() + (20 if isinstance(work, chain.SolverWork) else 1)
            while time.monotonic() < wake_at:
                if watch.stopped():
                    return chain.Outcome()
                time.sleep(0.05)
        return super().run(request, wordlist, work, watch)


def _send_unreliably(self: Sender, slice_ids: Sequence[int]) -> None:
    if os.path.exists(os.environ.get("UNRELIABLE_WHILE", "")):
        fates = dict(zip(slice_ids, _copies, strict=False))
        for one, copies in fates.items():
            sys.stderr.write(f"slice={one} is {'doubled' if copies else 'dropped'}\n")
        slice_ids = [one for one, copies in fates.items() for _ in range(copies)]
    _send(self, slice_ids)


def _finish_and_die(database: Database, held: slices.Lease, outcome: str) -> str | None:
    phase = _finish(database, held, outcome)
    with suppress(FileNotFoundError):
        os.remove(os.environ.get("KILLED_IF", ""))
        os.write(2, f"{held} is {phase}, and its worker is killed\n".encode())
        os.kill(os.getpid(), signal.SIGKILL)
    return phase


if __name__ == "__main__":
    PUZZLES["ladder"] = EntryPoint("ladder", "__main__:FaultyLadder", GROUP)
    PUZZLES["chain"] = EntryPoint("chain", "__main__:HeldChain", GROUP)
    Sender.send = _send_unreliably  # type: ignore[method-assign]
    slices.finish = _finish_and_die
    main()
