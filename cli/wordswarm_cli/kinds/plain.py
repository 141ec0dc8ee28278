"""A plug-in's command and surface, made from its models."""

import json
from dataclasses import make_dataclass
from typing import Annotated, Any

from rich.markup import escape
from typer import Option, Typer

from wordswarm.base.fields import Json
from wordswarm.batches.files import typed
from wordswarm.runtime.parsing import own_schema
from wordswarm.runtime.registry import search_of
from wordswarm_cli.running.places import Pool, solve
from wordswarm_cli.running.surface import Display, Surface
from wordswarm_cli.terminal import options
from wordswarm_cli.terminal.command import command, parameters
from wordswarm_cli.terminal.inputs import given
from wordswarm_cli.terminal.lists import ListChoice

_TAKEN = {*parameters(ListChoice), *parameters(Pool), "as_json", "json", "help", "context"}


def surface_of(kind: str) -> Surface:
    saved = [
        (name, Annotated[str | None, Option(metavar="FILE", help=escape(about))], None)
        for name, about in search_of(kind).artefacts.items()
        if name not in _TAKEN
    ]
    return Surface(make_dataclass("Display", saved, bases=(Display,), frozen=True))


def app_of(kind: str) -> Typer:
    """A field whose flag every puzzle has already, such as `url`, has the kind before its name."""
    search = search_of(kind)
    schemas, taken = own_schema(kind)["properties"], _TAKEN | search.artefacts.keys()
    needed = {name for name, it in search.request_type.model_fields.items() if it.is_required()}
    names = {f"{kind}_{name}" if name in taken else name: name for name in schemas}
    flags = [(flag, _option(flag, schemas[it], it in needed), None) for flag, it in names.items()]

    def run(
        *, own: Any, display: Any, as_json: options.AsJson = False, words: ListChoice, place: Pool
    ) -> None:
        texts = given(**{names[flag]: text for flag, text in vars(own).items()})
        solve(kind, texts | typed(texts | {"kind": kind}), words, place, display, as_json)

    run.__annotations__ |= {
        "own": make_dataclass("Own", flags),
        "display": surface_of(kind).display,
    }
    run.__doc__ = escape(search.request_type.__doc__ or "")
    return command(f"{kind} --wordlist words.txt", name=kind)(run)


def _option(name: str, schema: Json, needed: bool) -> Any:
    """Any but a switch takes text, which is then read as a batch's cell is."""
    flag, form = name.replace("_", "-"), schema.get("anyOf", [schema])[0]
    default = schema.get("default")
    about: Json = {"help": escape(schema.get("description", "") + " Required." * needed).strip()}
    if default is not False and default not in (None, "", [], {}):
        items = default if isinstance(default, list) else [default]
        texts = (item if isinstance(item, str) else json.dumps(item) for item in items)
        about["show_default"] = escape(",".join(texts))
    if form.get("type") == "boolean":
        return Annotated[bool | None, Option(f"--{flag}/--no-{flag}", **about)]
    usual = {"integer": "N", "number": "N", "array": "A,B", "object": "JSON"}.get(form.get("type"))
    metavar = "|".join(map(str, form.get("enum", ()))) or usual or "TEXT"
    metavar = "T" if name == "time" else metavar
    return Annotated[str | None, Option(f"--{flag}", metavar=metavar, **about)]
