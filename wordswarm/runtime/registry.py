"""The registry of puzzles. Kinds, routes, unions and commands are all derived from it.

It names each search and loads none, so that a command pays only for its own puzzle.
"""

from pkgutil import resolve_name
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from wordswarm.contract.search import AnySearch


class Registration(NamedTuple):
    search: str  # as module:class
    summary: str


PUZZLES = {
    "ladder": Registration(
        "wordswarm.ladder.search:LadderSearch",
        "Find the shortest way between two words, a letter at a time.",
    ),
    "chain": Registration(
        "wordswarm.chain.search:ChainSearch", "Find the best-scoring run of one-letter changes."
    ),
    "hangman": Registration(
        "wordswarm.hangman.search:HangmanSearch",
        "Find the fewest guesses when the host cheats, or the most wins with some lives.",
    ),
    "guess": Registration(
        "wordswarm.hangman.guess.search:GuessSearch",
        "Give the next letter in a real game of hangman, for any word or phrase.",
    ),
}


def search_of(kind: str) -> "type[AnySearch]":
    search: type[AnySearch] = resolve_name(PUZZLES[kind].search)
    return search
