"""Shows on standard error how a search is going."""

import threading
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Self

from rich.progress import BarColumn, Progress, TextColumn
from rich.table import Column

from wordswarm_cli.terminal.output import err, notice

LINE_SECONDS = 5.0  # between lines, where there is no terminal for a bar


def number(value: float) -> str:
    """A chance needs more decimals than a score."""
    return f"{value:.4f}" if 0 < value < 1 else f"{value:,.2f}".removesuffix(".00")


def duration(seconds: float) -> str:
    """In its two largest units, such as 2 min 32 s."""
    if round(seconds, 1) < 60:
        return f"{seconds:.1f} s"
    if round(seconds) < 3600:
        (large, small), units = divmod(round(seconds), 60), ("min", "s")
    else:
        (large, small), units = divmod(round(seconds / 60), 60), ("h", "min")
    return f"{large} {units[0]}" + (f" {small} {units[1]}" if small else "")


def standing(best: float | None, bound: float | None) -> str:
    """The best answer and its bound, in a few words."""
    if best is None:
        return "no answer yet"
    return f"best {number(best)}" + ("" if bound is None else f", bound {number(bound)}")


@contextmanager
def waiting(doing: str) -> Iterator[None]:
    """Says what is being done if it takes a while, and again now and then."""
    done, began = threading.Event(), time.monotonic()

    def tell() -> None:
        pause = 2.0
        while not done.wait(pause):
            notice(f"{doing}… {duration(time.monotonic() - began)}")
            pause = 2 * LINE_SECONDS

    threading.Thread(target=tell, daemon=True).start()
    try:
        yield
    finally:
        done.set()


class ProgressBar:
    """A live bar that appears with the first update, and is gone at the end."""

    def __init__(self) -> None:
        text = TextColumn("{task.description}", markup=False, table_column=Column(no_wrap=True))
        self._bar = Progress(BarColumn(24), text, console=err, transient=True, refresh_per_second=4)
        self._task = self._bar.add_task("", total=1.0)
        self._began, self._line_at = time.monotonic(), 0.0

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if self._bar.live.is_started:
            self._bar.stop()

    def update(
        self,
        seconds: float,
        fraction: float | None,
        best: float | None,
        bound: float | None,
        counters: Mapping[str, int],
    ) -> None:
        work = [f"{count:,} {name}" for name, count in counters.items()]
        self._show(seconds, fraction, [standing(best, bound), *work])

    def count(self, ended: int, size: int, failed: int = 0, left: float | None = None) -> None:
        """For a batch, whose time is that of this bar."""
        notes = [f"{ended:,} of {size:,} ended", *[f"{failed:,} failed"] * bool(failed)]
        notes += [] if left is None else [f"about {duration(left)} left"]
        self._show(time.monotonic() - self._began, ended / size, notes)

    def _show(self, seconds: float, fraction: float | None, notes: list[str]) -> None:
        text = " · ".join([duration(seconds), *notes])
        if err.is_terminal:
            self._bar.update(self._task, completed=fraction or 0.0, description=text)
            self._bar.start()
        elif seconds - self._line_at >= LINE_SECONDS:
            self._line_at = seconds
            notice(text)
