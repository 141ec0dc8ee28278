"""Sets of whole numbers, kept as sorted spans that neither touch nor overlap."""

from collections.abc import Iterable

Span = tuple[int, int]  # the first number, and the one after the last


def union(spans: Iterable[Span]) -> list[Span]:
    """The same numbers in the fewest spans."""
    joined: list[Span] = []
    for first, stop in sorted(spans):
        if joined and first <= joined[-1][1]:
            joined[-1] = (joined[-1][0], max(stop, joined[-1][1]))
        elif first < stop:
            joined.append((first, stop))
    return joined


def size(spans: Iterable[Span]) -> int:
    return sum(stop - first for first, stop in spans)


def first_gap(spans: list[Span], most: int) -> Span:
    """The lowest numbers that a union lacks: `most` of them, or fewer if it resumes sooner."""
    first = spans[0][1] if spans and spans[0][0] == 0 else 0
    resumes = next((begin for begin, _ in spans if begin > first), first + most)
    return first, min(resumes, first + most)
