"""Where a table's genes come from: a column of a supported species' ids, or ids used as they are written."""

from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass

from arise_core.errors import ChoiceNeeded
from arise_core.genes.detection import apparent_species, livestock_species, species_by_fit
from arise_core.genes.identifiers import gene_index
from arise_core.genes.registry import AS_WRITTEN, HUMAN, SPECIES
from arise_core.inputs.columns.candidates import Candidate, find_candidates, id_columns, without_affix
from arise_core.inputs.files.table import Column, Table
from arise_core.inputs.gmt import read_gmt
from arise_core.inputs.options import GeneSets, listed
from arise_core.inputs.problems import UnknownIds


@dataclass(frozen=True, eq=False)
class GeneSource:
    """The chosen column, and others that name the same genes."""

    column: str
    species: str
    spares: tuple[str, ...] = ()
    # What nearly every id starts or ends with, and is no part of the gene's name.
    affix: str = ""
    # For ids used as written: the ids of the user's gene sets.
    library_ids: Collection[str] = ()


def find_gene_sources(
    table: Table, wanted: str | None, species: str | None, library: "GeneSets | None"
) -> list[GeneSource]:
    """One source for each set of columns that name different genes. There is usually one."""
    if species == AS_WRITTEN:
        return _as_written(table, wanted, _library_ids(library))
    try:
        candidates = find_candidates(table, wanted, species)
    except UnknownIds:
        if sources := _with_own_sets(table, wanted, library):
            return sources
        raise
    best = candidates[0]
    # Without a rodent's close orthologs, mapping would lose much of what the species' own sets hold.
    is_far = best.species != HUMAN and not SPECIES[best.species].is_rodent
    if (is_far or best.is_doubtful) and (sources := _with_own_sets(table, wanted, library)):
        return sources
    if best.is_doubtful and all(candidate.is_doubtful for candidate in candidates):
        raise _which_species(table, best)
    return _distinct_sources(table, candidates, species)


def _distinct_sources(table: Table, candidates: list[Candidate], species: str | None) -> list[GeneSource]:
    is_all_ids = all(not c.is_numeric or c.is_whole for c in table.columns)
    sure = [candidate for candidate in candidates if not candidate.is_doubtful]
    best = sure[0]
    leaders = [best]
    # Among lists side by side, one with many old names is still a list.
    for candidate in sure[1:] + [c for c in candidates if c.is_doubtful and is_all_ids and len(sure) > 1]:
        column = candidate.column
        is_short_list = is_all_ids and not column.missing[: (~column.missing).sum()].any()
        is_rival = candidate.score > 0.05 * best.score or is_short_list
        is_rival = is_rival and (not column.is_numeric or (best.column.is_numeric and is_all_ids))
        is_numbered = column.name.isdecimal() and best.column.name.isdecimal()
        if is_rival and (is_numbered or all(candidate.agreement(leader) < 0.3 for leader in leaders)):
            leaders.append(candidate)
    usual, votes = Counter(leader.species for leader in leaders).most_common(1)[0]
    sources = []
    for leader in leaders:
        spares = [c for c in sure if c not in leaders and leader.agreement(c) > 0.9]
        spares = [c for c in spares if (c.species == HUMAN) == (leader.species == HUMAN) and not c.affix]
        # A few names say little about their species, and the lists beside them say more.
        is_outvoted = votes > max(1, len(leaders) / 2) and _fits(leader, usual)
        found = species or (usual if is_outvoted else _species_of(leader))
        names = tuple(spare.column.name for spare in spares[:2])
        sources.append(GeneSource(leader.column.name, found, names, leader.affix))
    return sources


def _fits(candidate: Candidate, species: str) -> bool:
    own, other = (gene_index(key).map(candidate.ids).found.sum() for key in (candidate.species, species))
    return bool(other >= 0.6 * own)


def _species_of(candidate: Candidate) -> str:
    """Some species' symbols differ so little that it takes more than the sample to tell them apart."""
    if candidate.species == HUMAN:
        return livestock_species(candidate.column.cells, candidate.column.mapped(HUMAN)) or HUMAN
    if not SPECIES[candidate.species].is_rodent:
        return candidate.species
    ids = [name for name in dict.fromkeys(candidate.column.text) if name]
    found = apparent_species(without_affix(ids[:: max(1, len(ids) // 4000)], candidate.affix))
    return found if SPECIES[found].is_rodent else candidate.species


def _which_species(table: Table, candidate: Candidate) -> ChoiceNeeded:
    ids = candidate.ids
    mapped = gene_index(candidate.species).map(ids)
    unsure = [name for name, is_direct in zip(ids, mapped.is_direct, strict=True) if not is_direct]
    known = "symbols or ids" if candidate.species == HUMAN else "genes with a human ortholog"
    return ChoiceNeeded(
        f"Only {mapped.is_direct.mean():.0%} of the ids in {table.source} are current {candidate.species} "
        f"{known} ({listed(unsure, 3)} are not). Another species' names can pass for those of unrelated "
        "genes. Which species are they from?",
        option="species",
        choices=list(dict.fromkeys([candidate.species, *species_by_fit(ids), AS_WRITTEN])),
    )


def _library_ids(library: "GeneSets | None") -> frozenset[str]:
    sets = read_gmt(library, as_written=True).sets if library is not None else ()
    return frozenset(gene for gene_set in sets for gene in gene_set.genes)


def _with_own_sets(table: Table, wanted: str | None, library: "GeneSets | None") -> list[GeneSource]:
    """The columns that share their ids with the user's gene sets, unless those are human or a rodent's."""
    known = _library_ids(library)
    sample = sorted(known)[:: max(1, len(known) // 2000)]
    if not sample:
        return []
    species = apparent_species(sample)
    is_mapped = species == HUMAN or SPECIES[species].is_rodent
    # Matching a fish's symbols to human sets by their spelling would be upper-casing, not orthology.
    is_mapped = is_mapped and gene_index(species).map(sample).is_direct.mean() > 0.7
    if is_mapped and not all(map(str.islower, sample)):
        return []
    try:
        return _as_written(table, wanted, known)
    except UnknownIds:
        return []


def _as_written(table: Table, wanted: str | None, known: frozenset[str]) -> list[GeneSource]:
    columns = id_columns(table) if wanted is None else [table.column(wanted)]
    folded = {name.casefold() for name in known}

    def fit(column: Column) -> tuple[int, bool, bool, int]:
        ids = set(column.text) - {""}
        shared = sum(unversioned(name).casefold() in folded or name in known for name in ids)
        return shared, column.header.role == "gene", not column.is_numeric, len(ids)

    fits = [fit(column) for column in columns[:50]]
    if not fits or (known and max(fits)[0] < max(1, 0.02 * min(len(known), len(table)))):
        raise UnknownIds(
            f"No column of {table.source} has the ids that the gene sets use, such as "
            f"{listed(sorted(known)[:3]) or 'gene symbols'}. Use the same kind of id in both files."
        )
    best = columns[fits.index(max(fits))]
    others = [
        column
        for column, (shared, *_) in zip(columns, fits, strict=False)
        if shared > 0.2 * max(fits)[0] and not column.is_numeric
        if sum(a == b != "" for a, b in zip(column.sample, best.sample, strict=True))
        < 0.3 * len(column.distinct)
    ]
    return [GeneSource(column.name, AS_WRITTEN, library_ids=known) for column in (best, *others)]


def unversioned(name: str) -> str:
    return name.partition(".")[0] if name.startswith("ENS") else name.removesuffix(".0")
