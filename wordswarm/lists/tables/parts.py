"""Chooses among the several arrays or sheets of one file."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Generic, TypeVar

from wordswarm.lists.findings import Column, Findings
from wordswarm.lists.spelling import excerpt
from wordswarm.lists.tables import labels
from wordswarm.lists.tables.layout import EVERY_COLUMN
from wordswarm.lists.tables.shape import MAX_COLUMNS, Cells, columns_of, word_share

T = TypeVar("T")
_NAMED = 8  # parts that a notice names


@dataclass(frozen=True)
class Part(Generic[T]):
    """An array or a sheet."""

    name: str
    content: T
    sample: list[Cells]  # its first rows
    claim: int = 0  # what its form knows of its right to be read: more is surer

    @property
    def holds_words(self) -> bool:
        """Whether some column is words, and not drawings, sentences or the alphabet."""
        return any(
            word_share(cells) >= 0.5 and max(map(len, cells)) > 1
            for cells in columns_of(self.sample).values()
        )

    @property
    def holds_numbers(self) -> bool:
        """Whether it may be a list of numbers, which are words where there are no others."""
        return all(cells[0].isdecimal() for cells in self.sample)


def choose(
    parts: Sequence[Part[T]], kind: str, findings: Findings, chosen: str | None
) -> tuple[list[Part[T]], str | None]:
    """The parts to read, and what is left of the user's choice for their columns.

    They are the part that the user names, or else all those with the best claim to hold the words.
    """
    if len(parts) > 1:
        findings.columns += [
            Column(name=part.name, example=excerpt(next(filter(None, part.sample[0]), "")))
            for part in parts[:MAX_COLUMNS]
            if part.name and part.name == excerpt(part.name)
        ]
    if taken := [part for part in parts if chosen and part.name.casefold() == chosen.casefold()]:
        findings.named = True
        return taken, None
    if chosen and chosen.lower() == EVERY_COLUMN and len(parts) > 1:
        return [part for part in parts if part.holds_words] or list(parts), None
    merits = [
        (p.holds_words, not labels.names_aside(p.name), p.claim, labels.names_list(p.name))
        for p in parts
    ]
    best = max(merits)
    taken = [part for part, merit in zip(parts, merits, strict=True) if merit == best]
    left = [part for part, merit in zip(parts, merits, strict=True) if merit != best and merit[0]]
    if len(taken) > 1 or left:
        others = f", and not from {_names(left)}" if left else ""
        plural = "s" * (len(taken) > 1)
        findings.notices.append(f"Words were read from the {kind}{plural} {_names(taken)}{others}.")
    return taken, chosen


def _names(parts: Sequence[Part[T]]) -> str:
    names = ", ".join(excerpt(part.name) or "(no name)" for part in parts[:_NAMED])
    return names + (f" and {len(parts) - _NAMED:,} more" if len(parts) > _NAMED else "")
