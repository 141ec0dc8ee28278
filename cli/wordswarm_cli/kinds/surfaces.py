"""Every puzzle's surface, for the commands that meet jobs and results of any kind.

Each class here has a field for each kind, and so brings a command the options of them all.
"""

from dataclasses import make_dataclass
from importlib import import_module
from typing import TYPE_CHECKING, Any

from wordswarm.runtime.registry import PUZZLES, is_ours, searches
from wordswarm_cli.kinds.plain import surface_of
from wordswarm_cli.running.surface import Surface

SURFACES: dict[str, Surface] = {
    kind: import_module(f"wordswarm_cli.kinds.{kind}").SURFACE
    if is_ours(PUZZLES[kind])
    else surface_of(kind)
    for kind in searches()
}


def _by_kind(part: str) -> Any:
    return make_dataclass(part, [(kind, getattr(each, part)) for kind, each in SURFACES.items()])


if TYPE_CHECKING:
    Displays = Any
    Checks = Any
else:
    Displays, Checks = _by_kind("display"), _by_kind("check")
