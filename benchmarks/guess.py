"""How often `guess` wins, and how soon it answers. Prints Markdown.

python -m benchmarks.guess wins HOST_LIST [--wordlist LIST] [--letters N] [--unlisted P] [--time T]
python -m benchmarks.guess speed HOST_LIST [--wordlist LIST] [--games N]

The host picks the words of HOST_LIST by their counts, or all alike if it has none. The guesser has
six lives, and knows `--wordlist`, or else the bundled list. `wins` walks the tree of games once, so
its share is of every word and has no error of sampling.
"""

import argparse
import random
import statistics
import tempfile
import time
from collections import Counter
from collections.abc import Callable
from functools import partial
from pathlib import Path

import httpx

from benchmarks.hangman import header, read, row
from rig.cluster import Cluster
from wordswarm import guess_letter
from wordswarm.hangman.core.position import BLANK, replies
from wordswarm.hangman.core.weights import weights_of
from wordswarm.lists.default import wordlist_of
from wordswarm.lists.wordlist import WordList

LIVES = 6
Weights = dict[str, float]
Player = Callable[[str, str, int], str | None]  # from the board, the misses and the lives left


def weights_in(wordlist: WordList, letters: int | None) -> Weights:
    span = wordlist.span(letters) if letters else slice(None)
    if wordlist.counts is None:
        return dict.fromkeys(wordlist.words[span], 1.0)
    return dict(zip(wordlist.words[span], weights_of(wordlist.counts[span], wordlist), strict=True))


def share(player: Player, weights: Weights) -> float:
    """The part of the weight whose words the player spells out."""

    def won(words: list[str], board: str, missed: str) -> float:
        if BLANK not in board:
            return weights[board]
        if len(missed) == LIVES or not (guess := player(board, missed, LIVES - len(missed))):
            return 0.0
        return sum(
            won(left, shown(left[0], board + guess), missed + guess * (guess not in reply))
            for reply, left in replies(words, guess).items()
        )

    lengths = set(map(len, weights))
    games = (won([word for word in weights if len(word) == n], BLANK * n, "") for n in lengths)
    return sum(games) / sum(weights.values())


def shown(word: str, tried: str) -> str:
    return "".join(letter if letter in tried else BLANK for letter in word)


def greedy(known: Weights, board: str, missed: str, lives: int) -> str | None:
    """The letter that the most weight holds. It gives up when no listed word fits."""
    tried, held = board + missed, Counter[str]()
    for word, weight in known.items():
        if len(word) == len(board) and shown(word, tried) == board:
            held.update(dict.fromkeys(set(word).difference(tried), weight))
    return max(sorted(held), key=held.__getitem__, default=None)


def wins(options: argparse.Namespace, wordlist: WordList, weights: Weights) -> None:
    fields = {it: value for it in ("unlisted", "time") if (value := vars(options)[it]) is not None}

    def ours(board: str, missed: str, lives: int) -> str | None:
        return guess_letter(board, missed, lives, wordlist, **fields).guess

    players: dict[str, Player] = {"`guess`": ours}
    if options.letters:
        known = weights_in(wordlist, options.letters)
        players["Greedy, with the list's counts"] = partial(greedy, known)
        players["Greedy, without counts"] = partial(greedy, dict.fromkeys(known, 1.0))
    header("Player", "Wins")
    for name, player in players.items():
        row(name, f"{share(player, weights):.2%}")


def timed(player: Player, words: list[str]) -> list[float]:
    """The seconds of each call in a game for each word, once as many have been played."""
    seconds: list[float] = []

    def watched(board: str, missed: str, lives: int) -> str | None:
        began = time.perf_counter()
        guess = player(board, missed, lives)
        seconds.append(time.perf_counter() - began)
        return guess

    share(player, {words[0]: 1.0})
    for word in words[1:]:
        share(watched, {word: 1.0})
    return seconds


def speed(options: argparse.Namespace, wordlist: WordList, weights: Weights) -> None:
    words = random.Random(1).sample(sorted(weights), options.games + 1)

    def here(board: str, missed: str, lives: int, **fields: float) -> str | None:
        return guess_letter(board, missed, lives, wordlist, **fields).guess

    def report(name: str, player: Player) -> None:
        seconds = timed(player, words)
        figures = statistics.median(seconds), statistics.mean(seconds), max(seconds)
        row(name, str(len(seconds)), *(f"{1000 * figure:.1f} ms" for figure in figures))

    header("Call", "Calls", "Median", "Mean", "Slowest")
    report("`guess_letter`, `unlisted=1`", partial(here, unlisted=1))
    report("`guess_letter`", here)
    with (
        tempfile.TemporaryDirectory() as folder,
        Cluster(f"sqlite:///{folder}/jobs.db", Path(folder)) as cluster,
        httpx.Client(base_url=cluster.url, timeout=60) as http,
    ):
        cluster.add_workers(1)
        cluster.wait_for_workers(1)
        upload = options.wordlist and cluster.client.upload(options.wordlist).id

        def remote(board: str, missed: str, lives: int) -> str | None:
            position = {"board": board, "missed": missed, "lives": lives, "wordlist": upload}
            reply = http.post("/v1/jobs?wait=30&keep=false", json={"kind": "guess"} | position)
            return str(reply.json()["result"]["guess"])

        report("One call over HTTP", remote)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("measure", choices=["wins", "speed"])
    parser.add_argument("host_list", type=Path)
    parser.add_argument("--wordlist", type=Path)
    parser.add_argument("--letters", type=int)
    parser.add_argument("--unlisted", type=float)
    parser.add_argument("--time")
    parser.add_argument("--games", type=int, default=20)
    options = parser.parse_args()
    wordlist = wordlist_of(options.wordlist and read(options.wordlist))
    measure = wins if options.measure == "wins" else speed
    measure(options, wordlist, weights_in(read(options.host_list), options.letters))


if __name__ == "__main__":
    main()
