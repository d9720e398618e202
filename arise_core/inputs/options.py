"""What the user asked for, and what the reader found out on the way."""

import math
import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from numbers import Integral, Real
from typing import TypeAlias

import pandas as pd

from arise_core.errors import InputError
from arise_core.inputs.sources import Upload

File = str | os.PathLike[str] | Upload
Source: TypeAlias = File | pd.DataFrame | pd.Series | Iterable[str | int]
GeneSets: TypeAlias = File | pd.DataFrame | Mapping[str, Iterable[str | int]]

# As the value of a column option: the table has no such column.
NO_COLUMN = "none"
CHOICES = {
    "direction": ("both", "up", "down"),
    "species": ("human", "mouse", "rat", "other"),
    "effect_scale": ("log2", "ln", "log10", "ratio", "signed", "score"),
    "p_scale": ("plain", "-log10"),
}


@dataclass(frozen=True, eq=False)
class Options:
    """The keywords of `read_genes`, checked."""

    top: int | None = None
    padj: float = 0.05
    min_lfc: float = 0.0
    direction: str = "both"
    max_genes: int | None = 1000
    species: str | None = None
    background: Source | None = None
    background_sheet: str | None = None
    sheet: str | None = None
    contrast: str | None = None
    group: str | None = None
    gene_column: str | None = None
    effect_column: str | None = None
    p_column: str | None = None
    padj_column: str | None = None
    effect_scale: str | None = None
    p_scale: str | None = None
    flip: bool = False
    conditions: tuple[str, str] | None = None
    library: GeneSets | None = None

    def __post_init__(self) -> None:
        for option, allowed in CHOICES.items():
            value = getattr(self, option)
            if value not in allowed and (value is not None or option == "direction"):
                raise InputError(f"{option} must be one of {listed(allowed, 9)}, not {value!r}.")
        for option, least in [("top", 1), ("max_genes", 0)]:
            value = getattr(self, option)
            if value is not None and not (isinstance(value, Integral) and int(value) >= least):
                raise InputError(f"{option} must be a whole number of at least {least}, not {value!r}.")
        if not (isinstance(self.padj, Real) and 0 < self.padj <= 1):
            raise InputError(f"padj must be above 0 and at most 1, not {self.padj!r}.")
        if not (isinstance(self.min_lfc, Real) and 0 <= self.min_lfc < math.inf):
            raise InputError(f"min_lfc must be a number of at least 0, not {self.min_lfc!r}.")
        if self.conditions is not None and (isinstance(self.conditions, str) or len(self.conditions) != 2):
            raise InputError('conditions must be two names, such as ("treated", "control").')


@dataclass
class Findings:
    """Filled in step by step, so that it is of use even when a step stops to ask."""

    preview: pd.DataFrame = field(default_factory=pd.DataFrame)
    offers: dict[str, tuple[str, ...]] = field(default_factory=dict)
    guesses: dict[str, str | None] = field(default_factory=dict)
    reading: dict[str, str] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)

    def settle(self, option: str, label: str, value: str | None) -> None:
        self.guesses[option] = value
        if value is not None:
            self.reading[label] = value


def pick(wanted: object, choices: Sequence[str], what: str) -> str:
    """The choice that the user means, whatever the case."""
    text = str(wanted).strip()
    for same in (str.__eq__, lambda a, b: a.strip().casefold() == b.casefold()):
        for choice in choices:
            if same(choice, text):
                return choice
    on_offer = f"Choose one of: {listed(choices, 20)}." if choices else "Leave that option out."
    raise InputError(f'There is no {what} "{text}". {on_offer}')


def listed(names: Iterable[str], most: int = 5) -> str:
    """The first few names, short enough for a message."""
    names = list(names)
    shown = ", ".join(name if len(name) <= 60 else name[:57] + "..." for name in names[:most])
    return shown + (f" and {len(names) - most:,} more" if len(names) > most else "")


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}" + ("" if count == 1 else "s")
