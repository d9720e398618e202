"""The regulators of a run as they are saved. The schema is frozen: a change needs a new format version."""

from collections.abc import Collection
from typing import Annotated, Literal

from pydantic import ConfigDict, Field, NonNegativeInt, PositiveInt

from arise_core.documents import Frozen
from arise_core.enrichment.regulator_result import Regulator, Regulators

_Probability = Annotated[float, Field(ge=0, le=1)]


class _Schema(Frozen):
    model_config = ConfigDict(allow_inf_nan=False)


class _SavedRegulator(_Schema):
    name: str
    score: float
    p: _Probability
    q: _Probability
    status: Literal["enriched", "covered", "unconfirmed", "not_enriched"]
    size: PositiveInt
    agreeing: NonNegativeInt
    opposing: NonNegativeInt
    gene: str | None
    own_log2fc: float | None
    covered_by: str | None
    p_added: _Probability | None
    targets: tuple[str, ...]
    weights: tuple[float, ...]


class SavedRegulators(_Schema):
    format_version: Literal[1] = 1
    network: str
    signed: bool
    matched: bool
    allows_coexpression: bool
    alpha: _Probability
    min_targets: PositiveInt
    tested: tuple[_SavedRegulator, ...] = Field(min_length=1)
    network_notes: tuple[str, ...]
    credit: str


def to_saved(regulators: Regulators) -> SavedRegulators:
    return SavedRegulators.model_validate(
        vars(regulators) | {"tested": [vars(row) for row in regulators.tested]}
    )


def from_saved(saved: SavedRegulators) -> Regulators:
    fields = saved.model_dump(exclude={"format_version", "tested"})
    return Regulators(**fields, tested=tuple(Regulator(**dict(row)) for row in saved.tested))


def check_saved(saved: SavedRegulators, background: Collection[str]) -> None:
    """Raises ValueError when the regulators do not fit each other, or the run's genes."""
    known = {None, *background}
    calls = {row.name for row in saved.tested if row.status == "enriched"}
    for place, row in enumerate(saved.tested):
        drawn = place == 0 or row.status != "not_enriched"
        if not (
            known.issuperset((row.gene, *row.targets))
            and len(row.targets) == len(row.weights) >= drawn
            and (row.covered_by in calls if row.status == "covered" else row.covered_by is None)
        ):
            raise ValueError(f"the regulator {row.name[:40]} does not fit the run")
