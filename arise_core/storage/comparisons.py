"""A comparison to and from its saved form, which `comparison_format_1` describes."""

import io
import zipfile
import zlib
from collections.abc import Callable, Iterator
from dataclasses import asdict
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from arise_core.documents import (
    LARGEST_DOCUMENT,
    MOST_MEMORY,
    Document,
    parse_document,
    read_file,
    unpack,
    write_file,
)
from arise_core.errors import InputError
from arise_core.genesets.library import LIBRARIES, GeneSet, Library, LibraryPart, resolve_library
from arise_core.genesets.network import Network
from arise_core.genesets.priors import Priors
from arise_core.inputs.gene_list import GeneList
from arise_core.oracles.protocol import OracleInfo
from arise_core.results.comparison import Comparison, Contrast, Recipe
from arise_core.results.run import Run
from arise_core.settings import make_settings
from arise_core.storage import comparison_format_1 as saved
from arise_core.storage.runs import dump_run, parse_run

HEAD, _LIBRARY, _NETWORK = "comparison.json", "library.json", "network.json"
_MEASURES = ("log2fc", "statistic", "p", "padj", "expression")
_LIST_FIELDS = saved.SavedList.model_fields.keys() - {"format", "format_version", "table"}
_NETWORK_FIELDS = saved.SavedNetwork.model_fields.keys() - {"format", "format_version", "edges"}


def save_comparison(comparison: Comparison, path: str | Path) -> None:
    """Write a comparison, with all its runs, to one zip file, which the dashboard opens too.

    Parameters
    ----------
    comparison
        What `compare` gives.
    path
        The file to write.

    Examples
    --------
    >>> save_comparison(both, "comparison.zip")
    """
    if not isinstance(comparison, Comparison):
        raise InputError(f"This needs what compare() returns, not a {type(comparison).__name__}.")
    write_file(Path(path).expanduser(), dump_comparison(comparison))


def load_comparison(path: str | Path) -> Comparison:
    """Open what `save_comparison`, `arise compare` or the dashboard wrote.

    Parameters
    ----------
    path
        A zip file.

    Examples
    --------
    >>> load_comparison("out/comparison.zip").pathways
    """
    return parse_comparison(read_file(Path(path).expanduser()), Path(path).name)


def dump_comparison(comparison: Comparison) -> bytes:
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:

        def add(name: str, data: bytes) -> None:
            # With no date, the same comparison gives the same bytes.
            archive.writestr(zipfile.ZipInfo(name), data, zipfile.ZIP_DEFLATED, compresslevel=1)

        for entry in documents_of(comparison):
            add(*entry)
        for place, contrast in enumerate(comparison.contrasts, start=1):
            if contrast.run:
                add(f"runs/{place}.json", dump_run(contrast.run))
                comparison.release(contrast.run)
    return file.getvalue()


def parse_comparison(data: bytes, name: str, *, most_memory: int = MOST_MEMORY) -> Comparison:
    """`most_memory` bounds the opening of each document, and twice that their text in all."""
    left = 2 * most_memory
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            sizes = {entry.filename: entry.file_size for entry in archive.infolist()}
            if HEAD not in sizes:
                raise InputError(f"{name} is not a saved ARISE comparison. Choose a file that ARISE wrote.")
            too_much = InputError(f"{name} holds too much to open here. Compare fewer contrasts at once.")
            if sum(sizes.values()) > left or max(sizes.values()) > LARGEST_DOCUMENT:
                raise too_much

            def read(entry: str) -> bytes | None:
                nonlocal left
                text = unpack(archive.read(entry), name, most_memory) if entry in sizes else None
                if (left := left - len(text or b"")) < 0:
                    raise too_much
                return text

            def run_at(place: int) -> Run | None:
                return parse_run(run, name) if (run := read(f"runs/{place}.json")) else None

            return assemble(name, read, run_at)
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError):
        raise InputError(
            f"{name} is damaged, cut short, or not a saved ARISE comparison. Copy or download it again."
        ) from None


def documents_of(comparison: Comparison) -> Iterator[tuple[str, bytes]]:
    """All but the runs, by name. The head comes last, so that a folder that has it is whole."""
    library = comparison.recipe.library
    if any(contrast.waiting for contrast in comparison.contrasts):
        if _embedded(library.parts) != library.sets:
            sets = [saved.SavedSet.model_validate(each, from_attributes=True) for each in library.sets]
            yield _LIBRARY, saved.SavedLibrary(sets=sets).model_dump_json().encode()
        if network := comparison.recipe.options.get("regulators"):
            yield _NETWORK, _dump_network(network)
    for place, contrast in enumerate(comparison.contrasts, start=1):
        if contrast.genes and not contrast.run:
            yield f"lists/{place}.json", _dump_list(contrast.genes)
    yield HEAD, dump_head(comparison)


def dump_head(comparison: Comparison) -> bytes:
    recipe = comparison.recipe
    library, priors = recipe.library, recipe.priors
    head = {
        "source": comparison.source,
        "contrasts": [{"name": each.name, "problem": each.problem} for each in comparison.contrasts],
        **{f"library_{name}": getattr(library, name) for name in ("key", "title", "version", "notes")},
        "library_parts": [asdict(part) for part in library.parts],
        "priors": priors.model_dump() if isinstance(priors, Priors) else priors,
        "oracle": recipe.oracle.model_dump() | {"settings": recipe.oracle_settings},
        "settings": recipe.settings,
        "themes": recipe.options.get("themes") is True,
        "experiment": recipe.options.get("experiment", ""),
    }
    return saved.SavedComparison.model_validate(head).model_dump_json().encode()


