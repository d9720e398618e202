"""Why a table has no usable genes, in words that name the fix."""

import re

from arise_core.genes.detection import apparent_species, stable_id_species, unsupported_species
from arise_core.genes.registry import SPECIES
from arise_core.inputs.columns import shapes
from arise_core.inputs.files.table import Column, Table
from arise_core.inputs.options import listed
from arise_core.inputs.problems import UnknownIds

_OWN_SETS = "or give gene sets that use these ids as the library"
GENE_LIST = re.compile(r"(?:[A-Za-z][\w-]{1,9}(?:[;,/]) ?){2,}[\w-]+")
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
        GENE_LIST,
        "a list of genes in each row, as the results of an enrichment tool do",
        "Give the table of genes that went into that tool",
    ),
    (
        re.compile(r"XLOC_\d+|MSTRG\.\d+.*|TRINITY_.+|(?:chr)?\w{1,2}[:_-]\d+[-_]\d+"),
        "assembly ids or genome positions",
        "Add a column of gene symbols",
    ),
]


def refuse_unsupported_species(table: Table, columns: list[Column]) -> None:
    foreign = None
    for column in columns[:50]:
        ids = column.distinct
        if column.is_numeric or len(ids) < 0.1 * len(column.sample):
            continue
        if sum(count for key, count in stable_id_species(ids).items() if key in SPECIES) > 0.5 * len(ids):
            return
        if foreign is None and (species := unsupported_species(ids)):
            foreign = f"{species} ({_some(ids)})"
    if foreign:
        raise UnknownIds(
            f"The ids in {table.source} look like {foreign}. That species is not supported: only "
            f"{listed(SPECIES, 20)} are. Convert the genes to human orthologs and name that column as the "
            f"gene column, {_OWN_SETS}.",
            "gene_column",
            "library",
        )


def no_genes(table: Table, columns: list[Column], species: str | None) -> UnknownIds:
    varied = [column for column in columns if len(column.distinct) > 0.3 * len(column.sample)]
    for pattern, kind, fix in _NOT_GENES:
        for ids in (column.distinct for column in varied):
            if sum(1 for name in ids if pattern.fullmatch(name)) > 0.5 * len(ids):
                return UnknownIds(f"{table.source} has {kind} ({_some(ids)}), and no gene column. {fix}.")
    for column in varied:
        seen = apparent_species(column.distinct)
        if SPECIES[seen].is_distant and species in (None, seen):
            return UnknownIds(
                f"The ids in {table.source} look like {seen} genes ({_some(column.distinct)}), but too "
                f"few have a human ortholog. Give gene sets in {seen} ids as the library.",
                "library",
            )
        if not column.is_numeric or (column.header.role == "gene" and not shapes.counts_rows(column)):
            return UnknownIds(
                f"{table.source} has no known genes, or too few: ids {_some(column.distinct)} are not "
                f"recognised as genes of {species or 'a supported species'}. Use symbols, or Ensembl, Entrez "
                "or UniProt ids. If they are such genes, choose the species. If the species is not on offer, "
                f"convert them to human orthologs, {_OWN_SETS}.",
                "species",
                "library",
            )
    return UnknownIds(
        f"{table.source} has no gene column: no column of {listed(table.names, 8)} holds gene identifiers. "
        "Save the table again with its gene ids (in R, write.csv with row.names = TRUE)."
    )


def _some(ids: list[str]) -> str:
    """The ids are a sample, so their number says nothing."""
    return f"such as {listed(ids[:3])}"
