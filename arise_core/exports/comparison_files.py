"""A comparison as a table, a workbook and a report."""

import json

import pandas as pd
from plotly.offline import get_plotlyjs

from arise_core.exports.methods import credit_lines, methods_paragraph
from arise_core.exports.pages import templates
from arise_core.exports.regulators import regulator_sheets, regulators_html
from arise_core.exports.tables import SEPARATOR, flat_results, looks_like_formula, one_line, tsv
from arise_core.genesets.cell_types import CELL_TYPES
from arise_core.plot.comparison_plots import comparison_dot, comparison_heatmap, leading_rows, list_overlap
from arise_core.results.comparison import Comparison
from arise_core.text import comparison as words
from arise_core.text.guide import COLUMNS

_MOST_ROWS_DRAWN = 100
_MOST_GENE_CELLS = 1_000_000


def comparison_tsv(comparison: Comparison) -> bytes:
    """Every tested pathway of every contrast."""
    parts = [tsv(_with_contrast(name, flat_results(run))) for name, run in comparison.each_run()]
    return b"".join(part.partition(b"\n")[2] if number else part for number, part in enumerate(parts))


def table_tsv(table: pd.DataFrame) -> bytes:
    """For any of a comparison's tables, such as `cell_types`."""
    return tsv(_flat(table))


def genes_table(comparison: Comparison) -> pd.DataFrame:
    genes = comparison.genes
    return _beside(genes.index.to_frame(), genes)


def comparison_xlsx(comparison: Comparison) -> bytes:
    from arise_core.exports.workbook import xlsx

    cells = comparison.cells
    significant = [
        _with_contrast(name, flat_results(run, rows))
        for name, run in comparison.each_run()
        if len(rows := run.results.query("status not in ['not_enriched', 'untested']"))
    ]
    about = [("Summary", words.summary(comparison)), ("Methods", words.methods_paragraph(comparison))]
    about += [("Warning", caution) for caution in comparison.warnings]
    about += [(f"Methods of {name}", methods_paragraph(run)) for name, run in comparison.each_run()]
    about += [(f"Reading {n}", note) for n, run in comparison.runs.items() for note in run.study.genes.notes]
    about += [("Credit", line) for line in _credits(comparison)]
    sheets = {"Cell types": comparison.cell_types} if comparison.names_cell_types else {}
    sheets |= {
        "Pathways": comparison.pathways,
        "Signed scores": _by_contrast(cells, "score", list(comparison.runs)),
        "Evidence": cells,
        "Significant by contrast": pd.concat(significant) if significant else pd.DataFrame({"contrast": []}),
        **regulator_sheets(comparison),
        "List overlap": comparison.overlaps,
        "Genes": genes_table(comparison).head(_MOST_GENE_CELLS // max(len(comparison.runs), 1)),
        "Contrasts": words.contrast_table(comparison),
        "About": pd.DataFrame(about, columns=["part", "text"]),
        "Columns": pd.DataFrame((words.COLUMNS | COLUMNS).items(), columns=["column", "meaning"]),
    }
    return xlsx({title: _flat(table) for title, table in sheets.items()})


def comparison_html(comparison: Comparison) -> str:
    """One file, which needs no network to open."""
    pathways, rows = comparison.pathways, leading_rows(comparison, _MOST_ROWS_DRAWN)
    is_naming, figures = comparison.recipe.library.key == CELL_TYPES, {}
    if len(rows):
        figures = {"dots": comparison_dot(comparison, rows), "heat": comparison_heatmap(comparison, rows)}
    if len(comparison.runs) > 1:
        figures["overlap"] = list_overlap(comparison)
    regulators = regulators_html(comparison)
    page = templates().get_template("comparison.html")
    return page.render(
        comparison=comparison,
        words=words,
        cell_types=list(comparison.cell_types.itertuples()),
        pathways=words.verdict_table(comparison, rows if is_naming else pathways),
        drawn=len(rows),
        contrasts=list(words.contrast_table(comparison).itertuples()),
        figures={key: json.loads(figure.to_json()) for key, figure in figures.items()},
        regulators=regulators,
        plotly_js=get_plotlyjs() if figures or regulators else "",
        run_methods={name: methods_paragraph(run) for name, run in comparison.each_run()},
        credits=_credits(comparison),
    )


def _credits(comparison: Comparison) -> list[str]:
    return list(dict.fromkeys(line for _, run in comparison.each_run() for line in credit_lines(run)))


def _with_contrast(name: str, table: pd.DataFrame) -> pd.DataFrame:
    return table.assign(contrast=name)[["contrast", *table]]


def _by_contrast(cells: pd.DataFrame, column: str, contrasts: list[str]) -> pd.DataFrame:
    values = cells[column].where(cells["status"] != "untested").to_numpy().reshape(-1, max(len(contrasts), 1))
    labels = cells[["pathway", "name"]].drop_duplicates().reset_index(drop=True)
    return _beside(labels, pd.DataFrame(values, columns=contrasts or None))


def _beside(labels: pd.DataFrame, values: pd.DataFrame) -> pd.DataFrame:
    """A contrast may be named like a column of labels."""
    return pd.concat([labels, values.rename(columns={name: f"{name} (contrast)" for name in labels})], axis=1)


def _flat(table: pd.DataFrame) -> pd.DataFrame:
    lists = [column for column in table if len(table) and isinstance(table[column].iloc[0], list)]
    table = table.assign(**{column: table[column].map(SEPARATOR.join) for column in lists})
    # The user's names for the contrasts can be headers.
    return table.rename(columns=lambda name: "'" * looks_like_formula(name) + one_line(name))
