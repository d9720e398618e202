"""Every constant of the method. The published method is a preset of the same settings."""

from typing import Annotated, Any, Literal

from pydantic import Field, NonNegativeFloat, ValidationError

from arise_core.documents import Frozen, first_fault
from arise_core.errors import InputError

Share = Annotated[float, Field(ge=0, le=1)]
Count = Annotated[int, Field(ge=1)]


class Settings(Frozen):
    method: Literal["arise", "paper"] = "arise"
    seed: int = Field(default=0, ge=0)
    rounds: Count = 300
    alpha: float = Field(default=0.05, gt=0, lt=1)
    min_set_size: Count = 10
    max_set_size: Count = 500

    # The part of the co-expression seen in published signatures that is allowed for: in check 3 when genes
    # that failed their own test were chosen, and in the order of the results.
    coexpression_in_check: NonNegativeFloat = 0.35
    coexpression_in_order: NonNegativeFloat = 0.1
    # In the order of the results, a gene that k pathways share weighs k to the power of minus this.
    shared_gene_discount: NonNegativeFloat = 0.25

    # The five departures from the paper.
    loss: Literal["reward", "printed"] = "reward"
    warm_start: bool = True
    null: Literal["decoy", "posterior"] = "decoy"
    scale_atoms: bool = True
    list_check: bool = True

    # Queries. None leaves the choice to the oracle.
    query_size: int = Field(default=20, ge=2, le=200)
    reverse_size: int = Field(default=60, ge=5, le=500)
    shortlist_size: int = Field(default=24, ge=6)
    counterfactuals: int = Field(default=2, ge=0, le=10)
    batch_size: Count | None = None
    extend_sets: bool | None = None
    untilted_rounds: int = Field(default=15, ge=0)
    # A pathway is given up after `patience` plays with at most one hit, or after `max_plays`.
    patience: Count = 5
    max_plays: Count = 12
    # With a q-value this small, a few misses are more likely luck, and both limits are doubled.
    patient_below: Share = 1e-3

    # Atoms, in the order counterfactual, cohesion, round trip, grounding. A weight of 0 switches one off.
    atom_weights: tuple[NonNegativeFloat, NonNegativeFloat, NonNegativeFloat, NonNegativeFloat] = (
        0.3,
        0.1,
        0.3,
        0.3,
    )
    online_updates: bool = True

    # DUETS. The policies other than "duets" are there to be compared with it.
    policy: Literal["duets", "graph", "noise", "uniform", "strongest"] = "duets"
    similarity: Literal["open", "closed"] = "open"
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
_PAPER_RATES: dict[str, Any] = {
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
    preset = DEPARTURES | _PAPER_RATES if method == "paper" else {}
    try:
        return Settings.model_validate(preset | changes | {"method": method})
    except ValidationError as error:
        raise InputError(f"A setting is not valid ({first_fault(error)}).") from None
