"""From the rows of a table to genes."""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from arise_core.errors import ChoiceNeeded, InputError
from arise_core.genes.detection import bacterial_rows, stable_id_species
from arise_core.genes.identifiers import Mapped, Match, gene_index
from arise_core.genes.registry import AS_WRITTEN, HUMAN, SPECIES
from arise_core.inputs.columns.candidates import without_affix
from arise_core.inputs.columns.gene_sources import GeneSource, unversioned
from arise_core.inputs.files.table import Column, Table, text_array
from arise_core.inputs.options import counted, listed

_KINDS = {
    Match.DATABASE_ID: "HGNC, MGI or RGD ids",
    Match.UNIPROT: "UniProt accessions",
    Match.SYMBOL: "symbols",
    Match.ENTREZ: "Entrez ids",
    Match.PREVIOUS: "previous symbols",
    Match.ALIAS: "aliases",
}


@dataclass(frozen=True, eq=False)
class RowGenes:
    """Each row's id as the user wrote it, and its gene."""

    written: pa.Array
    mapped: Mapped
    # The kinds of id, in words. Empty for ids that are used as they are written.
    kinds: str
    notes: list[str]

    @property
    def is_blank(self) -> np.ndarray:
        return pc.equal(self.written, "").to_numpy(zero_copy_only=False)

    def written_in(self, rows: np.ndarray) -> list[str]:
        return self.written.take(rows).to_numpy(zero_copy_only=False).tolist()


def map_rows(table: Table, source: GeneSource, is_species_given: bool) -> RowGenes:
    column, written = table.column(source.column), _written_ids(table, source)
    if source.species == AS_WRITTEN:
        note = "The ids are used as they are written, so the gene sets must use the same ones."
        return RowGenes(written, _keep_ids(column, source), "", [note])

    notes = []
    if source.affix:
        first = gene_index(source.species).map(without_affix(column.text, source.affix))
        notes.append(f'Removed the "{source.affix}" that nearly every id has.')
    else:
        first = column.mapped(source.species)
    codes, matches, weak = first.codes.copy(), first.matches.copy(), first.weak.copy()
    for name in source.spares:
        spare = table.column(name).mapped(source.species)
        if (rows := (matches >= Match.AMBIGUOUS) & spare.found).any():
            codes[rows], matches[rows], weak[rows] = spare.codes[rows], spare.matches[rows], True
            notes.append(
                f'{counted(rows.sum(), "row")} not recognised by "{column.name}" took a gene from "{name}".'
            )
    if not is_species_given:
        _ask_about_mixed_species(table, column)
    if bacterial := _bacterial(table, source, is_species_given):
        codes[bacterial[0]], matches[bacterial[0]] = pc.index(first.names, "").as_py(), Match.UNKNOWN
        notes.append(bacterial[1])
    mapped = Mapped(codes, first.names, matches, weak)
    if not mapped.found.any():
        raise InputError(f'No id in "{column.name}" is a known {source.species} gene. Check the species.')
    counts = np.bincount(matches, minlength=len(Match))
    names = {Match.ENSEMBL: SPECIES[source.species].id_name, **_KINDS}
    kinds = [
        f"{names[kind]} ({counts[kind]:,})"
        for kind in sorted(names, key=lambda k: -counts[k])
        if counts[kind]
    ]
    return RowGenes(written, mapped, ", ".join(kinds), notes + _repairs(column, source.species, mapped))


def _written_ids(table: Table, source: GeneSource) -> pa.Array:
    """From the gene column, or from a spare where that is blank."""
    ids = ""
    for name in (*source.spares[::-1], source.column):
        column = table.column(name)
        ids = pc.if_else(column.missing, ids, column.cells)
    return ids


def _keep_ids(column: Column, source: GeneSource) -> Mapped:
    known = source.library_ids
    spelling = {name.casefold(): name for name in sorted(known)}
    ids = [n if n in known else spelling.get(unversioned(n).casefold(), n) for n in column.text]
    genes = pc.if_else(column.missing, "", text_array(ids)).dictionary_encode()
    matches = np.where(column.missing, Match.UNKNOWN, Match.SYMBOL)
    return Mapped(genes.indices.to_numpy(), genes.dictionary, matches, np.zeros(len(ids), dtype=bool))


def _ask_about_mixed_species(table: Table, column: Column) -> None:
    counts = stable_id_species(column.sample)
    mixed = [species for species, count in counts.most_common() if count >= max(3, 0.1 * counts.total())]
    if len(mixed) > 1:
        question = f"{table.source} mixes genes of {' and '.join(mixed)}. Which species should be analysed?"
        raise ChoiceNeeded(question, option="species", choices=[s for s in mixed if s in SPECIES])


def _bacterial(table: Table, source: GeneSource, is_species_given: bool) -> tuple[np.ndarray, str] | None:
    """The rows to leave out, and a note that says so."""
    # Where the species' own symbols start in lower case, bacterial ones cannot be told apart.
    for name in () if SPECIES[source.species].is_distant else (source.column, *source.spares):
        column = table.column(name)
        if (rows := bacterial_rows(column.cells)) is None:
            continue
        examples = listed([column.text[row] for row in np.flatnonzero(rows)[:3]])
        seen = f"{rows.sum():,} of the {len(rows):,} rows look bacterial ({examples})"
        if not is_species_given:
            question = f"{seen}. Should only the {source.species} genes be analysed?"
            raise ChoiceNeeded(question, option="species", choices=[source.species])
        return rows, f"{seen}, and were left out."
    return None


def _repairs(column: Column, species: str, mapped: Mapped) -> list[str]:
    """Notes on the ids that were changed or left out."""
    notes = []

    def tell(matches: list[Match], message: str) -> None:
        rows = np.flatnonzero((mapped.matches == matches[0]) | (mapped.matches == matches[-1]))
        if ids := dict(zip(column.cells.take(rows).to_pylist(), mapped.genes_of(rows), strict=True)):
            shown = listed([f"{name} as {gene}" if gene else name for name, gene in ids.items()], 4)
            notes.append(message.format(counted(len(ids), "id")) + f": {shown}.")

    if species == HUMAN:
        tell([Match.PREVIOUS, Match.ALIAS], "Updated {} from a previous symbol or an alias")
    else:
        note = f"The {species} genes were mapped to their human orthologs."
        if species == "mouse" and (mapped.matches == Match.SYMBOL).sum() > 0.5 * mapped.found.sum():
            note += " Rat symbols look much the same: if these are from rat, set the species."
        if SPECIES[species].is_distant:
            note += (
                f" So only processes that {species} shares with humans can be found. For the others, give "
                f"gene sets in {species} ids."
            )
        notes.append(note)
    tell([Match.DATE], "Repaired {} that a spreadsheet had turned into dates")
    tell(
        [Match.AMBIGUOUS_DATE],
        "Left out {} that a spreadsheet had turned into dates, with no single gene behind",
    )
    tell([Match.AMBIGUOUS], "Left out {} that several genes have used")
    if pc.any(pc.match_substring_regex(column.cells, "///|[;,]")).as_py():
        notes.append("Where a row names several genes, the first known one stands for it.")
    if 2 * sum(name.endswith(f"_{species.upper()}") and "|" not in name for name in column.distinct) > len(
        column.distinct
    ):
        notes.append(
            "UniProt's entry names were read as gene symbols, which many are not (ALBU_HUMAN is ALB). Give "
            "accessions or gene names if you can."
        )
    return notes
