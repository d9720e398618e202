"""From what the user names as a library, in any form, to one `Library`."""

import os
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import cache, lru_cache
from pathlib import Path
from typing import TypeAlias

import pandas as pd

from arise_core.errors import InputError
from arise_core.genesets.combining import combine
from arise_core.genesets.embedded import LIBRARIES, PATHWAY_LIBRARIES, embedded_library
from arise_core.genesets.set_names import distinct_names, embedded_spellings, readable_name, sentence_case
from arise_core.genesets.sets import GeneSet, Library, LibraryPart
from arise_core.inputs import Upload
from arise_core.inputs.gmt import Gmt, read_gmt

__all__ = [
    "LIBRARIES",
    "PATHWAY_LIBRARIES",
    "GeneSet",
    "Library",
    "LibraryPart",
    "LibrarySource",
    "load_library",
    "resolve_library",
    "with_hypotheses",
]

OneLibrary: TypeAlias = Library | Upload | str | os.PathLike[str] | Mapping[str, Iterable[str]] | pd.DataFrame
LibrarySource: TypeAlias = OneLibrary | Sequence[OneLibrary | None] | None

_HYPOTHESES = LibraryPart("hypotheses", "Your hypotheses", "", own=True)
_OWN_SETS = LibraryPart("custom", "Your gene sets", "", own=True)
_LIBRARY_OF_PREFIX = {"HALLMARK": "hallmark", "REACTOME": "reactome", "WP": "wikipathways"} | {
    key.upper(): key for key in ("gobp", "gomf", "gocc")
}
_OTHER_PREFIXES = re.compile(
    r"^(?:HALLMARK|REACTOME|WP|GO(?:BP|CC|MF)?|KEGG(?:_MEDICUS)?|BIOCARTA|PID|HP)_(?=[A-Z\d])"
)
_ACCESSION = re.compile(r"(?:[A-Za-z]+:)?(?:R-[A-Z]{3}-|WP|[a-z]{3,4})?\d{2,}")
_LONGEST_HYPOTHESIS = 200


def resolve_library(
    source: LibrarySource, hypotheses: Sequence[str] = (), *, as_written: bool = False
) -> Library:
    """One library from anything that `load_library` takes, or a list of those, with `hypotheses` added."""
    is_several = isinstance(source, list | tuple | set | frozenset)
    sources: list = list(source) if is_several else [source]  # type: ignore[arg-type]
    loaded = [load_library(each, as_written=as_written) for each in sources if each is not None]
    libraries = tuple(dict.fromkeys(loaded))
    if len(libraries) > 1:
        return with_hypotheses(_combined(libraries), hypotheses)
    return with_hypotheses(libraries[0] if libraries else None, hypotheses)


def load_library(source: OneLibrary, *, as_written: bool = False) -> Library:
    """An embedded library by its key, or the sets of a file, of {name: genes} or of a set-and-gene table.

    `as_written` leaves the user's gene ids as they are, for a species that has no mapping to human.
    """
    if isinstance(source, Library):
        return source
    if isinstance(source, Mapping | pd.DataFrame):
        return _own_library(read_gmt(source, as_written=as_written, name=_OWN_SETS.title), _OWN_SETS)
    if not isinstance(source, str | os.PathLike | Upload):
        raise InputError(
            f"A {type(source).__name__} is not a library. Give a key such as 'hallmark', a file, "
            "{name: genes}, a DataFrame of sets and genes, or a list of these."
        )
    if isinstance(source, str):
        if source.lower() in LIBRARIES:
            return embedded_library(source.lower())
        if re.fullmatch(r"[\w :,+-]{0,100}", source) and not Path(source).is_file():
            raise InputError(
                f"There is no library called {source!r}. "
                f"Choose {', '.join(LIBRARIES)}, or give the path of a GMT file."
            )
    gmt = read_gmt(source, as_written=as_written)
    # A file's name must not pass for a key that means something else.
    key = "custom" if gmt.name.lower() in (*LIBRARIES, "hypotheses", "themes", "") else gmt.name
    return _own_library(gmt, LibraryPart(key, gmt.name, "", own=True))


def with_hypotheses(library: Library | None, names: Sequence[str]) -> Library:
    """Add pathway names that have no genes yet. Blank and repeated names are left out."""
    base = library or Library("custom", _HYPOTHESES.title, "", (), parts=(_HYPOTHESES,))
    taken = {text.casefold() for gene_set in base.sets for text in (gene_set.id, gene_set.name)}
    added = []
    for typed in [names] if isinstance(names, str) else names:
        name = "".join(filter(str.isprintable, " ".join(typed.split())))
        if len(name) > _LONGEST_HYPOTHESIS:
            raise InputError(
                f"The hypothesis that starts {name[:40]!r} is longer than {_LONGEST_HYPOTHESIS} characters. "
                "Give one short pathway name at a time, such as 'ferroptosis'."
            )
        if name and name.casefold() not in taken:
            taken.add(name.casefold())
            added.append(GeneSet(name, name, (), library=_HYPOTHESES.key))
    if not added and not base.sets:
        raise InputError("There is nothing to test. Choose a library, or give at least one pathway name.")
    if not added:
        return base
    return replace(
        base, sets=base.sets + tuple(added), parts=tuple(dict.fromkeys((*base.parts, _HYPOTHESES)))
    )


_combined = lru_cache(maxsize=4)(combine)


def _own_library(gmt: Gmt, part: LibraryPart) -> Library:
    ids = [entry.id for entry in gmt.sets]
    names = distinct_names([_custom_name(entry.id, entry.description) for entry in gmt.sets], ids)
    links = [entry.description if _is_link(entry.description) else "" for entry in gmt.sets]
    sets = tuple(
        GeneSet(entry.id, name, entry.genes, link, part.key)
        for entry, name, link in zip(gmt.sets, names, links, strict=True)
    )
    return Library("custom", part.title, "", sets, gmt.notes, (part,))


@cache
def _embedded_names(key: str) -> dict[str, str]:
    return {gene_set.id: gene_set.name for gene_set in embedded_library(key).sets}


def _custom_name(set_id: str, description: str) -> str:
    key = _LIBRARY_OF_PREFIX.get(set_id.partition("_")[0])
    if key and set_id in _embedded_names(key):
        return _embedded_names(key)[set_id]
    # g:Profiler and KEGG put an accession first and the name in the description.
    described = description.strip().lower() not in ("", "na", "none") and not _is_link(description)
    if described and _ACCESSION.fullmatch(set_id):
        return sentence_case(" ".join(description.split()))
    # EnrichmentMap's files write NAME%SOURCE%ID.
    name = set_id.partition("%")[0] if set_id.count("%") == 2 else set_id
    return readable_name(_OTHER_PREFIXES.sub("", name), embedded_spellings()) or set_id


def _is_link(text: str) -> bool:
    return re.fullmatch(r"https?://[^\s<>\"']+", text) is not None
