"""Every constant of the method, grouped by the step that it tunes. The published method is a preset."""

from typing import Annotated, Any, Literal

from pydantic import ConfigDict, Field, NonNegativeFloat, ValidationError

from arise_core.documents import Frozen, first_fault
from arise_core.errors import InputError

Share = Annotated[float, Field(ge=0, le=1)]
Count = Annotated[int, Field(ge=1)]
Weight = NonNegativeFloat


class _Group(Frozen):
    # JSON has no infinity, so a run with one could not be opened again.
    model_config = ConfigDict(allow_inf_nan=False)


class _ListTest(_Group):
    alpha: float = Field(default=0.05, gt=0, lt=1)
    min_set_size: Count = 10
    max_set_size: Count = 500
    # Without the list test there is no selection either: the oracle alone decides, as published.
    list_check: bool = True
    # Compare a pathway's genes with genes that change as often and are as well expressed.
    # None means yes, except for `one_identity`: matching would discount a cell type's classic markers.
    matched: bool | None = None
    # The list marks one thing, such as a cluster's cell type. Its best fit then leads, and is never
    # replaced by a pair. None means yes for the library of cell types alone.
    one_identity: bool | None = None
    gene_weights: Literal["halvings", "fifths"] = "halvings"
    # The part of the co-expression seen in published signatures that is allowed for, when genes that failed
    # their own test were chosen.
    coexpression_in_check: NonNegativeFloat = 0.35


class _Order(_Group):
    coexpression_in_order: NonNegativeFloat = 0.1
    # A gene that k pathways share weighs k to the power of minus this.
    shared_gene_discount: NonNegativeFloat = 0.25


class _Queries(_Group):
    query_size: int = Field(default=20, ge=2, le=200)
    reverse_size: int = Field(default=100, ge=5, le=500)
    shortlist_size: int = Field(default=16, ge=6)
    counterfactuals: int = Field(default=2, ge=0, le=10)
    # None leaves these two to the oracle.
    batch_size: Count | None = None
    extend_sets: bool | None = None
    # What is spent on finding pathways whose genes the library lacks.
    untilted_rounds: int = Field(default=8, ge=0)
    near_misses: int = Field(default=8, ge=0)


class _Confirming(_Group):
    null: Literal["decoy", "posterior"] = "decoy"
    # Counterfactual, cohesion, round trip, grounding. A weight of 0 switches an atom off.
    atom_weights: tuple[Weight, Weight, Weight, Weight] = (0.3, 0.1, 0.3, 0.3)
    scale_atoms: bool = True
    online_updates: bool = True
    # A pathway is given up after `patience` plays with at most one hit, or after `max_plays`.
    patience: Count = 5
    max_plays: Count = 12
    # With a q-value this small, a few misses are more likely luck, and both limits are doubled.
    patient_below: Share = 1e-3


class _Bandit(_Group):
    # The policies other than "duets" are there to be compared with it.
    policy: Literal["duets", "graph", "noise", "uniform", "strongest"] = "duets"
    loss: Literal["reward", "printed"] = "reward"
    similarity: Literal["open", "closed"] = "open"
    warm_start: bool = True
    # The warm start's two exponents: on a candidate's place by strength, and on its chance of being named.
    head_start: NonNegativeFloat = 1.0
    promise_weight: NonNegativeFloat = 40.0
    graph_rate: NonNegativeFloat = 8.0
    graph_exploration: Share = 0.02
    graph_smoothing: NonNegativeFloat = 0.1
    noise_rate: NonNegativeFloat = 600.0
    noise_forgetting: Share | None = 0.02
    meta_rate: NonNegativeFloat = 1.0
    meta_share: Share = 0.03
    absence_confidence: Share = 0.25


class Settings(_Bandit, _Confirming, _Queries, _Order, _ListTest):
    method: Literal["arise", "paper"] = "arise"
    seed: int = Field(default=0, ge=0)
    rounds: Count = 300

    @property
    def departures_off(self) -> list[str]:
        """The departures that are set as published."""
        return [name for name, value in DEPARTURES.items() if getattr(self, name) == value]


DEPARTURES: dict[str, Any] = {
    "loss": "printed",
    "warm_start": False,
    "null": "posterior",
    "scale_atoms": False,
    "list_check": False,
}
_AS_PUBLISHED: dict[str, Any] = DEPARTURES | {
    "matched": False,
    "gene_weights": "fifths",
    "reverse_size": 60,
    "shortlist_size": 24,
    "untilted_rounds": 15,
    "graph_rate": 0.25,
    "graph_exploration": 0.35,
    "noise_rate": 1.0,
    "noise_forgetting": None,
    "meta_rate": 1.5,
    "meta_share": 0.0,
    "absence_confidence": 0.5,
    "patient_below": 0.0,
}


def make_settings(method: str = "arise", **changes: Any) -> Settings:
    preset = _AS_PUBLISHED if method == "paper" else {}
    try:
        settings = Settings.model_validate(preset | changes | {"method": method})
    except ValidationError as error:
        raise InputError(f"A setting is not valid ({first_fault(error)}).") from None
    if settings.min_set_size > settings.max_set_size:
        raise InputError(
            f"The smallest set size ({settings.min_set_size}) is above the largest "
            f"({settings.max_set_size}). Lower the one or raise the other."
        )
    return settings
