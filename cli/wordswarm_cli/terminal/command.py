"""Makes a function a command.

A parameter that is a dataclass stands for its fields, so options that go together are written once.
An error's field is spelt as the option or argument that set it.
"""

from collections.abc import Callable, Mapping
from dataclasses import is_dataclass
from inspect import Parameter, Signature, signature
from typing import Any

from typer import Context, Typer
from typer.core import TyperCommand, TyperGroup

from wordswarm.errors import Fault, InputError

Command = Callable[..., None]


class _BareFlags:
    """Help in which a flag has no `<bool>` beside it, since it takes no value."""

    def get_params(self, ctx: Any) -> Any:
        found = super().get_params(ctx)  # type: ignore[misc]
        for parameter in found:
            if getattr(parameter, "is_flag", False):
                parameter.metavar = ""
        return found


class Group(_BareFlags, TyperGroup):
    pass


class _Command(_BareFlags, TyperCommand):
    pass


def epilog(*examples: str) -> str:
    return "\n\n".join(["Examples:", *(f"wordswarm {example}" for example in examples)])


def command(
    *examples: str, name: str | None = None, group: Typer | None = None
) -> Callable[[Command], Typer]:
    """Turns the function into an app of its own, or adds it to a group."""

    def register(function: Command) -> Typer:
        def run(context: Context, **values: object) -> None:
            try:
                _call(function, values)
            except InputError as error:
                raise InputError.of(_spelt(fault, context) for fault in error.faults) from error

        context = Parameter("context", Parameter.KEYWORD_ONLY, annotation=Context)
        run.__signature__ = Signature([context, *parameters(function).values()])  # type: ignore[attr-defined]
        run.__annotations__ = {}
        app, called = group or Typer(add_completion=False), name or function.__name__
        app.command(called, cls=_Command, help=function.__doc__, epilog=epilog(*examples))(run)
        return app

    return register


def parameters(target: Any) -> dict[str, Parameter]:
    flat: dict[str, Parameter] = {}
    for name, parameter in signature(target).parameters.items():
        if is_dataclass(parameter.annotation):
            flat |= parameters(parameter.annotation)
        else:
            flat[name] = parameter.replace(kind=Parameter.KEYWORD_ONLY)
    return flat


def _call(target: Any, values: Mapping[str, object]) -> object:
    arguments = {
        name: _call(each.annotation, values) if is_dataclass(each.annotation) else values[name]
        for name, each in signature(target).parameters.items()
    }
    return target(**arguments)


def _spelt(fault: Fault, context: Context) -> Fault:
    for parameter in context.command.params:
        if parameter.name == fault.field:
            is_option = parameter.param_type_name == "option"
            return fault._replace(field=parameter.opts[0] if is_option else parameter.metavar)
    return fault._replace(field=None)
