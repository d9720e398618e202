"""From the rows of a table to genes."""

from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass

import numpy as np

from arise_core.errors import ChoiceNeeded, InputError
from arise_core.genes.identifiers import SPECIES, Mapped, Match, current_symbols
from arise_core.genes.species import bacterial_rows, ensembl_species, likeliest_species
from arise_core.inputs.gene_column import Candidate, UnknownIds, find_candidates, id_columns
from arise_core.inputs.gmt import read_gmt
from arise_core.inputs.options import Findings, GeneSets, counted, listed
from arise_core.inputs.table import Column, Table

_KINDS = {
    Match.ENSEMBL: "Ensembl ids",
    Match.DATABASE_ID: "HGNC, MGI or RGD ids",
    Match.UNIPROT: "UniProt accessions",
    Match.SYMBOL: "symbols",
    Match.ENTREZ: "Entrez ids",
    Match.PREVIOUS: "previous symbols",
    Match.ALIAS: "aliases",
}


@dataclass(frozen=True, eq=False)
class GeneSource:
    """Where the genes come from: the chosen column, and others that name the same genes."""

    column: str
    species: str
    spares: tuple[str, ...] = ()
    # For the species "other": the ids of the user's gene sets.
    library_ids: Collection[str] = ()


def find_gene_sources(
    table: Table, wanted: str | None, species: str | None, library: GeneSets | None
) -> list[GeneSource]:
    """One source for each set of columns that name different genes. There is usually one."""
    if species == "other":
        return [_as_written(table, wanted, _library_ids(library))]
    try:
        candidates = find_candidates(table, wanted, species)
    except UnknownIds as error:
        if library is None or species is not None:
            raise
        known = _library_ids(library)
        if _is_human(known):
            # Matching a fish's symbols to human sets by their spelling would be upper-casing, not orthology.
            raise
        try:
            return [_as_written(table, wanted, known)]
        except UnknownIds:
            raise error from None

    sources: list[GeneSource] = []
    leaders: list[Candidate] = []
    for candidate in candidates:
        rival = candidate.score > 0.05 * candidates[0].score and not candidate.column.is_numeric
        if not leaders or (rival and all(candidate.agreement(leader) < 0.3 for leader in leaders)):
            leaders.append(candidate)
    for leader in leaders:
        spares = [c for c in candidates if c is not leader and leader.agreement(c) > 0.9]
        spares = [c for c in spares if (c.species == "human") == (leader.species == "human")]
        found = species or _species_of(leader)
        sources.append(GeneSource(leader.column.name, found, tuple(c.column.name for c in spares[:2])))
    return sources


