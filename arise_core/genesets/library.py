"""A collection of gene sets: embedded, from a user's GMT, or bare names."""

import gzip
import re
import sys
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

from arise_core.errors import InputError
from arise_core.genesets.set_names import distinct_names, embedded_spellings, readable_name, sentence_case
from arise_core.inputs import Upload
from arise_core.inputs.gmt import read_gmt
from arise_core.paths import ASSETS

LIBRARIES = {
    "hallmark": "Hallmark",
    "reactome": "Reactome",
    "wikipathways": "WikiPathways",
    "gobp": "GO Biological Process",
}
_VERSION = "MSigDB 2025.1"
_LIBRARY_OF_PREFIX = {"HALLMARK": "hallmark", "REACTOME": "reactome", "WP": "wikipathways", "GOBP": "gobp"}
_OTHER_PREFIXES = re.compile(
    r"^(?:HALLMARK|REACTOME|WP|GO(?:BP|CC|MF)?|KEGG(?:_MEDICUS)?|BIOCARTA|PID|HP)_(?=[A-Z\d])"
)
_ACCESSION = re.compile(r"(?:[A-Za-z]+:)?(?:R-[A-Z]{3}-|WP|[a-z]{3,4})?\d{2,}")
_LONGEST_HYPOTHESIS = 200


@dataclass(frozen=True)
class GeneSet:
    id: str
    name: str
    genes: tuple[str, ...]
    url: str = ""


@dataclass(frozen=True, eq=False)
class Library:
    # "hallmark", "reactome", "wikipathways" or "gobp" for an embedded library, otherwise "custom".
    key: str
    title: str
    version: str
    sets: tuple[GeneSet, ...]
    notes: tuple[str, ...] = ()


def load_library(source: str | Path | Upload, *, as_written: bool = False) -> Library:
    """An embedded library by its key, or the sets of a GMT file.

    `as_written` leaves a GMT's gene ids as they are, for a species that has no mapping to human.
    """
    if isinstance(source, str):
        if source.lower() in LIBRARIES:
            return _embedded(source.lower())
        if re.fullmatch(r"[\w :-]{0,100}", source) and not Path(source).is_file():
            raise InputError(
                f"There is no library called {source!r}. "
                f"Choose {', '.join(LIBRARIES)}, or give the path of a GMT file."
            )
    gmt = read_gmt(source, as_written=as_written)
    ids = [entry.id for entry in gmt.sets]
    names = distinct_names([_custom_name(entry.id, entry.description) for entry in gmt.sets], ids)
    sets = tuple(
        GeneSet(entry.id, name, entry.genes, entry.description if _is_link(entry.description) else "")
        for entry, name in zip(gmt.sets, names, strict=True)
    )
    return Library("custom", gmt.name, "", sets, gmt.notes)


def with_hypotheses(library: Library | None, names: Sequence[str]) -> Library:
    """Add pathway names that have no genes yet. Blank and repeated names are left out."""
    base = library or Library("custom", "Your hypotheses", "", ())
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
            added.append(GeneSet(name, name, ()))
    if not added and not base.sets:
        raise InputError("There is nothing to test. Choose a library, or give at least one pathway name.")
    return replace(base, sets=base.sets + tuple(added)) if added else base


@cache
def _embedded(key: str) -> Library:
    text = gzip.decompress((ASSETS / "libraries" / f"{key}.tsv.gz").read_bytes()).decode()
    rows = (line.split("\t") for line in text.splitlines())
    # Interning keeps one string a gene, where GO would hold dozens.
    sets = tuple(
        GeneSet(set_id, name, tuple(map(sys.intern, genes.split())), url) for set_id, name, url, genes in rows
    )
    return Library(key, LIBRARIES[key], _VERSION, sets)


@cache
def _embedded_names(key: str) -> dict[str, str]:
    return {gene_set.id: gene_set.name for gene_set in _embedded(key).sets}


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
