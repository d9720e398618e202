"""The saved-run format: JSON that holds the inputs, the gene sets as tested, and every round.

It needs nothing else to open, so a run shows the same numbers after the libraries change.
"""

import dataclasses
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Annotated, Any, Literal

import numpy as np
import pandas as pd
from pydantic import BaseModel, ConfigDict, Field, NonNegativeFloat, NonNegativeInt, TypeAdapter

from arise_core.documents import parse_document, read_file, write_file
from arise_core.enrichment.sides import ListCheck, Side
from arise_core.genesets.family import Family
from arise_core.genesets.priors import FamilyPriors
from arise_core.inputs.gene_list import GENE_COLUMNS, GeneList
from arise_core.loop.record import Round
from arise_core.loop.study import LibraryInfo, Study
from arise_core.oracles.protocol import OracleInfo
from arise_core.results.run import Run
from arise_core.settings import Settings

FORMAT = "arise-run"
FORMAT_VERSION = 1
Probability = Annotated[float, Field(ge=0, le=1)]
# JSON has no NaN or infinity: a missing value is null, and an infinite one is text.
Number = float | Literal["inf", "-inf"] | None
_MEASURES = ("log2fc", "statistic", "p", "padj")


class _GeneTable(BaseModel):
    gene: list[str]
    id: list[str]
    log2fc: list[Number]
    statistic: list[Number]
    p: list[Number]
    padj: list[Number]
    rank: list[int | float]
    direction: list[Literal["up", "down", "none"]]
    chosen: list[bool]


class _Side(BaseModel):
    name: Literal["up", "down", "both", "all"]
    genes: list[NonNegativeInt] = Field(min_length=1)
    weights: list[Annotated[int, Field(ge=1, le=20)]]


class _Pathway(BaseModel):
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


class _SavedRun(BaseModel):
    model_config = ConfigDict(allow_inf_nan=False)

    format: str = FORMAT
    format_version: int = FORMAT_VERSION
    versions: dict[str, str]
    settings: Settings
    oracle: OracleInfo
    oracle_settings: dict[str, Any]
    library: LibraryInfo
    corpus_title: str
    corpus_size: int = Field(ge=0, le=10**6)
    gene_list: dict[str, Any]
    gene_table: _GeneTable
    sides: list[_Side] = Field(min_length=1)
    pathways: list[_Pathway] = Field(min_length=1)
    rounds: list[Round]


def dump_run(run: Run) -> bytes:
    study = run.study
    family, table = study.family, study.genes.table
    columns = {name: table[name].tolist() for name in GENE_COLUMNS}
    pathways = [
        _Pathway(
            id=family.ids[number],
            name=family.names[number],
            url=family.urls[number],
            genes=family.members[number].tolist(),
            p_library=study.list_check.p[number],
            side=int(study.list_check.side[number]),
            p_classical=None if np.isnan(study.classical_p[number]) else study.classical_p[number],
            base_rate=study.base_rates[number],
            correlation=study.correlations[number],
            corpus_tables=study.priors.occurrences[number].tolist(),
            corpus_counts=study.priors.gene_counts.get(number, {}),
        )
        for number in range(len(family))
    ]
    saved = _SavedRun(
        versions=study.versions,
        settings=study.settings,
        oracle=study.oracle,
        oracle_settings=study.oracle_settings,
        library=study.library,
        corpus_title=study.priors.title,
        corpus_size=study.priors.tables,
        gene_list={name: getattr(study.genes, name) for name in _gene_list_fields()},
        gene_table=_GeneTable(**columns | {name: _numbers(columns[name]) for name in _MEASURES}),
        sides=[_Side(name=s.name, genes=s.genes.tolist(), weights=s.weights.tolist()) for s in study.sides],
        pathways=pathways,
        rounds=list(run.rounds),
    )
    return saved.model_dump_json().encode()


def parse_run(data: bytes, name: str, later_rounds: Sequence[Round] = ()) -> Run:
    """`later_rounds` were played after the file was written, and are checked like its own."""

    def check(saved: _SavedRun) -> None:
        saved.rounds += later_rounds
        _check_inputs(saved)
        _check_rounds(saved)

    saved = parse_document(data, name, _SavedRun, kind=FORMAT, version=FORMAT_VERSION, check=check)
    return Run(_study(saved), tuple(saved.rounds))


def save_run(run: Run, path: str | Path) -> None:
    write_file(Path(path), dump_run(run))