def _species_of(candidate: Candidate) -> str:
    """Mouse and rat symbols differ so little that it takes more than the sample to tell them apart."""
    if candidate.species == "human":
        return "human"
    ids = [name for name in dict.fromkeys(candidate.column.text) if name]
    return likeliest_species(ids[:: max(1, len(ids) // 4000)])


def _library_ids(library: GeneSets | None) -> frozenset[str]:
    sets = read_gmt(library, as_written=True).sets if library is not None else ()
    return frozenset(gene for gene_set in sets for gene in gene_set.genes)


def _is_human(ids: frozenset[str]) -> bool:
    return len(ids.intersection(current_symbols(sorted(ids)))) > 0.7 * len(ids)


def _as_written(table: Table, wanted: str | None, known: frozenset[str]) -> GeneSource:
    columns = id_columns(table) if wanted is None else [table.column(wanted)]
    folded = {name.casefold() for name in known}

    def fit(column: Column) -> tuple[int, bool, bool, int]:
        ids = set(column.text) - {""}
        shared = sum(_unversioned(name).casefold() in folded or name in known for name in ids)
        return shared, column.header.role == "gene", not column.is_numeric, len(ids)

    fits = [fit(column) for column in columns[:50]]
    if not fits or (known and max(fits)[0] < max(1, 0.02 * min(len(known), len(table)))):
        raise UnknownIds(
            f"No column of {table.source} has the ids that the gene sets use, such as "
            f"{listed(sorted(known)[:3]) or 'gene symbols'}. Use the same kind of id in both files."
        )
    return GeneSource(columns[fits.index(max(fits))].name, "other", library_ids=known)


def _unversioned(name: str) -> str:
    return name.partition(".")[0] if name.startswith("ENS") else name.removesuffix(".0")


def written_ids(table: Table, source: GeneSource) -> np.ndarray:
    """Each row's id as the user wrote it: from the gene column, or from a spare where that is blank."""
    ids = np.full(len(table), "", dtype=object)
    for name in (*source.spares[::-1], source.column):
        column = table.column(name)
        ids = np.where(column.missing, ids, np.array(column.text, dtype=object))
    return ids


def map_rows(table: Table, source: GeneSource, species_given: bool, findings: Findings) -> Mapped:
    column = table.column(source.column)
    findings.settle("gene_column", "Gene column", column.name)
    findings.settle("species", "Species", source.species)
    if source.species == "other":
        findings.notes.append(
            "The ids are used as they are written, so the gene sets must use the same ones."
        )
        return _keep_ids(column, source.library_ids)

    first = column.mapped(source.species)
    mapped = Mapped(first.genes.copy(), first.matches.copy(), first.weak.copy())
    for name in source.spares:
        spare = table.column(name).mapped(source.species)
        rows = ~mapped.found & spare.found
        mapped.genes[rows], mapped.matches[rows], mapped.weak[rows] = (
            spare.genes[rows],
            spare.matches[rows],
            True,
        )
        if rows.any():
            findings.notes.append(
                f'{counted(rows.sum(), "row")} not recognised by "{column.name}" took a gene from "{name}".'
            )
    _set_aside_other_organisms(table, source, mapped, species_given, findings)
    if not mapped.found.any():
        raise InputError(f'No id in "{column.name}" is a known {source.species} gene. Check the species.')
    _describe(column, source.species, mapped, findings)
    return mapped


def _keep_ids(column: Column, known: Collection[str]) -> Mapped:
    spelling = {name.casefold(): name for name in sorted(known)}
    ids = [n if n in known else spelling.get(_unversioned(n).casefold(), n) for n in column.text]
    genes = np.where(column.missing, "", np.array(ids, dtype=object))
    return Mapped(genes, np.full(len(genes), Match.SYMBOL), np.zeros(len(genes), dtype=bool))


def _set_aside_other_organisms(
    table: Table, source: GeneSource, mapped: Mapped, species_given: bool, findings: Findings
) -> None:
    counts = ensembl_species(table.column(source.column).sample)
    mixed = [species for species, count in counts.most_common() if count >= max(3, 0.1 * counts.total())]
    if len(mixed) > 1 and not species_given:
        question = f"{table.source} mixes genes of {' and '.join(mixed)}. Which species should be analysed?"
        raise ChoiceNeeded(question, option="species", choices=[s for s in mixed if s in SPECIES])
    for name in (source.column, *source.spares):
        column = table.column(name)
        if (rows := bacterial_rows(column.text)) is None:
            continue
        examples = listed([column.text[row] for row in np.flatnonzero(rows)[:3]])
        seen = f"{rows.sum():,} of the {len(rows):,} rows look bacterial ({examples})"
        if not species_given:
            question = f"{seen}. Should only the {source.species} genes be analysed?"
            raise ChoiceNeeded(question, option="species", choices=[source.species])
        mapped.genes[rows], mapped.matches[rows] = "", Match.UNKNOWN
        findings.notes.append(f"{seen}, and were left out.")
        return


def _describe(column: Column, species: str, mapped: Mapped, findings: Findings) -> None:
    counts = Counter(mapped.matches.tolist())
    kinds = [f"{_KINDS[match]} ({count:,})" for match, count in counts.most_common() if match in _KINDS]
    findings.reading["Identifiers"] = ", ".join(kinds)

    def tell(matches: list[Match], message: str) -> None:
        rows = np.flatnonzero(np.isin(mapped.matches, matches)).tolist()
        ids = {column.text[row]: mapped.genes[row] for row in rows}
        if ids:
            shown = listed([f"{name} as {gene}" if gene else name for name, gene in ids.items()], 4)
            findings.notes.append(message.format(counted(len(ids), "id")) + f": {shown}.")

    if species == "human":
        tell([Match.PREVIOUS, Match.ALIAS], "Updated {} from a previous symbol or an alias")
    else:
        note = f"The {species} genes were mapped to their human orthologs."
        if species == "mouse" and counts[Match.SYMBOL] > 0.5 * mapped.found.sum():
            note += " Rat symbols look much the same: if these are from rat, set the species."
        findings.notes.append(note)
    tell([Match.DATE], "Repaired {} that a spreadsheet had turned into dates")
    tell(
        [Match.AMBIGUOUS_DATE],
        "Left out {} that a spreadsheet had turned into dates, with no single gene behind",
    )
    tell([Match.AMBIGUOUS], "Left out {} that several genes have used")
    joined = "\n".join(column.text)
    if any(mark in joined for mark in ("///", ";", ",")):
        findings.notes.append("Where a row names several genes, the first known one stands for it.")
