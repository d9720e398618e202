"""The regulators' part of the tables, the workbook and the report, for a run or a comparison."""

import json
from collections.abc import Callable
from typing import Any

import pandas as pd
import plotly.graph_objects as go
from markupsafe import Markup

from arise_core.enrichment.regulator_result import Regulators
from arise_core.exports.pages import templates
from arise_core.exports.tables import SEPARATOR, tsv
from arise_core.plot.regulator_grid import regulator_heatmap
from arise_core.plot.regulator_plots import regulator_targets, regulators
from arise_core.results.comparison import Comparison
from arise_core.results.run import Run
from arise_core.text import regulators as words

_MOST_DRAWN = 8


def regulators_tsv(result: Run | Comparison) -> bytes:
    return tsv(_stacked(result, _scores))


def regulator_sheets(result: Run | Comparison) -> dict[str, pd.DataFrame]:
    """By title. Empty without regulators."""
    if not (found := _found(result)):
        return {}
    notes = [
        note for each in found.values() for note in (words.methods(each), *each.network_notes, each.credit)
    ]
    about = [*(("", note) for note in dict.fromkeys(notes) if note), *words.COLUMNS.items()]
    return {
        "Regulators": _stacked(result, _scores),
        "Regulator targets": _stacked(result, _targets),
        "About regulators": pd.DataFrame(about, columns=["column", "meaning"]),
    }


def regulators_html(result: Run | Comparison) -> Markup:
    """A section of the report, which must load Plotly. Empty without regulators."""
    if not (found := _found(result)):
        return Markup()
    first = next(iter(found.values()))
    if isinstance(result, Run):
        drawn = first.calls[:_MOST_DRAWN]
        figures = [regulators(result), *(regulator_targets(result, call.name) for call in drawn)]
    else:
        drawn, figures = [], [regulator_heatmap(result)]
    page = templates().get_template("regulators.html")
    return Markup(
        page.render(
            found=first,
            contrasts=found if isinstance(result, Comparison) else {},
            warnings=dict.fromkeys(warning for each in found.values() for warning in each.warnings),
            drawn=drawn,
            figures=list(map(_as_json, figures)),
            words=words,
        )
    )


def _as_json(figure: go.Figure) -> Any:
    return json.loads(figure.to_json())


def _found(result: Run | Comparison) -> dict[str, Regulators]:
    if isinstance(result, Comparison):
        return result.regulators
    return {"": result.study.regulators} if result.study.regulators else {}


def _stacked(
    result: Run | Comparison, table: Callable[[Run, Regulators], list[dict[str, Any]]]
) -> pd.DataFrame:
    if isinstance(result, Run):
        rows = [row for found in _found(result).values() for row in table(result, found)]
    else:
        parts = {name: table(result.runs[name], found) for name, found in result.regulators.items()}
        rows = [{"contrast": name} | row for name, part in parts.items() for row in part]
    return pd.DataFrame(rows or {"regulator": []})


def _scores(run: Run, found: Regulators) -> list[dict[str, Any]]:
    """With one plain value in each cell, and on each row what a reader must know."""
    table = found.table
    genes = [SEPARATOR.join(cell) for cell in table["genes"]]
    return table.assign(genes=genes, network=found.network, warnings=" ".join(found.warnings)).to_dict(
        "records"
    )


def _targets(run: Run, found: Regulators) -> list[dict[str, Any]]:
    """Each target of each call."""
    genes = run.study.genes.table.rename(columns={"id": "input_id", "chosen": "in_list"}).set_index("gene")
    genes = genes[["input_id", "in_list", "direction", "log2fc", "p", "padj"]]
    return [
        {"regulator": call.name, "gene": gene, "weight": weight} | measures
        for call in found.calls
        for gene, weight, measures in zip(
            call.targets, call.weights, genes.loc[list(call.targets)].to_dict("records"), strict=True
        )
    ]
