"""Format 2 of a saved run, as its additions to format 1. Once released, nothing here may change.

It adds the strata, several libraries, the selection, themes, regulators, the bill, and the verdicts in order.
"""

from typing import Annotated, Any, Literal

from pydantic import Field, NonNegativeInt, PositiveInt

from arise_core.stats.correction import benjamini_hochberg
from arise_core.storage import format_1
from arise_core.storage.format_1 import Probability, Schema, SideName, Status, Texts
from arise_core.storage.regulators import SavedRegulators


class Usage(format_1.Usage):
    cache_write_tokens: int = 0
    unconfirmed_tokens: int = 0


class Answer(format_1.Answer):
    usage: Usage


class ReverseAnswer(format_1.ReverseAnswer):
    usage: Usage


class Counterfactual(format_1.Counterfactual):
    answer: Answer


class ReversePass(format_1.ReversePass):
    answer: ReverseAnswer


class Selected(Schema):
    pathway: str
    both_ways: bool
    alternatives: Texts


class Round(format_1.Round):
    """A round of format 1 is one of these too."""

    answer: Answer
    counterfactuals: tuple[Counterfactual, ...]
    reverse: tuple[ReversePass, ...]
    part: Literal["library", "themes"] = "library"
    selection: tuple[Selected, ...] | None = None
    expert_losses: tuple[float, float] | None = None


class Oracle(format_1.Oracle):
    is_lookup: bool


class LibraryPart(Schema):
    key: str
    title: str
    version: str
    own: bool


class Library(format_1.Library):
    parts: tuple[LibraryPart, ...]
    left_out: str = ""


class GeneList(format_1.GeneList):
    contrast: str = ""
    is_markers: bool = False


class GeneTable(format_1.GeneTable):
    stratum: list[Annotated[int, Field(ge=0, lt=100)]]
    expression: list[format_1.Number] | None = None


class Pathway(format_1.Pathway):
    library: str
    q_library: Probability


class ThemeRequest(Schema):
    shown: dict[str, Texts]
    experiment: str
    human_symbols: bool


class ProposedTheme(Schema):
    name: str
    side: SideName | None
    reasoning: str
    supporting: Texts
    genes: Texts
    failure: str | None


class Exchange(Schema):
    prompt: str
    reply: str
    usage: Usage


class Proposal(Schema):
    source: Literal["model", "pasted", "given"]
    themes: tuple[ProposedTheme, ...]
    exchanges: tuple[Exchange, ...]
    faults: Texts
    assistant: str = ""
    tries: PositiveInt = 1


class Themes(Schema):
    request: ThemeRequest
    proposal: Proposal | None
    after_round: NonNegativeInt | None
    ids: Texts
    shown_members: tuple[Texts, ...]


class Verdicts(Schema):
    """After so many `rounds`. Each list has the pathways best first."""

    rounds: NonNegativeInt
    pathway: list[str]
    status: list[Status]
    covered_by: list[str | None]
    direction: list[Literal["up", "down", "mixed", "none"]]
    p_added: list[Probability | None]
    rank_score: list[float | None]


class Latest(Schema):
    """What changes without a round being added."""

    bill: Usage | None = None
    verdicts: Verdicts | None = None


class Run(format_1.Inputs, Latest):
    format_version: Literal[2]
    oracle: Oracle
    library: Library
    gene_list: GeneList
    gene_table: GeneTable
    pathways: list[Pathway]
    themes: Themes | None = None
    regulators: SavedRegulators | None = None
    rounds: list[Round]


def from_format_1(content: dict[str, Any]) -> dict[str, Any]:
    """Its list test had no matching, its weights were by fifths, and its correction ran over every set."""
    old = format_1.Run.model_validate(content)
    library, q = old.library, benjamini_hochberg([pathway.p_library for pathway in old.pathways]).tolist()
    part = {
        "key": library.key,
        "title": library.title,
        "version": library.version,
        "own": library.key == "custom",
    }
    contrast = " · ".join(filter(None, map(old.gene_list.reading.get, ("Sheet", "Comparison", "Group"))))
    # An infinite setting was written as null.
    may_be_none = ("batch_size", "extend_sets", "noise_forgetting")
    settings = {
        name: value for name, value in old.settings.items() if value is not None or name in may_be_none
    }
    return content | {
        "format_version": 2,
        "settings": settings | {"matched": False, "gene_weights": "fifths"},
        "oracle": content["oracle"] | {"is_lookup": old.oracle.name == "offline"},
        "library": content["library"] | {"parts": [part]},
        "gene_list": content["gene_list"] | {"contrast": contrast},
        "gene_table": content["gene_table"] | {"stratum": [0] * len(old.gene_table.gene)},
        "pathways": [
            pathway | {"library": library.key, "q_library": q_library}
            for pathway, q_library in zip(content["pathways"], q, strict=True)
        ],
    }
