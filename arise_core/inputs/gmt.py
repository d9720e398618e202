"""GMT files: one gene set a line, as a name, a description and the genes."""

import os
from collections import Counter
from dataclasses import dataclass
from itertools import chain

from arise_core.errors import InputError
from arise_core.inputs.identifiers import gene_index
from arise_core.inputs.sources import Upload, load, to_utf8, unpack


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


def read_gmt(source: str | os.PathLike[str] | Upload, *, as_written: bool = False) -> Gmt:
    upload = load(source)
    lines = [line.split("\t") for line in to_utf8(upload.name, unpack(upload)).decode().split("\n") if line]
    if not any(len(f) > 2 for f in lines):
        raise InputError(f"{upload.name}, line 1: a GMT line needs a name, a description and genes.")
    ids = list(Counter(chain.from_iterable(f[2:] for f in lines)))
    to = dict(zip(ids, ids if as_written else gene_index("human").map(ids).genes, strict=True))
    sets = tuple(
        GeneSet(f[0], "".join(f[1:2]), tuple(filter(None, dict.fromkeys(map(to.get, f[2:]))))) for f in lines
    )
    return Gmt(upload.name, sets, "other" if as_written else "human", ())
