"""Files that belong elsewhere: gene sets and saved runs."""

import re
from enum import Enum

from arise_core.errors import InputError
from arise_core.genes.detection import apparent_species
from arise_core.genes.identifiers import gene_index
from arise_core.inputs.files.layout import is_comment, is_heading
from arise_core.inputs.files.numbers import MISSING, is_number
from arise_core.inputs.files.sources import MB, XLS_MAGIC, ZIP_MAGIC, Upload, to_utf8, unpack

_SAVED = re.compile(rb'"format"\s*:\s*"arise-([a-z]+)')
_GMT_NAME = re.compile(r"\.gmt(?:\.\w{2,3})?$", re.IGNORECASE)


class Kind(Enum):
    GENES = "a table or a list of genes"
    GENE_SETS = "a file of gene sets (GMT)"
    SAVED_RUN = "a saved run"
    SAVED_COMPARISON = "a saved comparison"
    PRIORS = "a file of priors"


_SAVED_KINDS = {b"run": Kind.SAVED_RUN, b"priors": Kind.PRIORS}


def kind_of(upload: Upload) -> Kind:
    """What a file is. One that cannot be opened counts as genes, whose reader then says what is wrong."""
    try:
        if is_saved_comparison(upload.data):
            return Kind.SAVED_COMPARISON
        data = unpack(upload)
        if data.startswith((ZIP_MAGIC, XLS_MAGIC)):
            return Kind.GENES
        return kind_of_text(upload.name, data if data.startswith(b"{") else to_utf8(upload.name, data[:MB]))
    except InputError:
        return Kind.GENES


def is_saved_comparison(data: bytes) -> bool:
    # A zip ends with the names of its members, and a comparison's head is written last.
    return data.startswith(ZIP_MAGIC) and b"comparison.json" in data[-1000:]


def kind_of_text(name: str, text: bytes) -> Kind:
    if text[:100].lstrip().startswith(b"{") and (saved := _SAVED.search(text)):
        return _SAVED_KINDS.get(saved[1], Kind.GENES)
    lines = [line.strip() for line in text[: MB // 8].decode(errors="ignore").split("\n", 20)[:20]]
    rows = [line.split("\t", 40)[:40] for line in lines if line and not is_comment(line)]
    return Kind.GENE_SETS if rows and _are_gene_sets(name, rows) else Kind.GENES


def _are_gene_sets(name: str, rows: list[list[str]]) -> bool:
    """Whether each row is a name, a description and different genes."""
    members = [[cell for cell in row[2:] if cell not in MISSING] for row in rows]
    cells = [cell for row in members for cell in row]
    if len(cells) < 2 * len(rows) or any(is_number(cell) and not cell.isdigit() for cell in cells):
        return False
    if _GMT_NAME.search(name):
        return True
    names = [row[0] for row in rows]
    if any(not cell or is_number(cell) for cell in names):
        return False
    if len(cells) < 3 * len(rows) or (is_heading(names[0]) and len(names[0]) < 13):
        return False
    index = gene_index(apparent_species(cells))
    # A description is no gene. A table of counts starts with genes too, but its rows are of one length.
    if index.map([row[1] for row in rows if len(row) > 1]).is_direct.mean() > 0.5:
        return False
    if index.map(names).is_direct.mean() > 0.5 and len(set(map(len, rows))) == 1:
        return False
    genes = [set(index.map(row).genes) - {""} for row in members]
    return len(genes[0]) >= 0.5 * len(members[0]) and sum(map(len, genes)) >= 0.6 * len(cells)
