"""Prints the names, flags and routes of the installed wordswarm, as JSON."""

import inspect
import json
import re
import sys
from contextlib import redirect_stdout, suppress
from io import StringIO

import wordswarm
from wordswarm_api.app import create_app
from wordswarm_cli.main import main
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


def flags(*path):
    sys.argv[1:] = [*path, "--help"]
    with redirect_stdout(StringIO()) as output, suppress(SystemExit):
        main()
    for row in re.findall(r"^│ [ *]{0,3}(\S+)", output.getvalue(), re.MULTILINE):
        yield " ".join([*path, row.removesuffix("...")])
        if re.fullmatch("[a-z]+", row):
            yield from flags(*path, row)


def routes():
    document = create_app(Settings(), None).openapi()
    for path, methods in document["paths"].items():
        for method, route in methods.items():
            yield f"{method} {path}"
            yield from (f"{method} {path} {each['name']}" for each in route.get("parameters", ()))
            yield from (f"{method} {path} answers {status}" for status in route["responses"])
    for name, schema in document["components"]["schemas"].items():
        yield from (f"{name}: {field}" for field in schema.get("properties", ()))


print(json.dumps([*names(), *routes(), *flags()]))
