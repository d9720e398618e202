"""The user's gene sets: a GMT file, a table of sets and genes, or {name: genes}."""

import csv
import re
from collections.abc import Iterable, Iterator, Mapping, Set
from dataclasses import dataclass

import pandas as pd

from arise_core.errors import InputError
from arise_core.genes.detection import likeliest_species, unsupported_species
from arise_core.genes.identifiers import gene_index
from arise_core.genes.registry import AS_WRITTEN, HUMAN
from arise_core.inputs.files.headers import STATISTICS, read_header
from arise_core.inputs.files.numbers import MISSING, is_number
from arise_core.inputs.files.sources import MAX_CELLS, XLS_MAGIC, ZIP_MAGIC, load, to_utf8, too_large, unpack
from arise_core.inputs.options import GeneSets, counted, listed
from arise_core.inputs.set_tables import sets_in_frame, sets_in_rows

MAX_SETS = 200_000
_FORMAT = "Each line of a GMT file is a name, a description and the genes, separated by tabs."
_WEIGHT = re.compile(r",-?\d+(?:\.\d+)?$")


@dataclass(frozen=True)
class GeneSet:
    id: str
    description: str
    genes: tuple[str, ...]


@dataclass(frozen=True)
class Gmt:
    """The sets of a GMT file, in its order. `species` is "other" when the ids are as written."""

    name: str
    sets: tuple[GeneSet, ...]
    species: str
    notes: tuple[str, ...]


def read_gmt(source: GeneSets, *, as_written: bool = False, name: str = "Your gene sets") -> Gmt:
    """Read gene sets, with their genes as current human symbols unless `as_written`.

    `source` is a GMT file, a file or DataFrame with a set and a gene in each row, or {name: genes}.
    `name` is for a source that is no file. A set may have no genes, provided that some other has.
    """
    notes: list[str] = []
    if isinstance(source, pd.DataFrame):
        sets = _from_mapping(name, sets_in_frame(name, source))
    elif isinstance(source, Mapping):
        sets = _from_mapping(name, source)
    else:
        upload = load(source)
        name, data = upload.name, unpack(upload)
        if data.startswith((ZIP_MAGIC, XLS_MAGIC)):
            raise InputError(f"{name} is a workbook or a document. Save it as tab-separated text. {_FORMAT}")
        lines = list(_lines(name, to_utf8(name, data).decode()))
        pairs = sets_in_rows([fields for _, fields in lines])
        sets = _parse(name, lines, notes) if pairs is None else _from_mapping(name, pairs)
    ids = sorted(set().union(*(gene_set.genes for gene_set in sets)) - {""})
    # Enrichr writes a weight after each gene, as in "TP53,1.0".
    cleaned = [_WEIGHT.sub("", gene.strip(" \xa0\"'")) for gene in ids]
    cleaned = ["" if gene in MISSING else gene for gene in cleaned]
    species, genes = (AS_WRITTEN, cleaned) if as_written else map_to_human(name, cleaned, notes)

    gene_of = dict(zip(ids, genes, strict=True)).get
    sets = [
        GeneSet(s.id, s.description, tuple(filter(None, dict.fromkeys(map(gene_of, s.genes))))) for s in sets
    ]
    if not any(gene_set.genes for gene_set in sets):
        raise InputError(f"{name} has no genes in any set. {_FORMAT}")
    if empty := [gene_set.id for gene_set in sets if not gene_set.genes]:
        notes.append(f"No genes in {counted(len(empty), 'set')}: {listed(empty)}.")
    return Gmt(name, tuple(sets), species, tuple(notes))


def _lines(name: str, text: str) -> Iterator[tuple[int, list[str]]]:
    tabs = text.count("\t")
    separator = "\t" if tabs else max(",;", key=text.count)
    if text.count(separator) > MAX_CELLS:
        raise too_large(name, f"has more than {MAX_CELLS:,} entries")
    shared: dict[str, str] = {}
    for number, line in enumerate(text.split("\n"), start=1):
        line = line.rstrip(separator + " ")
        if not line or line.startswith("#") or line.lower() == "sep=":
            continue
        fields = line.split(separator)
        if '"' in line and line.count('"') % 2 == 0 and len(line) < csv.field_size_limit():
            fields = next(csv.reader([line], delimiter=separator))
        # One string for each distinct gene keeps a large library small in memory.
        yield number, list(map(shared.setdefault, fields, fields))


