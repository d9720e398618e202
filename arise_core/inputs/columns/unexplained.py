"""A table is a plain list only when nothing else in it is unexplained."""

import numpy as np

from arise_core.errors import ChoiceNeeded
from arise_core.inputs.columns import shapes
from arise_core.inputs.columns.flags import has_named_hits
from arise_core.inputs.files.headers import STATISTICS
from arise_core.inputs.files.table import Column, Table
from arise_core.inputs.options import NO_COLUMN, listed
from arise_core.inputs.problems import Unusable

# Whole names only: "start_1" and "Length_KO" may be samples.
_ANNOTATION = (
    r"^(?:(?:gene|transcript|tx|exon|cds|protein|effective|genomic) ?)?"
    r"(?:length|width|(?:start|end|stop)(?: ?pos(?:ition)?)?|position|pos|tss|version|gc(?: content)?|"
    r"chr(?:om(?:osome)?)?(?: ?(?:(?:vs )?scaffold )?name|start|end)?|seqnames?|strand|"
    r"tax(?:on(?:omy)?)?(?: ?id)?|pmid|pubmed(?: id)?|year|o?mim(?: number)?)(?: bp)?$"
)
_ID = r"(?:\b|gene|hgnc)ids?$|entrez|ncbi|^hgnc$|accession|^probe"
_ROW_NUMBER = (
    r"^(?:column \d+|x|unnamed 0|1|index|row(?: ?names?| number| no)?|n[or]?|num(?:ber)?|s ?[lr]? ?no|id|)$"
)
_LEVEL = r"count|cpm|tpm|[fr]pkm|intensity|reads|abundance"


def is_unreadable(column: Column) -> bool:
    """Whether a column is named as a statistic and has figures, but too few plain numbers to be used."""
    if column.header.role not in ("effect", "p", "padj") or column.is_numeric:
        return False
    return any(cell[:1].isdigit() for cell in column.sample)


def refuse_matrix(table: Table, measures: list[Column]) -> None:
    """Columns of levels that rise and fall together are samples, whatever they are called."""
    named = [c for c in measures if c.header.role in STATISTICS and c.header.says("fold|log|ratio")]
    if not all(shapes.holds_levels(column.numbers) for column in named):
        return
    columns = _unexplained(table, measures)
    if len(columns) < 2 or any(shapes.is_probability(c) or (c.numbers < 0).mean() > 0.1 for c in columns):
        return
    alike = min(shapes.correlation(columns[0].numbers, other.numbers) for other in columns[1:6])
    middles = [np.nanmedian(column.numbers) for column in columns]
    are_counts = all(shapes.looks_counted(column.numbers) for column in columns)
    # Logarithms of levels have one size in all samples, and some sample has a name that claims no role.
    are_logs = min(middles) > max(2, max(middles) / 1.5) and any(
        c.header.role not in STATISTICS for c in columns
    )
    if ((are_counts and alike > 0.5) or (are_logs and alike > 0.8)) and not has_named_hits(table):
        raise _matrix(table, columns)


def settle_unexplained(table: Table, measures: list[Column]) -> Column | None:
    """For a table with no statistics: its lone column of ranks, or None. Other numbers stop the reading."""
    columns = _unexplained(table, measures)
    ranks = [column for column in columns if shapes.holds_positions(column)]
    if ranks and len(columns) == 1:
        return ranks[0]
    is_one_sample = (
        len(columns) == 1
        and not (columns[0].numbers < 0).any()
        and (shapes.looks_counted(columns[0].numbers) or columns[0].header.says(_LEVEL))
    )
    is_marked = has_named_hits(table)
    if not ranks and not is_marked and (is_one_sample or shapes.is_expression_matrix(columns)):
        raise _matrix(table, columns)
    names = [c.name for c in (*ranks, *columns, *filter(is_unreadable, table.columns))]
    if names and not is_marked:
        raise ChoiceNeeded(
            f"{table.source} has no fold change or p-value that can be recognised, but it has numbers in "
            f"{listed(dict.fromkeys(names), 3)}. Which column ranks the genes? Choose none only if every "
            "listed gene is a hit.",
            option="effect_column",
            choices=[*dict.fromkeys(names), NO_COLUMN],
        )
    return None


def _unexplained(table: Table, measures: list[Column]) -> list[Column]:
    return [column for column in measures if not _is_explained(table, column)]


def _is_explained(table: Table, column: Column) -> bool:
    """Whether the column numbers the rows, holds other ids or says where a gene lies."""
    values = shapes.present(column.numbers)
    if values.size > 2 and values.min() == values.max():
        return True
    if column.header.says(_ANNOTATION):
        return not (column.header.says("^pos") and shapes.holds_positions(column))
    if not column.is_whole:
        return False
    is_distinct = len(column.distinct) >= 0.95 * sum(map(bool, column.sample))
    if column.header.says(_ID) and is_distinct:
        return True
    # What is left of a filtered or sorted table's row numbers comes first, and has no name of its own.
    is_leading = all(other.is_numeric for other in table.columns[: table.columns.index(column)])
    # With no header, the numbers of a long list are likelier the places of a whole ranking.
    is_counting = bool((np.diff(values) == 1).all() and values[0] <= 1 and values.size <= shapes.LONG)
    is_index = column.header.says(_ROW_NUMBER) and np.unique(values).size == values.size
    return is_index and is_leading and (table.has_header or is_counting)


def _matrix(table: Table, samples: list[Column]) -> Unusable:
    return Unusable(
        f"{table.source} looks like a count matrix or expression matrix "
        f"({listed([column.name for column in samples], 3)}): it has no fold change or p-value. Compare "
        "the samples first, with DESeq2, edgeR or limma, and give that result. If a column is a score to "
        "rank by, name it as the effect column; if every listed gene is a hit, set that column to none.",
        "effect_column",
    )
