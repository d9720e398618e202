"""The results as a plain table."""

import re

import numpy as np
import pandas as pd

from arise_core.results.run import Run
from arise_core.text.findings import all_rows, cautions
from arise_core.text.guide import COLUMNS
from arise_core.text.labels import direction_label

# Not a comma: a spreadsheet would read the Entrez ids "100,200" as one number.
SEPARATOR = ";"
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f\x85\u2028\u2029\ud800-\udfff\ufffe\uffff]+")


def one_line(text: str) -> str:
    return _UNPRINTABLE.sub(" ", text)


def looks_like_formula(text: str) -> bool:
    return text.lstrip().startswith(("=", "+", "-", "@"))


def flat_results(run: Run, rows: pd.DataFrame | None = None) -> pd.DataFrame:
    """`rows` of the results, or all of them, with one plain value in each cell."""
    rows = all_rows(run) if rows is None else rows
    study, chosen = run.study, run.study.genes.chosen
    ids = dict(zip(chosen["gene"], map(str, chosen["id"]), strict=True))
    lists = {column: rows[column].tolist() for column in ("genes", "genes_added", "alternatives")}
    for way, going in (("up", set(study.genes.up)), ("down", set(study.genes.down))):
        lists[f"genes_{way}"] = [[gene for gene in genes if gene in going] for genes in lists["genes"]]
    for suffix in ("", "_up", "_down"):
        lists[f"input_ids{suffix}"] = [[ids[gene] for gene in genes] for genes in lists[f"genes{suffix}"]]
    lists["genes_from_oracle"] = [
        supplied_genes(run, row.pathway, row.genes) if row.oracle_genes else [] for row in rows.itertuples()
    ]
    table = rows.assign(
        **{column: [SEPARATOR.join(cell) for cell in cells] for column, cells in lists.items()},
        direction_in_words=[direction_label(way, study.genes.conditions) for way in rows["direction"]],
        **_run_columns(run),
    )
    return table[[*COLUMNS, *(column for column in rows if column not in COLUMNS)]]


def _run_columns(run: Run) -> dict[str, str | bool]:
    """What a reader must know about the run. Comment lines would break a plain table, so each row says it."""
    return {
        "exploratory": run.exploratory,
        "oracle": run.study.oracle.label,
        "method": run.study.settings.method,
        "finished": run.finished,
        "warnings": " ".join(cautions(run)),
    }


def supplied_genes(run: Run, pathway: str, genes: list[str]) -> list[str]:
    """Those of a pathway's `genes` that the library lacks."""
    family = run.study.family
    known = set(family.symbols(family.members[family.index[pathway]]))
    return [gene for gene in genes if gene not in known]


def tsv(table: pd.DataFrame) -> bytes:
    """Text that a spreadsheet would run as a formula gets an apostrophe before it. Numbers are untouched."""
    texts = table.select_dtypes(exclude=[np.number, bool])
    safe = table.assign(**{column: texts[column].map(_as_text, na_action="ignore") for column in texts})
    return safe.to_csv(sep="\t", index=False, lineterminator="\n").encode()


def results_tsv(run: Run, rows: pd.DataFrame | None = None) -> bytes:
    return tsv(flat_results(run, rows))


def pathway_genes_tsv(run: Run, genes: pd.DataFrame) -> bytes:
    """`genes` are rows of an explanation's genes."""
    table = genes.drop(columns="place").rename(columns={"id": "input_id", "chosen": "in_list"})
    return tsv(table.assign(**_run_columns(run)))


def unexplained_genes(run: Run) -> pd.DataFrame:
    return run.unexplained.rename(columns={"id": "input_id"})


def unexplained_tsv(run: Run, genes: pd.DataFrame) -> bytes:
    """`genes` are rows of `unexplained_genes`."""
    return tsv(genes.assign(**_run_columns(run)))


def _as_text(value: object) -> str:
    text = one_line(str(value))
    return f"'{text}" if looks_like_formula(text) else text