def _from_mapping(name: str, genes_of: Mapping[str, Iterable[str | int]]) -> list[GeneSet]:
    if len(genes_of) > MAX_SETS:
        raise too_large(name, f"has more than {MAX_SETS:,} sets")
    sets: dict[str, GeneSet] = {}
    for key, genes in genes_of.items():
        set_id = str(key).strip()
        if not set_id or set_id in sets:
            raise InputError(f'{name}: the name "{set_id[:80]}" is blank or repeated. Give each set its own.')
        if isinstance(genes, str | bytes) or not isinstance(genes, Iterable):
            raise InputError(f'{name}: "{set_id[:80]}" needs a list of genes, such as ["TP53", "MDM2"].')
        ids = sorted(map(str, genes)) if isinstance(genes, Set) else map(str, genes)
        sets[set_id] = GeneSet(set_id, "", tuple(ids))
    return list(sets.values())


def _parse(name: str, lines: list[tuple[int, list[str]]], notes: list[str]) -> list[GeneSet]:
    if len(lines) > MAX_SETS:
        raise too_large(name, f"has more than {MAX_SETS:,} sets")
    full = [(number, fields) for number, fields in lines if len(fields) > 2]
    if not full:
        line = lines[0][0] if lines else 1
        raise InputError(f"{name}, line {line}: there are no genes after the name and description. {_FORMAT}")
    _refuse_table(name, full)
    # A description that is missing would cost each set its first gene.
    seconds = [fields[1].strip() for _, fields in full[:200]]
    genes_elsewhere = {gene for _, fields in full[:2000] for gene in fields[2:]} - MISSING
    as_genes = sum(
        second != fields[0] and (second in genes_elsewhere or gene == second)
        for second, gene, (_, fields) in zip(
            seconds, gene_index(HUMAN).map(seconds).genes, full, strict=False
        )
        if second
    )
    first_gene = 1 if as_genes > 0.8 * len(seconds) else 2
    if first_gene == 1:
        notes.append("The lines have no description, so the second field was read as a gene.")

    sets: dict[str, tuple[int, GeneSet]] = {}
    for number, fields in lines:
        set_id, genes = fields[0].strip(), tuple(fields[first_gene:])
        if not set_id:
            raise InputError(f"{name}, line {number}: the set has no name. {_FORMAT}")
        words = re.split(r"[ ,;]+", fields[-1].strip()) if len(genes) <= 1 else []
        if len(words) > 2 and gene_index(HUMAN).map(words[:50]).found.mean() > 0.6:
            raise InputError(f"{name}, line {number}: the genes are not separated by tabs. {_FORMAT}")
        description = fields[1].strip() if first_gene == 2 and len(fields) > 1 else ""
        earlier, twin = sets.setdefault(set_id, (number, GeneSet(set_id, description, genes)))
        if earlier != number and set(twin.genes) != set(genes):
            raise InputError(
                f'{name}, line {number}: the name "{set_id[:80]}" is already used on line {earlier}, for '
                "other genes. Give each set its own name."
            )
    if len(sets) < len(lines):
        notes.append(f"Skipped {counted(len(lines) - len(sets), 'repeated line')}.")
    return [gene_set for _, gene_set in sets.values()]


def _refuse_table(name: str, lines: list[tuple[int, list[str]]]) -> None:
    """A results table given by mistake would pass for thousands of tiny sets."""
    cells = [cell for _, fields in lines[:50] for cell in fields[2:50] if cell]
    measured = sum(is_number(cell) and not cell.removesuffix(".0").isdigit() for cell in cells)
    named = sum(read_header(cell).role in STATISTICS and len(cell) > 3 for cell in lines[0][1][1:50])
    if measured > 0.3 * len(cells) or named > 1:
        raise InputError(f"{name}, line {lines[0][0]}: this is a table of numbers, not gene sets. {_FORMAT}")


def map_to_human(name: str, ids: list[str], notes: list[str]) -> tuple[str, list[str]]:
    """The species of the ids, and each one's human gene or "". Adds what it did to `notes`."""
    named = list(filter(None, ids))
    sample = named[:: max(1, len(named) // 2000)]
    foreign = unsupported_species(sample)
    species = likeliest_species(sample)
    mapped = gene_index(species).map(ids)
    unknown = [gene for gene, found in zip(ids, mapped.found, strict=True) if gene and not found]
    if named and (foreign or len(unknown) > 0.9 * len(named)):
        seen = f"look like {foreign}" if foreign else "are not known genes of a supported species"
        raise InputError(
            f"The ids in {name} {seen} ({listed(unknown or named, 3)}). They can be used as they are with a "
            "table that has the same ids, as the only library."
        )
    if species != HUMAN:
        notes.append(f"The {species} genes of {name} were mapped to their human orthologs.")
    if unknown:
        share = f"{len(unknown):,} of the {len(named):,} ids in {name}"
        notes.append(f"Left out {share}, with no known gene: {listed(unknown)}.")
    return species, mapped.genes.tolist()
