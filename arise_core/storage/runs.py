"""A run's saved form: JSON with the inputs, the gene sets as tested, every round and the verdicts.

It needs nothing else to open, so a run shows the same numbers after the libraries or the method change.
"""

import os
from collections.abc import Iterable, Sequence
from dataclasses import fields
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from arise_core.documents import parse_document, read_file, write_file
from arise_core.enrichment.list_test import BestSides, ListTest
from arise_core.enrichment.sides import Side
from arise_core.genesets.family import Family
from arise_core.genesets.priors import FamilyPriors
from arise_core.inputs.gene_list import GeneList
from arise_core.loop.record import Round, Themes
from arise_core.loop.study import LibraryInfo, Study
from arise_core.oracles.protocol import OracleInfo, Usage
from arise_core.results.run import Run
from arise_core.results.verdicts import Verdicts
from arise_core.settings import Settings
from arise_core.storage import format_2, regulators
from arise_core.storage.consistency import check_run

FORMAT, FORMAT_VERSION = "arise-run", 2
_MEASURES = ("log2fc", "statistic", "p", "padj", "expression")


def save_run(run: Run, path: str | os.PathLike[str]) -> None:
    """Write a run to one JSON file, which `load_run` and the dashboard open. It never holds a key.

    Parameters
    ----------
    run
        A run, finished or not.
    path
        The file to write. One that exists is replaced.

    Examples
    --------
    >>> save_run(run, "run.json")
    """
    write_file(Path(path), dump_run(run))


def load_run(path: str | os.PathLike[str]) -> Run:
    """Open a run that this version of ARISE or an earlier one saved.

    Parameters
    ----------
    path
        A `run.json`, plain or gzipped.

    Examples
    --------
    >>> load_run("out/run.json").calls
    """
    return parse_run(read_file(Path(path)), Path(path).name)


def dump_run(run: Run) -> bytes:
    study = run.study
    family, table = study.family, study.genes.table
    columns = {name: table[name].tolist() for name in format_2.GeneTable.model_fields if name in table}
    columns |= {name: _numbers(columns[name]) for name in _MEASURES if name in columns}
    of_pathways = {
        "id": family.ids,
        "name": family.names,
        "url": family.urls,
        "library": family.libraries,
        "genes": [genes.tolist() for genes in family.members],
        "p_library": study.evidence.p.tolist(),
        "q_library": study.q_library.tolist(),
        "side": study.evidence.side.tolist(),
        "p_classical": _numbers(study.classical_p.tolist()),
        "base_rate": study.base_rates.tolist(),
        "correlation": study.correlations.tolist(),
        "corpus_tables": [tables.tolist() for tables in study.priors.occurrences],
        "corpus_counts": [study.priors.gene_counts.get(number, {}) for number in range(len(family))],
    }
    content = {
        "format": FORMAT,
        "format_version": FORMAT_VERSION,
        "versions": study.versions,
        "settings": study.settings.model_dump(mode="json"),
        "oracle": study.oracle.model_dump(),
        "oracle_settings": study.oracle_settings,
        "library": study.library.model_dump(),
        "corpus_title": study.priors.title,
        "corpus_size": study.priors.tables,
        "gene_list": {f.name: getattr(study.genes, f.name) for f in fields(GeneList) if f.name != "table"},
        "gene_table": columns | {"stratum": study.list_test.strata.tolist()},
        "sides": [
            {"name": s.name, "genes": s.genes.tolist(), "weights": s.weights.tolist()} for s in study.sides
        ],
        "pathways": [
            dict(zip(of_pathways, row, strict=True)) for row in zip(*of_pathways.values(), strict=True)
        ],
        "themes": study.themes and study.themes.model_dump(),
        "regulators": study.regulators and regulators.to_saved(study.regulators),
        "rounds": [played.model_dump() for played in run.rounds],
        **dict(latest_of(run, with_verdicts=True)),
    }
    return format_2.Run.model_validate(content).model_dump_json().encode()


def dump_round(played: Round) -> bytes:
    return format_2.Round.model_validate(played.model_dump()).model_dump_json().encode()


def latest_of(run: Run, *, with_verdicts: bool) -> format_2.Latest:
    latest: dict[str, Any] = {"bill": run.bill and run.bill.model_dump()}
    if with_verdicts:
        verdicts, ids = run.verdicts, run.study.family.ids
        order = verdicts.order
        latest["verdicts"] = {
            "rounds": verdicts.rounds,
            "pathway": [ids[pathway] for pathway in order],
            "status": verdicts.status[order].tolist(),
            "covered_by": [ids[call] if call >= 0 else None for call in verdicts.covered_by[order]],
            "direction": verdicts.direction[order].tolist(),
            "p_added": _numbers(verdicts.p_added[order].tolist()),
            "rank_score": _numbers(verdicts.rank_score[order].tolist()),
        }
    return format_2.Latest.model_validate(latest)


