"""Format 1 of a saved comparison. Frozen: a change to what is saved needs a new format beside this one.

A comparison is a zip of JSON documents. N is a contrast's place, from 1.

    comparison.json   the contrasts, and how their runs are started
    runs/N.json       a contrast's run, as any saved run
    lists/N.json      its gene list, if it has no run
    library.json      the gene sets, if a run is yet to start and they are not those of embedded libraries
    network.json      the regulators' targets, if a run is yet to start and is to name regulators
"""

from typing import Any, Literal

from pydantic import Field, FiniteFloat, NonNegativeFloat, NonNegativeInt

from arise_core.documents import Saved

FORMAT, VERSION = "arise-comparison", 1
# JSON has no NaN or infinity: a missing value is null, and an infinite one is text.
Number = float | Literal["inf", "-inf"] | None


class _Document(Saved):
    format: str = FORMAT
    format_version: int = VERSION


class SavedContrast(Saved):
    name: str = Field(min_length=1)
    problem: str


class SavedPart(Saved):
    key: str
    title: str
    version: str
    own: bool


class SavedOracle(Saved):
    name: str
    label: str
    is_language_model: bool
    settings: dict[str, Any]


class SavedPriors(Saved):
    title: str
    tables: list[str]
    occurrences: dict[str, list[NonNegativeInt]]
    gene_counts: dict[str, dict[str, NonNegativeFloat]]


class SavedComparison(_Document):
    source: str
    contrasts: list[SavedContrast] = Field(min_length=1, max_length=1000)
    library_key: str = Field(pattern=r"^[\w +-]*$")
    library_title: str
    library_version: str
    library_notes: list[str]
    library_parts: list[SavedPart] = Field(min_length=1)
    priors: Literal["default"] | SavedPriors | None
    oracle: SavedOracle
    settings: dict[str, Any]
    themes: bool
    experiment: str


class SavedSet(Saved):
    id: str
    name: str
    genes: list[str]
    url: str = Field(pattern=r"^(https?://.*)?$")
    library: str


class SavedLibrary(_Document):
    sets: list[SavedSet]


class SavedNetwork(_Document):
    title: str
    regulators: tuple[str, ...]
    own_genes: tuple[str, ...]
    targets: tuple[str, ...]
    notes: tuple[str, ...]
    credit: str
    # The place of a regulator, that of a target, and the weight.
    edges: list[tuple[NonNegativeInt, NonNegativeInt, FiniteFloat]] = Field(min_length=1)


class SavedGenes(Saved):
    gene: list[str]
    id: list[str]
    log2fc: list[Number]
    statistic: list[Number]
    p: list[Number]
    padj: list[Number]
    rank: list[int | float]
    direction: list[Literal["up", "down", "none"]]
    chosen: list[bool]
    expression: list[Number] | None = None


class SavedList(_Document):
    table: SavedGenes
    source: str
    species: str
    exploratory: bool
    rows: int
    significant_rows: int | None
    selection: str
    reading: dict[str, str]
    unmapped: tuple[str, ...]
    notes: tuple[str, ...]
    conditions: tuple[str, str] | None
    contrast: str
    is_markers: bool
