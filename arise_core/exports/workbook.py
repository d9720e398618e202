"""The results as an Excel workbook."""

import io
import math
import re
from typing import Any

import pandas as pd
from openpyxl import Workbook
from openpyxl.cell import WriteOnlyCell
from openpyxl.cell.rich_text import CellRichText
from openpyxl.styles import Font
from openpyxl.utils import get_column_letter

from arise_core.exports.methods import credit_lines, methods_paragraph, run_facts
from arise_core.exports.regulators import regulator_sheets
from arise_core.exports.tables import (
    flat_results,
    looks_like_formula,
    one_line,
    supplied_genes,
    unexplained_genes,
)
from arise_core.exports.themes import theme_sheets
from arise_core.results.run import Run
from arise_core.text.findings import cautions, significant, summary
from arise_core.text.guide import COLUMNS
from arise_core.text.paragraph import results_paragraph

_LONGEST_CELL = 32_767
_MOST_ROWS = 1_048_575
# Excel reads _x0041_ as the letter A, unless the text is stored in parts that break it up.
_WITHIN_ESCAPE = re.compile(r"(?<=_)(?=x[0-9A-Fa-f]{4}_)")
_CALL_COLUMNS = [
    *("name", "library", "direction_in_words", "side", "side_overlap", "set_size", "side_expected", "q_list"),
    *("p_added", "genes", "genes_added", "alternatives", "note", "pathway"),
]
_GENE_COLUMNS = ["gene", "input_id", "direction", "log2fc", "statistic", "p", "padj", "rank"]


def results_xlsx(run: Run) -> bytes:
    genes = run.study.genes.table.rename(columns={"id": "input_id"})
    listed = genes.loc[genes["chosen"], _GENE_COLUMNS]
    pathways = flat_results(run)
    sheets = {
        "Pathways": pathways,
        "Calls": pathways.loc[pathways["status"] == "enriched", _CALL_COLUMNS],
        "Unexplained genes": unexplained_genes(run),
        "Genes by pathway": _genes_by_pathway(run, listed),
        "Genes": listed,
        "Background": genes[["gene", "input_id"]],
        **theme_sheets(run),
        **regulator_sheets(run),
        "Settings": _settings(run),
        "Columns": pd.DataFrame(COLUMNS.items(), columns=["column", "meaning"]),
    }
    return xlsx(sheets)


def xlsx(sheets: dict[str, pd.DataFrame]) -> bytes:
    book = Workbook(write_only=True)
    for title, table in sheets.items():
        _write(book.create_sheet(title), table.head(_MOST_ROWS))
    file = io.BytesIO()
    book.save(file)
    return file.getvalue()


def _genes_by_pathway(run: Run, listed: pd.DataFrame) -> pd.DataFrame:
    """One row for each list gene of each significant pathway."""
    pairs = []
    for row in significant(run).itertuples():
        supplied = set(supplied_genes(run, row.pathway, row.genes))
        pairs += [
            (row.pathway, row.name, row.status, gene, "oracle" if gene in supplied else "library")
            for gene in row.genes
        ]
    table = pd.DataFrame(pairs, columns=["pathway", "name", "status", "gene", "source"], dtype=str)
    return table.merge(listed, on="gene", how="left")


def _settings(run: Run) -> pd.DataFrame:
    rows = [("Result", "Summary", summary(run)), ("Result", "Results", results_paragraph(run))]
    rows += [("Result", "Methods", methods_paragraph(run))]
    rows += [("Result", "Warning", warning) for warning in cautions(run)]
    rows += [(group, *fact) for group, facts in run_facts(run).items() for fact in facts.items()]
    rows += [("Credits", "Credit", line) for line in credit_lines(run)]
    return pd.DataFrame(rows, columns=["group", "setting", "value"])


def _write(sheet: Any, table: pd.DataFrame) -> None:
    sheet.freeze_panes = "A2"
    sheet.auto_filter.ref = f"A1:{get_column_letter(len(table.columns))}{len(table) + 1}"
    header = []
    for number, column in enumerate(table, start=1):
        longest = max((len(v) for v in table[column].head(50) if isinstance(v, str)), default=9)
        sheet.column_dimensions[get_column_letter(number)].width = min(50, max(longest, len(column) + 2) + 2)
        header.append(WriteOnlyCell(sheet, column))
        header[-1].font = Font(bold=True)
    sheet.append(header)
    for row in table.itertuples(index=False):
        sheet.append([_cell(sheet, value) for value in row])


def _cell(sheet: Any, value: Any) -> Any:
    if isinstance(value, float) and not math.isfinite(value):
        # Excel has no infinity.
        value = "" if math.isnan(value) else str(value)
    if not isinstance(value, str):
        return value
    text = one_line(value)[:_LONGEST_CELL]
    if "_x" in text and len(parts := _WITHIN_ESCAPE.split(text)) > 1:
        return WriteOnlyCell(sheet, CellRichText(parts))
    if not looks_like_formula(text) and not text.startswith("#"):
        return text or None
    cell = WriteOnlyCell(sheet, text)
    # The quote prefix keeps it text even after the user edits the cell.
    cell.data_type, cell.quotePrefix = "s", True
    return cell
