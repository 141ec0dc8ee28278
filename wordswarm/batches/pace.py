"""How long a batch has left, by how fast its jobs have been ending."""

from typing import NamedTuple


class Pace(NamedTuple):
    jobs: int  # that ended lately
    seconds: float  # from when the first of them began until the last ended
    seconds_since: float = 0.0  # that end

    def seconds_for(self, unfinished: int, running: int = 1) -> float:
        """Jobs under way count down, and once overdue are taken to need as long again."""
        running, usual = max(running, 1), max(self.seconds, 0.0) / self.jobs
        each = max(usual, (self.seconds + self.seconds_since) / (self.jobs + running))
        return (unfinished - running) * each + abs(running * usual - self.seconds_since)
