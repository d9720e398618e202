"""Several libraries as one, with ids and names kept distinct."""

from collections import Counter, defaultdict
from collections.abc import Container, Sequence
from dataclasses import replace
from itertools import count

import numpy as np

from arise_core.genesets.embedded import LIBRARIES
from arise_core.genesets.sets import GeneSet, Library, LibraryPart, Numbered

_PLACES = {key: place for place, key in enumerate(LIBRARIES)}


def combine(libraries: Sequence[Library]) -> Library:
    """The order of `libraries` makes no difference, and a set that two of them hold is counted once."""
    sources = sorted((source for each in libraries for source in _sources(each)), key=_place)
    parts: dict[str, LibraryPart] = {}
    sets: dict[str, GeneSet] = {}
    versions_of: defaultdict[str, list[GeneSet]] = defaultdict(list)
    for source in sources:
        part = source.parts[0]
        new = [gene_set for gene_set in source.sets if not _repeats(gene_set, versions_of[gene_set.id])]
        if not new:
            continue
        if part.own and part.key in parts:
            key = _unused(part.key, parts)
            part = replace(part, key=key, title=part.title + key.removeprefix(part.key))
        parts[part.key] = part
        for gene_set in new:
            versions_of[gene_set.id].append(gene_set)
            set_id = _unused(f"{gene_set.id} ({part.key})", sets) if gene_set.id in sets else gene_set.id
            unchanged = (set_id, part.key) == (gene_set.id, gene_set.library)
            sets[set_id] = gene_set if unchanged else replace(gene_set, id=set_id, library=part.key)
    titles = [part.title for part in parts.values()]
    library = Library(
        key="+".join(dict.fromkeys("custom" if part.own else key for key, part in parts.items())),
        title=" and ".join(filter(None, [", ".join(titles[:-1]), *titles[-1:]])),
        version=", ".join(dict.fromkeys(part.version for part in parts.values() if part.version)),
        sets=_named_apart(list(sets.values()), parts),
        notes=tuple(sorted({f"{each.title}: {note}" for each in libraries for note in each.notes})),
        parts=tuple(parts.values()),
    )
    is_whole = len(sets) == sum(len(source.sets) for source in sources)
    return library.numbered_as(_joined([source.numbered for source in sources])) if is_whole else library


def _sources(library: Library) -> list[Library]:
    """Each part as a library."""
    if len(library.parts) == 1:
        return [library]
    return [
        replace(library, sets=tuple(s for s in library.sets if library.part_of(s) == part.key), parts=(part,))
        for part in library.parts
    ]


def _place(source: Library) -> tuple[int, str, list[tuple[str, tuple[str, ...]]]]:
    [part] = source.parts
    if not part.own:
        return _PLACES[part.key], "", []
    return len(_PLACES), part.key, [(gene_set.id, gene_set.genes) for gene_set in source.sets]


def _joined(parts: list[Numbered]) -> Numbered:
    genes: list[str] = []
    numbers = []
    for part in parts:
        numbers.append(part.numbers + len(genes))
        genes += part.genes
    return Numbered(genes, np.concatenate(numbers), np.concatenate([part.sizes for part in parts]))


def _repeats(gene_set: GeneSet, earlier: list[GeneSet]) -> bool:
    return bool(earlier) and any(set(gene_set.genes) == set(other.genes) for other in earlier)


def _unused(text: str, taken: Container[str]) -> str:
    return text if text not in taken else next(f"{text} {n}" for n in count(2) if f"{text} {n}" not in taken)


def _named_apart(sets: list[GeneSet], parts: dict[str, LibraryPart]) -> tuple[GeneSet, ...]:
    """An oracle answers by name, so "Apoptosis" becomes "Apoptosis (Reactome)"."""
    for label in (lambda s: parts[s.library].title, lambda s: s.id):
        uses = Counter(gene_set.name.casefold() for gene_set in sets)
        sets = [
            s if uses[s.name.casefold()] == 1 else replace(s, name=f"{s.name} ({label(s)})") for s in sets
        ]
    return tuple(sets)
