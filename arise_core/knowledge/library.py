"""A collection of gene sets: embedded, from a user's GMT, or bare names."""

from dataclasses import dataclass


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
