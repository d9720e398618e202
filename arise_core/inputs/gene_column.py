"""Which column holds the genes, and of which species."""

import re
from dataclasses import dataclass

import numpy as np

from arise_core.errors import InputError
from arise_core.genes.identifiers import SPECIES, Match, gene_index
from arise_core.genes.species import ensembl_species, likeliest_species, unsupported_species
from arise_core.inputs.headers import STATISTICS
from arise_core.inputs.options import listed
from arise_core.inputs.table import Column, Table

_OWN_GMT = "or give gene sets that use these ids, as a GMT file (--library, with --species other)"
_GENE_LIST = re.compile(r"(?:[A-Za-z][\w-]{1,9}(?:[;,/]) ?){2,}[\w-]+")
_NOT_GENES = [
    (
        re.compile(r"ENS[A-Z]*T\d{11}.*|[NX][MR]_\d+.*|uc\d{3}[a-z]{3}.*|TCONS_\d+"),
        "transcript ids",
        "Test at the gene level (with tximport, or sleuth's gene mode), or add a column of gene symbols",
    ),
    (
        re.compile(r".+_(?:at|st)|ILMN_\d+|A_\d\d_P\d+|cg\d{8}|TC\d\w+\.\w+\.\d|[178]\d{6,7}"),
        "array probe ids",
        "Add a column of gene symbols from the array's annotation",
    ),
    (
        re.compile(r"ENS[A-Z]*P\d{11}.*|[NX]P_\d+.*|.*\w_(?:HUMAN|MOUSE|RAT)|[OPQ]\d[A-Z\d]{3}\d(?:[-;].*)?"),
        "protein ids that cannot be mapped (of proteins, only human UniProt accessions can)",
        "Add a column of gene symbols",
    ),
    (
        re.compile(r"(?i)(?:[a-z]{3}-)?(?:mir|let)-.+"),
        "mature miRNA names, which pathways do not list",
        "Give the miRNAs' target genes",
    ),
    (
        _GENE_LIST,
        "a list of genes in each row, as the results of an enrichment tool do",
        "Give the table of genes that went into that tool",
    ),
    (
        re.compile(r"XLOC_\d+|MSTRG\.\d+.*|TRINITY_.+|(?:chr)?\w{1,2}[:_-]\d+[-_]\d+"),
        "assembly ids or genome positions",
        "Add a column of gene symbols",
    ),
]


class UnknownIds(InputError):
    """The table has ids, but not of a supported kind. The user's own gene sets may still fit them."""


@dataclass(frozen=True, eq=False)
class Candidate:
    """A column with genes in it. `genes` are those of the column's sample."""

    column: Column
    species: str
    genes: np.ndarray
    score: float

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


def holds_genes(table: Table) -> bool:
    return len(table) > 1 and any(_candidate(column, None) for column in id_columns(table)[:50])


def find_candidates(table: Table, wanted: str | None, species: str | None) -> list[Candidate]:
    """The columns with genes, best first."""
    columns = id_columns(table) if wanted is None else [table.column(wanted)]
    if species is None:
        _refuse_other_species(table, columns)
    # A matrix has thousands of whole-number columns, and its ids come first.
    columns = [column for n, column in enumerate(columns) if n < 20 or not column.is_numeric][:200]
    found = [c for column in columns if (c := _candidate(column, species, insist=wanted is not None))]
    # Numbers can pass for Entrez ids by chance, so an unnamed column of them never beats a text column.
    sure = [c for c in found if not c.column.is_numeric or c.column.header.role == "gene"]
    if not found:
        raise _no_genes(table, columns, species)
    return sorted(sure or found, key=lambda candidate: -candidate.score)


