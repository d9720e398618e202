"""Which columns hold genes, and of which species."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from arise_core.genes.detection import apparent_species, likeliest_species, maps_poorly
from arise_core.genes.identifiers import Mapped, Match, gene_index
from arise_core.inputs.columns import shapes
from arise_core.inputs.columns.unknown_ids import GENE_LIST, no_genes, refuse_unsupported_species
from arise_core.inputs.files.headers import STATISTICS
from arise_core.inputs.files.table import Column, Table

_MOST_COLUMNS = 250
_AFFIXES = [re.compile(r"[-_.|:][^-_.|:]{1,12}$"), re.compile(r"^[^-_.|:]{1,12}[-_.|:]+")]

Detector = Callable[[Sequence[str]], str]


@dataclass(frozen=True, eq=False)
class Candidate:
    """A column with genes in it. `genes` are those of the column's sample."""

    column: Column
    species: str
    genes: np.ndarray
    score: float
    # Whether the ids may well be another species'.
    is_doubtful: bool
    # What nearly every id starts or ends with, and is no part of the gene's name.
    affix: str

    @property
    def ids(self) -> list[str]:
        return without_affix(self.column.distinct, self.affix)

    def agreement(self, other: "Candidate") -> float:
        """The share of rows in which the two columns name the same gene."""
        both = (self.genes != "") & (other.genes != "")
        return float((self.genes == other.genes)[both].mean()) if both.any() else 1.0


def id_columns(table: Table) -> list[Column]:
    """The columns that could hold ids of some kind: text, or whole numbers not named as something else."""
    return [
        column
        for column in table.columns
        if not column.is_numeric or (column.header.role not in (*STATISTICS, "other") and column.is_whole)
    ]


def find_candidates(table: Table, wanted: str | None, species: str | None) -> list[Candidate]:
    """The columns with genes, best first."""
    columns = id_columns(table) if wanted is None else [table.column(wanted)]
    if species is None:
        refuse_unsupported_species(table, columns)
    # A matrix has thousands of whole-number columns, and its ids come first.
    columns = [column for n, column in enumerate(columns) if n < 20 or not column.is_numeric][:_MOST_COLUMNS]
    insist = wanted is not None

    def search(among: list[Column], detect: Detector) -> list[Candidate]:
        found = [c for column in among if (c := _candidate(column, detect, insist, bool(species)))]
        return sorted(found, key=lambda candidate: -candidate.score)

    # Numbers can pass for Entrez ids by chance, so an unnamed column of them never beats a text column.
    sure = [column for column in columns if not column.is_numeric or column.header.role == "gene"]
    for among in (sure, [column for column in columns if column not in sure]):
        found = search(among, (lambda _: species) if species else apparent_species)
        # The wider search loads every species' table, so it waits until the best column calls for it.
        best = found[0] if found else None
        if not species and not (best and likeliest_species(best.ids, best.species) == best.species):
            found = search(among, likeliest_species)
        if found:
            return found
    raise no_genes(table, columns, species)


def without_affix(ids: Sequence[str], affix: str) -> list[str]:
    if not affix:
        return list(ids)
    is_suffix = not affix[0].isalnum()
    return [name.removesuffix(affix) if is_suffix else name.removeprefix(affix) for name in ids]


def _shared_affix(ids: list[str], detect: Detector, mapped: Mapped) -> str:
    """Such as the "-1" that some tools add to every symbol. "HLA-" is shared too, but is no affix."""
    if len(ids) < 5 or mapped.found.mean() > 0.5:
        return ""
    for pattern in _AFFIXES:
        for affix, count in Counter(m[0] for m in map(pattern.search, ids) if m).most_common(1):
            bare = without_affix(ids, affix)
            if count < 0.9 * len(ids) or any(map(str.isdigit, bare[:5])):
                continue
            if gene_index(detect(bare)).map(bare).is_direct.mean() > mapped.found.mean() + 0.3:
                return affix
    return ""


def _candidate(column: Column, detect: Detector, insist: bool, is_species_given: bool) -> Candidate | None:
    ids = column.distinct
    if not ids or (column.is_numeric and not insist and shapes.counts_rows(column)):
        return None
    is_short_list = len(ids) >= 2 and len(ids) == sum(map(bool, column.sample))
    if not (insist or is_short_list) and len(ids) < min(0.05 * len(column.sample), 10):
        return None
    species = detect(ids)
    mapped = gene_index(species).map(ids)
    if affix := "" if column.is_numeric else _shared_affix(ids, detect, mapped):
        ids = without_affix(ids, affix)
        species = detect(ids)
        mapped = gene_index(species).map(ids)
    matches = mapped.matches[mapped.found]
    if not matches.size:
        return None
    is_proven = is_species_given or column.is_numeric or bool((matches == Match.ENSEMBL).any())
    if column.is_numeric and not insist and not _is_entrez(column, ids, mapped.found):
        return None
    if not (insist or is_proven):
        holds_lists = sum(1 for name in ids if GENE_LIST.fullmatch(name)) > 0.5 * len(ids)
        is_chance = mapped.found.mean() < 0.6 and not mapped.is_direct.any() and len(matches) < 3
        if mapped.found.mean() < 0.15 or is_chance or (holds_lists and np.median(matches) >= Match.SYMBOL):
            return None
    gene_of = dict(zip(column.distinct, mapped.genes, strict=True))
    genes = np.array([gene_of.get(cell, "") for cell in column.sample], dtype=object)
    # Ensembl ids outlive renamings and spreadsheets, and symbols are what the user knows.
    bonus = 0.2 * (matches == Match.ENSEMBL).mean() + 0.08 * (matches == Match.SYMBOL).mean()
    bonus += 0.01 * (column.header.role == "gene") + 0.01 * (not column.header.says(r"\bid|id$"))
    score = len(set(mapped.genes) - {""}) / len(genes) * (1 + bonus)
    is_doubtful = not is_proven and maps_poorly(ids, species, mapped)
    return Candidate(column, species, genes, score, is_doubtful, affix)


def _is_entrez(column: Column, ids: list[str], found: np.ndarray) -> bool:
    """Many small numbers are Entrez ids by chance. Among large ones, hardly any are."""
    if column.header.says("entrez|ncbi"):
        return bool(found.mean() >= 0.1)
    large = np.array([len(re.sub(r"[.,]0$|,", "", name)) > 5 for name in ids])
    if large.sum() >= 5 and found[large].mean() >= 0.4 and found.mean() >= 0.5:
        return True
    repeats = len(ids) < 0.7 * sum(map(bool, column.sample))
    is_likely = column.header.role == "gene" and (len(ids) < 50 or found[large].any())
    return bool(found.mean() >= (0.75 if is_likely else 0.93)) and not repeats