def parse_run(
    data: bytes, name: str, later_rounds: Sequence[format_2.Round] = (), latest: format_2.Latest | None = None
) -> Run:
    """`later_rounds` and `latest` were saved after the file was written, and are checked like its own."""

    def check(saved: format_2.Run) -> None:
        # A crash just after the file was rewritten leaves later rounds that it already holds.
        saved.rounds += [played for played in later_rounds if played.number > len(saved.rounds)]
        if latest:
            saved.bill, saved.verdicts = latest.bill or saved.bill, latest.verdicts or saved.verdicts
        check_run(saved)

    migrations = {1: format_2.from_format_1}
    saved = parse_document(
        data, name, format_2.Run, kind=FORMAT, version=FORMAT_VERSION, check=check, migrations=migrations
    )
    study = _study(saved)
    rounds = tuple(Round.model_validate(played.model_dump()) for played in saved.rounds)
    bill = Usage(**saved.bill.model_dump()) if saved.bill else None
    run = Run(study, rounds, bill)
    verdicts = _verdicts(saved.verdicts, study.family) if saved.verdicts else None
    return Run(study, rounds, bill, verdicts) if verdicts and _agree(verdicts, run) else run


def _numbers(values: Iterable[float]) -> list[Any]:
    return [None if value != value else str(value) if abs(value) == np.inf else value for value in values]


def _agree(verdicts: Verdicts, run: Run) -> bool:
    """A verdict that the rounds do not bear out could not be explained."""
    return bool((verdicts.status == run.tally.status).all())


def _verdicts(saved: format_2.Verdicts, family: Family) -> Verdicts:
    order = np.array([family.index[pathway] for pathway in saved.pathway], dtype=np.intp)
    by_position = np.argsort(order)
    return Verdicts(
        rounds=saved.rounds,
        order=order,
        status=np.array(saved.status, dtype=str)[by_position],
        covered_by=np.array([family.index[call] if call else -1 for call in saved.covered_by], dtype=np.intp)[
            by_position
        ],
        direction=np.array(saved.direction, dtype=str)[by_position],
        p_added=np.array(saved.p_added, dtype=float)[by_position],
        rank_score=np.array(saved.rank_score, dtype=float)[by_position],
    )


def _study(saved: format_2.Run) -> Study:
    columns = {name: column for name, column in saved.gene_table if column is not None}
    columns |= {
        name: np.array(columns[name], dtype=object).astype(float) for name in _MEASURES if name in columns
    }
    strata = np.array(columns.pop("stratum"), dtype=np.intp)

    def each(name: str) -> tuple[Any, ...]:
        return tuple(getattr(pathway, name) for pathway in saved.pathways)

    sides = tuple(Side(s.name, np.array(s.genes), np.array(s.weights), len(strata)) for s in saved.sides)
    return Study(
        genes=GeneList(pd.DataFrame(columns), **dict(saved.gene_list)),
        library=LibraryInfo(**saved.library.model_dump()),
        family=Family(
            genes=tuple(saved.gene_table.gene),
            ids=each("id"),
            names=each("name"),
            urls=each("url"),
            members=tuple(np.array(genes, dtype=np.intp) for genes in each("genes")),
            libraries=each("library"),
        ),
        priors=FamilyPriors(
            title=saved.corpus_title,
            tables=saved.corpus_size,
            occurrences=tuple(np.array(tables, dtype=np.intp) for tables in each("corpus_tables")),
            gene_counts={number: counts for number, counts in enumerate(each("corpus_counts")) if counts},
        ),
        settings=Settings.model_validate(saved.settings),
        oracle=OracleInfo(**saved.oracle.model_dump()),
        oracle_settings=saved.oracle_settings,
        list_test=ListTest.of(sides, strata),
        evidence=BestSides(np.array(each("p_library"), dtype=float), np.array(each("side"), dtype=np.intp)),
        q_library=np.array(each("q_library"), dtype=float),
        classical_p=np.array(each("p_classical"), dtype=float),
        base_rates=np.array(each("base_rate"), dtype=float),
        correlations=np.array(each("correlation"), dtype=float),
        versions=saved.versions,
        themes=Themes(**saved.themes.model_dump()) if saved.themes else None,
        regulators=regulators.from_saved(saved.regulators) if saved.regulators else None,
    )
