"""The genes that could have entered the list."""

from dataclasses import dataclass
from functools import cache

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from arise_core.errors import ChoiceNeeded, InputError
from arise_core.genes.identifiers import default_background
from arise_core.genes.registry import AS_WRITTEN, HUMAN, SPECIES
from arise_core.inputs.columns.gene_sources import GeneSource, find_gene_sources
from arise_core.inputs.files.opening import choose_sheet, open_source
from arise_core.inputs.files.table import Table, text_array
from arise_core.inputs.lists.mapping import map_rows
from arise_core.inputs.options import Options, counted, listed
from arise_core.inputs.problems import UnknownIds, Unusable, WhichContrast, without_flags


@dataclass(frozen=True, eq=False)
class Measured:
    """The user's own background."""

    name: str
    genes: pa.Array
    notes: list[str]


@dataclass(frozen=True, eq=False)
class Background:
    # Which of the table's genes stay, and the genes to add to them.
    stays: np.ndarray
    added: pa.Array
    description: str
    notes: list[str]


def settle_background(
    own: pa.Array, whole: bool, source: GeneSource, measured: Measured | None
) -> Background:
    """`own` are the table's genes. `whole` says that it lists the unchanged genes too."""
    stays, notes = np.ones(len(own), dtype=bool), []
    if measured:
        universe, origin, notes = measured.genes, f"from {measured.name}", list(measured.notes)
        stays = pc.is_in(own, universe).to_numpy(zero_copy_only=False)
        if not stays.any():
            raise InputError(
                f"The background ({measured.name}) shares no gene with the list. It should hold every gene "
                "that was measured, the listed ones included."
            )
        if outside := own.filter(~stays).to_pylist():
            notes.append(
                f"Left out {counted(len(outside), 'gene')} that the background lacks: {listed(outside)}."
            )
    elif whole:
        universe, origin = own[:0], "tested in the table"
    elif source.species != AS_WRITTEN:
        which = "all protein-coding genes"
        if SPECIES[source.species].symbols != "human":
            which += f" that {source.species} shares with humans"
        universe, origin = _protein_coding(source.species), f"({which}, and those listed)"
        notes.append(
            f"The background is {which}, because the input does not say which were measured. "
            "That favours pathways typical of the tissue: give the whole table or a background if you can."
        )
    elif source.library_ids:
        universe, origin = (
            text_array(sorted(source.library_ids)),
            "(all genes of the gene sets, and those listed)",
        )
        notes.append("The background is all genes of the gene sets. Give the measured genes if you can.")
    else:
        raise Unusable(
            "A list from another species needs its own gene sets or a background.", "library", "background"
        )
    added = universe.filter(pc.invert(pc.is_in(universe, own))) if len(universe) else universe
    if not whole and not len(added):
        raise InputError("The background holds only the listed genes. It should hold all that were measured.")
    size = int(stays.sum()) + len(added)
    if size < 2000:
        notes.append(
            f"The background has only {counted(size, 'gene')}, so few pathways can be tested. If these "
            "genes were selected beforehand, give all measured genes as the background."
        )
    return Background(stays, added, f"{counted(size, 'gene')} {origin}", notes)


@cache
def _protein_coding(species: str) -> pa.Array:
    return text_array(default_background(species))


def read_background(source: GeneSource, options: Options) -> Measured | None:
    if options.background is None:
        return None
    try:
        table = choose_sheet(
            open_source(options.background), options.background_sheet, "background_sheet"
        ).table
        found = _gene_source(table, source, options)
        mapped = map_rows(table, found, is_species_given=True).mapped
    except InputError as error:
        raise InputError(f"The background cannot be used. {without_flags(error)}") from None
    except WhichContrast as question:
        raise ChoiceNeeded(question.question, option=question.option, choices=question.choices) from None
    notes = []
    if found.species != source.species:
        notes.append(f"The background is {found.species}, but the list is {source.species}. Check it.")
    tested = _tested_rows(table)
    if not tested.all():
        notes.append(f"Left out {counted((~tested).sum(), 'untested row')} of the background.")
    if unknown := int((tested & ~mapped.found).sum()):
        notes.append(f"Left out {counted(unknown, 'row')} of the background with no known gene.")
    return Measured(table.source, mapped.names.take(mapped.codes[tested & mapped.found]).unique(), notes)


def _gene_source(table: Table, listed_in: GeneSource, options: Options) -> GeneSource:
    if listed_in.species == AS_WRITTEN:
        return find_gene_sources(table, None, AS_WRITTEN, options.library)[0]
    try:
        found = find_gene_sources(table, None, None, None)[0]
    except ChoiceNeeded:
        return find_gene_sources(table, None, listed_in.species, None)[0]
    # Many species' symbols look alike, so the list's species decides, unless one of the two is plainly human.
    look_alike = HUMAN not in (found.species, listed_in.species)
    look_alike = look_alike or SPECIES[found.species].symbols == SPECIES[listed_in.species].symbols
    if found.species != listed_in.species and (options.species or look_alike):
        try:
            return find_gene_sources(table, found.column, listed_in.species, None)[0]
        except UnknownIds:
            pass
    return found


def _tested_rows(table: Table) -> np.ndarray:
    for role in ("padj", "p"):
        if columns := [
            column for column in table.columns if column.header.role == role and column.is_numeric
        ]:
            return np.any([~column.missing for column in columns], axis=0)
    return np.ones(len(table), dtype=bool)
