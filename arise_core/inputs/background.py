"""The genes that could have entered the list."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from arise_core.errors import ChoiceNeeded, InputError
from arise_core.genes.identifiers import default_background
from arise_core.inputs.gene_column import UnknownIds
from arise_core.inputs.mapping import GeneSource, find_gene_sources, map_rows
from arise_core.inputs.opening import open_table
from arise_core.inputs.options import Findings, Options, Source, counted, listed
from arise_core.inputs.table import Table


def settle_background(
    genes: pd.DataFrame, whole: bool, source: GeneSource, options: Options, findings: Findings
) -> tuple[pd.DataFrame, list[str]]:
    """The table's genes that stay, and the background genes to add to them.

    `whole` says that the table lists the unchanged genes too, and so is its own background.
    """
    own = genes["gene"].tolist()
    universe: Sequence[str]
    if options.background is not None:
        name, universe = _read_background(options.background, source, options, findings)
        inside = genes["gene"].isin(universe)
        if not inside.any():
            raise InputError(
                f"The background ({name}) shares no gene with the list. It should hold every gene that was "
                "measured, the listed ones included."
            )
        if not inside.all():
            outside = genes.loc[~inside, "gene"]
            findings.notes.append(
                f"Left out {counted(len(outside), 'gene')} that the background lacks: {listed(outside)}."
            )
        genes, origin = genes[inside], f"from {name}"
    elif whole:
        universe, origin = [], "tested in the table"
    elif source.species != "other":
        universe, origin = default_background(source.species), "(all protein-coding genes, and those listed)"
        findings.notes.append(
            "The background is all protein-coding genes, because the input does not say which were measured. "
            "That favours pathways typical of the tissue: give the whole table or a background if you can."
        )
    elif source.library_ids:
        universe, origin = sorted(source.library_ids), "(all genes of the gene sets, and those listed)"
        findings.notes.append(
            "The background is all genes of the gene sets. Give the measured genes if you can."
        )
    else:
        raise InputError("A list from another species needs its gene sets (--library) or a --background.")
    held = set(own)
    added = [gene for gene in universe if gene not in held]
    if not whole and not added:
        raise InputError("The background holds only the listed genes. It should hold all that were measured.")
    size = len(genes) + len(added)
    findings.reading["Background"] = f"{counted(size, 'gene')} {origin}"
    if size < 2000:
        findings.notes.append(
            f"The background has only {counted(size, 'gene')}, so few pathways can be tested. If these "
            "genes were selected beforehand, give all measured genes as the background."
        )
    return genes, added


def _read_background(
    background: Source, source: GeneSource, options: Options, findings: Findings
) -> tuple[str, list[str]]:
    own = Findings()
    try:
        table = open_table(background, options.background_sheet, own, "background_sheet")
        found = _gene_source(table, source, options)
        mapped = map_rows(table, found, True, own)
    except InputError as error:
        raise InputError(f"The background cannot be used. {error}") from None
    except ChoiceNeeded:
        findings.offers.update(own.offers)
        raise
    findings.offers.update(own.offers)
    if found.species != source.species:
        findings.notes.append(
            f"The background is {found.species}, but the list is {source.species}. Check it."
        )
    tested = _tested_rows(table)
    if not tested.all():
        findings.notes.append(f"Left out {counted((~tested).sum(), 'untested row')} of the background.")
    if unknown := int((tested & ~mapped.found).sum()):
        findings.notes.append(f"Left out {counted(unknown, 'row')} of the background with no known gene.")
    return table.source, list(dict.fromkeys(mapped.genes[tested & mapped.found].tolist()))


def _gene_source(table: Table, listed_in: GeneSource, options: Options) -> GeneSource:
    if listed_in.species == "other":
        return find_gene_sources(table, None, "other", options.library)[0]
    found = find_gene_sources(table, None, None, None)[0]
    # Mouse and rat symbols look alike, so the list's species decides between them.
    if found.species != listed_in.species and (
        options.species or "human" not in (found.species, listed_in.species)
    ):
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