def load_run(path: str | Path) -> Run:
    return parse_run(read_file(Path(path)), Path(path).name)


def _numbers(values: Iterable[float]) -> list[Any]:
    return [None if value != value else str(value) if abs(value) == np.inf else value for value in values]


def _gene_list_fields() -> dict[str, Any]:
    return {field.name: field.type for field in dataclasses.fields(GeneList) if field.name != "table"}


def _study(saved: _SavedRun) -> Study:
    columns = dict(saved.gene_table)
    columns |= {name: np.array(columns[name], dtype=object).astype(float) for name in _MEASURES}
    pathways, background = saved.pathways, len(saved.gene_table.gene)
    return Study(
        genes=GeneList(pd.DataFrame(columns), **saved.gene_list),
        library=saved.library,
        family=Family(
            genes=tuple(saved.gene_table.gene),
            ids=tuple(pathway.id for pathway in pathways),
            names=tuple(pathway.name for pathway in pathways),
            urls=tuple(pathway.url for pathway in pathways),
            members=tuple(np.array(pathway.genes, dtype=np.intp) for pathway in pathways),
        ),
        priors=FamilyPriors(
            title=saved.corpus_title,
            tables=saved.corpus_size,
            occurrences=tuple(np.array(pathway.corpus_tables, dtype=np.intp) for pathway in pathways),
            gene_counts={
                n: pathway.corpus_counts for n, pathway in enumerate(pathways) if pathway.corpus_counts
            },
        ),
        settings=saved.settings,
        oracle=saved.oracle,
        oracle_settings=saved.oracle_settings,
        sides=tuple(Side(s.name, np.array(s.genes), np.array(s.weights), background) for s in saved.sides),
        list_check=ListCheck(
            np.array([pathway.p_library for pathway in pathways]),
            np.array([pathway.side for pathway in pathways]),
        ),
        classical_p=np.array([pathway.p_classical for pathway in pathways], dtype=float),
        base_rates=np.array([pathway.base_rate for pathway in pathways]),
        correlations=np.array([pathway.correlation for pathway in pathways]),
        versions=saved.versions,
    )


def _require(condition: bool, fault: str) -> None:
    if not condition:
        raise ValueError(fault)


def _check_inputs(saved: _SavedRun) -> None:
    types = _gene_list_fields()
    _require(saved.gene_list.keys() <= types.keys(), "the gene list has an unknown field")
    saved.gene_list = {
        name: TypeAdapter(types[name]).validate_python(v) for name, v in saved.gene_list.items()
    }
    genes = len(saved.gene_table.gene)
    _require(all(len(column) == genes for _, column in saved.gene_table), "the gene table is ragged")
    for side in saved.sides:
        _require(max(side.genes) < genes and len(side.genes) == len(side.weights), "the gene list is broken")
    _require(len({pathway.id for pathway in saved.pathways}) == len(saved.pathways), "a pathway is repeated")
    for pathway in saved.pathways:
        fits = max([-1, *pathway.genes, *pathway.corpus_counts]) < genes and pathway.side < len(saved.sides)
        _require(fits and max([-1, *pathway.corpus_tables]) < saved.corpus_size, "a gene set is broken")


def _check_rounds(saved: _SavedRun) -> None:
    known = {None, *(pathway.id for pathway in saved.pathways)}
    sides = {None, *(side.name for side in saved.sides)}
    for number, played in enumerate(saved.rounds, start=1):
        _require(played.number == number, f"round {number} is missing")
        answers = [played.answer, *(copy.answer for copy in played.counterfactuals)]
        parts = [*played.hits, *played.reverse, *played.changes, *(n for a in answers for n in a.named)]
        mentioned = {played.arm, *played.confirmed, *played.doubted}
        mentioned.update(vars(part)["pathway"] for part in parts)
        mentioned.update(change.covered_by for change in played.changes)
        mentioned.update(copy.neighbour for copy in played.counterfactuals)
        if played.advice:
            mentioned.update(played.advice.graph, played.advice.noise, played.advice.dominating)
        used_sides = {played.side, *(new.extension.side for new in played.reverse if new.extension)}
        raised = played.chances.pathways
        _require(
            mentioned <= known
            and used_sides <= sides
            and len(raised) == len(played.chances.rates)
            and all(0 <= pathway < len(saved.pathways) for pathway in raised)
            and all((change.status == "covered") == bool(change.covered_by) for change in played.changes),
            f"round {number} does not fit the run's pathways",
        )
