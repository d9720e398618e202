"""Gene sets written as a table, with one set and one gene in each row."""

import re
from collections.abc import Sequence

import pandas as pd

from arise_core.errors import InputError
from arise_core.genes.detection import likeliest_species
from arise_core.genes.identifiers import gene_index
from arise_core.inputs.files.headers import read_header
from arise_core.inputs.files.numbers import MISSING, is_number
from arise_core.inputs.options import listed

# Best first, as clusterProfiler, decoupler and msigdbr name them.
_SET_NAMES = [
    re.compile(r"(?:gs|(?:gene ?)?set|term|pathway|signature|module) ?name"),
    re.compile(r"(?:gene ?)?sets?|terms?|pathways?|signatures?|source|modules?|cell ?types?|tf|regulator"),
    re.compile(r"(?:gs|go|(?:gene ?)?set|term|pathway) ?(?:id|term)|go|ont|category|group|cluster|name|from"),
]
_GENE_NAMES = [
    re.compile(r"(?:(?:gene|hgnc|mgi) ?)?symbols?|gene ?names?"),
    re.compile(r"genes?|targets?|members?|markers?|features?"),
    re.compile(r"(?:gene|entrez|ensembl|ncbi) ?(?:gene)? ?(?:ids?)?|to"),
]


def sets_in_frame(name: str, frame: pd.DataFrame) -> dict[str, list[str]]:
    if frame.shape[1] == 1 and not isinstance(frame.index, pd.RangeIndex):
        frame = frame.reset_index(allow_duplicates=True)
    names = list(map(str, frame.columns))
    places = _named_places(names) or ((0, 1) if len(names) == 2 else None)
    if places is None or frame.empty:
        raise InputError(
            f'{name} needs one row for each gene of each set, in columns called "set" and "gene". '
            f"It has {len(frame):,} rows and the columns {listed(names, 8) or '(none)'}."
        )
    first, second = (
        ["" if pd.isna(cell) else str(cell) for cell in frame.iloc[:, j].tolist()] for j in places
    )
    if not _named_places(names) and _genes_come_first(first, second):
        first, second = second, first
    return _grouped(first, second)


def sets_in_rows(rows: Sequence[Sequence[str]]) -> dict[str, list[str]] | None:
    """The sets in the rows of a text file, or None when it is not such a table."""
    if len(rows) < 2:
        return None
    header, width = rows[0], max(map(len, rows[1:]))
    # R writes no name over its row numbers.
    header = [""] * (width == len(header) + 1) + list(header)
    places = _named_places(header) if width <= len(header) else None
    if places is None and (width != 2 or len(rows[0]) != 2):
        return None
    body = rows[1:] if places else rows
    first, second = ([row[j].strip() if j < len(row) else "" for row in body] for j in places or (0, 1))
    if places is None:
        if _genes_come_first(first, second):
            first, second = second, first
        if len(set(first)) == len(first):
            return None
        if first.count(first[0]) == 1 and not _share_of_genes(second[:1]) and _is_header(first[0], second):
            first, second = first[1:], second[1:]
    measured = sum(is_number(cell) and not cell.isdigit() for cell in first[:200] + second[:200])
    return None if measured > 0.4 * len(first[:200]) and not places else _grouped(first, second)


def _is_header(set_name: str, genes: list[str]) -> bool:
    known_names = read_header(genes[0]).role == "gene" or _place([set_name], _SET_NAMES) is not None
    return known_names or _share_of_genes(genes) > 0.5


def _place(names: Sequence[str], patterns: list[re.Pattern[str]]) -> int | None:
    words = [read_header(name).words for name in names[:50]]
    return next((j for pattern in patterns for j, word in enumerate(words) if pattern.fullmatch(word)), None)


def _named_places(names: Sequence[str]) -> tuple[int, int] | None:
    sets, genes = _place(names, _SET_NAMES), _place(names, _GENE_NAMES)
    return None if sets is None or genes is None else (sets, genes)


def _share_of_genes(cells: list[str]) -> float:
    ids = list(dict.fromkeys(cells[:: max(1, len(cells) // 500)]))
    return float(gene_index(likeliest_species(ids)).map(ids).found.mean())


def _genes_come_first(first: list[str], second: list[str]) -> bool:
    """Where both columns or neither hold known genes, as with regulators, the sets are the fewer."""
    lead = _share_of_genes(first) - _share_of_genes(second)
    numbered = any(all(map(str.isdigit, cells[1:200])) for cells in (first, second))
    return lead > 0 if abs(lead) > 0.5 and not numbered else len(set(first)) > len(set(second))


def _grouped(sets: list[str], genes: list[str]) -> dict[str, list[str]]:
    grouped: dict[str, list[str]] = {}
    for name, gene in zip(sets, genes, strict=True):
        if name.strip() not in MISSING:
            grouped.setdefault(name.strip(), []).append(gene)
    return grouped
