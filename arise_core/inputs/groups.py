"""Tables that stack several clusters or comparisons."""

from dataclasses import replace

import numpy as np
import pandas as pd

from arise_core.errors import ChoiceNeeded
from arise_core.inputs.flags import is_verdict
from arise_core.inputs.headers import STATISTICS
from arise_core.inputs.layout import STACKED
from arise_core.inputs.options import Findings, Options, pick
from arise_core.inputs.table import Column, Table

ALL_ROWS = "all rows"
_MOST_GROUPS = 1000
_COMPARISON = r"^(?:contrast|comparison|coef(?:ficient)?|sample [12]|term|label)s?(?: name| id)?$"
_ANNOTATION = r"^(?:gene )?(?:chr(?:om(?:osome)?)?(?: name)?|seqnames?|strand|biotype)$"
_GROUP = (
    r"^(?:seurat |cell |sub ?)?(?:cell|day|stage|genotype|sex|dose|region|lineage|cluster|"
    r"group|ident|cell ?type|celltype|leiden|louvain|condition|treatment|"
    r"tissue|time ?(?:point)?|cell ?line|dataset|assay|population|subset)s?(?: name| id| ?[12])?$"
)


def choose_group(table: Table, gene_column: str, options: Options, findings: Findings) -> tuple[Table, bool]:
    """The rows of one group, and whether the `contrast` option was used to pick them."""
    table = replace(table, columns=tuple(map(_filled_down, table.columns)))
    columns, repeats = _group_columns(table, table.column(gene_column), asked=options.group is not None)
    if not columns:
        if options.group is not None:
            pick(options.group, [], "group")
        return table, False
    is_cuffdiff = [column.header.words for column in columns] == ["sample 1", "sample 2"]
    parts = [column.text for column in (columns[::-1] if is_cuffdiff else columns)]
    labels = np.array(
        [(" vs " if is_cuffdiff else " / ").join(row) for row in zip(*parts, strict=True)], object
    )
    labels[labels == ""] = "(blank)"
    choices = (*dict.fromkeys(labels.tolist()), *[ALL_ROWS] * (not repeats))

    has_wide_contrasts = (
        sum(c.header.role == "effect" and not c.header.qualified and c.is_numeric for c in table.columns) > 1
    )
    by_contrast = not has_wide_contrasts and all(column.header.says(_COMPARISON) for column in columns)
    option, what = ("contrast", "comparison") if by_contrast else ("group", "group")
    findings.offers[option] = choices
    wanted = options.group if options.group is not None or has_wide_contrasts else options.contrast
    in_parts = len(columns) == 2 and not has_wide_contrasts and None not in (options.group, options.contrast)
    if in_parts:
        both = [options.group, options.contrast][:: -1 if columns[0].header.says(_COMPARISON) else 1]
        wanted = " / ".join(map(str, both))
    if wanted is None and len(choices) - (not repeats) > 1:
        names = " and ".join(f'"{column.name}"' for column in columns)
        question = (
            f"{table.source} stacks {len(choices) - (not repeats)} {what}s, told apart by {names}. "
            "Which one should be analysed?"
        )
        raise ChoiceNeeded(question, option=option, choices=choices)
    chosen = choices[0] if wanted is None else pick(wanted, choices, what)
    findings.settle(option, what.capitalize(), chosen)
    used_contrast = in_parts or (options.group is None and wanted is not None)
    return table if chosen == ALL_ROWS else table.where(labels == chosen), used_contrast


def _filled_down(column: Column) -> Column:
    """Merged cells name a group in its first row only."""
    if not column.header.says(f"{_COMPARISON}|{_GROUP}") or column.missing[0] or column.missing.mean() < 0.8:
        return column
    names = column.cells.filter(~column.missing)
    # A volcano plot's labels are as sparse, but repeat or follow one another.
    gaps = np.diff(np.flatnonzero(~column.missing), append=len(column.cells))
    if len(names.unique()) < len(names) or np.median(gaps) < 3 or column.header.words == "label":
        return column
    return Column(column.name, names.take(np.cumsum(~column.missing) - 1))


def _group_columns(table: Table, genes: Column, asked: bool) -> tuple[list[Column], bool]:
    """The columns that tell the groups apart, and whether any gene is in several groups."""
    possible = [
        column
        for column in table.columns[:200]
        if column is not genes
        and (column.header.role not in STATISTICS or not column.is_numeric)
        and (not column.is_numeric or column.is_whole or column.header.says(_GROUP))
        and len(set(column.sample)) <= max(2, 0.6 * len(column.sample))
        and not column.header.says(_ANNOTATION)
        and column.missing.mean() < 0.8
        and not is_verdict(column)
    ]
    if not possible:
        return [], False
    rows = ~genes.missing
    ids = _codes([genes])[rows]
    repeated = len(ids) - len(np.unique(ids))

    def separates(columns: list[Column], named: bool) -> tuple[bool, bool]:
        codes = _codes(columns)[rows]
        count = len(np.unique(codes))
        if not 1 < count <= _MOST_GROUPS:
            return False, False
        within = len(ids) - len(np.unique(ids * (codes.max() + 1) + codes))
        across = repeated - within
        in_blocks = bool(np.count_nonzero(np.diff(codes)) < count)
        if named:
            # A mere annotation, such as a heat map's cluster, is scattered and never splits a gene.
            return across > 0.02 * len(ids) or in_blocks or asked, across > 0
        everywhere = len(ids) >= 0.6 * count * (len(ids) - repeated)
        if in_blocks and across > max(10, 0.02 * len(ids), 10 * within):
            return True, True
        return across > 0.1 * len(ids) and (in_blocks or (everywhere and within < 0.1 * across)), True

    named = [column for column in possible if column.header.says(f"{_COMPARISON}|{_GROUP}")]
    if not any(column.header.words == "sample 1" for column in named):
        named = [column for column in named if len(set(column.text)) > 1] or (named[:1] if asked else [])
    if named:
        stacked, repeats = separates(named, named=True)
        if stacked or asked:
            return named, repeats
    if repeated:
        for column in sorted(possible, key=lambda column: column.name == STACKED):
            if separates([column], named=False)[0]:
                return [column], True
    return [], False


def _codes(columns: list[Column]) -> np.ndarray:
    codes = np.zeros(len(columns[0].cells), dtype=np.int64)
    for column in columns:
        own = column.cells.dictionary_encode().indices.to_numpy().astype(np.int64)
        codes = pd.factorize(codes * (own.max() + 1) + own)[0]
    return codes