def _refuse_other_species(table: Table, columns: list[Column]) -> None:
    foreign = None
    for column in columns[:50]:
        ids = list(dict.fromkeys(filter(None, column.sample)))
        if column.is_numeric or len(ids) < 0.1 * len(column.sample):
            continue
        if sum(ensembl_species(ids)[species] for species in SPECIES) > 0.5 * len(ids):
            return
        if foreign is None and (species := unsupported_species(ids)):
            foreign = f"{species} ({listed(ids, 3)})"
    if foreign:
        raise UnknownIds(
            f"The ids in {table.source} look like {foreign}. That species is not supported: only human, "
            "mouse and rat are. Convert the genes to human orthologs and name that column (--gene-column), "
            f"{_OWN_GMT}."
        )


def _candidate(column: Column, species: str | None, insist: bool = False) -> Candidate | None:
    ids = list(dict.fromkeys(filter(None, column.sample)))
    if not ids or (column.is_numeric and not insist and _counts_rows(column)):
        return None
    if not insist and len(ids) < min(0.05 * len(column.sample), 10):
        return None
    detected = species or likeliest_species(ids)
    mapped = gene_index(detected).map(ids)
    rate, matches = mapped.found.mean(), mapped.matches[mapped.found]
    if not matches.size:
        return None
    if column.is_numeric:
        if not insist and not _is_entrez(column, ids, mapped.found):
            return None
    elif not (insist or species or (matches == Match.ENSEMBL).any()):
        # The symbols of a distant species match human ones now and then, and mostly through aliases.
        by_alias = np.isin(matches, [Match.ALIAS, Match.PREVIOUS]).mean()
        if rate < 0.15 or (rate < 0.6 and by_alias > (0.35 if len(ids) >= 20 else 0.99)):
            return None
        if np.median(matches) >= Match.SYMBOL and sum(1 for x in ids if _GENE_LIST.fullmatch(x)) > 0.5 * len(
            ids
        ):
            return None
    gene_of = dict(zip(ids, mapped.genes, strict=True))
    genes = np.array([gene_of.get(cell, "") for cell in column.sample], dtype=object)
    # Ensembl ids outlive renamings and spreadsheets, and symbols are what the user knows.
    bonus = 0.2 * (matches == Match.ENSEMBL).mean() + 0.08 * (matches == Match.SYMBOL).mean()
    bonus += 0.01 * (column.header.role == "gene") + 0.01 * (not column.header.says(r"\bid|id$"))
    return Candidate(column, detected, genes, len(set(mapped.genes) - {""}) / len(genes) * (1 + bonus))


def _counts_rows(column: Column) -> bool:
    values = column.numbers[np.isfinite(column.numbers)]
    if column.header.says("entrez|ncbi") or values.size < 3:
        return False
    return bool(np.ptp(values) < 3 * values.size and values.min() < 3 * values.size)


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


def _no_genes(table: Table, columns: list[Column], species: str | None) -> InputError:
    varied = [(c, ids) for c in columns if len(ids := list(dict.fromkeys(filter(None, c.sample))))]
    varied = [(c, ids) for c, ids in varied if len(ids) > 0.3 * len(c.sample)]
    for pattern, kind, fix in _NOT_GENES:
        for _, ids in varied:
            if sum(1 for name in ids if pattern.fullmatch(name)) > 0.5 * len(ids):
                return UnknownIds(f"{table.source} has {kind} ({listed(ids, 3)}), and no gene column. {fix}.")
    for column, ids in varied:
        if not column.is_numeric or (column.header.role == "gene" and not _counts_rows(column)):
            return UnknownIds(
                f"{table.source} has no known genes, or too few: {listed(ids, 3)} are not recognised as "
                f"{species or 'human, mouse or rat'} genes. Use symbols, or Ensembl, Entrez or UniProt ids. "
                f"If they are such genes, name the species (--species). If the species is another one, "
                f"convert them to human orthologs, {_OWN_GMT}."
            )
    return UnknownIds(
        f"{table.source} has no gene column: no column of {listed(table.names, 8)} holds gene identifiers. "
        "Save the table again with its gene ids (in R, write.csv with row.names = TRUE)."
    )
