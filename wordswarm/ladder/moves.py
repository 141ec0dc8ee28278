"""The moves that lead from one word to the next."""

from collections.abc import Collection
from typing import Literal

Move = Literal["change", "add", "remove", "anagram"]
Moves = Collection[Move]

MOVES: dict[Move, str] = {
    "change": "a change of one letter",
    "add": "one letter added",
    "remove": "one letter removed",
    "anagram": "an anagram",
}
USUAL: list[Move] = ["change"]


def move_between(before: str, after: str) -> Move | None:
    """The move that turns one word into the other. No two moves can."""
    if len(before) != len(after):
        if before in shortened(after):
            return "add"
        return "remove" if after in shortened(before) else None
    changes = sum(a != b for a, b in zip(before, after, strict=True))
    if changes == 1:
        return "change"
    return "anagram" if changes and sorted(before) == sorted(after) else None


def why_no_step(before: str, after: str, moves: Moves) -> str | None:
    """None if one of the moves leads from one word to the other."""
    if (move := move_between(before, after)) in moves:
        return None
    if move:
        return f"{before!r} to {after!r} is {MOVES[move]}, and {move} is not among the moves"
    return f"{before!r} to {after!r} is not {described(moves)}"


def described(moves: Moves) -> str:
    *others, last = (MOVES[move] for move in moves)
    return f"{', '.join(others)} or {last}" if others else last


def resizes(moves: Moves) -> bool:
    """Whether a ladder may hold words of several lengths."""
    return "add" in moves or "remove" in moves


def one_way(moves: Moves) -> bool:
    """Whether some step cannot be taken back."""
    return ("add" in moves) != ("remove" in moves)


def shortened(word: str) -> set[str]:
    return {word[:i] + word[i + 1 :] for i in range(len(word))}
