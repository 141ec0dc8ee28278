"""Every puzzle's surface, for the commands that meet jobs and results of any kind.

Each class here has a field for each kind, and so brings a command the options of them all.
"""

from dataclasses import make_dataclass
from importlib import import_module
from importlib.util import find_spec
from typing import TYPE_CHECKING, Any

from wordswarm.runtime.registry import PUZZLES
from wordswarm_cli.running.surface import Surface

_MODULES = {kind: f"wordswarm_cli.kinds.{kind}" for kind in PUZZLES}
SURFACES: dict[str, Surface] = {
    kind: import_module(module).SURFACE if find_spec(module) else Surface()
    for kind, module in _MODULES.items()
}


def _by_kind(part: str) -> Any:
    return make_dataclass(part, [(kind, getattr(each, part)) for kind, each in SURFACES.items()])


if TYPE_CHECKING:
    Displays = Any
    Checks = Any
    Budgets = Any
else:
    Displays, Checks, Budgets = _by_kind("display"), _by_kind("check"), _by_kind("budgets")
