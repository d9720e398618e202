"""`arise check`: show how a file is read, without analysing it."""

import json
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from arise_core.cli.input_options import input_options

if TYPE_CHECKING:
    from arise_core.inputs import GeneList

_SHOWN_GENES = 8


@click.command()
@click.argument("file", type=click.Path(path_type=Path, readable=False))
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object.")
@click.option("--library", metavar="GMT", help="Your own gene sets, which let other species' ids through.")
@input_options
def check(file: Path, as_json: bool, library: str | None, inputs: dict[str, Any]) -> None:
    """Show how FILE is read: its columns, species, chosen genes and background."""
    from arise_core.genesets.library import LIBRARIES
    from arise_core.inputs import read_genes

    is_bundled = library is not None and library.lower() in LIBRARIES
    genes = read_genes(file, library=None if is_bundled else library, **inputs)
    click.echo(json.dumps(_facts(genes), indent=2) if as_json else _summary(genes))


def _facts(genes: "GeneList") -> dict[str, Any]:
    return {
        "species": genes.species,
        "rows": genes.rows,
        "significant_rows": genes.significant_rows,
        "background": len(genes.table),
        "exploratory": genes.exploratory,
        "selection": genes.selection,
        "reading": genes.reading,
        "notes": genes.notes,
        "up": genes.up,
        "down": genes.down,
        "genes": genes.genes,
        "unmapped": genes.unmapped,
    }


def _summary(genes: "GeneList") -> str:
    significant = "" if genes.significant_rows is None else f", {genes.significant_rows:,} significant"
    lines = {"Rows": f"{genes.rows:,}{significant}", **genes.reading}
    lines["List"] = f"{len(genes.genes):,} ({genes.selection})" + ", exploratory" * genes.exploratory
    sides = {"Up": genes.up, "Down": genes.down} if genes.up or genes.down else {"Genes": genes.genes}
    for label, names in sides.items():
        shown = ", ".join(names[:_SHOWN_GENES]) + ", ..." * (len(names) > _SHOWN_GENES)
        lines[label] = f"{len(names):,}: {shown}" if names else "none"
    width = max(map(len, lines))
    table = [f"  {label:<{width}}  {value}" for label, value in lines.items()]
    notes = ["", "Notes", *(f"  - {note}" for note in genes.notes)] if genes.notes else []
    return "\n".join([genes.source, *table, *notes])
