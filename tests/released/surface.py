"""Prints the names, flags and routes of the installed wordswarm, as JSON."""

import inspect
import json
import re

from typer import Context
from typer.main import get_command

import wordswarm
from wordswarm_api.app import create_app
from wordswarm_cli.main import app
from wordswarm_workers.settings import Settings


def names():
    for name in wordswarm.__all__:
        yield name
        value = getattr(wordswarm, name)
        members = {"": value} if inspect.isfunction(value) else {}
        if inspect.isclass(value):
            yield from (f"{name} is a {b.__name__}" for b in value.__mro__ if is_public(b))
            yield from (f"{name}.{field}" for field in getattr(value, "model_fields", ()))
            members = {k: v for k, v in inspect.getmembers(value) if is_ours(k, v)}
        for key, member in members.items():
            yield f"{name}.{key}"
            parameters = inspect.signature(getattr(member, "fget", member)).parameters.values()
            for place, each in enumerate(parameters):
                where = place if each.kind is each.POSITIONAL_OR_KEYWORD else ""
                if each.kind is each.VAR_KEYWORD:
                    yield f"{name}.{key}(**)"
                else:
                    yield f"{name}.{key}({where} {each.name}={each.default!r})"


def is_public(base):
    return base.__name__ in wordswarm.__all__ or base.__module__ == "builtins"


def is_ours(key, member):
    module = getattr(getattr(member, "fget", member), "__module__", None) or ""
    function = inspect.isfunction(member) or isinstance(member, property)
    return function and module.startswith("wordswarm") and not re.match("_[^_]", key)


def flags(command, *path):
    context = Context(command)
    for each in command.get_params(context):
        spelt = (
            each.opts + each.secondary_opts if each.param_type_name == "option" else ["ARGUMENT"]
        )
        yield from (" ".join([*path, name]) for name in spelt if not getattr(each, "hidden", False))
    for name in getattr(command, "commands", ()):
        yield " ".join([*path, name])
        yield from flags(command.resolve_command(context, [name])[1], *path, name)


def routes():
    document = create_app(Settings(), None).openapi()
    for path, methods in document["paths"].items():
        for method, route in methods.items():
            yield f"{method} {path}"
            yield from (f"{method} {path} {each['name']}" for each in route.get("parameters", ()))
            yield from (f"{method} {path} answers {status}" for status in route["responses"])
    for name, schema in document["components"]["schemas"].items():
        yield from (f"{name}: {field}" for field in schema.get("properties", ()))


def everything():
    return [*names(), *routes(), *flags(get_command(app))]


if __name__ == "__main__":
    print(json.dumps(everything()))
