"""The flags that say how to read the input, shared by every command that reads one."""

import functools
from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

_COLUMN = "by name, by number from 1, or 'none'"
# Each key is a keyword of `read_genes`. Only the flags that were given are passed on.
_FLAGS: dict[str, dict[str, Any]] = {
    "padj": {
        "type": click.FloatRange(0, 1, min_open=True),
        "help": "Take genes with an adjusted p below this.  [default: 0.05]",
    },
    "min_lfc": {"type": click.FloatRange(0), "help": "Smallest absolute log2 fold change.  [default: 0]"},
    "direction": {
        "type": click.Choice(["both", "up", "down"], case_sensitive=False),
        "help": "Which genes to take.  [default: both]",
    },
    "max_genes": {
        "type": click.IntRange(0),
        "metavar": "N",
        "help": "Most genes in each direction; 0 lifts the cap.  [default: 1000]",
    },
    "top": {
        "type": click.IntRange(1),
        "metavar": "N",
        "help": "Take the N strongest genes instead. Exploratory unless all are significant.",
    },
    "background": {
        "type": click.Path(path_type=Path, readable=False),
        "metavar": "FILE",
        "help": "A list or table of all measured genes.",
    },
    "background_sheet": {"metavar": "NAME", "help": "The sheet of the background workbook."},
    "species": {
        "type": click.Choice(["human", "mouse", "rat", "other"], case_sensitive=False),
        "help": "Detected by default. 'other' uses the ids as written, with a GMT file as --library.",
    },
    "sheet": {"metavar": "NAME", "help": "The sheet of a workbook, by name or by number from 1."},
    "contrast": {"metavar": "NAME", "help": "The comparison, in a table that has several."},
    "group": {"metavar": "NAME", "help": "The cluster or group, in a table that stacks several."},
    "gene_column": {"metavar": "COLUMN", "help": "The gene ids, by name or by number from 1."},
    "effect_column": {"metavar": "COLUMN", "help": f"The fold change or score, {_COLUMN}."},
    "p_column": {"metavar": "COLUMN", "help": f"The raw p-values, {_COLUMN}."},
    "padj_column": {"metavar": "COLUMN", "help": f"The adjusted p-values, {_COLUMN}."},
    "effect_scale": {
        "type": click.Choice(["log2", "ln", "log10", "ratio", "signed", "score"], case_sensitive=False),
        "help": "How the effect is written. A halving is 0.5 as a ratio and -2 when signed.",
    },
    "p_scale": {
        "type": click.Choice(["plain", "-log10"], case_sensitive=False),
        "help": "How the p-values are written.",
    },
    "flip": {"is_flag": True, "default": None, "help": "Swap up and down."},
    "conditions": {
        "nargs": 2,
        "metavar": "FIRST SECOND",
        "help": "Names for the report: up means higher in FIRST than in SECOND.",
    },
}


def input_options(command: Callable[..., Any]) -> Callable[..., Any]:
    """Add the input flags to a command, which gets them as one dict, `inputs`, for `read_genes`."""

    @functools.wraps(command)
    def with_inputs(**arguments: Any) -> Any:
        given = {name: value for name in _FLAGS if (value := arguments.pop(name)) is not None}
        return command(inputs=given, **arguments)

    for name, settings in reversed(_FLAGS.items()):
        click.option("--" + name.replace("_", "-"), **settings)(with_inputs)
    return with_inputs
