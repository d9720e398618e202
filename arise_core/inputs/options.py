"""The reader's options. The command line's flags and the Data page's controls are made from them."""

import math
import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, fields
from numbers import Integral, Real
from typing import TYPE_CHECKING, Any, TypeAlias

from arise_core.errors import InputError
from arise_core.genes.registry import AS_WRITTEN, SPECIES
from arise_core.inputs.files.sources import Upload

if TYPE_CHECKING:
    import pandas as pd

File = str | os.PathLike[str] | Upload
# A DataFrame, a Series, an AnnData and a DeseqStats are sources too.
Source: TypeAlias = "File | pd.DataFrame | pd.Series | Iterable[str | int]"
GeneSets: TypeAlias = "File | pd.DataFrame | Mapping[str, Iterable[str | int]]"

# As the value of a column option or of the effect scale: no such column is used.
NO_COLUMN = "none"
_COLUMN = "by name, by number from 1, or 'none'"
_EFFECT_SCALES = {
    "log2": "log₂ fold changes",
    "ln": "Natural-log fold changes",
    "log10": "log₁₀ fold changes",
    "ratio": "Ratios (0.5 is halved)",
    "signed": "Signed fold changes (−2 is halved)",
    "percent": "Changes in per cent (−50 is halved)",
    "score": "Scores: the largest is the strongest",
    "rank": "Ranks: 1 is the strongest",
    "rank-up-first": "Ranks: 1 is the most up, the last the most down",
    "rank-down-first": "Ranks: 1 is the most down, the last the most up",
    NO_COLUMN: "Nothing to rank by: leave the column out",
}


@dataclass(frozen=True)
class About:
    """How an option is offered: its label on the page, its help on the command line, and its values."""

    label: str
    help: str
    # The values that it may take, each with its wording on the page.
    choices: Mapping[str, str] = field(default_factory=dict)
    # For a number: its type, and its least and greatest value.
    number: tuple[type, float, float] | None = None
    # Whether the least value is itself left out.
    is_open: bool = False
    # Whether the reader makes a guess of its own when the option is not given.
    is_guessed: bool = False

    def check(self, option: str, value: Any) -> None:
        if self.choices and not (isinstance(value, str) and value in self.choices):
            raise InputError(f"{option} must be one of {listed(self.choices, 20)}, not {value!r}.")
        if self.number:
            kind, least, most = self.number
            fits = isinstance(value, Integral if kind is int else Real) and math.isfinite(value)
            if not (fits and least <= float(value) <= most) or (self.is_open and value == least):
                wanted = f"above {least:g} and at most {most:g}" if self.is_open else f"of at least {least:g}"
                raise InputError(
                    f"{option} must be a {'whole ' * (kind is int)}number {wanted}, not {value!r}."
                )


def _option(default: Any, label: str, help: str, **details: Any) -> Any:
    return field(default=default, metadata={"about": About(label, help, **details)})


def _guessed(label: str, help: str, **details: Any) -> Any:
    return _option(None, label, help, is_guessed=True, **details)


@dataclass(frozen=True, eq=False)
class Options:
    """The keywords of `read_genes` and `read_contrasts`, checked."""

    padj: float = _option(
        0.05,
        "Adjusted p below",
        "Take genes with an adjusted p below this.",
        number=(float, 0, 1),
        is_open=True,
    )
    min_lfc: float = _option(
        0.0, "Least log₂ fold change", "Smallest absolute log2 fold change.", number=(float, 0, math.inf)
    )
    direction: str = _option(
        "both",
        "Direction",
        "Which genes to take.",
        choices={"both": "Up and down", "up": "Up only", "down": "Down only"},
    )
    max_genes: int | None = _option(
        1000, "Cap, each way", "Most genes in each direction; 0 lifts the cap.", number=(int, 0, math.inf)
    )
    top: int | None = _option(
        None,
        "Strongest genes to take",
        "Take the N strongest genes instead. Exploratory unless all are significant.",
        number=(int, 1, math.inf),
    )
    background: "Source | None" = _option(  # noqa: RUF009
        None, "Every gene that was measured", "A list or table of all measured genes."
    )
    background_sheet: str | None = _option(
        None, "Sheet of the background", "The sheet of the background workbook."
    )
    species: str | None = _guessed(
        "Species",
        "Detected by default. 'other' uses the ids as written, with a GMT file as --library.",
        choices={key: species.title for key, species in SPECIES.items()}
        | {AS_WRITTEN: "Other (needs your own gene sets)"},
    )
    sheet: str | None = _guessed("Sheet", "The sheet of a workbook, by name or by number from 1.")
    contrast: str | None = _guessed("Comparison", "The comparison, in a table that has several.")
    group: str | None = _guessed("Group or cluster", "The cluster or group, in a table that stacks several.")
    group_column: str | None = _guessed("Group or cluster column", f"What tells the groups apart, {_COLUMN}.")
    gene_column: str | None = _guessed("Gene column", "The gene ids, by name or by number from 1.")
    effect_column: str | None = _guessed(
        "Fold change or score column", f"The fold change or score, {_COLUMN}."
    )
    p_column: str | None = _guessed("p-value column", f"The raw p-values, {_COLUMN}.")
    padj_column: str | None = _guessed("Adjusted p-value column", f"The adjusted p-values, {_COLUMN}.")
    effect_scale: str | None = _guessed(
        "It holds",
        "How the effect is written. A halving is 0.5 as a ratio, -2 when signed and -50 in percent. "
        "With 'rank', 1 is the strongest gene; with 'rank-up-first' it is the most up, and the last the most "
        "down.",
        choices=_EFFECT_SCALES,
    )
    p_scale: str | None = _guessed(
        "p-values are written as",
        "How the p-values are written.",
        choices={"plain": "Plain (0.001)", "-log10": "−log₁₀ (3 for 0.001)"},
    )
    flip: bool = _option(False, "Flip the sign", "Swap up and down.")
    conditions: tuple[str, str] | None = _option(
        None, "Up means higher in", "Names for the report: up means higher in FIRST than in SECOND."
    )
    # It is the run's option, and has its flag and its control there.
    library: "GeneSets | None" = None

    def __post_init__(self) -> None:
        for option, about in ABOUT.items():
            value = getattr(self, option)
            if value is not None or option in ("padj", "min_lfc", "direction"):
                about.check(option, value)
        if self.conditions is not None and (isinstance(self.conditions, str) or len(self.conditions) != 2):
            raise InputError('conditions must be two names, such as ("treated", "control").')


ABOUT: dict[str, About] = {
    option.name: option.metadata["about"] for option in fields(Options) if option.metadata
}


def pick(wanted: object, choices: Sequence[str], what: str) -> str:
    """The choice that the user means, whatever the case."""
    text = str(wanted).strip()
    for same in (str.__eq__, lambda a, b: a.strip().casefold() == b.casefold()):
        for choice in choices:
            if same(choice, text):
                return choice
    on_offer = f"Choose one of: {listed(choices, 20)}." if choices else "Leave that option out."
    raise InputError(f'There is no {what} "{text}". {on_offer}')


def is_none(wanted: object, names: Sequence[str]) -> bool:
    """Whether a column option says that there is no such column."""
    return str(wanted).lower() == NO_COLUMN and wanted not in names


def listed(names: Iterable[str], most: int = 5) -> str:
    """The first few names, short enough for a message."""
    names = list(names)
    shown = ", ".join(name if len(name) <= 60 else name[:57] + "..." for name in names[:most])
    return shown + (f" and {len(names) - most:,} more" if len(names) > most else "")


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}" + ("" if count == 1 else "s")