def assemble(
    name: str, read: Callable[[str], bytes | None], run_at: Callable[[int], Run | None]
) -> Comparison:
    """`read` gives a document by its name, and `run_at` a run by its place, or else None."""
    head = _parse(read(HEAD) or b"", name, saved.SavedComparison, _check_head)
    contrasts = []
    for place, contrast in enumerate(head.contrasts, start=1):
        run = run_at(place)
        genes = run.study.genes if run else _parse_list(read(f"lists/{place}.json"), name)
        if genes is None and not contrast.problem:
            raise InputError(f"{name} is damaged (contrast {place} is missing). Copy or download it again.")
        contrasts.append(Contrast(contrast.name, genes, run, contrast.problem))
    parts = tuple(LibraryPart(**part.model_dump()) for part in head.library_parts)
    options = head.settings | ({"themes": True, "experiment": head.experiment} if head.themes else {})
    sets: tuple[GeneSet, ...] = ()
    if any(contrast.waiting for contrast in contrasts):
        sets = _sets(read(_LIBRARY), name, parts)
        options["regulators"] = _parse_network(read(_NETWORK), name)
    recipe = Recipe(
        library=Library(
            head.library_key, head.library_title, head.library_version, sets, tuple(head.library_notes), parts
        ),
        priors=Priors(**head.priors.model_dump())
        if isinstance(head.priors, saved.SavedPriors)
        else head.priors,
        oracle=OracleInfo(**head.oracle.model_dump(exclude={"settings"})),
        oracle_settings=head.oracle.settings,
        options=options,
    )
    return Comparison(head.source, recipe, tuple(contrasts))


def _parse(data: bytes, name: str, model: type[Document], check: Callable[[Document], None]) -> Document:
    return parse_document(data, name, model, kind=saved.FORMAT, version=saved.VERSION, check=check)


def _check_head(head: saved.SavedComparison) -> None:
    make_settings(**head.settings)
    if len({contrast.name for contrast in head.contrasts}) < len(head.contrasts):
        raise ValueError("two contrasts have one name")
    if any(not part.own and part.key not in LIBRARIES for part in head.library_parts):
        raise ValueError("it names a library that this ARISE does not have")
    if isinstance(priors := head.priors, saved.SavedPriors):
        tables = (table for tables in priors.occurrences.values() for table in tables)
        if max(tables, default=-1) >= len(priors.tables):
            raise ValueError("its priors refer to a table that is not listed")


def _embedded(parts: tuple[LibraryPart, ...]) -> tuple[GeneSet, ...]:
    return () if any(part.own for part in parts) else resolve_library([part.key for part in parts]).sets


def _sets(data: bytes | None, name: str, parts: tuple[LibraryPart, ...]) -> tuple[GeneSet, ...]:
    if data is None:
        if any(part.own for part in parts):
            raise InputError(f"{name} is damaged (its gene sets are missing). Copy or download it again.")
        return _embedded(parts)
    sets = _parse(data, name, saved.SavedLibrary, lambda _: None).sets
    return tuple(GeneSet(each.id, each.name, tuple(each.genes), each.url, each.library) for each in sets)


def _dump_network(network: Network) -> bytes:
    found = network.weights.tocoo()
    edges = list(zip(found.row.tolist(), found.col.tolist(), found.data.tolist(), strict=True))
    fields = {field: getattr(network, field) for field in _NETWORK_FIELDS}
    return saved.SavedNetwork(edges=edges, **fields).model_dump_json().encode()


def _parse_network(data: bytes | None, name: str) -> Network | None:
    if data is None:
        return None
    found = _parse(data, name, saved.SavedNetwork, _check_network)
    rows, columns, weights = zip(*found.edges, strict=True)
    matrix = csr_array((weights, (rows, columns)), shape=(len(found.regulators), len(found.targets)))
    return Network(weights=matrix, **{field: getattr(found, field) for field in _NETWORK_FIELDS})


def _check_network(found: saved.SavedNetwork) -> None:
    rows, columns, _ = zip(*found.edges, strict=True)
    if not (max(rows) < len(found.regulators) == len(found.own_genes) and max(columns) < len(found.targets)):
        raise ValueError("the network's parts do not fit together")


def _dump_list(genes: GeneList) -> bytes:
    table: dict[str, Any] = {}
    for column in genes.table.columns.intersection(list(saved.SavedGenes.model_fields)):
        values = genes.table[column].to_numpy(dtype=object, copy=True)
        if column in _MEASURES:
            numbers = values.astype(float)
            values[np.isnan(numbers)], values[numbers == np.inf], values[numbers == -np.inf] = (
                None,
                "inf",
                "-inf",
            )
        table[column] = list(map(str, values)) if column == "id" else values.tolist()
    fields = {name: getattr(genes, name) for name in _LIST_FIELDS}
    return saved.SavedList(table=saved.SavedGenes(**table), **fields).model_dump_json().encode()


def _parse_list(data: bytes | None, name: str) -> GeneList | None:
    if data is None:
        return None
    found = _parse(data, name, saved.SavedList, _check_list)
    columns = {
        column: np.array(values, dtype=object).astype(float) if column in _MEASURES else values
        for column, values in found.table
        if values is not None
    }
    return GeneList(pd.DataFrame(columns), **{field: getattr(found, field) for field in _LIST_FIELDS})


def _check_list(found: saved.SavedList) -> None:
    if {len(values) for _, values in found.table if values is not None} != {len(set(found.table.gene))}:
        raise ValueError("a gene list's columns do not fit together")
