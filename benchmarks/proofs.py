"""The table of proofs, with the host's replies and what a search pays. Prints Markdown.

python -m benchmarks.proofs LIST... [--letters 2-15] [--objective NAME]

Times are CPU seconds on one core. The check is the stand-alone checker's whole process, with its
reading of the list. Each host plays the hints, the commonest-letter player and random players.
"""

import argparse
import json
import random
import resource
import subprocess
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from unittest.mock import patch

from benchmarks.hangman import header, read, row
from wordswarm.hangman.core.position import candidates
from wordswarm.hangman.minimax import slices
from wordswarm.hangman.minimax.reason import Reason, reason_for
from wordswarm.hangman.models import HangmanRequest, HangmanResult
from wordswarm.hangman.play import Play, Turn
from wordswarm.hangman.proof import checker
from wordswarm.hangman.proof.artefact import proof_of
from wordswarm.hangman.search import HangmanSearch
from wordswarm.solve import solve_hangman

RANDOM_PLAYERS = 2

Times = dict[str, list[float]]


@contextmanager
def timed(times: Times, name: str) -> Iterator[None]:
    began = time.process_time()
    yield
    times.setdefault(name, []).append(time.process_time() - began)


def searched(path: Path, letters: int, objective: str, times: Times) -> HangmanResult:
    """The result. Finding its `reason` is all that proofs add to a search."""

    def timed_reason(*arguments: object) -> Reason | None:
        with timed(times, "reason"):
            return reason_for(*arguments)  # type: ignore[arg-type]

    with patch.object(slices, "reason_for", timed_reason), timed(times, "search"):
        return solve_hangman(read(path), letters=letters, objective=objective, tree=True)


def checked(path: Path, proof: bytes) -> float:
    with tempfile.NamedTemporaryFile() as file:
        Path(file.name).write_bytes(proof)
        before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
        command = [sys.executable, "-I", "-S", checker.__file__, str(path), file.name]
        subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
        return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before


def play(path: Path, result: HangmanResult, times: Times) -> None:
    games, rng = Play(result, read(path)), random.Random(1)

    def hinted(turn: Turn, fresh: list[str]) -> str:
        with timed(times, "hint"):
            return games.hint(turn).letter

    def commonest(turn: Turn, fresh: list[str]) -> str:
        request = HangmanRequest(letters=len(turn.board), board=turn.board, missed=turn.missed)
        held = Counter(letter for word in candidates(request, read(path)) for letter in set(word))
        return max(fresh, key=held.__getitem__)

    def at_random(turn: Turn, fresh: list[str]) -> str:
        if turn.guesses in (1, 2):  # off the strategy's path, with many words left
            hinted(turn, fresh)
        return rng.choice(fresh)

    def count_of(player: Callable[[Turn, list[str]], str]) -> int:
        turn = games.at()
        while turn.won is None:
            guess = player(turn, sorted(set(turn.alphabet) - set(turn.board + turn.missed)))
            with timed(times, "reply"):
                turn = games.after(turn, guess)
        return turn.guesses if turn.objective == "guesses" else turn.misses

    counts = [count_of(player) for player in (hinted, commonest, *[at_random] * RANDOM_PLAYERS)]
    if min(counts) < result.lower_bound or counts[0] > result.upper_bound:
        raise SystemExit(f"{result.request}: the players took {counts}")


def cell(path: Path, letters: int, objective: str) -> Times:
    times: Times = {}
    result = searched(path, letters, objective, times)
    with timed(times, "make"):
        proof = result.proof = proof_of(
            result.request, read(path), int(result.lower_bound)
        ).finish()
    text = json.dumps(proof, ensure_ascii=False).encode()
    play(path, result, times)
    board = proof["lines"][0]["board"] if len(proof["claims"]) == 1 and proof["lines"] else None
    row(
        path.stem,
        letters,
        objective,
        proof["bound"] if result.optimal else f"{proof['bound']} or more",
        f"1, `{board}`" if board else f"{len(proof['claims']):,}",
        f"{len(text) / 1000:,.1f}",
        *(f"{seconds:.1f}" for seconds in (*times["search"], *times["make"], checked(path, text))),
    )
    return times


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("lists", nargs="+", type=Path)
    parser.add_argument("--letters", default="2-15")
    parser.add_argument("--objective", choices=checker.OBJECTIVES)
    options = parser.parse_args()
    first, _, last = options.letters.partition("-")
    HangmanSearch.compile()
    solve_hangman(letters=3, proof=True)  # what a process does only once is not the first cell's
    header("List", "Letters", "Objective", "Bound", "Claims", "kB", "Search", "Making", "Check")
    cells = [
        cell(path, letters, objective)
        for path in options.lists
        for letters in read(path).lengths
        if int(first) <= letters <= int(last or first)
        for objective in ([options.objective] if options.objective else checker.OBJECTIVES)
    ]
    reasons, searches = ([sum(times[name]) for times in cells] for name in ("reason", "search"))
    most = max((part / whole, part) for part, whole in zip(reasons, searches, strict=True))
    print(f"\nReasons took {sum(reasons) / sum(searches):.1%} of the searches, and ", end="")
    print(f"at most {most[0]:.1%} of one ({most[1] * 1000:.1f} ms).")
    for name in ("reply", "hint"):
        print(f"The slowest {name} took {max(max(times[name]) for times in cells):.2f} s.")


if __name__ == "__main__":
    main()
