"""Turning the fields of the settings classes into options, so that each is defined once."""

import functools
import inspect
from collections.abc import Callable
from dataclasses import Field, fields, is_dataclass
from typing import Annotated, Any

import typer


def with_settings(command: Callable[..., None]) -> Callable[..., None]:
    """Replaces each parameter that is a settings class with a flag and a variable for each of its fields."""
    parameters = inspect.signature(command).parameters
    classes: dict[str, Any] = {n: p.annotation for n, p in parameters.items() if is_dataclass(p.annotation)}

    @functools.wraps(command)
    def run(**given: Any) -> None:
        for name, kind in classes.items():
            given[name] = kind(**{field.name: _value(field, given.pop(field.name)) for field in fields(kind)})
        command(**given)

    own = [parameter for name, parameter in parameters.items() if name not in classes]
    added = [_parameter(field) for kind in reversed(classes.values()) for field in fields(kind)]
    run.__signature__ = inspect.Signature([*own, *added])  # type: ignore[attr-defined]
    run.__annotations__ = {parameter.name: parameter.annotation for parameter in [*own, *added]}
    return run


def _parameter(field: Field[Any]) -> inspect.Parameter:
    flag, variable = f"--{field.name.replace('_', '-')}", f"SHELFMATCH_{field.name.upper()}"
    option = typer.Option(flag, envvar=variable, show_default=field.default != "", **field.metadata)
    kind, default = (list[str] | None, None) if field.default == () else (field.type, field.default)
    return inspect.Parameter(
        field.name, inspect.Parameter.KEYWORD_ONLY, default=default, annotation=Annotated[kind, option]
    )


def _value(field: Field[Any], given: Any) -> Any:
    return tuple(given or ()) if field.default == () else given
