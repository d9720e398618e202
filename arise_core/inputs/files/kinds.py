"""Files that belong elsewhere: gene sets and saved runs."""

import re
from enum import Enum

from arise_core.errors import InputError
from arise_core.genes.detection import apparent_species
from arise_core.genes.identifiers import gene_index
from arise_core.inputs.files.directions import direction_in
from arise_core.inputs.files.layout import is_comment, is_heading
from arise_core.inputs.files.numbers import MISSING, is_number
from arise_core.inputs.files.sources import MB, XLS_MAGIC, ZIP_MAGIC, Upload, to_utf8, unpack

_SAVED = re.compile(rb'\s*\{\s*"format"\s*:\s*"arise-([a-z]+)')
_GMT_NAME = re.compile(r"\.gmt(?:\.\w{2,3})?$", re.IGNORECASE)


class Kind(Enum):
    GENES = "a table or a list of genes"
    GENE_SETS = "a file of gene sets (GMT)"
    SAVED_RUN = "a saved run"
    SAVED_COMPARISON = "a saved comparison"
    PRIORS = "a file of priors"


_SAVED_KINDS = {b"run": Kind.SAVED_RUN, b"comparison": Kind.SAVED_COMPARISON, b"priors": Kind.PRIORS}


def kind_of(upload: Upload) -> Kind:
    """What a file is. One that cannot be opened counts as genes, whose reader then says what is wrong."""
    try:
        data = unpack(upload)[:MB]
        if data.startswith((ZIP_MAGIC, XLS_MAGIC)):
            return Kind.GENES
        return kind_of_text(upload.name, to_utf8(upload.name, data))
    except InputError:
        return Kind.GENES


def kind_of_text(name: str, text: bytes) -> Kind:
    if saved := _SAVED.match(text):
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
    if any(not cell or is_number(cell) for cell in names) or all(map(direction_in, names)):
        return False
    if len(cells) < 3 * len(rows) or (is_heading(names[0]) and len(names[0]) < 13):
        return False
    index = gene_index(apparent_species(cells))
    # A table of counts, or of lists side by side, starts with a gene too, and so does its second column.
    seconds = [row[1] for row in rows if len(row) > 1]
    if index.map(names).found.mean() > 0.5 and (
        index.map(seconds).found.mean() > 0.5 or len(set(map(len, rows))) == 1
    ):
        return False
    genes = [set(index.map(row).genes) - {""} for row in members]
    return len(genes[0]) >= 0.5 * len(members[0]) and sum(map(len, genes)) >= 0.6 * len(cells)
