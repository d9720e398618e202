"""Format 1 of a saved run, frozen: nothing here may change, and nothing here may name a live class.

It has no verdicts. Its statuses are the changes in its rounds, and its list test has one stratum.
"""

from typing import Annotated, Any, Literal

from pydantic import ConfigDict, Field, JsonValue, NonNegativeFloat, NonNegativeInt

from arise_core.documents import Saved

Probability = Annotated[float, Field(ge=0, le=1)]
Count = Annotated[int, Field(ge=0, le=2**40)]
# JSON has no NaN or infinity: a missing value is null, and an infinite one is text.
Number = float | Literal["inf", "-inf"] | None
SideName = Literal["up", "down", "both", "all"]
Status = Literal["enriched", "covered", "unconfirmed", "open", "not_enriched", "untested"]
Texts = tuple[str, ...]


class Schema(Saved):
    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)


class Usage(Schema):
    calls: int = 0
    input_tokens: int = 0
    cached_input_tokens: int = 0
    output_tokens: int = 0
    reused_answers: int = 0


class Named(Schema):
    pathway: str
    genes: Texts


class Dropped(Schema):
    unknown_pathways: int
    duplicates: int
    foreign_genes: int


class Answer(Schema):
    named: tuple[Named, ...]
    failure: str | None
    dropped: Dropped
    usage: Usage
    prompt: str
    reply: str


class ReverseAnswer(Schema):
    genes: Texts
    failure: str | None
    usage: Usage
    prompt: str
    reply: str


class Advice(Schema):
    candidates: int
    graph: dict[str, float]
    noise: dict[str, float]
    noise_weight: float
    dominating: Texts
    arm_chance: float


class Atoms(Schema):
    counterfactual: float | None
    cohesion: float | None
    round_trip: float | None
    grounding: float | None
    raw_round_trip: float | None
    raw_grounding: float | None


class Hit(Schema):
    pathway: str
    atoms: Atoms
    confidence: float
    fewest: Count
    most: Count


class Counterfactual(Schema):
    neighbour: str | None
    genes: Texts
    answer: Answer


class Extension(Schema):
    p: Probability
    side: SideName
    base_rate: Probability


class ReversePass(Schema):
    pathway: str
    answer: ReverseAnswer
    genes: Texts
    extension: Extension | None


class Chances(Schema):
    pathways: tuple[NonNegativeInt, ...]
    rates: tuple[float, ...]


class Change(Schema):
    pathway: str
    status: Status
    covered_by: str | None


class Round(Schema):
    number: int
    batch: int
    kind: Literal["tilted", "untilted", "decoy"]
    advice: Advice | None
    arm: str | None
    side: SideName | None
    genes: Texts
    chances: Chances
    answer: Answer
    counterfactuals: tuple[Counterfactual, ...]
    reverse: tuple[ReversePass, ...]
    hits: tuple[Hit, ...]
    confirmed: Texts
    doubted: Texts
    changes: tuple[Change, ...]
    noise_weight: float
    candidates_left: int
    stop_reason: Literal["settled", "budget"] | None


class Oracle(Schema):
    name: str
    label: str
    is_language_model: bool
    extends_sets: bool
    batch_size: int


class Library(Schema):
    key: str
    title: str
    version: str
    sets: int
    notes: Texts


class GeneList(Schema):
    source: str
    species: str
    exploratory: bool
    rows: int
    significant_rows: int | None
    selection: str
    reading: dict[str, str]
    unmapped: Texts
    notes: Texts
    conditions: tuple[str, str] | None


class GeneTable(Schema):
    gene: list[str]
    id: list[str]
    log2fc: list[Number]
    statistic: list[Number]
    p: list[Number]
    padj: list[Number]
    rank: list[int | float]
    direction: list[Literal["up", "down", "none"]]
    chosen: list[bool]


class Side(Schema):
    name: SideName
    genes: list[NonNegativeInt] = Field(min_length=1)
    weights: list[Annotated[int, Field(ge=1, le=20)]]


class Pathway(Schema):
    id: str
    name: str
    url: str = Field(pattern=r"^(https?://.*)?$")
    genes: list[NonNegativeInt]
    p_library: Probability
    side: NonNegativeInt
    p_classical: Probability | None
    base_rate: Probability
    correlation: NonNegativeFloat
    corpus_tables: list[NonNegativeInt]
    corpus_counts: dict[NonNegativeInt, NonNegativeFloat]


class Inputs(Schema):
    """What later formats hold in the same way."""

    format: Literal["arise-run"]
    versions: dict[str, str]
    # By keyword. Every keyword that was ever released is still accepted.
    settings: dict[str, JsonValue]
    oracle_settings: dict[str, Any]
    corpus_title: str
    corpus_size: int = Field(ge=0, le=10**6)
    sides: list[Side] = Field(min_length=1, max_length=3)


class Run(Inputs):
    format_version: Literal[1]
    oracle: Oracle
    library: Library
    gene_list: GeneList
    gene_table: GeneTable
    pathways: list[Pathway] = Field(min_length=1)
    rounds: list[Round]
