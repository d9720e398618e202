"""The flags that say how to read the input, shared by every command that reads one."""

import functools
import math
from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

from arise_core.inputs.options import ABOUT, Options

_SHAPES: dict[str, dict[str, Any]] = {
    "background": {"type": click.Path(path_type=Path, readable=False), "metavar": "FILE"},
    "flip": {"is_flag": True, "default": None},
    "conditions": {"nargs": 2, "metavar": "FIRST SECOND"},
}


def input_options(command: Callable[..., Any]) -> Callable[..., Any]:
    """Add the input flags to a command, which gets those that were given as `inputs`, for `read_genes`."""

    @functools.wraps(command)
    def with_inputs(**arguments: Any) -> Any:
        given = {name: value for name in ABOUT if (value := arguments.pop(name)) is not None}
        return command(inputs=given, **arguments)

    for name, about in reversed(ABOUT.items()):
        default = getattr(Options, name)
        shown = "" if default is None or default is False else f"  [default: {default}]"
        click.option("--" + name.replace("_", "-"), help=about.help + shown, **_shape(name))(with_inputs)
    return with_inputs


def _shape(name: str) -> dict[str, Any]:
    about = ABOUT[name]
    if about.choices:
        return {"type": click.Choice(list(about.choices), case_sensitive=False)}
    if about.number:
        kind, least, most = about.number
        if kind is int:
            return {"type": click.IntRange(int(least)), "metavar": "N"}
        return {"type": click.FloatRange(least, None if most == math.inf else most, min_open=about.is_open)}
    return _SHAPES.get(name, {"metavar": "COLUMN" if name.endswith("_column") else "NAME"})
