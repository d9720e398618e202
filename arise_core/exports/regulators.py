"""The regulators' part of the tables, the workbook and the report."""

import json

import pandas as pd
from markupsafe import Markup

from arise_core.enrichment.regulator_result import Regulators
from arise_core.exports.pages import templates
from arise_core.exports.tables import SEPARATOR, tsv
from arise_core.plot.regulator_plots import regulator_targets, regulators
from arise_core.results.run import Run
from arise_core.text import regulators as words

_MOST_DRAWN = 8


def regulators_tsv(found: Regulators) -> bytes:
    return tsv(flat_regulators(found))


def flat_regulators(found: Regulators) -> pd.DataFrame:
    """With one plain value in each cell, and on each row what a reader must know."""
    table = found.table
    genes = [SEPARATOR.join(cell) for cell in table["genes"]]
    return table.assign(genes=genes, network=found.network, warnings=" ".join(found.warnings))


def regulator_sheets(run: Run) -> dict[str, pd.DataFrame]:
    """By title. Empty for a run without regulators."""
    if (found := run.study.regulators) is None:
        return {}
    genes = run.study.genes.table.rename(columns={"id": "input_id", "chosen": "in_list"})
    edges = [
        (row.name, row.status, *edge)
        for row in found.tested
        if row.status != "not_enriched"
        for edge in zip(row.targets, row.weights, strict=True)
    ]
    targets = pd.DataFrame(edges, columns=["regulator", "status", "gene", "weight"]).astype({"gene": str})
    measures = genes[["gene", "input_id", "in_list", "direction", "log2fc", "p", "padj"]]
    notes = [words.headline(found), words.methods(found), *found.table.attrs["notes"]]
    about = [*(("", note) for note in notes), *words.COLUMNS.items()]
    return {
        "Regulators": flat_regulators(found),
        "Regulator targets": targets.merge(measures, on="gene", how="left"),
        "About regulators": pd.DataFrame(about, columns=["column", "meaning"]),
    }


def regulators_html(run: Run) -> Markup:
    """A section of the report, which must load Plotly. Empty for a run without regulators."""
    if (found := run.study.regulators) is None:
        return Markup()
    drawn = found.calls[:_MOST_DRAWN]
    figures = [regulators(run), *(regulator_targets(run, call.name) for call in drawn)]
    page = templates().get_template("regulators.html")
    data = [json.loads(figure.to_json()) for figure in figures]
    return Markup(page.render(found=found, drawn=drawn, figures=data, words=words))
